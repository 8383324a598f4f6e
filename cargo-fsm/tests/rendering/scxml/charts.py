"""Seeded random charts, which can be written as `fsm!` source or as SCXML."""

import random
from dataclasses import dataclass, field
from xml.sax.saxutils import quoteattr

PUBLIC = ["A", "B", "C", "D"]
FLAGS = ["g0", "g1"]


@dataclass(eq=False)
class State:
    name: str
    kind: str  # state, parallel, final, shallow or deep
    parent: "State | None"
    children: list = field(default_factory=list)
    histories: list = field(default_factory=list)
    initial: list = field(default_factory=list)

    def lineage(self):
        return [self] + (self.parent.lineage() if self.parent else [])

    def below(self):
        return [it for child in self.children for it in [child] + child.below()]


class Chart:
    """The states. Each language adds rules of its own."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.root = State(f"M{seed}", "state", None)
        self.grow(self.root, 0)
        self.states = self.root.below()
        self.histories = [it for state in self.states for it in state.histories]
        for state in [self.root] + self.states:
            inside = [it for it in state.below() if it.kind != "final"]
            if state.kind == "state" and inside and self.chance(0.3):
                state.initial = self.targets(inside)
            for history in state.histories:
                if self.chance(0.7):
                    history.initial = [self.pick(state.below() if history.kind == "deep" else state.children)]

    def chance(self, share):
        return self.random.random() < share

    def pick(self, choices):
        return self.random.choice(choices)

    def add(self, parent, kind, to):
        self.count += 1
        to.append(State(f"S{self.count}", kind, parent))
        return to[-1]

    def grow(self, state, depth):
        is_parallel = state.kind == "parallel"
        for _ in range(self.pick([2, 2, 3])):
            has_room = depth < 3 and self.count < 12
            is_nested = is_parallel or (has_room and self.chance(0.7 - 0.2 * depth))
            kind = "parallel" if is_nested and has_room and self.chance(0.1 if is_parallel else 0.5) else "state"
            child = self.add(state, kind, state.children)
            if is_nested:
                self.grow(child, depth + 1)
        if not is_parallel and self.chance(0.5 if depth else 0.15):
            self.add(state, "final", state.children)
        if depth and self.chance(0.3):
            self.add(state, self.pick(["shallow", "deep"]), state.histories)

    def targets(self, among):
        first = self.pick(among)
        around = lambda other: next(it for it in first.lineage() if it in other.lineage())
        apart = [it for it in among if around(it).kind == "parallel" and around(it) not in (it, first)]
        apart = [it for it in apart if it in self.states and first in self.states]
        return [first, self.pick(apart)] if apart and self.chance(0.3) else [first]

    def targets_of(self, source):
        """Mostly neighbours, so that regions live long enough to meet."""
        near = source.parent if source.parent and source.parent.kind == "state" else source
        if near.children and self.chance(0.65):
            return self.targets([it for it in near.children + near.histories])
        return self.targets(self.states + self.histories * 2)

    def guard(self, is_active, *more):
        atom = lambda: self.pick(["", "", "!"]) + self.pick([*FLAGS, *more, is_active(self.pick(self.states).name)])
        return atom() if self.chance(0.6) else f"{atom()} {self.pick(['&&', '||'])} {atom()}"

    def time(self):
        """In milliseconds, and rarely the same twice: SCXML leaves the order of a tie open."""
        return self.random.randrange(20_000, 90_000)

    def runs(self, events):
        """Several short lists of inputs, since a long run tends to get stuck."""
        makers = [lambda: ("event", self.pick(events))] * 5
        makers += [lambda: ("wait", self.time()), lambda: ("flip", self.pick(FLAGS))]
        return [[("start", "")] + [self.pick(makers)() for _ in range(20)] for _ in range(6)]


class RustChart(Chart):
    def source(self):
        head = "context cx: Flags; events { A, B, C, D } internal events { X, Y } time: Millis;"
        return f"#[allow(fsm::all)] pub machine {self.root.name} {{\n{head}\nvar n: u8 = 0;\n{self.inside(self.root, [])}}}\n"

    def rust_guard(self):
        guard = self.guard(lambda name: f"active!({name})", "(*n == 1)", "(*n < 2)")
        return guard.replace("g0", "cx.g0").replace("g1", "cx.g1")

    def action(self, timers):
        choices = ["raise!(X);", "raise!(Y);", "set!(n, (*n + 1) % 3);", "set!(n, *n / 2);"]
        choices += ["if cx.g0 { raise!(Y); } else if *n > 0 { set!(n, *n - 1); } else { raise!(D); }"]
        for timer in timers:
            choices += [f"start!({timer});", f"start!({timer}, {self.time()}ms);", f"stop!({timer});"]
        return self.pick(choices)

    def rule(self, state, timers):
        kinds = ["on"] * 9 + ["ignore", "always", "when", "when", "after", "every"] + ["timeout"] * len(timers)
        kind = self.pick(kinds + ["done"] * (5 if state.children and state.parent else 0))
        pattern = self.pick([*PUBLIC, *PUBLIC, "X", "Y", "A | B", "C | X", "_"])
        time = f"{self.time()}ms"
        operands = {"on": pattern, "ignore": pattern, "after": time, "every": time}
        text = f"{kind} {self.pick(timers) if kind == 'timeout' else operands.get(kind, '')}"
        if kind in ("when", "always") or self.chance(0.3):
            text += f" {'' if kind == 'when' else 'if'} {self.rust_guard()}"
        if kind == "ignore":
            return text + ";"
        has_target = kind in ("when", "always") or self.chance(0.75)
        if has_target:
            reenter = "reenter " if state.parent and kind != "always" and self.chance(0.15) else ""
            text += f" => {reenter}{' + '.join(it.name for it in self.targets_of(state))}"
        return text + (f" do {{ {self.action(timers)} }}" if not has_target or self.chance(0.15) else ";")

    def inside(self, state, timers):
        items = [f"initial {' + '.join(it.name for it in state.initial)};"] if state.initial else []
        for history in state.histories:
            default = "".join(f" => {it.name}" for it in history.initial)
            items.append(f"{'deep ' if history.kind == 'deep' else ''}history {history.name}{default};")
        if state.kind != "final":
            if self.chance(0.1):
                timers = timers + [f"t{len(timers)}"]
                items.append(f"timer {timers[-1]} = {self.time()}ms;")
            items += [self.rule(state, timers) for _ in range(self.pick([1, 1, 2] if state.children else [2, 3]))]
        items += [f"{hook} {{ {self.action(timers)} }}" for hook in ("entry", "exit") if self.chance(0.1)]
        for child in state.children:
            keyword = "state" if child.kind == "state" else f"{child.kind} state"
            items.append(f"{keyword} {child.name} {{\n{self.inside(child, timers)}}}")
        return "".join(item + "\n" for item in items)


class XmlChart(Chart):
    EVENTS = ["a", "a.x", "b", "c"]

    def source(self):
        data = "".join(f'<data id="{flag}" expr="false"/>' for flag in FLAGS)
        return (
            f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript" '
            f'name="{self.root.name}"{self.list("initial", self.root.initial)}>\n<datamodel>{data}</datamodel>\n'
            f'{"".join(self.state(it) for it in self.root.children)}</scxml>\n'
        )

    def list(self, attribute, states):
        return f' {attribute}="{" ".join(it.name for it in states)}"' if states else ""

    def action(self):
        return self.pick([
            '<raise event="r"/>',
            '<send event="r.x" target="#_internal"/>',
            '<if cond="g0"><raise event="r"/><elseif cond="g1"/><raise event="c"/><else/><log label="no"/></if>',
            f'<cancel sendid="late"/><send id="late" event="b" delay="{self.time()}ms"/>',
        ])

    def transition(self, state, event=None):
        finishing = [it for it in state.below() + [state] * 3 if any(c.kind == "final" for c in it.below())]
        if event is None:
            event = self.pick([*self.EVENTS * 3, "a.*", "b c", "r", "r.x", "*", ""])
            if finishing and self.chance(0.5):
                event = f"done.state.{self.pick(finishing).name}"
        text = f'<transition event="{event}"' if event else "<transition"
        if not event or self.chance(0.3):
            text += " cond=" + quoteattr(self.guard(lambda name: f"In('{name}')"))
        if not event or self.chance(0.97):
            text += self.list("target", self.targets_of(state)) + self.pick(["", ' type="internal"'])
        return f"{text}>{self.action() if self.chance(0.15) else ''}</transition>\n"

    def state(self, state):
        text = "".join(f"<{it}>{self.action()}</{it}>\n" for it in ("onentry", "onexit") if self.chance(0.07))
        if state.kind != "final":
            if self.chance(0.2):
                timer = f"t{state.name}"
                text += f'<onentry><send id="{timer}" event="{timer}" delay="{self.time()}ms"/></onentry>\n'
                text += f'<onexit><cancel sendid="{timer}"/></onexit>\n' + self.transition(state, timer)
            text += "".join(self.transition(state) for _ in range(self.pick([0, 1] if state.children else [2, 3])))
        text += "".join(self.state(it) for it in state.children)
        # Last, since Qt starts in a history that is the first child.
        for history in state.histories:
            default = self.list("target", history.initial or state.children[:1])
            text += f'<history id="{history.name}" type="{history.kind}"><transition{default}/></history>\n'
        return f'<{state.kind} id="{state.name}"{self.list("initial", state.initial)}>\n{text}</{state.kind}>\n'
