//! Small random charts with `var`s and timers, in which the checks can follow all that matters.
//!
//! Each timer's guard begins with `rests`, by which the compiled machine tells of a configuration
//! that is settled only in the middle of a tick. The checks are given `true` in its place.

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;

/// The charts of the controls. `S1` lasts 3, and `a` counts to 2.
const CONTROL: &str = "
    state S1 { after 3 if rests => S2; }
    state S2 { on A if *a < 2 => S1 do set!(a, *a + 1); on B => S1; }";

struct Writer {
    rng: Rng,
    /// By state: its children. The machine is 0.
    children: Vec<Vec<usize>>,
    parallel: Option<usize>,
    has_errors: bool,
    has_when: bool,
    has_pause: bool,
    /// One timer is much slower than the others.
    has_slow_timer: bool,
}

impl Writer {
    fn add(&mut self, parent: usize, count: usize) -> Vec<usize> {
        let new = Vec::from_iter(self.children.len()..self.children.len() + count);
        self.children.resize(self.children.len() + count, Vec::new());
        self.children[parent].clone_from(&new);
        new
    }

    fn one_of(&mut self, options: &[&str]) -> String {
        options[self.rng.usize(..options.len())].to_owned()
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn condition(&mut self, has_own: bool) -> String {
        let state = self.rng.usize(1..self.children.len());
        match self.rng.u8(..8) {
            0 => format!("active!(S{state})"),
            1 => format!("!active!(S{state}) || *c"),
            2 | 3 if has_own => self.one_of(&["*own == 1", "*own < 2", "*own != *a"]),
            _ => self.data_condition(),
        }
    }

    fn data_condition(&mut self) -> String {
        self.one_of(&["*a < 2", "*a != 1", "*c", "!*c", "*b >= 0", "*b * 2 < 1 && *a % 2 == 0"])
    }

    fn statement(&mut self, depth: u8, has_own: bool) -> String {
        let inner = |writer: &mut Self| writer.statement(depth + 1, has_own);
        match self.rng.u8(if depth < 2 { 0 } else { 4 }..15) {
            0 => format!("if {} {{ {} }}", self.data_condition(), inner(self)),
            1 => format!("if log.flip() {{ {} }} else {{ {} }}", inner(self), inner(self)),
            2 => format!(
                "match *a {{ 0 => {{ {} }} 1 | 2 => {{ {} }} _ => {{}} }}",
                inner(self),
                inner(self)
            ),
            3 | 4 if self.has_errors => "log.risk()?;".to_owned(),
            5 | 6 if has_own => "set!(own, (*own + 1) % 3);".to_owned(),
            7 => format!("start!(t, {});", self.rng.u8(1..5)),
            8 => self.one_of(&["stop!(t);", "start!(t, 2);"]),
            _ => self.one_of(&[
                "set!(a, (*a + 1) % 3);",
                "if *a < 3 { set!(a, *a + 1); }",
                "set!(a, 0);",
                "set!(b, -*b);",
                "set!(b, (*b - 1) % 2);",
                "set!(c, !*c);",
                "set!(c, *a > 0);",
            ]),
        }
    }

    fn action(&mut self, has_own: bool, may_raise: bool) -> String {
        let count = self.rng.usize(..3);
        let mut block: String = (0..count).map(|_| self.statement(0, has_own)).collect();
        if may_raise && self.one_in(6) {
            block += &self.one_of(&["raise!(I);", "if *c { raise!(I); }"]);
        }
        format!("{{ {block} }}")
    }

    fn delay(&mut self, state: usize) -> u8 {
        let is_slow = !self.children[state].is_empty() && std::mem::take(&mut self.has_slow_timer);
        if is_slow { self.rng.u8(25..45) } else { self.rng.u8(1..6) }
    }

    fn rule(&mut self, state: usize, siblings: &[usize], has_own: bool) -> String {
        let guard = self.one_in(3).then(|| self.condition(has_own));
        let and = guard.as_ref().map_or(String::new(), |it| format!(" && ({it})"));
        let only_if = guard.map_or(String::new(), |it| format!(" if {it}"));
        let stays = siblings.is_empty() || self.one_in(5);
        let next = siblings.iter().find(|&&it| it > state).or(siblings.first()).copied();
        let target = if self.one_in(3) { self.rng.choice(siblings).copied() } else { next };
        let target = target.filter(|_| !stays).map_or(String::new(), |it| format!("=> S{it}"));
        let goes_forward =
            !stays && target != "=> S0" && target[4..].parse().is_ok_and(|it: usize| it > state);
        let head = match self.rng.u8(..16) {
            0 if !stays && !self.has_errors && goes_forward => {
                format!("always if {}", self.data_condition())
            }
            1 if self.has_when && !stays => format!("when rests && log.polls{and}"),
            2 => format!("on I{only_if}"),
            3 if !self.has_pause => format!("timeout t if rests{and}"),
            4 | 5 => format!("every {} if rests{and}", self.delay(state)),
            6 if goes_forward => format!("after 0 if rests{and}"),
            7..11 => format!("on {}{only_if}", self.one_of(&["A", "B"])),
            _ => format!("after {} if rests{and}", self.delay(state)),
        };
        format!("{head} {target} do {}\n", self.action(has_own, !head.starts_with("on I")))
    }

    fn state(&mut self, state: usize, siblings: &[usize]) -> String {
        let mut text = String::new();
        let has_own = self.children[state].is_empty() && self.one_in(4);
        if has_own {
            text += &self.one_of(&["var own: u8 = 0;", "var own: u8 = *a % 3;"]);
        }
        let children = self.children[state].clone();
        let is_region = self.parallel.is_some_and(|it| self.children[it].contains(&state));
        let rules = if children.is_empty() { self.rng.usize(1..4) } else { self.rng.usize(..2) };
        for _ in 0..rules.max(usize::from(self.has_slow_timer && state > 0)) {
            text += &self.rule(state, if is_region { &[] } else { siblings }, has_own);
        }
        if state > 0 && self.one_in(6) {
            let block = self.one_of(&["entry", "exit"]);
            _ = writeln!(text, "{block} {}", self.action(has_own, false));
        }
        if children.is_empty() && self.one_in(12) {
            text += "defer B;";
        }
        if is_region && self.has_pause && self.rng.bool() {
            let other =
                self.parallel.and_then(|it| self.children[it].iter().find(|&&it| it != state));
            _ = writeln!(text, "pause while active!(S{});", self.children[*other.unwrap()][1]);
        }
        for &child in &children {
            let kind = if self.parallel == Some(child) { "parallel" } else { "" };
            _ = writeln!(text, "{kind} state S{child} {{ {} }}", self.state(child, &children));
        }
        text
    }
}

/// The states and rules, and how many states there are.
fn random(seed: u64) -> (String, usize) {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        children: vec![Vec::new()],
        parallel: None,
        has_errors: seed % 4 == 3,
        has_pause: seed % 5 == 4,
        has_when: seed.is_multiple_of(2),
        has_slow_timer: seed.is_multiple_of(3),
    };
    let count = writer.rng.usize(2..4);
    let inner = writer.add(0, count)[writer.rng.usize(..2)];
    let children = writer.add(inner, 2);
    if writer.rng.bool() {
        writer.parallel = Some(inner);
        children.into_iter().for_each(|region| _ = writer.add(region, 2));
    }
    let mut text = writer.state(0, &[]);
    if writer.has_errors {
        text += &writer.one_of(&["error: (); catch _ do {}", "error: (); catch _ => S1;"]);
    }
    if !writer.has_when && writer.one_in(3) {
        _ = write!(text, "tick {{ if log.polls {{ {} }} }}", writer.statement(2, false));
    }
    (text, writer.children.len())
}

/// An expression that defines the machine, and comes to its `Case`.
fn case(seed: u64, (states, count): (String, usize)) -> String {
    let items = format!(
        "context log: crate::Log; events: crate::Event; internal events {{ I }} time: fsm_runtime::Ticks;
         pub var a: u8 = 0; pub var b: i8 = 1; pub var c: bool = false; timer t;\n{states}"
    );
    let each =
        |form: &str| (1..count).map(|it| form.replace('#', &it.to_string())).collect::<String>();
    let (active, is_in) = (each("active!(S#),"), each("self.is_in(ChartState::S#),"));
    let ok = if items.contains("error:") { ".ok()?" } else { "" };
    format!(
        "{{
            fsm_runtime::fsm! {{
                #[allow(fsm::all, dead_code, unreachable_patterns, unused, clippy::all)]
                #[derive(Clone, PartialEq, Eq, Hash)]
                #[fsm(deferred = 1)]
                machine Chart {{ {items} guard rests = log.rest(View::new(&[{active}], *a, *b, *c)); }}
            }}
            impl Compiled for Chart {{
                fn after(&self, input: Input, log: &mut Log) -> Option<Box<dyn Compiled>> {{
                    let mut next = self.clone();
                    let mut alarm = Alarm::default();
                    match input {{
                        Input::Step(event) => next.step_with(event, log, &mut alarm){ok},
                        Input::Tick(dt) => next.tick_with(Ticks(dt), log, &mut alarm){ok},
                    }};
                    log.has_overrun |= alarm.0;
                    Some(Box::new(next))
                }}
                fn view(&self) -> View {{ View::new(&[{is_in}], *self.a(), *self.b(), *self.c()) }}
                fn is_due(&self) -> bool {{ self.next_timeout() == Some(Ticks(0)) }}
                fn identity(&self) -> u64 {{ hash(self) }}
            }}
            Case {{ seed: {seed}, items: {items:?}, start: |log| Some(Box::new(Chart::start(log){ok})) }}
        }}"
    )
}

pub fn cases(seeds: Range<u64>) -> String {
    // Clippy has nothing to say of these, and takes long to say it.
    let cases: String =
        seeds.map(|it| format!("#[cfg(not(clippy))] {},", case(it, random(it)))).collect();
    let control = case(0, (CONTROL.to_owned(), 3));
    format!("const CASES: &[Case] = &[{cases}]; const CONTROL: Case = {control};")
}
