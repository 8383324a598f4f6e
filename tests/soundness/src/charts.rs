//! Seeded random charts that use the whole language, and tell a `Probe` what they do.

use std::fmt::Write;

use fastrand::Rng;

/// A probe keeps states and rules as the bits of a `u128`.
const STATES: usize = 18;
/// Opaque code multiplies the runs, and errors do so again. A search that passes its budget takes
/// long, and leaves no claim to compare.
const OPAQUE_STATES: usize = 11;
const HOSTING_STATES: usize = 8;
const FALLIBLE_STATES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Leaf,
    Compound,
    Parallel,
    Final,
}

struct State {
    kind: Kind,
    parent: usize,
    children: Vec<usize>,
    has_history: bool,
}

struct Writer {
    rng: Rng,
    is_opaque: bool,
    /// It has named timers, and internal, ignored and deferred events.
    is_protocol: bool,
    /// It has code that fails, and `catch` rules.
    can_fail: bool,
    /// It has pauses and choices with guards, and sub-machines too if it is opaque.
    is_composed: bool,
    /// The state that is being written has a sub-machine.
    is_host: bool,
    /// The innermost `pause` lies inside the state of the timer `t`, and so could lose its `timeout`.
    pauses_without_timer: bool,
    /// Whether a timer `t` is in scope, and whether it is declared with a time.
    timer: Option<bool>,
    /// The chance, in percent, that a state leads to its next sibling.
    liveliness: u8,
    size: usize,
    /// Numbered as the macro numbers them: in written order, the machine first.
    states: Vec<State>,
    rules: usize,
    text: String,
}

/// The inside of a machine. Unless it `is_opaque`, only its inputs decide what it does.
pub fn items(seed: u64, is_opaque: bool, is_composed: bool) -> String {
    let text = "context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks;\n";
    let (rng, text) = (Rng::with_seed(seed), text.to_owned());
    let liveliness = [30, 80, 100][seed as usize % 3];
    let is_protocol = seed % 8 >= 2;
    let can_fail = is_protocol && is_opaque && !(is_composed && seed % 8 == 3);
    let size = match is_opaque {
        true if can_fail => FALLIBLE_STATES,
        true if is_composed => HOSTING_STATES,
        true => OPAQUE_STATES,
        false if is_composed => OPAQUE_STATES,
        false => STATES,
    };
    let mut writer = Writer {
        rng,
        is_opaque,
        is_protocol,
        can_fail,
        is_composed,
        is_host: false,
        pauses_without_timer: false,
        timer: None,
        liveliness,
        size,
        states: Vec::new(),
        rules: 0,
        text,
    };
    if is_protocol {
        writer.text += "internal events { I, J }\n";
    }
    if can_fail {
        writer.text += "error: crate::Failure;\n";
    }
    writer.grow(Kind::Compound, 0, 0);
    if is_opaque {
        writer.text += "guard both = probe.flag(0) && probe.flag(1);\n";
    }
    writer.body(0);
    writer.text
}

impl Writer {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(0..100) < percent
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(0..options.len())]
    }

    fn grow(&mut self, kind: Kind, parent: usize, depth: usize) -> usize {
        use Kind::{Compound, Final, Leaf, Parallel};
        let id = self.states.len();
        let has_children = matches!(kind, Compound | Parallel);
        let has_history = has_children && id > 0 && self.chance(30);
        self.states.push(State { kind, parent, children: Vec::new(), has_history });
        for position in 0..if has_children { self.pick(&[2, 2, 2, 3]) } else { 0 } {
            let child = match depth {
                _ if kind == Compound
                    && position > 0
                    && self.chance(if id == 0 { 6 } else { 20 }) =>
                {
                    Final
                }
                _ if self.states.len() >= self.size => Leaf,
                _ if kind == Parallel => {
                    self.pick(&[Compound, Compound, Compound, Compound, Parallel, Leaf])
                }
                0 if self.is_composed && position == 0 => Parallel,
                0 => self.pick(&[Leaf, Compound, Parallel, Parallel]),
                1 | 2 => self.pick(&[Leaf, Leaf, Leaf, Leaf, Leaf, Leaf, Compound, Parallel]),
                _ => Leaf,
            };
            let child = self.grow(child, id, depth + 1);
            self.states[id].children.push(child);
        }
        id
    }

    fn body(&mut self, id: usize) {
        let (kind, children) = (self.states[id].kind, self.states[id].children.clone());
        let outer = (self.timer, self.pauses_without_timer);
        if self.is_composed && id > 0 && kind != Kind::Final && self.chance(25) {
            self.pause(id);
        }
        self.is_host = self.is_composed && self.is_opaque && kind == Kind::Leaf && self.chance(45);
        if self.is_protocol && kind != Kind::Final && self.chance(30) {
            self.declare_timer();
        }
        let raise = self.effects(5);
        writeln!(self.text, "entry {{ probe.enter({id}); {raise} }}").unwrap();
        if id == 0 {
            self.text += "tick { probe.rest() }\n";
        } else {
            let raise = self.effects(3);
            writeln!(self.text, "exit {{ probe.exit({id}); {raise} }}").unwrap();
        }
        if kind == Kind::Final {
            return;
        }
        if self.is_host {
            self.host();
        }
        if self.chance(6) {
            let raise = self.effects(100);
            writeln!(self.text, "tick {{ {raise} }}").unwrap();
        }
        if kind == Kind::Compound && self.chance(25) {
            let initial = self.inside(id);
            writeln!(self.text, "initial {initial};").unwrap();
        }
        if self.states[id].has_history {
            let deep = self.pick(&["", "deep "]);
            let default =
                if self.chance(50) { format!(" => {}", self.inside(id)) } else { String::new() };
            writeln!(self.text, "{deep}history H{id}{default};").unwrap();
        }
        let counts: &[u8] = if children.is_empty() { &[1, 1, 2, 2, 3] } else { &[0, 0, 1, 2] };
        for _ in 0..self.pick(counts) {
            if self.is_protocol && self.chance(18) {
                let word = self.pick(&["defer", "defer", "ignore"]);
                self.passive_rule(word);
                continue;
            }
            let trigger = self
                .pick(&["on", "on", "on", "on", "on", "after", "after", "every", "when", "always"]);
            self.rule(id, trigger);
        }
        if self.is_protocol {
            self.protocol_rules(id);
        }
        self.lead_to_next_sibling(id);
        if (id > 0 && !children.is_empty() && self.chance(35)) || (self.is_host && self.chance(75))
        {
            self.rule(id, "done");
        }
        // A `use` counts as its state's last rule.
        self.rules += usize::from(self.is_host);
        for child in children {
            let keyword = match self.states[child].kind {
                Kind::Parallel => "parallel state",
                Kind::Final => "final state",
                _ => "state",
            };
            writeln!(self.text, "{keyword} S{child} {{").unwrap();
            self.body(child);
            self.text += "}\n";
        }
        (self.timer, self.pauses_without_timer) = outer;
    }

    /// Mostly on a state of another region, which can end the pause.
    fn pause(&mut self, id: usize) {
        let mut others = Vec::new();
        let mut inner = id;
        while inner > 0 {
            let parent = &self.states[self.states[inner].parent];
            for &region in
                parent.children.iter().filter(|&&it| parent.kind == Kind::Parallel && it != inner)
            {
                others.extend(&self.states[region].children);
            }
            inner = self.states[inner].parent;
        }
        if others.is_empty() && !self.chance(15) {
            return;
        }
        others.push(self.rng.usize(1..self.states.len()));
        let (not, named) = (self.pick(&["", "", "", "!"]), self.pick(&others));
        writeln!(self.text, "pause while {not}active!(S{named});").unwrap();
        self.pauses_without_timer = true;
    }

    fn host(&mut self) {
        let job = if self.can_fail { "RiskyJob" } else { "Job" };
        writeln!(self.text, "use job: crate::hosting::{job};").unwrap();
        if self.chance(70) {
            let pattern = self.pick(&["_", "A", "A | B", "B | C"]);
            writeln!(self.text, "forward {pattern} if probe.picks({});", self.rules).unwrap();
            self.rules += 1;
        }
        if self.chance(40) {
            let head = self.pick(&["on B", "on C", "every 2"]);
            let (number, before, after) = (self.rules, self.effects(20), self.effects(20));
            let send = "_ = send!(job, crate::Event::A);";
            writeln!(self.text, "{head} do {{ probe.fire({number}); {before} {send} {after} }}")
                .unwrap();
            self.rules += 1;
        }
    }

    /// A `choose`, or a `random` with guards.
    fn choice(&mut self, id: usize) -> String {
        let is_random = self.is_opaque && self.chance(40);
        let scores: &[_] = match self.is_opaque {
            true if is_random => &["1", "2"],
            true => &["1.0", "2.0", "probe.score(0)", "probe.score(3)"],
            false => &["1", "2", "3"],
        };
        let mut arms = String::new();
        for _ in 0..self.pick(&[1, 2, 2, 3]) {
            let score = self.pick(scores);
            let guard =
                if self.chance(65) { format!(" if {}", self.condition(0)) } else { String::new() };
            write!(arms, "{score}{guard} => {}, ", self.targets(id)).unwrap();
        }
        format!("{} {{ {arms} }}", if is_random { "random" } else { "choose" })
    }

    /// All have one name, so that an inner one hides an outer one.
    fn declare_timer(&mut self) {
        let computed = if self.is_opaque { " = probe.delay()" } else { " = 4" };
        let time = self.pick(&["", "", " = 1", " = 2", " = 3", computed]);
        writeln!(self.text, "timer t{time};").unwrap();
        self.timer = Some(!time.is_empty());
        self.pauses_without_timer = false;
        self.rules += 1;
    }

    fn protocol_rules(&mut self, id: usize) {
        if self.timer.is_some() && !self.pauses_without_timer && self.chance(45) {
            self.rule(id, "timeout t");
        }
        if self.can_fail && self.chance(if id == 0 { 75 } else { 25 }) {
            self.rule(id, "catch");
        }
    }

    /// These have no action, so only a guard can tell the probe of them.
    fn passive_rule(&mut self, word: &str) {
        let mut guards =
            Vec::from_iter(self.chance(25).then(|| format!("({})", self.condition(1))));
        if self.is_opaque && self.chance(60) {
            guards.push(format!("probe.picks({})", self.rules));
        }
        let guard =
            if guards.is_empty() { String::new() } else { format!(" if {}", guards.join(" && ")) };
        let pattern = self.pattern();
        writeln!(self.text, "{word} {pattern}{guard};").unwrap();
        self.rules += 1;
    }

    /// Without this, most of a random chart is dead.
    fn lead_to_next_sibling(&mut self, id: usize) {
        let parent = &self.states[self.states[id].parent];
        let next = parent.children.iter().copied().find(|&sibling| sibling > id);
        if let Some(next) = next.filter(|_| id > 0 && parent.kind == Kind::Compound)
            && self.chance(self.liveliness)
        {
            let head = self.pick(&["on Next", "on Next", "on Next", "after 2", "after 3"]);
            self.finish_rule(&format!("{head} => S{next}"));
        }
    }

    fn rule(&mut self, id: usize, trigger: &str) {
        let mut head = match trigger {
            "on" => format!("on {}", self.pattern()),
            "catch" => format!(
                "catch {}",
                self.pick(&["_", "_", "error", "Failure::Soft", "Failure::Hard"])
            ),
            "after" | "every" if self.can_fail && self.chance(25) => {
                format!("{trigger}? probe.optional_delay()")
            }
            "after" if self.is_opaque && self.chance(15) => "after probe.delay()".to_owned(),
            "after" => format!("after {}", self.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5])),
            "every" => format!("every {}", self.rng.u8(1..5)),
            "when" if self.chance(25) => "when true".to_owned(),
            "when" => format!("when {}", self.condition(1)),
            _ => trigger.to_owned(),
        };
        if trigger != "when" && self.chance(if trigger == "always" { 92 } else { 30 }) {
            head = format!("{head} if {}", self.condition(1));
        } else if trigger == "on" && self.is_opaque && self.chance(20) {
            let ty = self.pick(&["u8", "u16"]);
            head = format!("{head} if let Ok(n) = probe.wide().try_into() && fits(n, 0_{ty})");
        }
        if matches!(trigger, "when" | "always")
            || self.chance(if trigger == "catch" { 55 } else { 88 })
        {
            let reenter = if id > 0 && self.chance(8) { "reenter " } else { "" };
            let mut targets = self.targets(id);
            if self.is_opaque && self.chance(8) {
                targets = format!("random {{ 1 => {targets}, 1 => {} }}", self.targets(id));
            }
            if self.is_composed && self.chance(20) {
                targets = self.choice(id);
            }
            head = format!("{head} => {reenter}{targets}");
        }
        self.finish_rule(&head);
    }

    fn finish_rule(&mut self, head: &str) {
        let needs_rest =
            ["after", "every", "when", "timeout"].iter().any(|word| head.starts_with(word));
        let rest = if needs_rest { "probe.rest(); " } else { "" };
        let (number, raise) = (self.rules, self.effects(7));
        writeln!(self.text, "{head} do {{ {rest}probe.fire({number}); {raise} }}").unwrap();
        self.rules += 1;
    }

    fn pattern(&mut self) -> &'static str {
        if self.is_protocol && self.chance(20) {
            self.pick(&["I", "I", "J", "I | A"])
        } else if self.is_opaque && self.chance(35) {
            let (plain, named) = (
                ["Sized(0)", "Sized(1..)", "Sized(_)", "Sized(0) | A"],
                ["Sized(size)", "Sized(zero)", "Sized(零)"],
            );
            self.pick(&[&plain[..], &named].concat())
        } else {
            self.pick(&["A", "A", "A", "B", "B", "B", "C", "C", "C", "A | B", "B | C", "_"])
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        if depth > 0 && self.chance(25) {
            let (left, right) = (self.condition(depth - 1), self.condition(depth - 1));
            return format!("{left} {} {right}", self.pick(&["&&", "||"]));
        }
        let not = self.pick(&["", "", "!"]);
        if self.is_opaque && self.timer.is_some() && self.chance(20) {
            format!("{not}remaining!(t).is_some()")
        } else if self.is_opaque && self.chance(70) {
            let atoms = [
                "probe.flag(0)",
                "probe.flag(1)",
                "both",
                "(probe.level() < 1)",
                "(probe.level() < 3)",
                "(probe.now() > 0)",
                "({ if probe.flag(0) { return true; } probe.flag(1) })",
            ];
            format!("{not}{}", self.pick(&atoms))
        } else {
            format!("{not}active!(S{})", self.rng.usize(1..self.states.len()))
        }
    }

    /// Statements that raise an event, with a chance of so many percent, set a timer or fail.
    fn effects(&mut self, percent: u8) -> String {
        if !self.is_protocol {
            return self.raise(percent);
        }
        let mut statements = vec![self.raise(percent.saturating_add(4))];
        while let Some(has_time) = self.timer.filter(|_| self.chance(20)) {
            let restart = if has_time { "start!(t);" } else { "start!(t, 3);" };
            let set = self.pick(&[restart, restart, "start!(t, 1);", "start!(t, 2);", "stop!(t);"]);
            let is_conditional = self.is_opaque && self.chance(30);
            statements.push(if is_conditional {
                format!("if probe.flag(0) {{ {set} }}")
            } else {
                set.to_owned()
            });
        }
        if self.can_fail && self.chance(18) {
            statements.push("probe.risk()?;".to_owned());
        }
        self.rng.shuffle(&mut statements);
        statements.join(" ")
    }

    fn raise(&mut self, percent: u8) -> String {
        let events = ["A", "B", "C", "I", "I", "I", "J"];
        let event = self.pick(&events[..if self.is_protocol { 7 } else { 3 }]);
        match self.chance(percent) {
            true if self.is_opaque && self.chance(70) => match self.rng.u8(0..3) {
                0 => "raise!(SECOND);".to_owned(),
                1 if !self.can_fail => {
                    "raise!(Sized(if probe.flag(1) { return } else { 1 }));".to_owned()
                }
                _ => format!("if probe.flag(1) {{ raise!({event}); }}"),
            },
            true => format!("raise!({event});"),
            false => String::new(),
        }
    }

    fn targets(&mut self, id: usize) -> String {
        let parent = &self.states[self.states[id].parent];
        let mut siblings =
            if parent.kind == Kind::Parallel { Vec::new() } else { parent.children.clone() };
        siblings.retain(|&sibling| sibling != id);
        let target = match self.rng.u8(0..100) {
            0..40 if !self.states[id].children.is_empty() => return self.inside(id),
            0..70 if !siblings.is_empty() => self.pick(&siblings),
            _ => self.rng.usize(1..self.states.len()),
        };
        if self.states[target].has_history && self.chance(60) {
            format!("H{target}")
        } else if !self.states[target].children.is_empty() && self.chance(25) {
            self.inside(target)
        } else {
            format!("S{target}")
        }
    }

    /// States inside `id` that can be active together.
    fn inside(&mut self, id: usize) -> String {
        let mut children = self.states[id].children.clone();
        self.rng.shuffle(&mut children);
        children.truncate(if self.states[id].kind == Kind::Parallel { 2 } else { 1 });
        let target = |&child: &usize| {
            let goes_deeper = !self.states[child].children.is_empty() && self.chance(60);
            if goes_deeper { self.inside(child) } else { format!("S{child}") }
        };
        children.iter().map(target).collect::<Vec<_>>().join(" + ")
    }
}
