/** Keeps the diagram, the log and the table at one step, and takes the buttons and the keys. */
class Viewer {
  current = 0;
  playing = null;
  diagram = new Diagram(this);
  log = new Log(this);
  table = new Table(this);
  /** Hears of each step that is shown. */
  onShow = () => {};

  constructor() {
    const { diagram } = this;
    const by = (steps) => () => this.jump(this.current + steps);
    const controls = [
      ["first", ["Home"], () => this.jump(0)],
      ["previous", ["ArrowLeft"], by(-1)],
      ["play", [" "], () => this.togglePlay()],
      ["next", ["ArrowRight"], by(1)],
      ["last", ["End"], () => this.jump(Infinity)],
      [null, ["PageUp"], by(-10)],
      [null, ["PageDown"], by(10)],
      ["zoom-out", ["-"], () => diagram.zoomBy(1 / 1.5)],
      ["zoom-fit", ["0"], () => diagram.setZoom("fit")],
      ["zoom-all", ["a", "A"], () => diagram.setZoom("all")],
      ["zoom-in", ["+", "="], () => diagram.zoomBy(1.5)],
    ];
    controls.forEach(([id, , act]) => id && (byId(id).onclick = () => this.timeline && act()));
    byId("scrubber").oninput = (event) => this.timeline && this.jump(Number(event.target.value));

    const pans = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };
    addEventListener("keydown", (event) => {
      const { key, target } = event;
      const isTyping = target.matches("input[type=text], select");
      const isPressing = key === " " && target.matches("button, summary, input[type=checkbox]");
      if (!this.timeline || isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
      const pan = event.shiftKey && key in pans && (() => diagram.frame.scrollBy(...pans[key]));
      const act = pan || controls.find(([, keys]) => keys.includes(key))?.[2];
      if (!act) return;
      event.preventDefault();
      act();
    });
    // In the log, the arrows go the way that its steps do.
    this.log.frame.onkeydown = (event) => {
      const steps = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!steps || event.shiftKey) return;
      event.preventDefault();
      by(steps)();
    };
  }

  /** Without a picture, the last one stays. */
  load({ name, run, picture }, step) {
    const timeline = (this.timeline = new Timeline(run));
    document.title = `${name}: ${document.body.dataset.purpose}`;
    Object.assign(document.querySelector("h1"), { textContent: name, title: name });
    byId("scrubber").max = timeline.lastStep;
    // The widest text holds the place, so that the slider beside it keeps its width.
    byId("readout").dataset.widest = this.position(timeline.lastStep, timeline.end);
    byId("partial").hidden = !timeline.isPartial;
    if (picture) this.diagram.draw(picture);
    this.diagram.describe(timeline);
    this.table.fill(timeline);
    this.jump(step);
  }

  position(step, time) {
    const { timeline } = this;
    return `step ${step} of ${timeline.lastStep}${timeline.hasTime ? ` · ${timeline.duration(time)}` : ""}`;
  }

  show(step) {
    const { timeline } = this;
    this.current = clamp(step, 0, timeline.lastStep);
    this.diagram.show(timeline, this.current);
    this.log.show(timeline, this.current);
    this.table.show(this.current);
    byId("scrubber").value = this.current;
    byId("position").value = this.position(this.current, timeline.steps[this.current]?.at ?? 0);
    this.onShow(this.current);
  }

  jump(step) {
    this.pause();
    this.show(step);
  }

  visit(state) {
    this.jump(this.timeline.nextEntry(this.timeline.states[state], this.current) ?? this.current);
  }

  /** A click on a rule. Says whether it did anything. */
  chooseRule(ranges) {
    const next = this.timeline.nextMeeting(ranges, this.current);
    if (next !== undefined) this.jump(next);
    return next !== undefined;
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    byId("play").textContent = "Play";
  }

  /** Plays in real time, at 60 ticks a second, but lingers on each step and skips long waits. */
  togglePlay() {
    if (this.playing !== null) return this.pause();
    const { timeline } = this;
    if (this.current === timeline.lastStep) this.show(0);
    byId("play").textContent = "Pause";
    let shownAt = performance.now();
    const frame = (now) => {
      if (this.current === timeline.lastStep) return this.pause();
      const [from, to] = [timeline.placeOf(this.current), timeline.placeOf(this.current + 1)];
      const wait = timeline.hasTime ? clamp((to - from) / (timeline.inTicks ? 0.06 : 1e6), 120, 2000) : 500;
      this.table.point(from + (to - from) * clamp((now - shownAt) / wait, 0, 1));
      if (now - shownAt >= wait) {
        shownAt = now;
        this.show(this.current + 1);
      }
      this.playing = requestAnimationFrame(frame);
    };
    this.playing = requestAnimationFrame(frame);
  }
}
