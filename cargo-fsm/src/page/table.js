const LANE_COLUMNS = 120;
const LANE_HEIGHT = 17;
const BAR_HEIGHT = 11;

/** When each state was active, for how long, and how often. */
class Table {
  constructor(viewer) {
    this.viewer = viewer;
  }

  fill(timeline) {
    this.timeline = timeline;
    this.rows = [];
    const failures = timeline.steps.flatMap((it, step) => (it.isFailure ? [this.columnOf(timeline.placeOf(step))] : []));
    this.failures = new Set(failures.map((it) => Math.min(LANE_COLUMNS - 1, Math.floor(it))));
    timeline.states[0].children.forEach((id) => this.addRows(id, 0));
    document.querySelector("#holds tbody").replaceChildren(...this.rows.map(({ row }) => row));
    const whole = timeline.stretch(timeline.length);
    byId("end").textContent = whole;
    byId("held").style.width = `${Math.max(5, 0.9 * whole.length) + 1}ch`;
  }

  /** Gives a row to the state, and then to those inside it. */
  addRows(id, depth) {
    const { timeline } = this;
    const state = timeline.states[id];
    const held = timeline.held(state);
    const percent = (100 * held) / (timeline.length || 1);
    const share = held > 0 && percent < 0.5 ? "<1%" : `${Math.round(percent)}%`;
    const visits = timeline.visits(state);
    const title = `${state.path}\n${state.doc}`.trim();
    const name = element("button", { title, onclick: () => this.viewer.visit(id) }, state.name);
    const cells = [name, this.lane(state, visits), timeline.stretch(held), share, visits.length];
    const row = element("tr", {}, ...cells.map((content) => element("td", {}, content)));
    row.style.setProperty("--depth", Math.min(depth, 8));
    row.classList.toggle("machine", state.isMachine);
    row.classList.toggle("unvisited", visits.length === 0);
    this.rows.push({ row, state });
    state.children.forEach((child) => this.addRows(child, depth + 1));
  }

  columnOf(place) {
    return (place * LANE_COLUMNS) / (this.timeline.length || 1);
  }

  /** A column is tinted if the state was active in it at all. Its bar shows for how much of it. */
  lane(state, visits) {
    const shares = new Map();
    for (const visit of visits) {
      const [from, to] = visit.map((place) => this.columnOf(place));
      let column = Math.min(LANE_COLUMNS - 1, Math.floor(from));
      do {
        shares.set(column, (shares.get(column) ?? 0) + Math.min(to, column + 1) - Math.max(from, column));
      } while (++column < Math.min(to, LANE_COLUMNS));
    }
    const canvas = element("canvas", { width: LANE_COLUMNS, height: LANE_HEIGHT });
    const pen = canvas.getContext("2d");
    const top = (LANE_HEIGHT - BAR_HEIGHT) / 2;
    pen.fillStyle = state.children.length === 0 ? "#ca8a04" : "#94a3b8";
    for (const [column, share] of shares) {
      const bar = Math.max(1, Math.round(share * BAR_HEIGHT));
      pen.globalAlpha = 0.3;
      pen.fillRect(column, top, 1, BAR_HEIGHT);
      pen.globalAlpha = 1;
      pen.fillRect(column, top + BAR_HEIGHT - bar, 1, bar);
    }
    pen.fillStyle = "#dc2626";
    this.failures.forEach((column) => pen.fillRect(column, 0, 1, top));

    const strip = element("div", { className: "lane" }, canvas);
    strip.onpointerdown = strip.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      strip.setPointerCapture(event.pointerId);
      const { left, width } = strip.getBoundingClientRect();
      const place = this.timeline.length * clamp((event.clientX - left) / width, 0, 1);
      this.viewer.jump(this.timeline.stepAt(place));
      this.point(place);
    };
    return strip;
  }

  show(step) {
    this.rows.forEach(({ row, state }) => this.timeline.light(row, state, step));
    this.point(this.timeline.placeOf(step));
  }

  point(place) {
    byId("holds").style.setProperty("--now", `${(100 * place) / (this.timeline.length || 1)}%`);
  }
}
