const byId = (id) => document.getElementById(id);
const { states, transitions, steps, end, inTicks, isPartial } = JSON.parse(byId("run").textContent);
const diagram = byId("diagram");
const lastStep = steps.length - 1;
/** The log holds this many steps either side of the current one, however long the run is. */
const LOG_REACH = 40;
const LANE_PIXELS = 600;
let current = 0;
let zoom = 1;
let playing = null;

function element(tag, text, ...children) {
  const made = document.createElement(tag);
  made.append(text, ...children);
  return made;
}

function duration(time) {
  if (inTicks) return `${time} tick${time === 1 ? "" : "s"}`;
  if (time > 0 && time < 1e6) return `${time / 1e3} µs`;
  if (time < 60e9) return `${(time / 1e9).toFixed(3)} s`;
  const tenths = Math.round(time / 1e8);
  return `${Math.floor(tenths / 600)} min ${((tenths % 600) / 10).toFixed(1)} s`;
}

/** How many items of a sorted list pass `test`. */
function countWhile(list, test) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `turns` lists the steps at which something begins and ends, so an odd count so far means it is on. */
function phase(turns, step) {
  const before = countWhile(turns, (at) => at < step);
  const after = countWhile(turns, (at) => at <= step);
  const [wasOn, isOn] = [before % 2 === 1, after % 2 === 1];
  return { isOn, ended: wasOn && after > before, began: isOn && after > before };
}

function standing({ stays, pauses }, step) {
  const stay = phase(stays, step);
  const pause = phase(pauses, step);
  return { active: stay.isOn, left: stay.ended, entered: stay.began, paused: pause.began, resumed: pause.ended && stay.isOn };
}

/** By its own `pause`, or by one around it. */
const standsStill = (state, step) =>
  state !== undefined && (phase(state.pauses, step).isOn || standsStill(states[state.parent], step));

const logLine = (state, text) => element("div", element("b", states[state].path), `: ${text}`);

function refusalLine(id) {
  const { source, text, refusal } = transitions[id];
  const line = Object.assign(logLine(source, refusal?.text ?? text), { className: "refusal" });
  line.append(" ", element("em", refusal?.why ? `refused: ${refusal.why}` : "refused"));
  return line;
}

function logEntry(step) {
  const { at, fired = [], refused = [], remark = step === 0 ? "start" : "", inside } = steps[step];
  const rules = fired.map((id) => logLine(transitions[id].source, transitions[id].text));
  const what = element("div", inside ? logLine(inside, remark) : remark, ...rules, ...refused.map(refusalLine));
  const entry = element("li", element("time", duration(at)), what);
  entry.onclick = () => jump(step);
  if (step === current) {
    entry.ariaCurrent = "step";
    for (const change of ["left", "entered", "paused", "resumed"]) {
      const names = states.filter((it) => !it.isMachine && standing(it, step)[change]).map((it) => it.path);
      if (names.length > 0) what.append(element("small", `${change} ${names.join(", ")}`));
    }
  }
  return entry;
}

const fires = ({ fired = [] }, ranges) => fired.some((id) => ranges.some(([from, to]) => from <= id && id < to));

/** A refusal names a rule by its first arm, and is about all of them. */
const refuses = ({ refused = [] }, ranges) =>
  refused.some((id) => ranges.some(([from, to]) => from < id + (transitions[id].refusal?.arms ?? 1) && id < to));

function show(step) {
  current = Math.max(0, Math.min(lastStep, step));
  const { at } = steps[current];
  for (const state of states.slice(1)) {
    const { active, left } = standing(state, current);
    const paused = active && standsStill(state, current);
    for (const shown of [state.shape, state.row]) {
      shown?.classList.toggle("active", active);
      shown?.classList.toggle("paused", paused);
    }
    state.shape?.classList.toggle("left", left);
  }
  for (const { shape, ranges } of ruleShapes) {
    shape.classList.toggle("fired", fires(steps[current], ranges));
    shape.classList.toggle("refused", refuses(steps[current], ranges));
  }
  if (zoom > 1) {
    diagram.querySelector(".fired, .refused")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  const first = Math.max(0, current - LOG_REACH);
  const length = Math.min(lastStep, current + LOG_REACH) - first + 1;
  const log = byId("log");
  log.replaceChildren(...Array.from({ length }, (_, offset) => logEntry(first + offset)));
  const entry = log.children[current - first];
  log.scrollTop = entry.offsetTop - (log.clientHeight - entry.offsetHeight) / 2;
  byId("scrubber").value = current;
  byId("position").value = `step ${current} of ${lastStep} · ${duration(at)}`;
  showTime(at);
}

function showTime(time) {
  byId("holds").style.setProperty("--now", `${(100 * time) / (end || 1)}%`);
}

const stepAt = (time) => countWhile(steps, ({ at }) => at <= time) - 1;

function jump(step) {
  pause();
  show(step);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  byId("play").textContent = "Play";
}

/** Plays in real time, at 60 ticks a second, but lingers on each step and skips long waits. */
function togglePlay() {
  if (playing !== null) return pause();
  if (current === lastStep) show(0);
  byId("play").textContent = "Pause";
  let shownAt = performance.now();
  const frame = (now) => {
    if (current === lastStep) return pause();
    const gap = steps[current + 1].at - steps[current].at;
    const wait = Math.max(120, Math.min(2000, inTicks ? gap / 0.06 : gap / 1e6));
    showTime(steps[current].at + gap * Math.max(0, (now - shownAt) / wait));
    if (now - shownAt >= wait) {
      shownAt = now;
      show(current + 1);
    }
    playing = requestAnimationFrame(frame);
  };
  playing = requestAnimationFrame(frame);
}

function setZoom(wanted) {
  const before = zoom;
  const [x, y] = [diagram.clientWidth / 2, diagram.clientHeight / 2];
  const [left, top] = [diagram.scrollLeft, diagram.scrollTop];
  zoom = Math.max(1, Math.min(32, wanted));
  diagram.style.setProperty("--zoom", zoom);
  diagram.scrollTo(((left + x) * zoom) / before - x, ((top + y) * zoom) / before - y);
}

/** Draws when `state` was active, and adds up for how long. */
function lane(state) {
  const canvas = Object.assign(element("canvas", ""), { width: LANE_PIXELS, height: 17 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = state.children.length === 0 ? "#ca8a04" : "#94a3b8";
  const scale = (LANE_PIXELS - 3) / (end || 1);
  let held = 0;
  for (let at = 0; at < state.stays.length; at += 2) {
    const [from, to] = [steps[state.stays[at]].at, steps[state.stays[at + 1]]?.at ?? end];
    pen.fillRect(from * scale, 4, Math.max(3, (to - from) * scale), 9);
    held += to - from;
  }
  const strip = Object.assign(element("div", canvas), { className: "lane" });
  strip.onpointerdown = strip.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    strip.setPointerCapture(event.pointerId);
    const { left, width } = strip.getBoundingClientRect();
    const time = end * Math.max(0, Math.min(1, (event.clientX - left) / width));
    jump(stepAt(time));
    showTime(time);
  };
  return { strip, held };
}

/** Gives it a row, and then those inside it. A sub-machine that is not drawn has no shapes. */
function addState(id, depth) {
  const state = states[id];
  const { strip, held } = lane(state);
  const entries = state.stays.filter((_, at) => at % 2 === 0);
  const share = end > 0 ? `${Math.round((100 * held) / end)}%` : "";
  const cells = [state.name, strip, duration(held), share, entries.length];
  state.row = element("tr", ...cells.map((content) => element("td", content)));
  state.row.style.setProperty("--depth", depth);
  state.row.classList.toggle("machine", state.isMachine);
  state.row.classList.toggle("unvisited", entries.length === 0);
  state.row.firstChild.title = state.doc;
  document.querySelector("tbody").append(state.row);

  state.row.firstChild.onclick = () => jump(entries.find((step) => step > current) ?? entries[0] ?? current);

  state.shape = byId(`s${id}`);
  if (state.shape) {
    state.shape.classList.add("state");
    state.shape.prepend(Object.assign(document.createElementNS(state.shape.namespaceURI, "title"), {
      textContent: `${state.path}: held ${duration(held)}\n${state.doc}`,
    }));
    state.shape.onclick = state.row.firstChild.onclick;
  }
  state.children.forEach((child) => addState(child, depth + 1));
}

/** A click goes to the next time that the rule fired or was refused. If there is none, its state gets the click. */
function addRule({ shape, ranges }) {
  shape.classList.add("rule");
  shape.onclick = (event) => {
    const isMet = (step) => fires(step, ranges) || refuses(step, ranges);
    const later = steps.findIndex((step, at) => at > current && isMet(step));
    const next = later < 0 ? steps.findIndex(isMet) : later;
    if (next >= 0) jump(next);
    if (next >= 0 || shape.closest(".edge")) event.stopPropagation();
  };
}

diagram.querySelectorAll("title").forEach((title) => title.remove());
for (const link of diagram.querySelectorAll("a")) {
  [...link.attributes].forEach((attribute) => link.removeAttributeNode(attribute));
}
const ruleShapes = [...diagram.querySelectorAll("[id]")].flatMap((shape) => {
  const ranges = [...shape.id.matchAll(/t(\d+)-(\d+)-/g)].map(([, from, to]) => [Number(from), Number(to)]);
  return ranges.length > 0 ? [{ shape, ranges }] : [];
});
ruleShapes.forEach(addRule);
states.forEach((state) => (state.children = []));
states.forEach(({ parent }, id) => states[parent]?.children.push(id));
states[0].children.forEach((id) => addState(id, 0));

// A small chart stays near its natural size.
const picture = diagram.querySelector("svg");
picture.style.maxWidth = `calc(${2 * picture.viewBox.baseVal.width}px * var(--zoom, 1))`;
byId("scrubber").max = lastStep;
byId("scrubber").oninput = (event) => jump(Number(event.target.value));
byId("end").textContent = duration(end);
byId("partial").hidden = !isPartial;

const controls = [
  ["first", ["Home"], () => jump(0)],
  ["previous", ["ArrowLeft"], () => jump(current - 1)],
  ["play", [" "], togglePlay],
  ["next", ["ArrowRight"], () => jump(current + 1)],
  ["last", ["End"], () => jump(lastStep)],
  [null, ["PageUp"], () => jump(current - 10)],
  [null, ["PageDown"], () => jump(current + 10)],
  ["zoom-out", ["-"], () => setZoom(zoom / 1.5)],
  ["zoom-fit", ["0"], () => setZoom(1)],
  ["zoom-in", ["+", "="], () => setZoom(zoom * 1.5)],
];
controls.forEach(([id, , act]) => id && (byId(id).onclick = act));
addEventListener("keydown", (event) => {
  const [, , act] = controls.find(([, keys]) => keys.includes(event.key)) ?? [];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
});

// An address that ends in `#12` opens at that step.
const showAddressed = () => jump(Number.parseInt(location.hash.slice(1), 10) || 0);
addEventListener("hashchange", showAddressed);
showAddressed();
