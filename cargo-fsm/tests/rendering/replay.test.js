// Uses replay pages in Chromium.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { built, openPage, project, read, run, scratch } from "./tools.js";

const page = await openPage();
afterEach(() => assert.deepEqual(page.faults.splice(0), [], "no script error, and no request"));

let replays = 0;

/** Opens the replay of these lines, which get the header that the chart in `source` needs. */
async function replay(source, lines, ...options) {
  const fsm = project(source);
  const recorded = lines.match(/^fsm-trace \d (\S+)/)?.slice(1) ?? [];
  const { name, fingerprint } = JSON.parse(fsm("graph", ...recorded, "--format", "json"));
  const trace = join(scratch, `${replays++}.trace`);
  writeFileSync(trace, lines.startsWith("fsm-trace") ? lines : `fsm-trace 1 ${name} ${fingerprint}\n${lines}`);
  fsm("replay", name, trace, "--out", `${trace}.html`, ...options);
  await page.goto(pathToFileURL(`${trace}.html`).href);
}

function recordExample(example) {
  const trace = join(scratch, `${example}.trace`);
  run(join(built, "examples", example), ["--trace", trace]);
  return read(trace);
}

const names = (selector) =>
  page.$$eval(selector, (shapes) => shapes.map((it) => it.querySelector("text").textContent.trim()).sort());
const active = () => names("#diagram .active");
const fired = () => names("#diagram .fired:has(text):not(:has(.fired))");
const position = () => page.textContent("#position");
const row = (state) => page.locator("tbody tr", { has: page.getByText(state, { exact: true }) });
const held = async (state) => (await row(state).locator("td").allTextContents()).slice(2);

const DOOR = read("cargo-fsm/tests/cli/charts/door.rs");
/** The manual's trace, which another test compares with the recorder's. */
const DOOR_TRACE = read("docs/cargo-fsm.md").match(/```text\r?\n(fsm-trace 1 Door.*?)```/s)[1];

for (const example of ["tank", "drone", "flashlight"]) {
  test(`each step of the ${example}'s story lights what its trace says`, async () => {
    const trace = recordExample(example);
    await replay(read(`examples/${example}/machine.rs`), trace);
    const [states, expected] = [new Set(), []];
    let rules = 0;
    for (const [word, name] of trace.split("\n").map((line) => line.split(" "))) {
      if (word === "enter") states.add(name);
      if (word === "exit") states.delete(name);
      if (word === "fire") rules += 1;
      if (word === "step" || word === "ignore") {
        expected.push([[...states].sort(), rules]);
        rules = 0;
      }
    }
    const shown = await page.evaluate((length) => Array.from({ length }, () => {
      const lit = [...document.querySelectorAll("#diagram .active")];
      const step = [
        lit.map((it) => it.querySelector("text").textContent).sort(),
        document.querySelectorAll("#diagram .fired:has(text):not(:has(.fired))").length,
      ];
      document.getElementById("next").click();
      return step;
    }), expected.length);
    assert.ok(expected.length > 3);
    assert.deepEqual(shown, expected);
  });
}

test("the keyboard steps, and stops at both ends", async () => {
  await replay(DOOR, DOOR_TRACE);
  for (const [key, where, states, rules] of [
    ["ArrowLeft", "step 0 of 3 · 0.000 s", ["Shut"], []],
    ["ArrowRight", "step 1 of 3 · 0.000 s", ["Open"], ["on Push"]],
    ["ArrowRight", "step 2 of 3 · 0.000 s", ["Open"], []],
    ["PageDown", "step 3 of 3 · 5.000 s", ["Shut"], ["after 5s"]],
    ["Home", "step 0 of 3 · 0.000 s", ["Shut"], []],
    ["End", "step 3 of 3 · 5.000 s", ["Shut"], ["after 5s"]],
  ]) {
    await page.keyboard.press(key);
    assert.deepEqual([await position(), await active(), await fired()], [where, states, rules]);
  }
  assert.match(await page.textContent("#log"), /ignored Push/);
});

test("what is lit looks different", async () => {
  await replay(DOOR, DOOR_TRACE);
  const look = () => page.$$eval("#s2 > path, .edge[id^=t0-] > path", (paths) =>
    paths.map((path) => getComputedStyle(path)).map(({ fill, stroke }) => fill + stroke));
  const before = await look();
  await page.click("#next");
  assert.deepEqual((await look()).map((it, at) => it !== before[at]), [true, true]);
});

test("the table says how long each state was held", async () => {
  await replay(DOOR, DOOR_TRACE);
  assert.deepEqual(await held("Shut"), ["1.000 s", "17%", "2"]);
  assert.deepEqual(await held("Open"), ["5.000 s", "83%", "1"]);
});

test("the slider, the lanes, the states, the log and the address all move the replay", async () => {
  await replay(DOOR, DOOR_TRACE);
  const isAt = async (step) => assert.match(await position(), new RegExp(`^step ${step} `));
  await page.locator("#scrubber").fill("3");
  await isAt(3);
  await page.keyboard.press("ArrowLeft");
  await isAt(2);
  const { x, y, width } = await row("Open").locator(".lane").boundingBox();
  await page.mouse.move(x + width / 2, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.95, y + 5);
  await page.mouse.up();
  await isAt(3);
  await page.click("#s2");
  await isAt(1);
  await page.click("#log li >> nth=0");
  await isAt(0);
  await page.goto(page.url().replace(/(#.*)?$/, "#2"));
  await page.waitForFunction(() => document.getElementById("scrubber").value === "2");
});

test("Space plays to the end", async () => {
  await replay(DOOR, DOOR_TRACE);
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("scrubber").value === "3");
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
});

test("a zoomed diagram follows the rule that fired", async () => {
  await replay(read("examples/tank/machine.rs"), recordExample("tank"));
  for (const key of ["End", "+", "+", "+"]) await page.keyboard.press(key);
  await page.click("#log li:has-text('if wrecked')");
  assert.deepEqual(await fired(), ["always if wrecked"]);
  assert.ok(await page.$eval("#diagram", (it) => it.scrollHeight > 3 * it.clientHeight));
  const { y } = await page.locator(".fired").boundingBox();
  assert.ok(0 < y && y < 900, `${y}`);
});

test("only the arm that was drawn is lit, and ticks stay ticks", async () => {
  const chart = "time: Ticks; state A { after 3 => random { 5 => B, 7 => C }; } final state B; final state C;";
  await replay(`fsm! { machine M { ${chart} } }`, "enter A\nstep\nwait 3 ticks\nexit A\nfire 1\nenter C\nstep\nend");
  await page.keyboard.press("End");
  assert.deepEqual([await fired(), await position()], [["after 3", "weight 7"], "step 1 of 1 · 3 ticks"]);
});

test("of the rules that share an arrow, only the one that fired is lit", async () => {
  const chart = "state A { after 1s if a() => B; after 2s => B; } final state B;";
  await replay(`fsm! { machine M { ${chart} } }`, "enter A\nstep\nwait 2000000000 ns\nexit A\nfire 1\nenter B\nstep\nend");
  await page.keyboard.press("End");
  const weights = await page.$$eval(".edge.fired text", (lines) => lines.map((it) => getComputedStyle(it).fontWeight));
  assert.deepEqual([await fired(), weights], [["after 2s"], ["400", "700"]]);
});

test("a partial replay says so, and ends at the last whole step", async () => {
  await replay(DOOR, DOOR_TRACE.slice(0, DOOR_TRACE.indexOf("fire 1")), "--partial");
  await page.keyboard.press("End");
  assert.deepEqual([await active(), await page.isVisible("#partial")], [["Open"], true]);
});

test("the chart's and the trace's text stays text", async () => {
  const lines = "enter Node\nstep\nignore </script><b>é\nexit Node\nfire 0\nenter Edge\nstep\nend\n";
  await replay(read("cargo-fsm/tests/cli/charts/awkward.rs"), lines);
  const log = await page.textContent("#log");
  assert.ok(log.includes("ignored </script><b>é") && log.includes('&amp; <b>" => Edge'), log);
  assert.match(await page.textContent("#s1 > title"), /<\/script><img src=x/);
  assert.deepEqual([await page.title(), await page.locator("img").count()], ["Graph: replay", 0]);
});

test("a long run keeps the page small", async () => {
  const lap = "exit Shut\nfire 0\nenter Open\nstep\nwait 5000000000 ns\nexit Open\nfire 1\nenter Shut\nstep\n";
  await replay(DOOR, `enter Shut\nstep\n${lap.repeat(20_000)}end\n`);
  await page.keyboard.press("End");
  assert.equal(await position(), "step 40000 of 40000 · 27 h 46 min 40.000 s");
  assert.ok((await page.locator("#log li").count()) < 100);
  const isWhole = (time) => time.offsetHeight < 20 && time.scrollWidth <= time.clientWidth;
  assert.ok(await page.$eval("#log li:first-child time", isWhole), "a long time takes one line");
});

/** A ring of states with long names, and a run once around it. */
async function replayRing(count) {
  const name = (at) => `WaitingForTheAcknowledgementOfTheBootloaderStage${at % count}`;
  const all = Array.from({ length: count }, (_, at) => at);
  const states = all.map((at) => `state ${name(at)} { on Next => ${name(at + 1)}; }`);
  const steps = all.map((at) => `exit ${name(at)}\nfire ${at}\nenter ${name(at + 1)}\nstep\n`);
  await replay(`fsm! { machine Ring { events { Next } ${states.join(" ")} } }`, `enter ${name(0)}\nstep\n${steps.join("")}end\n`);
}

const isInView = (selector, frame) => page.$eval(selector, (shown, frame) => {
  const [inner, outer] = [shown, document.querySelector(frame)].map((it) => it.getBoundingClientRect());
  return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
}, frame);

/** The share of a lane's height that is painted solid, on average, and how many of its columns have any paint. */
const paint = (state) => row(state).locator("canvas").evaluate((canvas) => {
  const { data, width } = canvas.getContext("2d").getImageData(0, 3, canvas.width, 11);
  const alphas = data.filter((_, at) => at % 4 === 3);
  return { solid: alphas.filter((it) => it === 255).length / alphas.length, columns: alphas.slice(0, width).filter((it) => it > 0).length / width };
});

test("the address follows the step, also after a burst of steps, and opens there again", async () => {
  await replayRing(60);
  const entries = await page.evaluate(() => history.length);
  await page.evaluate(() => Array.from({ length: 300 }, (_, at) => document.getElementById(at % 10 < 6 ? "next" : "previous").click()));
  const step = await page.inputValue("#scrubber");
  await page.waitForFunction((step) => location.hash === `#${step}`, step);
  await page.reload();
  assert.deepEqual([await position(), await page.evaluate(() => history.length)], [`step ${step} of 60`, entries]);
});

test("a lane shows for how much of the time its state was active", async () => {
  const chart = "fsm! { machine M { state Rare { after 1ms => Usual; } state Usual { after 99ms => Rare; } } }";
  const lap = "wait 1000000 ns\nexit Rare\nfire 0\nenter Usual\nstep\nwait 99000000 ns\nexit Usual\nfire 1\nenter Rare\nstep\n";
  await replay(chart, `enter Rare\nstep\n${lap.repeat(1000)}end\n`);
  const [rare, usual] = [await paint("Rare"), await paint("Usual")];
  assert.ok(rare.solid < 0.1 && rare.columns === 1 && usual.solid > 0.95, JSON.stringify([rare, usual]));

  const slider = () => page.locator("#scrubber").boundingBox();
  const before = await slider();
  await page.keyboard.press("End");
  assert.deepEqual(await slider(), before, "the slider stays put while the text beside it grows");

  assert.equal(await page.textContent("#earlier"), "1960 earlier steps: show more");
  assert.deepEqual([await page.textContent("#log .number"), await page.isVisible("#later")], ["1960", false]);
  await page.click("#earlier");
  assert.deepEqual([await page.textContent("#log .number"), await position()], ["1760", "step 2000 of 2000 · 1 min 40.000 s"]);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await position(), "step 1999 of 2000 · 1 min 39.901 s");
});

test("times have the digits that tell them apart", async () => {
  const chart = "fsm! { machine M { state A { after 2h => B; } state B { after 20us => C; } final state C; } }";
  await replay(chart, "enter A\nstep\nwait 7200000000000 ns\nexit A\nfire 0\nenter B\nstep\nwait 20000 ns\nexit B\nfire 1\nenter C\nstep\nend\n");
  assert.deepEqual(await page.locator("#log time").allTextContents(), ["0.000000 s", "2 h 00 min 00.000000 s", "2 h 00 min 00.000020 s"]);
});

test("a large chart can be read at Fit, and its rule stays in view at any zoom", async () => {
  await replayRing(60);
  await page.locator("#scrubber").fill("45");
  const label = "#diagram .fired text";
  const pixels = () => page.$eval(label, (it) => it.getScreenCTM().a * Number(it.getAttribute("font-size")));
  assert.ok((await pixels()) > 8.9);
  for (const key of ["+", "+", "+", "ArrowRight", "-", "a", "+", "0"]) {
    await page.keyboard.press(key);
    assert.ok(await isInView(label, "#diagram"), key);
  }
  await page.click("#zoom-all");
  assert.ok(await isInView("#diagram svg", "#diagram"));
});

test("long names leave the figures in view, and a run without time counts steps", async () => {
  await replayRing(4);
  assert.ok(await isInView("tbody td:last-child", "#holds"));
  const first = "WaitingForTheAcknowledgementOfTheBootloaderStage0";
  assert.deepEqual([await held(first), (await paint(first)).columns], [["2 steps", "40%", "2"], 0.4]);
});

test("Space presses the focused button once, and the keyboard reaches states and rules", async () => {
  await replay(DOOR, DOOR_TRACE);
  await page.focus("#next");
  await page.keyboard.press("Space");
  assert.deepEqual([await position(), await page.textContent("#play")], ["step 1 of 3 · 0.000 s", "Play"]);
  const tabTo = async (text) => {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      if (await page.evaluate((text) => document.activeElement.textContent.trim() === text, text)) return;
    }
    assert.fail(`Tab never reaches "${text}"`);
  };
  await tabTo("Shut");
  await page.keyboard.press("Space");
  assert.match(await position(), /^step 3 /);
  await tabTo("on Push");
  await page.keyboard.press("Enter");
  assert.match(await position(), /^step 1 /);
  await page.focus("#steps");
  await page.keyboard.press("ArrowDown");
  assert.match(await position(), /^step 2 /);
});

test("a call that failed is a step of its own", async () => {
  await replay("fsm! { machine M { error: E; events { Go } state A { on Go do f()?; } } }", "enter A\nstep\nfail\nend\n");
  assert.match(await page.textContent("#log .failure"), /^1the call returned an error/);
});

test("a run that resumes shows the loaded states, also after a rollback", async () => {
  const round = "resume\nenter Open\nstep\nwait 1000000000 ns\nexit Open\nfire 1\nenter Shut\nstep\n";
  await replay(DOOR, `${round}${round}end\n`);
  for (const state of ["Open", "Shut", "Open", "Shut"]) {
    assert.deepEqual(await active(), [state]);
    await page.keyboard.press("ArrowRight");
  }
  assert.match(await page.textContent("#log li:nth-child(3)"), /resume/);
  assert.deepEqual(await held("Open"), ["2.000 s", "100%", "2"]);
});

const OGRE = read("cargo-fsm/tests/cli/charts/ogre.rs");
/** Another test compares it with the recorder's. */
const OGRE_TRACE = read("cargo-fsm/tests/cli/charts/ogre.trace");

const paths = (selector) =>
  page.$$eval(`#diagram ${selector} > title`, (titles) => titles.map((it) => it.textContent.split(":")[0]).sort());
const refused = () => names("#diagram .refused:has(text):not(:has(.refused))");
const entry = () => page.textContent("#log [aria-current]");

/** Goes forward to the next step whose entry in the log has `text`. */
async function advanceTo(text) {
  for (let before; before !== (await position()); ) {
    before = await position();
    await page.keyboard.press("ArrowRight");
    if ((await entry()).includes(text)) return;
  }
  assert.fail(`no later step has "${text}"`);
}

test("each step inside a sub-machine lights what its trace says, in its own host", async () => {
  const trace = OGRE_TRACE.replace(/^refuse .*\r?\n/gm, "");
  await replay(OGRE, trace);
  const states = new Set();
  let steps = 0;
  for (const [word, path] of trace.split(/\r?\n/).map((line) => line.split(" "))) {
    if (word === "enter") states.add(path);
    if (word === "exit") states.delete(path);
    if (word === "step" || word === "ignore") {
      const machines = [...states].filter((it) => it.includes("/")).map((it) => it.replace(/[^/]*$/, ""));
      assert.deepEqual(await paths(".active"), [...new Set([...states, ...machines])].sort(), await position());
      await page.keyboard.press("ArrowRight");
      steps += 1;
    }
  }
  assert.ok(steps > 20);
  await page.keyboard.press("Home");
  await advanceTo("Slam/: Attack starts");
  await advanceTo("Jab/Windup: after *windup => Strike");
  assert.deepEqual(await fired(), ["after *windup"]);
  const [arrow, host] = await page.$$eval(".fired, .cluster:has(> title)", (shapes) =>
    [shapes.find((it) => it.matches(".fired")), shapes.find((it) => it.textContent.startsWith("Jab:"))]
      .map((it) => it.getBoundingClientRect().toJSON()));
  assert.ok(host.left < arrow.left && arrow.right < host.right && host.top < arrow.top && arrow.bottom < host.bottom);
});

test("a refused rule is marked, with all of its arms, and the log says why", async () => {
  await replay(OGRE, OGRE_TRACE);
  const colour = () => page.$eval(".edge[id^=t0-2-] > path", (path) => getComputedStyle(path).stroke);
  const before = await colour();
  await advanceTo("Idle: on Provoke => choose { … } refused: no arm could be taken");
  assert.deepEqual([await refused(), await fired()], [["on Provoke", "score 3", "score arena.ogre.rage"], []]);
  assert.notEqual(await colour(), before);
  await advanceTo("Slam/Strike/Falling: after 100ms if fighter.is_near refused: its guard was false");
  assert.deepEqual(await refused(), ["after 100ms if fighter.is_near"]);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await refused(), []);
});

test("a click on a rule goes to each time that it was refused or fired", async () => {
  await replay(OGRE, OGRE_TRACE);
  for (const [wasRefused, hasFired] of [[1, 0], [0, 1], [1, 0]]) {
    await page.click("#diagram text:has-text('on Stun')");
    assert.match(await entry(), /Fine: on Stun/);
    assert.deepEqual([(await refused()).length, (await fired()).length], [wasRefused, hasFired]);
  }
});

test("a pause shows on all inside it, in sub-machines too", async () => {
  await replay(OGRE, OGRE_TRACE);
  await advanceTo("paused Brain");
  assert.deepEqual(await paths(".paused"), ["Brain", "Slam", "Slam/", "Slam/Windup"]);
  await advanceTo("resumed Brain");
  assert.deepEqual(await paths(".paused"), []);
});

test("a sub-machine without its source is in the log and the table", async () => {
  await replay(OGRE.slice(0, OGRE.indexOf("pub mod moves")), OGRE_TRACE.replace("Falling 1 after", "Falling 1 <img src=x>"));
  await advanceTo("Slam/Strike/: Swing starts");
  assert.deepEqual(await active(), ["Alive", "Body", "Brain", "Fine", "Slam"]);
  const rows = await page.locator("tr.active td:first-child").allTextContents();
  assert.deepEqual(rows, ["Alive", "Brain", "Slam", "Attack", "Strike", "Swing", "Falling", "Body", "Fine"]);
  await advanceTo("Slam/Strike/Falling: after 100ms if fighter.is_near refused");
  await advanceTo("Slam/Strike/Falling: <img src=x> 200ms => Down");
  await advanceTo("Slam/: Attack stops");
  assert.equal(await page.locator("img").count(), 0);
});
