//! Stands between the interpreter and the stand-in, and names the features that a plain chart reaches.

use std::collections::BTreeSet;

use fsm_core::chart::{RuleId, StateId};
use fsm_core::interpreter::{Handle, Notice, Outcome as Sent, Overrun, UserCode, View};
use fsm_core::plan::TransitionId;
use fsm_core::program::CodeId;
use fsm_runtime::Outcome;

use crate::inputs::{Call, Event, Input};
use crate::interpreted::Subject;
use crate::sketch::{
    Argument, Clause, Code, Condition, Delay, Fault, Kind, RequestKind, Response, Shape, Target,
    Trigger, Unit, Value, Weight,
};
use crate::stand_in::{StandIn, bind};
use crate::trial::Trial;
use crate::world::{Failure, Line, World};

pub struct Witness<'a> {
    subject: &'a Subject,
    stand_in: StandIn<'a>,
    seen: &'a mut BTreeSet<String>,
    /// The states that have been left, whose histories therefore remember something.
    left: BTreeSet<usize>,
    event: Option<Event>,
    /// The world as it was, if nothing but a draw has changed it.
    before_draw: Option<World>,
    /// In the step in progress.
    rules_fired: usize,
    has_moved: bool,
    has_just_waited: bool,
    /// The kind of code that failed last, outside a catch's own step.
    failed_in: Option<&'static str>,
    /// Whether a `catch` has been picked, and its step has not written yet.
    is_catching: bool,
    /// How many events were stored after the last call.
    stored: usize,
}

impl<'a> Witness<'a> {
    pub fn watch(trial: &'a Trial, inputs: &[Input], seen: &'a mut BTreeSet<String>) {
        let mut witness = Self {
            subject: trial.subject_of(0),
            stand_in: StandIn::new(trial),
            seen,
            left: BTreeSet::new(),
            event: None,
            before_draw: None,
            rules_fired: 0,
            has_moved: false,
            has_just_waited: false,
            failed_in: None,
            is_catching: false,
            stored: 0,
        };
        let trace = trial.trace_with(&trial.lowered(), inputs, &mut witness);
        witness.note_if(
            inputs[0].call == Call::Start && !trace.contains(&Line::Started),
            "failed start",
        );
        trace.iter().for_each(|line| witness.line(line, inputs));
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

    fn line(&mut self, line: &Line, inputs: &[Input]) {
        let style = &self.subject.sketch.style;
        if let Line::Status(status) = line {
            self.note_if(status.deferred < self.stored && !status.is_done, "released event");
            self.note_if(status.deferred > 1, "several stored events");
            self.stored = status.deferred;
        }
        self.note(match *line {
            Line::Returned(Outcome::Deferred) => "deferred outcome",
            Line::Ignored(Some("Ping" | "Echo")) => "unhandled internal event",
            Line::Call(position) if inputs[position].is_observed => "observed call",
            Line::Call(_) => "plain call",
            Line::Suspended => "suspension",
            Line::Error(_) => "error",
            Line::Abandoned if style.fault == Some(Fault::Hang) => "dropped call",
            Line::Abandoned => "panic",
            Line::Ignored(None) => "unnamed event",
            Line::Ignored(_) if style.declares_events => "declared events",
            Line::Ignored(_) => "existing events",
            Line::Status(ref status) if status.is_done => "finished machine",
            Line::Waited(_) => match style.unit {
                Unit::Nanoseconds => "nanoseconds",
                Unit::Milliseconds => "milliseconds",
                Unit::Ticks => "ticks",
            },
            _ => return,
        });
    }

    fn fired(&mut self, transition: TransitionId) {
        let subject = self.subject;
        let program = &subject.machine.program;
        let id = program[transition].rule;
        let rule = subject.rule(id);
        let source = &subject.sketch.states[subject.machine.chart[id].source.0];
        let is_timely = self.has_just_waited && program.rules[id.0].reads_elapsed;
        let kind = match rule.trigger {
            Trigger::On(_) => rule.response.word(),
            Trigger::After(Delay::Optional(_)) => "after?",
            Trigger::Every(Delay::Optional(_)) => "every?",
            Trigger::After(Delay::Sum(..)) | Trigger::Every(Delay::Sum(..)) => "sum of times",
            Trigger::Timer(..) => unreachable!("a declaration doesn't fire"),
            Trigger::Timeout(_) => "timeout",
            Trigger::Catch(_) if rule.arms.is_empty() => "catch without a target",
            Trigger::Catch(_) => "catch with a target",
            Trigger::After(Delay::Literal(0)) => "after zero",
            Trigger::After(Delay::Literal(_)) => "after",
            Trigger::After(Delay::Computed(_)) => "computed after",
            Trigger::Every(Delay::Literal(_)) => "every",
            Trigger::Every(Delay::Computed(_)) => "computed every",
            Trigger::When => "when",
            Trigger::Always if is_timely => "always after a wait",
            Trigger::Always => "always",
            Trigger::Done if source.kind == Kind::Parallel => "done of regions",
            Trigger::Done => "done",
        };
        self.note(kind);
        let style = &subject.sketch.style;
        self.note(&format!("{} {kind}", if style.is_async { "async" } else { "sync" }));
        match rule.trigger {
            Trigger::On(_) => {
                let is_internal = matches!(self.event, Some(Event::Ping | Event::Echo(_)));
                self.note_if(is_internal, "internal event");
            }
            Trigger::Timeout(owner) => {
                self.note_if(
                    owner != subject.machine.chart[id].source.0,
                    "timeout of an outer timer",
                );
            }
            Trigger::Catch(_) => self.note(&format!("{kind} after {}", self.failed_in.unwrap())),
            _ => {}
        }
        let is_passive = rule.response != Response::Fire;
        self.note_if(is_passive && !rule.guard.is_empty(), &format!("guarded {kind}"));
        self.rules_fired += 1;
        self.note_if(self.rules_fired > 1, "rules that fire together");
        self.note_if(subject.sketch.style.shape == Shape::Flat, "flat chart");
        self.note_if(source.parent > 0, "nested state");
        self.note_if(rule.reenters, "reenter");
        let lets = rule.guard.iter().filter(|clause| matches!(clause, Clause::Let(..)));
        self.note_if(lets.count() > 1, "let chain");
        for clause in &rule.guard {
            match clause {
                Clause::Test(Condition::Active(_)) => self.note("active! in a guard"),
                Clause::Test(Condition::Named(_)) => self.note("named guard"),
                Clause::Test(Condition::HasLasted(..)) => self.note("elapsed! in a guard"),
                Clause::Test(Condition::HasOutlasted(..)) if style.unit != Unit::Ticks => {
                    self.note("unit literal in a guard");
                }
                Clause::Test(Condition::IsRunning(_)) => self.note("remaining! in a guard"),
                _ => {}
            }
        }
        if let Some(arm) = rule.arms.get(transition.0 - program.arms(id).start) {
            self.note_if(arm.targets.len() > 1, "several targets");
            arm.targets.iter().filter(|it| it.is_history).for_each(|it| self.history(it));
        }
    }

    fn history(&mut self, target: &Target) {
        let history = self.subject.sketch.states[target.state].history.as_ref().unwrap();
        let remembers = self.left.contains(&target.state);
        self.note(match history.is_deep {
            true if remembers => "deep history",
            false if remembers => "shallow history",
            _ if !history.has_default => "history without a default",
            true => "deep default",
            false => "shallow default",
        });
    }

    fn code(&mut self, code: &Code, place: &str) {
        self.note_if(code.writes.is_some(), "written field");
        for request in code.requests.iter().filter(|it| it.is_certain && !code.may_return) {
            let declaration = self.subject.machine.chart[self.subject.timer(request.timer)].rule;
            self.note(match (request.kind, self.subject.delay(declaration)) {
                (RequestKind::Restart, Some(Delay::Literal(_))) => "restart",
                (RequestKind::Restart, _) => "computed restart",
                (RequestKind::Stop, _) => "stop!",
                (_, None) => "start! of a timer without a time",
                (RequestKind::StartLiteral(_), _) => "literal start!",
                (RequestKind::StartComputed, _) => "computed start!",
            });
        }
        for value in &code.reads {
            match value {
                Value::Remaining(_) => self.note(&format!("remaining! in {place}")),
                Value::Binding('x') => self.note(&format!("payload in an {place}")),
                Value::Binding(_) => self.note(&format!("let binding in an {place}")),
                _ => {}
            }
        }
    }

    /// Whether a picked rule's guard would now bind something else, or be false.
    fn would_bind_otherwise(&mut self, rule: RuleId, view: &View) -> bool {
        let picked_with = self.stand_in.bindings[&(0, rule)].clone();
        let is_enabled = self.stand_in.is_enabled(rule, self.event.as_ref(), view);
        let now = self.stand_in.bindings.insert((0, rule), picked_with.clone());
        !is_enabled || now != Some(picked_with)
    }
}

impl UserCode for Witness<'_> {
    type Event = Event;
    type Error = Failure;

    fn switch_to(&mut self, _: usize) {}

    fn matches(&mut self, id: RuleId, event: &Event) -> bool {
        self.stand_in.matches(id, event)
    }

    fn has_arm(&mut self, id: RuleId, view: &View) -> bool {
        self.stand_in.has_arm(id, view)
    }

    fn resume(
        &mut self,
        _: CodeId,
        _: usize,
        _: Sent,
        _: &mut Handle<Event>,
    ) -> Result<(), Failure> {
        unreachable!("a plain chart has no sub-machine")
    }

    fn is_enabled(&mut self, id: RuleId, event: Option<&Event>, view: &View) -> bool {
        let was_enabled = self.before_draw.clone().map(|before| {
            let now = std::mem::replace(&mut self.stand_in.world, before);
            let was_enabled = self.stand_in.is_enabled(id, event, view);
            self.stand_in.world = now;
            was_enabled
        });
        let is_enabled = self.stand_in.is_enabled(id, event, view);
        self.note_if(was_enabled == Some(!is_enabled), "draw that changes a guard");
        self.event = event.copied();
        let holds_in = self.subject.machine.program.holds_in(id);
        let holds =
            is_enabled && holds_in.is_some_and(|it| it.iter().all(|&it| view.is_active(it)));
        match &self.subject.rule(id).trigger {
            Trigger::When if holds => self.note("holding when"),
            Trigger::Always if holds => self.note("holding always"),
            Trigger::After(_) if !is_enabled => self.note("refused after"),
            Trigger::Every(_) if !is_enabled => self.note("refused every"),
            Trigger::Timeout(_) if !is_enabled => self.note("refused timeout"),
            Trigger::On(pattern) if is_enabled => {
                let first = pattern.iter().find_map(|&it| bind(it, *event.unwrap())).unwrap();
                let is_later = first.get(&'x') != self.stand_in.bindings[&(0, id)].get(&'x');
                self.note_if(is_later, "guard that decides the binding");
                self.note_if(self.stand_in.has_failed, "event after an error");
            }
            _ => {}
        }
        is_enabled
    }

    fn catches(&mut self, id: RuleId, error: &Failure, view: &View) -> bool {
        self.is_catching = self.stand_in.catches(id, error, view);
        self.note_if(!self.is_catching, "refused catch");
        self.is_catching
    }

    fn draw(&mut self, id: RuleId, view: &View) -> usize {
        self.before_draw = Some(self.stand_in.world.clone());
        let arm = self.stand_in.draw(id, view);
        self.note_if(arm > 0, "random");
        let weight = &self.subject.rule(id).arms[arm].weight;
        self.note_if(matches!(weight, Weight::Computed(_)), "computed weight");
        self.note_if(matches!(weight, Weight::Computed(Value::Active(_))), "active! in a weight");
        arm
    }

    fn delay(&mut self, id: RuleId, view: &View) -> Option<u64> {
        self.before_draw = None;
        let time = self.stand_in.delay(id, view);
        self.note_if(time == Some(0), "computed zero");
        self.note_if(time.is_none(), "time that is None");
        if let Some(Delay::Computed(code) | Delay::Optional(code)) = self.subject.delay(id) {
            let is_true =
                |it: &Value| matches!(*it, Value::Active(it) if view.is_active(StateId(it)));
            self.note_if(code.reads.iter().any(is_true), "active! in a time");
        }
        time
    }

    fn run(
        &mut self,
        id: CodeId,
        block: usize,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failure> {
        let view = &machine.view();
        let subject = self.subject;
        let place = match id {
            CodeId::Entry(_) => "entry",
            CodeId::Exit(_) => "exit",
            CodeId::Tick(_) => "tick",
            CodeId::Action(_) => "action",
            CodeId::Argument(target, field) => match subject.argument(target, field) {
                Argument::Value(_) => "argument",
                Argument::Move(_) => "move",
            },
            CodeId::DefaultArgument(..) => "default argument",
            CodeId::Let(_) => "let",
            CodeId::Ask(..) => unreachable!("a plain chart has no sub-machine"),
        };
        self.note(place);
        self.before_draw = None;
        self.has_moved |= place == "move";
        if let Some(code) = subject.code(id).get(block) {
            self.code(code, place);
            let has_elapsed =
                |it: &Value| matches!(*it, Value::Elapsed(it) if view.elapsed(StateId(it)) > 0);
            self.note_if(code.reads.iter().any(has_elapsed), "elapsed! in code");
        }
        if let CodeId::Action(rule) = id
            && let Trigger::On(pattern) = &subject.rule(rule).trigger
            && let Some(Event::Two(..)) = self.event
            && pattern.len() > 1
            && subject.machine.chart[subject.machine.chart[rule].source].lane > 0
            && self.would_bind_otherwise(rule, view)
        {
            self.note("binding that a region's guard would no longer give");
        }
        let result = self.stand_in.run(id, block, machine);
        for event in machine.raised() {
            self.note(if matches!(event, Event::One(_) | Event::Two(..)) {
                "raised payload"
            } else {
                "raise"
            });
        }
        if result.is_err() {
            self.note(&format!("failing {place}"));
            if self.is_catching {
                self.note(&format!("failing {place} in a catch"));
                // Only a block's error lets the step go on.
                self.is_catching = matches!(place, "exit" | "action");
            } else {
                self.failed_in = Some(place);
            }
            self.note_if(self.has_moved, "failure after a move");
            self.has_moved = false;
            self.has_just_waited = false;
        }
        result
    }

    fn notice(&mut self, notice: Notice<Event>) {
        self.before_draw.take_if(|_| !matches!(notice, Notice::Refused(_)));
        match notice {
            Notice::Exited(state) => {
                self.left.insert(state.0);
            }
            Notice::Fired(transition) => self.fired(transition),
            Notice::Entered(state) => {
                let chart = &self.subject.machine.chart;
                let parallels = chart.lineage(state).filter(|&it| chart[it].is_parallel());
                self.note_if(parallels.count() > 1, "regions in regions");
            }
            Notice::Stepped => {
                self.is_catching = false;
                self.rules_fired = 0;
                self.has_moved = false;
                self.has_just_waited = false;
            }
            Notice::Waited(_) => self.has_just_waited = true,
            Notice::Overran(Overrun::QueueFull) => self.note("full queue"),
            Notice::Overran(Overrun::TooManySteps) => self.note("endless loop"),
            Notice::Overran(Overrun::DeferredFull) => self.note("full store"),
            Notice::Ignored(_) | Notice::Refused(_) => {}
        }
        self.stand_in.notice(notice);
    }
}

impl<'a> AsMut<StandIn<'a>> for Witness<'a> {
    fn as_mut(&mut self) -> &mut StandIn<'a> {
        &mut self.stand_in
    }
}
