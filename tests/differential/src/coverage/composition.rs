//! A witness for the charts with sub-machines, `pause` and `choose`.

use std::collections::BTreeSet;

use fsm_core::chart::{RuleId, StateId};
use fsm_core::interpreter::{Handle, Notice, Outcome, UserCode, View};
use fsm_core::plan::TransitionId;
use fsm_core::program::CodeId;

use crate::inputs::{Call, Event, Input};
use crate::sketch::{Alternative, ChoiceKind, Fault, Kind, Response, Trigger, Value};
use crate::stand_in::StandIn;
use crate::trial::Trial;
use crate::world::{Failure, Line};

pub struct Witness<'a> {
    trial: &'a Trial,
    stand_in: StandIn<'a>,
    seen: &'a mut BTreeSet<String>,
    /// The part whose code has failed last.
    failed_in: usize,
    /// The part that is asking its sub-machine about a `forward`, until a rule there is enabled.
    forwarding: Option<usize>,
    /// Of the outermost machine.
    active: BTreeSet<StateId>,
    /// The active states that have been paused while time passed.
    stood_still: BTreeSet<usize>,
}

impl<'a> Witness<'a> {
    pub fn watch(trial: &'a Trial, inputs: &[Input], seen: &'a mut BTreeSet<String>) {
        let mut witness = Self {
            trial,
            stand_in: StandIn::new(trial),
            seen,
            failed_in: 0,
            forwarding: None,
            active: BTreeSet::new(),
            stood_still: BTreeSet::new(),
        };
        let trace = trial.trace_with(&trial.lowered(), inputs, &mut witness);
        let mut call = Call::Start;
        for line in trace {
            let feature = match (line, call) {
                (Line::Call(position), _) => {
                    call = inputs[position].call;
                    continue;
                }
                (Line::Can(true), _) => "can",
                (Line::Can(false), _) => "cannot",
                (Line::Started, Call::StartIn(_)) => "start_in",
                (Line::NotStarted, _) => "start_in that needs arguments",
                (Line::Error(_), Call::StartIn(_)) => "failing start_in",
                (Line::Ran(..), Call::ShutDown) => "exit in shut_down",
                (Line::Error(_), Call::ShutDown) => "failing shut_down",
                (Line::Suspended, Call::ShutDown) => "async shut_down",
                (Line::Inside(path, _), _) if path.matches('/').count() > 1 => {
                    "notice from two deep"
                }
                _ => continue,
            };
            witness.note(feature);
        }
    }

    fn note(&mut self, feature: &str) {
        if !self.seen.contains(feature) {
            self.seen.insert(feature.to_owned());
        }
    }

    fn note_if(&mut self, is_reached: bool, feature: &str) {
        if is_reached {
            self.note(feature);
        }
    }

    fn depth(&self, part: usize) -> usize {
        self.trial.placements[part].hosts.len()
    }

    fn kind_of(&self, transition: TransitionId) -> &'static str {
        let subject = self.stand_in.subject;
        let rule = subject.rule(subject.machine.program[transition].rule);
        match rule.trigger {
            Trigger::On(_) => rule.response.word(),
            Trigger::After(_) | Trigger::Every(_) => "timer",
            Trigger::Timer(..) | Trigger::Timeout(_) => "timeout",
            Trigger::Catch(_) => "catch",
            Trigger::When => "when",
            Trigger::Always => "always",
            Trigger::Done => "done",
        }
    }

    fn fired(&mut self, transition: TransitionId) {
        let StandIn { subject, part, .. } = self.stand_in;
        let id = subject.machine.program[transition].rule;
        let rule = subject.rule(id);
        let states = &subject.sketch.states;
        let source = &states[subject.machine.chart[id].source.0];
        let kind = self.kind_of(transition);
        self.note_if(part > 0, &format!("inner {kind}"));
        match (&rule.trigger, rule.response) {
            (Trigger::On(pattern), Response::Forward) => {
                self.note("forward");
                self.note_if(!rule.guard.is_empty(), "guarded forward");
                self.note_if(pattern[0] >= Alternative::One, "forward with a binding");
                self.note_if(part > 0, "forward from a sub-machine");
            }
            (Trigger::Done, _) => {
                self.note_if(source.host.is_some(), "done of a host");
                let has_host = source.children.iter().any(|&it| states[it].host.is_some());
                self.note_if(
                    source.kind == Kind::Parallel && has_host,
                    "done of regions with a host",
                );
            }
            (Trigger::Catch(_), _) if self.failed_in != part => {
                let has_catch = self.trial.subject_of(self.failed_in).machine.chart.has_catch();
                let inner = if has_catch { "with" } else { "without" };
                self.note(&format!("caught error of a sub-machine {inner} catch"));
                let target = if rule.arms.is_empty() { "without" } else { "with" };
                self.note(&format!("sub-machine's error caught {target} a target"));
                let is_far = self.depth(self.failed_in) == self.depth(part) + 2;
                self.note_if(is_far, "error caught two machines out");
            }
            _ => {}
        }
        let Some(host) = &source.host else { return };
        let outer = &subject.sketch.style;
        self.note_if(host.style.is_async, "async in async");
        self.note_if(outer.is_async && !host.is_async, "sync in async");
        self.note_if(host.is_async && !host.style.is_async, "use async of a sync machine");
        let can_fail = outer.fault == Some(Fault::Error);
        self.note_if(can_fail && host.style.fault.is_none(), "infallible in fallible");
        self.note_if(host.style.is_timeless, "timeless sub-machine");
        self.note_if(host.argument.is_some(), "argument of a sub-machine");
    }

    fn waited(&mut self) {
        let chart = &self.trial.subject_of(0).machine.chart;
        let mut paused = self.active.clone();
        paused.retain(|&state| chart.is_paused(state, &|it| self.active.contains(&it)));
        for state in paused {
            let has_timer = chart[state].rules.iter().any(|&rule| chart[rule].timer().is_some());
            self.note_if(has_timer, "paused timer");
            self.note_if(chart[state].sub_machine.is_some(), "paused sub-machine");
            self.note_if(!chart[state].tick.is_empty(), "paused tick");
            self.stood_still.insert(state.0);
        }
    }

    fn ran(&mut self, place: &str, result: Result<(), Failure>) -> Result<(), Failure> {
        let StandIn { subject, part, .. } = self.stand_in;
        self.note_if(part > 0, &format!("inner {place}"));
        if result.is_err() {
            self.failed_in = part;
            self.note_if(part > 0, &format!("failing inner {place}"));
            let is_error = subject.sketch.style.fault == Some(Fault::Error);
            self.note_if(part > 0 && !is_error, "call abandoned in a sub-machine");
            let is_caught = self.trial.subjects.iter().any(|it| it.machine.chart.has_catch());
            self.note_if(part > 0 && is_error && !is_caught, "inner error with no catch anywhere");
        }
        result
    }
}

impl UserCode for Witness<'_> {
    type Event = Event;
    type Error = Failure;

    fn switch_to(&mut self, part: usize) {
        let is_unwanted = self.forwarding.take_if(|asking| *asking == part).is_some();
        self.note_if(is_unwanted, "forward that is not wanted");
        self.stand_in.switch_to(part);
    }

    fn matches(&mut self, id: RuleId, event: &Event) -> bool {
        self.stand_in.matches(id, event)
    }

    fn is_enabled(&mut self, id: RuleId, event: Option<&Event>, view: &View) -> bool {
        let is_enabled = self.stand_in.is_enabled(id, event, view);
        if is_enabled {
            let forwards = self.stand_in.subject.rule(id).response == Response::Forward;
            self.forwarding = forwards.then_some(self.stand_in.part);
        }
        is_enabled
    }

    fn catches(&mut self, id: RuleId, error: &Failure, view: &View) -> bool {
        self.stand_in.catches(id, error, view)
    }

    fn has_arm(&mut self, id: RuleId, view: &View) -> bool {
        let has_arm = self.stand_in.has_arm(id, view);
        let word = self.stand_in.subject.rule(id).choice.word();
        self.note_if(!has_arm, &format!("{word} with no arm"));
        has_arm
    }

    fn draw(&mut self, id: RuleId, view: &View) -> usize {
        let subject = self.stand_in.subject;
        let rule = subject.rule(id);
        let open = self.stand_in.open_arms(id, view);
        let arm = self.stand_in.draw(id, view);
        self.note_if(open.len() < rule.arms.len(), &format!("guarded {}", rule.choice.word()));
        if rule.choice == ChoiceKind::Best {
            let best = open.iter().find(|it| it.0 == arm).unwrap().1;
            self.note_if(open.iter().filter(|it| it.1 == best).count() > 1, "tie");
            self.note_if(open[0].1.is_nan(), "first score that is NaN");
            self.note_if(open[0].1 < best, "later score that wins");
            let program = &subject.machine.program;
            let holds_in = program.transitions[program.arms(id).start + arm].holds_in.as_ref();
            let holds = holds_in.is_some_and(|it| it.iter().all(|&it| view.is_active(it)));
            self.note_if(holds, "holding choose");
        }
        arm
    }

    fn delay(&mut self, id: RuleId, view: &View) -> Option<u64> {
        self.stand_in.delay(id, view)
    }

    fn run(
        &mut self,
        id: CodeId,
        block: usize,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failure> {
        let StandIn { subject, part, .. } = self.stand_in;
        let reads = subject.code(id).get(block).map_or(&[][..], |code| &code.reads);
        let stood_still =
            |it: &Value| matches!(it, Value::Elapsed(it) if self.stood_still.contains(it));
        self.note_if(part == 0 && reads.iter().any(stood_still), "elapsed! after a pause");
        let place = match id {
            CodeId::Exit(StateId::ROOT) => "machine exit",
            CodeId::Exit(_) => "exit",
            CodeId::Entry(_) => "entry",
            CodeId::Tick(_) => "tick",
            CodeId::Action(_) => "action",
            _ => "data",
        };
        let result = self.stand_in.run(id, block, machine);
        self.ran(place, result)
    }

    fn resume(
        &mut self,
        id: CodeId,
        block: usize,
        outcome: Outcome,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failure> {
        self.note(&format!("send! that is {outcome:?}"));
        self.note_if(matches!(id, CodeId::Tick(_)), "send! in a tick");
        let result = self.stand_in.resume(id, block, outcome, machine);
        self.ran("action", result)
    }

    fn notice(&mut self, notice: Notice<Event>) {
        let is_inner = self.stand_in.part > 0;
        match notice {
            Notice::Fired(transition) => self.fired(transition),
            Notice::Refused(transition) => {
                self.note(&format!("refusal of {}", self.kind_of(transition)));
                self.note_if(is_inner, "inner refusal");
            }
            Notice::Ignored(_) if is_inner => self.note("inner ignored event"),
            Notice::Overran(_) if is_inner => self.note("inner full store"),
            Notice::Entered(state) if !is_inner => _ = self.active.insert(state),
            Notice::Exited(state) if !is_inner => {
                self.active.remove(&state);
                self.stood_still.remove(&state.0);
            }
            Notice::Waited(_) => self.waited(),
            _ => {}
        }
        self.stand_in.notice(notice);
    }
}

impl<'a> AsMut<StandIn<'a>> for Witness<'a> {
    fn as_mut(&mut self) -> &mut StandIn<'a> {
        &mut self.stand_in
    }
}
