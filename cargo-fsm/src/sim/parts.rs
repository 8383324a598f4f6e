//! The machines of a simulation: the outermost, and one for each `use`.

use fsm_core::Machine;
use fsm_core::chart::{Chart, EventType, StateId};
use fsm_core::diagram::Expansion;
use fsm_core::interpreter::{self, Notice};
use fsm_core::plan::TransitionId;
use fsm_core::tokens::plain_name;

/// All that the checks assume of a sub-machine: it may take an event, may finish, and may fail.
const STUB: &str = "#[allow(fsm::all)] machine Unknown {
    events: Event;
    error: Error;
    entry { work()?; }
    exit { work()?; }
    state Running {
        tick { work()?; }
        on _ if takes_the_event do work()?;
        always if has_finished => Finished;
    }
    final state Finished;
}";

/// The name of any variant of an existing enum that the chart never mentions.
pub const OTHER_EVENT: &str = "_";

/// Its payload is not simulated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub name: String,
    pub is_internal: bool,
}

impl Event {
    pub fn public(name: &str) -> Self {
        Self { name: name.to_owned(), is_internal: false }
    }

    pub fn of(event: &fsm_core::chart::Event) -> Self {
        Self { name: plain_name(&event.name), is_internal: event.is_internal }
    }
}

pub struct Part<'m> {
    pub machine: &'m Machine,
    pub chart: &'m Chart,
    /// What stands before the names of its states: nothing, `Slam/`, `Slam/Strike/`.
    pub prefix: String,
    /// Its position in the picture's expansion. The stub is not drawn.
    pub drawn: Option<usize>,
    pub can_fail: bool,
    /// By sub-machine, its position among the parts.
    pub sub_machines: Vec<usize>,
}

pub fn stub() -> Machine {
    let tokens = STUB.parse().expect("the stub is valid Rust");
    fsm_core::compile(tokens).machines.pop().expect("the stub is a machine")
}

/// The stub runs for a sub-machine that is not drawn, or whose prefix is `closed`.
pub fn of<'m>(expansion: &Expansion<'m>, stub: &'m Machine, closed: &[String]) -> Vec<Part<'m>> {
    let new = |drawn: Option<usize>, prefix, outer_can_fail| {
        let machine = drawn.map_or(stub, |it| expansion.parts()[it].machine);
        let chart = &machine.chart;
        let can_fail = outer_can_fail && chart.signature.error.is_some();
        Part { machine, chart, prefix, drawn, can_fail, sub_machines: Vec::new() }
    };
    let mut parts = vec![new(Some(0), String::new(), true)];
    let mut next = 0;
    while let Some(&Part { chart, drawn, can_fail, .. }) = parts.get(next) {
        for hosted in &chart.sub_machines {
            let prefix = format!("{}{}/", parts[next].prefix, chart[hosted.host].name);
            let has_states =
                |&it: &usize| !expansion.parts()[it].machine.chart.root().children.is_empty();
            let inside = drawn.and_then(|outer| expansion.inside(outer, hosted.host));
            let inside = inside.filter(has_states).filter(|_| !closed.contains(&prefix));
            let position = parts.len();
            parts[next].sub_machines.push(position);
            parts.push(new(inside, prefix, can_fail));
        }
        next += 1;
    }
    parts
}

pub fn programs<'p>(parts: &'p [Part]) -> Vec<interpreter::Part<'p>> {
    let program = |part: &'p Part| interpreter::Part {
        chart: part.chart,
        program: &part.machine.program,
        sub_machines: &part.sub_machines,
    };
    parts.iter().map(program).collect()
}

/// The names of the events that a part can be given, with those that only its sub-machines mention.
pub fn events(parts: &[Part], part: usize) -> Vec<String> {
    let mut names = Vec::new();
    add_events(parts, part, &mut names);
    if matches!(parts[part].chart.signature.events, Some(EventType::Existing(_))) {
        names.push(OTHER_EVENT.to_owned());
    }
    names
}

fn add_events(parts: &[Part], part: usize, names: &mut Vec<String>) {
    let Part { chart, sub_machines, .. } = &parts[part];
    for event in chart.events.iter().map(Event::of) {
        if !(event.is_internal || names.contains(&event.name)) {
            names.push(event.name);
        }
    }
    if matches!(chart.signature.events, Some(EventType::Existing(_))) {
        for (hosted, &inner) in chart.sub_machines.iter().zip(sub_machines) {
            let mut rules = chart[hosted.host].rules.iter();
            if rules.any(|&it| chart[it].response == fsm_core::chart::Response::Forward) {
                add_events(parts, inner, names);
            }
        }
    }
}

impl Part<'_> {
    /// `Slam/Windup`. A sub-machine itself is `Slam/`, and the outermost machine has its own name.
    pub fn path(&self, state: StateId) -> String {
        let is_sub_machine = state == StateId::ROOT && !self.prefix.is_empty();
        [&*self.prefix, if is_sub_machine { "" } else { &self.chart[state].name }].concat()
    }

    /// What a `Recorder` would write, apart from waits. The stub writes nothing.
    pub fn line(&self, notice: &Notice<Event>) -> Option<String> {
        self.drawn?;
        let line = match *notice {
            Notice::Exited(state) => format!("exit {}", self.path(state)),
            Notice::Entered(state) => format!("enter {}", self.path(state)),
            Notice::Fired(arm) => format!("{} {}", self.arm_line("fire", arm), self.text(arm)),
            Notice::Refused(arm) => format!("{} {}", self.arm_line("refuse", arm), self.text(arm)),
            Notice::Stepped => format!("step {}", self.prefix),
            Notice::Ignored(event) => {
                let is_named = self.chart.events.iter().any(|it| Event::of(it) == *event);
                let name = if is_named { &event.name } else { OTHER_EVENT };
                let gap = if self.prefix.is_empty() { "" } else { " " };
                format!("ignore {}{gap}{name}", self.prefix)
            }
            Notice::Overran(cause) => format!("overrun {cause:?}"),
            Notice::Waited(_) => return None,
        };
        Some(line.trim_end().to_owned())
    }

    /// `fire 3`, or `fire Slam/Windup 3`.
    pub fn arm_line(&self, word: &str, arm: TransitionId) -> String {
        if self.prefix.is_empty() {
            return format!("{word} {}", arm.0);
        }
        format!("{word} {} {}", self.path(self.chart[self.machine.plan[arm].rule].source), arm.0)
    }

    fn text(&self, arm: TransitionId) -> String {
        let arm = &self.machine.plan[arm];
        self.chart.arm_text(arm.rule, arm.arm).lines().next().unwrap_or_default().to_owned()
    }
}
