//! Takes the steps of a recorded run again, one by one. A trace says which rules fired, so this needs
//! no answers for the user's code.

use std::ops::Range;

use super::{Budget, Configuration, Draw, Effects, Exhausted, Failed, Guards, Interpreter, Picker};
use crate::Machine;
use crate::chart::{RuleId, StateId};
use crate::logic::{Formula, Logic};
use crate::plan::TransitionId;
use crate::program::{CodeId, Trigger};

/// One machine, without its sub-machines.
pub struct Retake<'a> {
    interpreter: Interpreter<'a>,
    configuration: Configuration,
    logic: Logic,
}

/// What a step does. Each list is in order.
pub struct Retaken {
    /// Without the rules that lose to another.
    pub fired: Vec<TransitionId>,
    pub left: Vec<StateId>,
    pub entered: Vec<StateId>,
    /// What it enters depends on what a history remembers.
    pub asks_history: bool,
}

impl<'a> Retake<'a> {
    pub fn new(Machine { chart, program, .. }: &'a Machine) -> Self {
        let interpreter = Interpreter::new(chart, program);
        Self { interpreter, configuration: Configuration::default(), logic: Logic::new() }
    }

    /// Goes on from these states, which are legal and in order, with the machine itself first.
    pub fn put_in(&mut self, active: Vec<StateId>) {
        let chart = self.interpreter.chart;
        let mut memory = std::mem::take(&mut self.configuration.memory);
        memory.resize(chart.histories.len(), 0);
        // For all that is known here, any sub-machine may be done.
        let hosts = active.iter().copied().filter(|&it| chart[it].sub_machine.is_some());
        let ended = Some(hosts.collect());
        self.configuration = Configuration { active, memory, ended, ..Configuration::default() };
    }

    pub fn empty_histories(&mut self) {
        self.configuration.memory.fill(0);
    }

    pub fn active(&self) -> &[StateId] {
        &self.configuration.active
    }

    pub fn is_done(&self) -> bool {
        self.configuration.is_done(self.interpreter.chart)
    }

    pub fn is_paused(&self, state: StateId) -> bool {
        self.configuration.is_paused(self.interpreter.chart, state)
    }

    /// What is picked if `arm_of` gives the arm of each enabled rule, and `None` for any other.
    pub fn pick(
        &mut self,
        trigger: Trigger,
        arm_of: impl Fn(RuleId) -> Option<TransitionId>,
    ) -> Vec<TransitionId> {
        let mut picker = Picker {
            chart: self.interpreter.chart,
            program: self.interpreter.program,
            configuration: &self.configuration,
            guards: &mut Given(arm_of),
            logic: &mut self.logic,
            budget: &mut Budget(usize::MAX),
            may_skip: false,
            has_skipped: &mut false,
        };
        let choice = picker.pick(trigger).ok().and_then(|mut picks| picks.choices.pop());
        choice.map(|choice| choice.picked).unwrap_or_default()
    }

    /// Fires these arms of active states. Call [`Self::put_in`] before the next step.
    pub fn fire(&mut self, mut fired: Vec<TransitionId>) -> Retaken {
        let Interpreter { chart, program, .. } = self.interpreter;
        fired.sort_by_key(|&arm| chart[program[arm].rule].source);
        let mut effects = Harmless { asks_history: false };
        // None of the code fails, and the trigger matters only to a step without rules.
        _ = self.interpreter.fire(
            Trigger::Event,
            &mut fired,
            &mut self.configuration,
            &mut effects,
        );
        let (mut left, mut entered) =
            (self.interpreter.left().to_vec(), self.interpreter.entered().to_vec());
        fired.sort();
        left.sort();
        entered.sort();
        Retaken { fired, left, entered, asks_history: effects.asks_history }
    }
}

struct Given<F>(F);

impl<F: Fn(RuleId) -> Option<TransitionId>> Guards for Given<F> {
    fn enabled(&mut self, rule: RuleId, _: &mut Logic) -> Result<Formula, Exhausted> {
        Ok(if self.0(rule).is_some() { Formula::TRUE } else { Formula::FALSE })
    }

    fn draw(&mut self, rule: RuleId, _: Range<usize>, _: &mut Logic) -> Result<Draw, Exhausted> {
        let arms = self.0(rule).map(|arm| (arm, Formula::TRUE)).into_iter().collect();
        Ok(Draw { arms, no_arm: Formula::FALSE })
    }
}

/// Stands for code that does nothing.
struct Harmless {
    asks_history: bool,
}

impl Effects for Harmless {
    fn run(&mut self, _: CodeId, _: &mut Configuration) -> Result<(), Failed> {
        Ok(())
    }

    fn queue_done(&mut self, _: StateId) {}

    fn start_timer(&mut self, _: RuleId, _: &Configuration) -> bool {
        false
    }

    fn guess_memory(&mut self, _: usize) -> Option<usize> {
        self.asks_history = true;
        None
    }
}
