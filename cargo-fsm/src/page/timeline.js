/** `turns` lists the steps at which something begins and ends, so an odd count so far means it is on. */
function phase(turns, step) {
  const before = countWhile(turns, (at) => at < step);
  const after = countWhile(turns, (at) => at <= step);
  const [wasOn, isOn] = [before % 2 === 1, after % 2 === 1];
  return { isOn, ended: wasOn && after > before, began: isOn && after > before };
}

/** A run, and the questions that the page asks of it. */
class Timeline {
  constructor(run) {
    Object.assign(this, run);
    this.lastStep = Math.max(0, this.steps.length - 1);
    /** Where no time passes, the lanes and the table count steps. */
    this.hasTime = this.end > 0;
    this.length = this.hasTime ? this.end : this.steps.length;
    const gaps = this.steps.map(({ at }, step) => (this.steps[step + 1]?.at ?? this.end) - at);
    const shortest = gaps.reduce((least, gap) => (gap > 0 ? Math.min(least, gap) : least), Infinity);
    /** Enough to tell any two moments of the run apart. */
    this.decimals = shortest >= 1e6 ? 3 : shortest >= 1e3 ? 6 : 9;
    this.states.forEach((state) => (state.children = []));
    this.states.forEach(({ parent }, id) => this.states[parent]?.children.push(id));
  }

  duration(time, decimals = this.decimals) {
    if (this.inTicks) return counted(time, "tick");
    const perSecond = 10 ** decimals;
    const units = Math.round(time / (1e9 / perSecond));
    const seconds = Math.floor(units / perSecond);
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
    const two = (count) => String(count).padStart(2, "0");
    const fraction = `.${String(units % perSecond).padStart(decimals, "0")} s`;
    if (hours > 0) return `${hours} h ${two(minutes)} min ${two(seconds % 60)}${fraction}`;
    return minutes > 0 ? `${minutes} min ${two(seconds % 60)}${fraction}` : `${seconds}${fraction}`;
  }

  /** A stretch of a lane, in words. */
  stretch(length) {
    return this.hasTime ? this.duration(length) : counted(length, "step");
  }

  /** Where a step lies along the lanes. No step at all lies at their end. */
  placeOf(step) {
    if (step === undefined) return this.length;
    return this.hasTime ? (this.steps[step]?.at ?? 0) : step;
  }

  stepAt(place) {
    return this.hasTime ? countWhile(this.steps, ({ at }) => at <= place) - 1 : Math.floor(place);
  }

  standing({ stays, pauses }, step) {
    const stay = phase(stays, step);
    const pause = phase(pauses, step);
    return { active: stay.isOn, left: stay.ended, entered: stay.began, paused: pause.began, resumed: pause.ended && stay.isOn };
  }

  /** By its own `pause`, or by one around it. */
  standsStill(state, step) {
    return state !== undefined && (phase(state.pauses, step).isOn || this.standsStill(this.states[state.parent], step));
  }

  /** Gives a state's box, or its row, the look that it has at `step`. */
  light(shown, state, step) {
    const { active, left } = this.standing(state, step);
    shown.classList.toggle("active", active);
    shown.classList.toggle("paused", active && this.standsStill(state, step));
    shown.classList.toggle("left", left);
  }

  /** Where each of its visits begins and ends along the lanes. */
  visits({ stays }) {
    return stays.flatMap((step, at) => (at % 2 === 0 ? [[this.placeOf(step), this.placeOf(stays[at + 1])]] : []));
  }

  held(state) {
    return this.visits(state).reduce((sum, [from, to]) => sum + to - from, 0);
  }

  /** Its first entry after `step`, or else its first of all. */
  nextEntry({ stays }, step) {
    return stays.find((entry, at) => at % 2 === 0 && entry > step) ?? stays[0];
  }

  fires({ fired = [] } = {}, ranges) {
    return fired.some((id) => ranges.some(([from, to]) => from <= id && id < to));
  }

  /** A refusal names a rule by its first arm, and is about all of them. */
  refuses({ refused = [] } = {}, ranges) {
    return refused.some((id) => ranges.some(([from, to]) => from < id + (this.transitions[id].refusal?.arms ?? 1) && id < to));
  }

  /** The first time after `step` that one of these arms fired or was refused, or else the first of all. */
  nextMeeting(ranges, step) {
    const isMet = (it) => this.fires(it, ranges) || this.refuses(it, ranges);
    const later = this.steps.findIndex((it, at) => at > step && isMet(it));
    const next = later < 0 ? this.steps.findIndex(isMet) : later;
    return next < 0 ? undefined : next;
  }
}
