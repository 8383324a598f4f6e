//! A sketch as `fsm-core` reads it.

use std::collections::BTreeMap;
use std::slice;

use fsm_core::Machine;
use fsm_core::chart::{FieldId, RuleId, TargetId, TimerId};
use fsm_core::program::CodeId;

use crate::sketch::{Argument, Code, Delay, Field, Rule, Sketch, Target, Trigger};

pub struct Subject {
    pub sketch: Sketch,
    pub machine: Machine,
    /// By transition, its state and its text.
    pub transitions: Vec<(usize, String)>,
    places: BTreeMap<TargetId, (Place, usize)>,
}

/// Where a list of targets is written.
#[derive(Clone, Copy)]
enum Place {
    Arm(RuleId, usize),
    Initial(usize),
    History(usize),
}

/// Reads one machine, which must have no faults.
pub fn read(text: &str) -> Machine {
    let mut compilation = fsm_core::compile(text.parse().unwrap());
    let machine = compilation.machines.pop().unwrap_or_else(|| panic!("no machine in\n{text}"));
    let messages: Vec<_> = machine.diagnostics.iter().map(|it| &it.message).collect();
    assert!(messages.is_empty(), "{messages:?} in\n{text}");
    machine
}

impl Subject {
    pub fn new(sketch: Sketch) -> Self {
        let machine = read(&sketch.to_string());
        let chart = &machine.chart;
        let mut transitions = Vec::new();
        let mut places = BTreeMap::new();
        let mut place = |targets: &[TargetId], place| {
            places.extend(targets.iter().enumerate().map(|(at, &target)| (target, (place, at))));
        };
        for rule in chart.rule_ids() {
            for (at, arm) in chart[rule].arms.iter().enumerate() {
                transitions.push((chart[rule].source.0, chart.arm_text(rule, at)));
                place(&arm.targets, Place::Arm(rule, at));
            }
        }
        for state in chart.state_ids() {
            place(&chart[state].initial, Place::Initial(state.0));
        }
        for history in &chart.histories {
            place(&history.default, Place::History(history.parent.0));
        }
        Self { sketch, machine, transitions, places }
    }

    pub fn rule(&self, id: RuleId) -> &Rule {
        let chart = &self.machine.chart;
        let source = chart[id].source;
        &self.sketch.states[source.0].rules[id.0 - chart[source].rules[0].0]
    }

    /// The named timer of a state.
    pub fn timer(&self, state: usize) -> TimerId {
        TimerId(self.machine.chart.timers.iter().position(|it| it.state.0 == state).unwrap())
    }

    /// `None` for a rule that is no timer, or a named timer without a time.
    pub fn delay(&self, id: RuleId) -> Option<&Delay> {
        match &self.rule(id).trigger {
            Trigger::After(delay) | Trigger::Every(delay) => Some(delay),
            Trigger::Timer(_, delay) => delay.as_ref(),
            _ => None,
        }
    }

    pub fn field(&self, id: FieldId) -> Field {
        let chart = &self.machine.chart;
        let state = chart[id].state;
        Field(state.0, chart[state].fields.iter().position(|&field| field == id).unwrap())
    }

    fn target(&self, id: TargetId) -> &Target {
        let states = &self.sketch.states;
        match self.places[&id] {
            (Place::Arm(rule, arm), at) => &self.rule(rule).arms[arm].targets[at],
            (Place::Initial(state), at) => &states[state].initial[at],
            (Place::History(state), at) => &states[state].history.as_ref().unwrap().default[at],
        }
    }

    pub fn argument(&self, target: TargetId, parameter: FieldId) -> &Argument {
        &self.target(target).arguments[self.field(parameter).1]
    }

    /// The rule whose bindings a piece of code sees.
    pub fn rule_of(&self, code: CodeId) -> Option<RuleId> {
        match code {
            CodeId::Action(rule) => Some(rule),
            CodeId::Argument(target, _) => match self.places[&target].0 {
                Place::Arm(rule, _) => Some(rule),
                Place::Initial(_) | Place::History(_) => None,
            },
            _ => None,
        }
    }

    /// A `move` has none.
    pub fn code(&self, id: CodeId) -> &[Code] {
        let states = &self.sketch.states;
        match id {
            CodeId::Entry(state) => &states[state.0].entry,
            CodeId::Exit(state) => &states[state.0].exit,
            CodeId::Tick(state) => &states[state.0].tick,
            CodeId::Action(rule) => self.rule(rule).action.as_slice(),
            CodeId::Argument(target, field) | CodeId::DefaultArgument(target, field) => {
                match self.argument(target, field) {
                    Argument::Value(code) => slice::from_ref(code),
                    Argument::Move(_) => &[],
                }
            }
            CodeId::Let(field) => {
                let Field(state, position) = self.field(field);
                match states[state].lets.get(position - states[state].parameters) {
                    Some(code) => slice::from_ref(code),
                    None => states[state].host.as_ref().unwrap().argument.as_slice(),
                }
            }
            CodeId::Ask(..) => unreachable!("the run asks its sub-machines itself"),
        }
    }
}
