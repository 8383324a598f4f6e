/** The size of the picture's smallest labels, in its own units, and the least that can be read, in pixels. */
const LABEL_UNITS = 10;
const READABLE_PIXELS = 9;

/** The picture: what is lit in it, and which part of it is in view. */
class Diagram {
  frame = byId("diagram");
  /** "fit", "all", or pixels for each unit of the picture. */
  zoom = "fit";

  constructor(viewer) {
    this.viewer = viewer;
    new ResizeObserver(() => this.svg && this.setZoom(this.zoom)).observe(this.frame, { box: "border-box" });
    // A finger and a scroll bar move the picture by themselves.
    this.frame.onpointerdown = ({ pointerType, target }) => {
      this.isGrabbed = pointerType === "mouse" && target !== this.frame;
      this.dragged = 0;
    };
    addEventListener("pointerup", () => (this.isGrabbed = false));
    this.frame.onpointermove = (event) => {
      if (event.buttons !== 1 || !this.isGrabbed) return;
      this.dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      // A captured pointer clicks on nothing, so only a real drag takes it.
      if (this.dragged > 4) this.frame.setPointerCapture(event.pointerId);
      this.frame.scrollBy(-event.movementX, -event.movementY);
    };
  }

  draw(picture) {
    this.frame.innerHTML = picture;
    this.svg = this.frame.querySelector("svg");
    this.svg.querySelectorAll("title").forEach((title) => title.remove());
    for (const link of this.svg.querySelectorAll("a")) {
      [...link.attributes].forEach((attribute) => link.removeAttributeNode(attribute));
    }
    this.states = [];
    this.rules = [];
    for (const shape of this.svg.querySelectorAll("[id]")) {
      const ranges = [...shape.id.matchAll(/t(\d+)-(\d+)-/g)].map(([, from, to]) => [Number(from), Number(to)]);
      if (ranges.length > 0) this.addRule(shape, ranges);
      else if (/^s[1-9]\d*$/.test(shape.id)) this.addState(shape, Number(shape.id.slice(1)));
    }
    // An arrow has one stop for each rule on it, or else one of its own.
    for (const { shape } of this.rules.filter((it) => !it.shape.querySelector(".rule"))) {
      shape.setAttribute("tabindex", "0");
      shape.setAttribute("role", "button");
      shape.onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        shape.onclick(event);
      };
    }
    this.setZoom(this.zoom);
  }

  addState(shape, id) {
    const title = document.createElementNS(shape.namespaceURI, "title");
    shape.prepend(title);
    shape.classList.add("state");
    shape.onclick = () => this.viewer.visit(id);
    this.states.push({ shape, title, id });
  }

  /** If the rule was never met, its state gets the click. */
  addRule(shape, ranges) {
    shape.classList.add("rule");
    shape.onclick = (event) => {
      if (this.viewer.chooseRule(ranges) || shape.closest(".edge")) event.stopPropagation();
    };
    this.rules.push({ shape, ranges });
  }

  describe(timeline) {
    for (const { title, id } of this.states) {
      const state = timeline.states[id];
      title.textContent = `${state.path}: held ${timeline.stretch(timeline.held(state))}\n${state.doc}`;
    }
  }

  show(timeline, step) {
    this.states.forEach(({ shape, id }) => timeline.light(shape, timeline.states[id], step));
    for (const { shape, ranges } of this.rules) {
      shape.classList.toggle("fired", timeline.fires(timeline.steps[step], ranges));
      shape.classList.toggle("refused", timeline.refuses(timeline.steps[step], ranges));
    }
    this.follow(false);
  }

  /** Brings the step's rule into view, or else an active state. */
  follow(isAlwaysCentred) {
    const innermost = (kind) => this.frame.querySelector(`.${kind}:has(text):not(:has(.${kind}))`);
    const shape = innermost("fired") ?? innermost("refused") ?? this.frame.querySelector(".fired, .refused, .node.active");
    if (!shape) return;
    // An arrow can be longer than the frame is wide, and its label says the most.
    const box = (shape.querySelector("text") ?? shape).getBoundingClientRect();
    const { left, top } = this.frame.getBoundingClientRect();
    const { clientWidth: width, clientHeight: height } = this.frame;
    const isInView = box.left >= left && box.right <= left + width && box.top >= top && box.bottom <= top + height;
    if (isInView && !isAlwaysCentred) return;
    this.frame.scrollBy(box.left - left - Math.max(0, width - box.width) / 2, box.top - top - (height - box.height) / 2);
  }

  setZoom(zoom) {
    const { width, height } = this.svg.viewBox.baseVal;
    const frame = this.frame.getBoundingClientRect();
    // A small chart stays near its natural size.
    const whole = Math.min(2, (frame.width - 1) / width, (frame.height - 1) / height);
    const named = { all: whole, fit: Math.max(whole, READABLE_PIXELS / LABEL_UNITS) };
    this.scale = named[zoom] ?? clamp(zoom, whole, 8);
    this.zoom = zoom in named ? zoom : this.scale;
    Object.assign(this.svg.style, { width: `${width * this.scale}px`, height: `${height * this.scale}px` });
    this.follow(true);
  }

  zoomBy(factor) {
    this.setZoom(this.scale * factor);
  }
}
