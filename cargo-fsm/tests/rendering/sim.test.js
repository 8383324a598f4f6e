// Uses the simulator in Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { built, openPage, project, read, run, scratch } from "./tools.js";

const page = await openPage();
page.setDefaultTimeout(15_000);
let server;
afterEach(async () => {
  await page.goto("about:blank");
  server?.kill();
  assert.deepEqual(page.faults.splice(0), [], "no script error, and no request to anywhere else");
});

const idle = () => page.waitForSelector("body:has(#panel[aria-busy=false]) #call:not(:empty)", { state: "attached" });

async function simulate(source, ...parameters) {
  const fsm = project(source);
  server = spawn(join(built, "cargo-fsm"), ["sim", "--no-open", ...parameters], { cwd: fsm.folder, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  page.server = new URL(address.toString()).origin;
  await page.goto(page.server);
  await idle();
  return fsm;
}

async function click(selector) {
  await page.click(selector);
  await idle();
}

const send = (event) => click(`#events button:text-is("${event}")`);

async function pass(time) {
  await page.fill("#span", time);
  await click("#tick");
}

/** Answers for the calls to come, or with `#asked` for the last one. */
async function answer(question, value, within = ":is(#settings, #elsewhere)") {
  await page.$eval("#elsewhere", (it) => (it.open = true));
  const field = page.locator(`${within} .question`, { hasText: question }).locator("input, select");
  if (typeof value === "boolean") await field.setChecked(value);
  else if (await field.evaluate((it) => it.matches("select"))) await field.selectOption(value);
  else await field.fill(value).then(() => field.press("Enter"));
  await idle();
}

async function load(file) {
  await page.setInputFiles("#file", file);
  await page.waitForFunction(() => document.getElementById("file").value === "");
  await idle();
}

async function save() {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return download.path();
}

const texts = (selector) => page.locator(selector).allTextContents();
const lit = () => page.$$eval("#diagram .node.active > title", (all) => all.map((it) => it.textContent.split(":")[0]).sort());
const facts = async () => (await page.innerText("#machines")).replace(/\s+/g, " ");
const why = async (rule) => page.locator("#reasons li", { hasText: rule }).locator("div").textContent();

const DOOR = read("cargo-fsm/tests/cli/charts/door.rs");
const MODEM = read("cargo-fsm/tests/cli/charts/modem.rs");
const OGRE = read("cargo-fsm/tests/cli/charts/ogre.rs");

test("events and time move the chart, and the saved run is the manual's trace", async () => {
  const fsm = await simulate(DOOR);
  assert.deepEqual([await page.title(), await lit(), await texts("#events .taken")], ["Door: simulator", ["Shut"], ["Push"]]);
  await click("#diagram text:has-text('on Push')");
  assert.deepEqual([await lit(), await texts("#events .taken")], [["Open"], []]);
  await send("Push");
  await pass("1.5 s");
  assert.equal(await facts(), "States Open Timers Open: after 5s in 3.5s");
  await click("#next-timer");
  await pass("1s");
  const trace = await save();
  const manual = read("docs/cargo-fsm.md").match(/```text\r?\n(fsm-trace 1 Door.*?)```/s)[1];
  assert.equal(read(trace), manual.replace("trace 1", "trace 2").replace("wait 5000000000", "wait 1500000000 ns\nwait 3500000000"));
  fsm("replay", "Door", trace, "--out", join(scratch, "door.html"));

  await pass("soon");
  assert.match(await page.textContent("#notice"), /`soon` is not a time .* such as `250ms`/);
  assert.equal(read(await save()), read(trace));
});

test("stepping back shows the earlier state, and an input there takes the place of the rest", async () => {
  await simulate(DOOR);
  await send("Push");
  await click("#next-timer");
  await click("#previous");
  assert.deepEqual([await lit(), await facts()], [["Open"], "States Open Timers Open: after 5s in 5s"]);
  assert.match(await page.textContent("#hint"), /the place of 1 later call/);
  await pass("2s");
  assert.deepEqual(await texts("#log .cause"), ["step(Push)", "tick(2s)"]);
  await click("#undo");
  await page.reload();
  await idle();
  assert.deepEqual(await texts("#log .cause"), ["step(Push)"]);
  await click("#restart");
  assert.deepEqual([await lit(), await texts("#log .cause")], [["Shut"], []]);
});

test("guards, arms and computed times are the user's to set, and each rule says why", async () => {
  await simulate(OGRE, "Ogre");
  await send("Provoke");
  assert.equal(await why("on Provoke"), "not enabled: the guard of every arm is false");
  await answer("arena.ogre.is_near", true);
  await answer("arena.ogre.rage > 0", true);
  await answer("on Provoke => choose", "Jab");
  await answer("Jab/ the time *windup", "250ms");
  await send("Provoke");
  assert.equal(await facts(), "States Jab, Fine Jab/ Attack States Windup Timers Windup: after *windup in 250ms");
  await answer("on Provoke => choose", "Slam", "#asked");
  assert.deepEqual(await lit(), ["Fine", "Slam/Windup"]);

  await answer("arena.ogre.is_armoured", true);
  await send("Stun");
  assert.equal(await why("on Stun"), "not enabled: arena.ogre.is_armoured is true");
  await answer("arena.ogre.is_armoured", false, "#asked");
  assert.match(await facts(), /Slam \(paused\), Stunned .* after \*windup in 1s \(paused\)/);
  await send("Parry");
  assert.equal(await why("forward Parry"), "not asked: its state is paused");
  await answer("Jab/ the time *windup", "3");
  assert.match(await page.textContent("#elsewhere .problem"), /3 is not a time/);
});

test("deferred events wait in view, and an action can be made to fail", async () => {
  await simulate(MODEM);
  await send("Send");
  assert.equal(await facts(), "States Idle Deferred Send");
  await answer("the time line.patience", "none");
  await send("Dial");
  await answer("the do of on Send(byte)", true);
  await answer("the error matches LineError::Busy", true);
  await send("Carrier");
  assert.equal(await facts(), "States Online Timers Online: silence in 30s Online: resend in 1s");
  assert.equal(await why("on Send(byte)"), "enabled, but an error cancelled its step");
  await answer("the error matches LineError::Busy", false, "#asked");
  assert.deepEqual(await lit(), ["Broken"]);
});

test("a counterexample loads, with its vars, and the run can go on from it", async () => {
  const fsm = await simulate(`fsm! { machine Heater {
    time: Millis; events { Demand, NoFlame }
    var tries: u8 = 0;
    assert never *tries == 2;
    state Purging { after purge_time() => Ready; }
    state Ready { on Demand if *tries < 3 && has_gas() => Burning do set!(tries, *tries + 1); }
    state Burning { on NoFlame => Purging; }
  } }`);
  assert.match(await page.textContent("#reports"), /The source has errors\..*tries == 2/s);
  spawnSync(join(built, "cargo-fsm"), ["check", "--counterexample", "run.trace"], { cwd: fsm.folder });
  await load(join(fsm.folder, "run.trace"));
  assert.equal(await facts(), "States Burning Vars tries = 2 This breaks assert never *tries == 2.");
  await send("NoFlame");
  assert.deepEqual(await lit(), ["Purging"]);
  await load(join(fsm.folder, "lib.rs"));
  assert.match(await page.textContent("#notice"), /line 1: this is not a trace/);
  assert.deepEqual(await lit(), ["Purging"]);
});

for (const example of ["tank", "drone", "flashlight"]) {
  test(`the ${example}'s recorded story loads, and is saved as the same steps`, async () => {
    const trace = join(scratch, `${example}.trace`);
    run(join(built, "examples", example), ["--trace", trace]);
    await simulate(read(`examples/${example}/machine.rs`), read(trace).split(" ")[2]);
    await load(trace);
    assert.equal(await page.textContent("#notice"), "");
    const steps = (file) => read(file).split("\n").filter((line) => !/^(fsm-trace|refuse|wait) /.test(line));
    assert.deepEqual(steps(await save()), steps(trace));
  });
}

test("saving the source plays the same inputs again, and its errors show", async () => {
  const { folder } = await simulate(DOOR);
  const edit = (source) => writeFileSync(join(folder, "lib.rs"), source);
  await send("Push");
  await click("#next-timer");
  edit(DOOR.replace("5s => Shut;\n        }", "7s => Locked; } state Locked { on Push => Shut; }"));
  await page.waitForSelector("#log :text('tick(7s)')");
  assert.deepEqual(await lit(), ["Locked"]);

  edit(DOOR.replace("=> Open", '=> Opne do "<img src=x>"'));
  await page.waitForSelector("#reports.errors :text('Opne')");
  await idle();
  assert.deepEqual([await lit(), await page.locator("img").count()], [["Locked"], 0]);
  edit(DOOR.slice(0, -10));
  await page.waitForSelector("#reports.errors :text('does not parse')");

  edit(`\ufeff${DOOR.replaceAll("Push", "Pull").replaceAll("\n", "\r\n")}`);
  await page.waitForSelector("#log :text('skipped: the chart has no event Push')");
  assert.deepEqual([await texts("#events button"), await page.isVisible("#reports")], [["Pull"], false]);
  server.kill();
  await page.waitForSelector("#offline");
});

test("the keyboard works the panel, and typing in it steps nothing", async () => {
  await simulate(OGRE, "Ogre");
  await page.focus("#settings input[type=checkbox]");
  await page.keyboard.press("Space");
  await idle();
  assert.ok(await page.evaluate(() => document.activeElement.checked), "the focus stays");
  await page.focus("#events button");
  await page.keyboard.press("Space");
  await idle();
  await page.focus("#span");
  await page.keyboard.type("0.1 s");
  await page.keyboard.press("Home");
  await page.keyboard.press("Enter");
  await idle();
  assert.deepEqual([await texts("#log .cause"), await page.textContent("#play")], [["step(Provoke)", "tick(100ms)"], "Play"]);
});

test("the chart's text stays text", async () => {
  await simulate(read("cargo-fsm/tests/cli/charts/awkward.rs"));
  await answer("&amp; <b>", true);
  await send("Next");
  assert.deepEqual([await lit(), await page.title(), await page.locator("img").count()], [["Edge"], "Graph: simulator", 0]);
});
