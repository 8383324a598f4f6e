/** The log holds this many steps either side of the current one, until more are asked for. */
const LOG_REACH = 40;
const LOG_MORE = 200;

/** The list of steps around the current one. */
class Log {
  frame = byId("steps");
  list = byId("log");

  constructor(viewer) {
    this.viewer = viewer;
    byId("earlier").onclick = () => {
      const below = this.frame.scrollHeight - this.frame.scrollTop;
      this.fill(this.first - LOG_MORE, this.last);
      this.frame.scrollTop = this.frame.scrollHeight - below;
    };
    byId("later").onclick = () => {
      const above = this.frame.scrollTop;
      this.fill(this.first, this.last + LOG_MORE);
      this.frame.scrollTop = above;
    };
  }

  show(timeline, step) {
    Object.assign(this, { timeline, current: step });
    this.fill(step - LOG_REACH, step + LOG_REACH);
    const entry = this.list.children[step - this.first];
    if (entry) this.frame.scrollTop = entry.offsetTop - (this.frame.clientHeight - entry.offsetHeight) / 2;
  }

  fill(first, last) {
    const count = this.timeline.steps.length;
    this.first = Math.max(0, first);
    this.last = Math.min(count - 1, last);
    this.list.replaceChildren(...Array.from({ length: this.last - this.first + 1 }, (_, at) => this.entry(this.first + at)));
    for (const [id, rest] of [["earlier", this.first], ["later", count - 1 - this.last]]) {
      Object.assign(byId(id), { hidden: rest === 0, textContent: `${counted(rest, `${id} step`)}: show more` });
    }
  }

  line(state, text) {
    return element("div", {}, element("b", {}, this.timeline.states[state].path), `: ${text}`);
  }

  refusal(id) {
    const { source, text, refusal } = this.timeline.transitions[id];
    const line = Object.assign(this.line(source, refusal?.text ?? text), { className: "refusal" });
    line.append(" ", element("em", {}, refusal?.why ? `refused: ${refusal.why}` : "refused"));
    return line;
  }

  entry(step) {
    const { timeline } = this;
    const { at, fired = [], refused = [], remark = "", inside, cause, isFailure } = timeline.steps[step];
    const rules = fired.map((id) => this.line(timeline.transitions[id].source, timeline.transitions[id].text));
    const what = element("div", {}, inside ? this.line(inside, remark) : remark, ...rules, ...refused.map((id) => this.refusal(id)));
    if (cause) what.prepend(element("div", { className: "cause" }, cause));
    const time = timeline.hasTime ? element("time", { title: timeline.duration(at, 9) }, timeline.duration(at)) : element("time");
    const entry = element("li", { onclick: () => this.viewer.jump(step) }, element("span", { className: "number" }, step), time, what);
    entry.classList.toggle("failure", isFailure === true);
    if (step === this.current) {
      entry.ariaCurrent = "step";
      for (const change of ["left", "entered", "paused", "resumed"]) {
        const names = timeline.states.filter((it) => !it.isMachine && timeline.standing(it, step)[change]).map((it) => it.path);
        if (names.length > 0) what.append(element("small", {}, `${change} ${names.join(", ")}`));
      }
    }
    return entry;
  }
}
