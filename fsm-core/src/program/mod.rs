//! Everything about the order of a step, of settling and of a tick, as plain data.
//!
//! A chart is lowered to a program once. The [interpreter](crate::interpreter) runs it, the
//! [`passes`] make it faster, and the macro prints it as Rust. It holds no tokens: the user's code
//! appears by id. Regions are never multiplied out.

mod calls;
mod hosting;
mod lower;
mod operations;
pub mod passes;
#[cfg(feature = "inspect")]
mod print;
mod tree;

use std::ops::{Index, Range};

pub use self::calls::{Call, Settle, Source, Stage, Task};
pub use self::hosting::{Host, Hosted, Request};
pub(crate) use self::lower::lower;
pub use self::operations::{CodeId, Op, Routine, RoutineId, RoutineKind, Turn};
pub use self::tree::{Branch, EventArm, Node, Precedence, Tree, count_rules, rules_of};
use crate::chart::{self, Chart, EventId, Response, RuleId, StateId};
use crate::plan::TransitionId;

pub struct Program {
    pub start: Vec<Stage>,
    /// Empty for a machine without events.
    pub step: Vec<Stage>,
    pub tick: Vec<Stage>,
    pub hosted: Hosted,
    /// To settle is to take a step from the first of these that has one, until none has.
    pub settling: Vec<Source>,
    /// How many steps and due timers with no time passing make an overrun.
    pub step_limit: Option<u16>,
    pub queue: Queue,
    pub queueing: Queueing,
    /// Whether more code is worth fewer instructions. A build for size leaves it false.
    pub favours_speed: bool,
    /// Whether an idle tick counts down only the time to the earliest deadline.
    pub has_countdown: bool,
    /// The room for deferred events; 0 for a machine without `defer`.
    pub deferred: usize,
    /// `None` for a machine that can't fail and has no sub-machine.
    pub marks: Option<Marks>,
    /// By sub-machine.
    pub hosts: Vec<Host>,

    pub on_event: Tree,
    pub on_always: Tree,
    pub on_when: Tree,
    /// Asked after any step, entry or work that fails, unless it is a catch's own. If a rule fires, the
    /// call goes on as after that step.
    pub on_error: Tree,
    /// The states that have `done` rules. A state's are asked only if it is still finished.
    pub on_done: Vec<Branch<Node>>,
    /// Of two timers that are due together, the one that comes first here fires first.
    pub timers: Vec<Timer>,
    /// Runs the `tick` blocks.
    pub work: Vec<Op>,

    /// Makes the machine, and enters its first states.
    pub initial: Phases,
    /// Makes the machine for `start_in`, if it has that. It then does as for [`Request::Enter`].
    pub start_in: Vec<Op>,
    /// The states that it can start in.
    pub starts: Vec<StateId>,
    pub rules: Vec<Rule>,
    pub transitions: Vec<Transition>,
    /// A routine calls only earlier ones.
    pub routines: Vec<Routine>,
}

/// What a call keeps track of, so that it or a call around it can go on after an error. Each sub-machine
/// is marked as open or not, too.
pub struct Marks {
    /// Whether it needs them itself, and not only as a sub-machine.
    pub are_always_kept: bool,
    /// The states for which it matters whether they are open, in order.
    pub states: Vec<StateId>,
    /// The rules that are not asked while they are cancelled, in order.
    pub rules: Vec<RuleId>,
}

/// The room that a call's queue needs.
#[derive(Clone, Copy)]
pub struct Queue {
    pub events: usize,
    /// One for each state with `done` rules, since a waiting `done` is not queued again.
    pub dones: usize,
    /// False if no more than `events` can ever wait.
    pub can_overflow: bool,
}

/// What the queue keeps of a raised event.
pub enum Queueing {
    Whole,
    /// Only internal events are raised.
    Internal,
    /// Its position in this list, since none has a payload.
    Numbers(Vec<EventId>),
}

impl Queue {
    pub fn is_used(self) -> bool {
        self.events + self.dones > 0
    }
}

/// What makes the machine pick rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Event,
    Always,
    When,
    Done(StateId),
    Timer(RuleId),
    Error,
}

pub struct Rule {
    /// One transition, or one for each arm of a `random` or `choose`, which takes one when it is picked.
    arms: Range<usize>,
    /// It is not enabled while this state is paused. For a timer or a `use`, no time passes then either.
    pub paused_with: Option<StateId>,
    /// Whether its guard can change as time passes.
    pub reads_elapsed: bool,
}

pub struct Timer {
    pub rule: RuleId,
    /// Runs before the guard is asked, and takes effect at once.
    pub when_due: Vec<Op>,
    /// For a named timer, its `timeout` rules. Any other asks only its own rule.
    pub on_timeout: Option<Tree>,
    /// Runs if no rule is picked.
    pub if_refused: Vec<Op>,
    /// Whether it can be stopped while its state stays active.
    pub can_stop: bool,
}

pub struct Transition {
    pub rule: RuleId,
    /// Every active state inside this one is left. Of two picks that would leave the same state,
    /// only the first fires.
    pub domain: Option<StateId>,
    /// An `ignore` or a `defer` has no operations, and gives way to any other rule that is picked.
    /// A `forward` fires.
    pub response: Response,
    /// While all of these are active the rule is not picked with this arm, nor is a later one of its state.
    pub holds_in: Option<Vec<StateId>>,
    pub phases: Phases,
    /// The parallel states around the domain that this may finish, innermost first. Each gets its
    /// `done` after the step's last entry inside it.
    pub may_finish: Vec<StateId>,
}

/// A part of a step. Every rule that fires goes through one phase before any begins the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Runs none of the user's code.
    Begin,
    Exit,
    Act,
    /// Makes the new states on the side. This is the last phase in which an error leaves the
    /// machine as it was.
    Prepare,
    /// Runs none of the user's code. Observers hear of the step when this ends.
    Write,
    Enter,
}

impl Phase {
    pub const ORDER: [Self; 6] =
        [Self::Begin, Self::Exit, Self::Act, Self::Prepare, Self::Write, Self::Enter];

    /// Whether the rule that is written last goes first.
    pub fn is_reversed(self) -> bool {
        matches!(self, Self::Exit)
    }
}

/// The operations of each phase.
#[derive(Default)]
pub struct Phases([Vec<Op>; 6]);

impl Index<Phase> for Phases {
    type Output = Vec<Op>;

    fn index(&self, phase: Phase) -> &Vec<Op> {
        &self.0[phase as usize]
    }
}

impl std::ops::IndexMut<Phase> for Phases {
    fn index_mut(&mut self, phase: Phase) -> &mut Vec<Op> {
        &mut self.0[phase as usize]
    }
}

impl Program {
    /// The step limit of a machine with no large queue, which is also that of one that can't loop.
    pub fn least_step_limit(&self) -> u16 {
        crate::limits::STEPS as u16
    }

    pub fn has_catch(&self) -> bool {
        !self.on_error.is_empty()
    }

    /// The marks, if the machine keeps them even when it runs on its own.
    pub fn own_marks(&self) -> Option<&Marks> {
        self.marks.as_ref().filter(|marks| marks.are_always_kept)
    }

    /// Where a rule of one arm holds.
    pub fn holds_in(&self, rule: RuleId) -> Option<&[StateId]> {
        let [only] = &self.transitions[self.arms(rule)] else { return None };
        only.holds_in.as_deref()
    }

    /// The timers and the `use`s, in the order in which they fire in a tie.
    pub fn deadlines(&self, chart: &Chart) -> Vec<RuleId> {
        let mut rules = Vec::new();
        rules.extend(self.timers.iter().map(|timer| timer.rule));
        rules.extend(chart.sub_machines.iter().map(|it| it.rule));
        rules.sort();
        rules
    }

    /// Whether time alone can give it something to settle, apart from its sub-machines.
    pub fn settles_by_time(&self, chart: &Chart) -> bool {
        let mut rules = chart.rule_ids();
        rules.any(|it| {
            !matches!(chart[it].trigger, chart::Trigger::When) && self.needs_polling(chart, it)
        })
    }

    pub fn stages(&self, call: Call) -> &[Stage] {
        match call {
            Call::Start => &self.start,
            Call::Step => &self.step,
            Call::Tick => &self.tick,
            Call::Hosted(request) => &self.hosted.stages[request as usize],
        }
    }

    /// The positions of a rule's transitions.
    pub fn arms(&self, rule: RuleId) -> Range<usize> {
        self.rules[rule.0].arms.clone()
    }

    pub fn timer(&self, rule: RuleId) -> Option<&Timer> {
        let at = self.timers.partition_point(|timer| timer.rule.0 < rule.0);
        self.timers.get(at).filter(|timer| timer.rule == rule)
    }

    /// Whether the rule can fire in a tick in which nothing else happens, and no timer is due.
    pub fn needs_polling(&self, chart: &Chart, rule: RuleId) -> bool {
        match chart[rule].trigger {
            chart::Trigger::When => true,
            chart::Trigger::Always => self.rules[rule.0].reads_elapsed,
            _ => {
                self.deferred > 0
                    && self.rules[rule.0].reads_elapsed
                    && chart.decides_deferral(rule)
            }
        }
    }

    /// What becomes of an event for which these were picked. With none, it is ignored.
    pub fn response(&self, picked: &[TransitionId]) -> Response {
        let mut response = Response::Ignore;
        for &arm in picked {
            match self[arm].response {
                Response::Fire | Response::Forward => return Response::Fire,
                Response::Defer => response = Response::Defer,
                Response::Ignore => {}
            }
        }
        response
    }

    /// The picks that give way, since they are an `ignore` or a `defer` and another is not.
    pub fn passive_losers(&self, picked: &[TransitionId]) -> Vec<TransitionId> {
        let mut losers = Vec::new();
        if picked.len() > 1 && self.response(picked) == Response::Fire {
            losers.extend_from_slice(picked);
            losers.retain(|&arm| self[arm].response != Response::Fire);
        }
        losers
    }

    pub fn has_always(&self) -> bool {
        !self.on_always.is_empty()
    }
}

impl Index<TransitionId> for Program {
    type Output = Transition;

    fn index(&self, id: TransitionId) -> &Transition {
        &self.transitions[id.0]
    }
}

impl Index<RoutineId> for Program {
    type Output = Routine;

    fn index(&self, id: RoutineId) -> &Routine {
        &self.routines[id.0]
    }
}
