const POLL_INTERVAL = 500;
const viewer = new Viewer();
const newScript = () => ({ calls: [{ input: "start" }], closed: [], settings: {} });

let chart = {};
/** The inputs. The server keeps nothing, and plays them from the start for each request. */
let script = newScript();
/** By call, its last step. */
let ends = [];
/** The panel, and the call that it comes after. */
let shown = {};
let queue = Promise.resolve();
let waiting = 0;

/** Something that the user can mend. */
class Refusal extends Error {}

async function request(path, body = {}) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => null);
  byId("offline").hidden = response !== null;
  if (!response?.ok) throw new Refusal(response ? await response.text() : "");
  return response.json();
}

function notify(text) {
  Object.assign(byId("notice"), { textContent: text ?? "", hidden: !text });
}

/** Runs tasks one after the other, so that quick clicks keep their order. */
function enqueue(task) {
  byId("panel").ariaBusy = ++waiting > 0;
  queue = queue
    .then(task)
    .catch((error) => (error instanceof Refusal ? notify(error.message) : reportError(error)))
    .then(() => (byId("panel").ariaBusy = --waiting > 0));
  return queue;
}

const currentCall = () => countWhile(ends, (end) => end < viewer.current);

/** The script up to the call that is shown, with the answers that have been changed there since. */
function scriptSoFar() {
  const call = currentCall();
  const settings = script.settingsAt === call ? script.settings : {};
  return { calls: script.calls.slice(0, call + 1), closed: script.closed, settings };
}

function showPanel(panel, call) {
  shown = { panel, call };
  drawPanel(panel, {
    laterCalls: script.calls.length - 1 - call,
    onEvent: (event) => makeCall({ event }),
    onSetting: (question, answer) => enqueue(() => changeSetting(question, answer)),
    onRedo: (question, answer) => enqueue(() => redo(question, answer)),
  });
  setEnabled("undo", call > 0);
  const ready = panel.events.flatMap((it) => it.arms);
  for (const { shape, ranges } of viewer.diagram.rules) {
    shape.classList.toggle("ready", viewer.timeline.fires({ fired: ready }, ranges));
  }
}

async function fetchPanel() {
  const call = currentCall();
  showPanel((await request("/panel", scriptSoFar())).panel, call);
}

function remember() {
  try {
    sessionStorage.setItem(chart.path, JSON.stringify(script));
  } catch {
    // A run that is too long to keep is still good until the page is closed.
    sessionStorage.removeItem(chart.path);
  }
}

/** Makes `wanted` the script, unless the server refuses it, and shows the end of one of its calls. */
async function play(wanted, { call = wanted.calls.length - 1, isNewCall = false } = {}) {
  const played = await request("/run", { ...wanted, settings: {} });
  if (isNewCall && played.skipped) throw new Refusal(played.skipped);
  const picture = played.version === chart.version ? undefined : await fetchChart();
  script = wanted;
  ends = played.ends;
  shown = { call };
  remember();
  notify("");
  viewer.load({ name: chart.name, run: played.run, picture }, ends[call]);
  if (call === wanted.calls.length - 1 && wanted.settingsAt !== call) showPanel(played.panel, call);
  else await fetchPanel();
}

/** Shows the source's reports, and gives the picture. */
async function fetchChart() {
  chart = await request("/chart");
  const reports = byId("reports");
  const hasErrors = chart.isStale || /^error/m.test(chart.reports);
  Object.assign(reports, { hidden: chart.reports === "", open: hasErrors, className: hasErrors ? "errors" : "" });
  const kept = chart.isStale ? " The last chart that worked is still running." : "";
  reports.firstChild.textContent = `The source has ${hasErrors ? "errors" : "warnings"}.${kept}`;
  reports.lastChild.textContent = chart.reports;
  return chart.picture;
}

function makeCall(input) {
  return enqueue(() => {
    const { calls, closed, settings } = scriptSoFar();
    const answers = Object.fromEntries(Object.entries(settings).map(([question, answer]) => [question, [answer]]));
    return play({ calls: [...calls, { input, answers }], closed }, { isNewCall: true });
  });
}

function changeSetting(question, answer) {
  script = { ...script, settings: { ...scriptSoFar().settings, [question]: answer }, settingsAt: currentCall() };
  remember();
  return fetchPanel();
}

/** The later calls are made again too. */
function redo(question, answer) {
  const call = currentCall();
  const changed = { ...script.calls[call], answers: { ...script.calls[call].answers, [question]: [answer] } };
  return play({ ...script, calls: script.calls.with(call, changed) }, { call });
}

/** The answers that were set for the call stay set. */
function undo() {
  const call = currentCall();
  if (call === 0) return;
  const answers = Object.entries(script.calls[call].answers ?? {});
  const settings = Object.fromEntries(answers.map(([question, all]) => [question, all.at(-1)]));
  return play({ calls: script.calls.slice(0, call), closed: script.closed, settings, settingsAt: call - 1 });
}

async function save() {
  const href = URL.createObjectURL(new Blob([await request("/trace", script)]));
  element("a", { href, download: `${chart.name.toLowerCase()}.trace` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function load(file) {
  const loaded = await request("/load", { name: file.name, text: await file.text() });
  await play(loaded.script);
  notify(loaded.shortfall);
}

/** Plays the same inputs on the chart as it is now, and stays at the same call. */
function reload() {
  return play(script, { call: viewer.timeline ? currentCall() : undefined });
}

async function poll() {
  let seen = null;
  for (;;) {
    const version = await request("/version").catch(() => seen);
    if (version !== seen) await enqueue(reload);
    seen = version;
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL));
  }
}

viewer.onShow = (step) => {
  const end = ends[currentCall()];
  byId("moment").textContent = step === end ? "Now" : `After step ${end}, where this call ends`;
  if (currentCall() !== shown.call) enqueue(() => currentCall() !== shown.call && fetchPanel());
};
// A click on an active state's rule sends its event.
const goToRule = viewer.chooseRule.bind(viewer);
viewer.chooseRule = (ranges) => {
  const event = shown.panel?.events.find((it) => viewer.timeline.fires({ fired: it.arms }, ranges));
  if (event) makeCall({ event: event.name });
  return event !== undefined || goToRule(ranges);
};
byId("holds").before(byId("why"));
document.querySelector("footer").textContent =
  "← → step · PgUp PgDn ten steps · Home End · Space play · + − 0 A zoom · Shift and an arrow pans · click an underlined rule to send its event";

byId("time").onsubmit = (event) => {
  event.preventDefault();
  makeCall({ tick: byId("span").value.trim() || byId("span").placeholder });
};
byId("next-timer").onclick = () => byId("next-timer").ariaDisabled !== "true" && makeCall("nextTimer");
byId("undo").onclick = () => enqueue(undo);
byId("restart").onclick = () => enqueue(() => play(newScript()));
byId("save").onclick = () => enqueue(save);
byId("load").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  if (file) enqueue(() => load(file)).then(() => (target.value = ""));
};

await enqueue(async () => {
  const { path } = await request("/chart");
  script = JSON.parse(sessionStorage.getItem(path)) ?? script;
});
poll();
