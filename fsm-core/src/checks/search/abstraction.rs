//! The user's code, as far as the checks can see into it.
//!
//! Where code can go several ways, as by failing, the step is taken again for each way.

use proc_macro2::TokenTree;

use super::{Premise, Slice};
use crate::chart::{
    Certainty, Code, Delay, HistoryId, Raise, RuleId, State, StateId, SubMachineId, TimerUseKind,
};
use crate::checks::model::{Model, Queued, Recall, queue};
use crate::interpreter::{Configuration, Effects, Failed};
use crate::program::{CodeId, Request};
use crate::tokens;

pub struct Abstraction<'a> {
    pub model: &'a Model<'a>,
    slice: &'a Slice,
    /// By rule: the timers that the search follows.
    followed: &'a [bool],
    pub queue: Vec<Queued>,
    /// Events raised, as a measure of work.
    pub raised: usize,
    /// Whether the run can go on after an error in this step.
    pub may_fail: bool,
    pub ways: Ways,
    /// Those of this step.
    pub premises: Vec<Premise>,
    finishes_in_steps: bool,
    /// Counts the steps, so that `started` never needs clearing.
    step: usize,
    /// By rule: the last step that started its timer, and with what time if that is known.
    started: Vec<(usize, Option<u64>)>,
    /// What waits for the next commit.
    starting: Vec<RuleId>,
}

/// Goes through every combination of the ways that one step can go.
#[derive(Default)]
pub struct Ways {
    /// For each choice so far: the way taken, and how many there are.
    choices: Vec<(usize, usize)>,
    next: usize,
}

impl Ways {
    pub fn choose(&mut self, count: usize) -> usize {
        if count < 2 {
            return 0;
        }
        if self.next == self.choices.len() {
            self.choices.push((0, count));
        }
        self.next += 1;
        self.choices[self.next - 1].0
    }

    /// Moves on to the next combination, if there is one.
    pub fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((taken, count)) = self.choices.pop() {
            if taken + 1 < count {
                self.choices.push((taken + 1, count));
                return true;
            }
        }
        false
    }
}

impl<'a> Abstraction<'a> {
    pub fn new(model: &'a Model<'a>, slice: &'a Slice, followed: &'a [bool]) -> Self {
        Self {
            model,
            slice,
            followed,
            queue: Vec::new(),
            raised: 0,
            may_fail: false,
            ways: Ways::default(),
            premises: Vec::new(),
            finishes_in_steps: finishes_in_steps(model),
            step: 0,
            started: vec![(0, None); followed.len()],
            starting: Vec::new(),
        }
    }

    pub fn begin_step(&mut self) {
        self.step += 1;
        self.starting.clear();
        self.premises.clear();
        self.may_fail = self.model.follows_errors();
    }

    /// The time that this step has started a timer with, if it has. The inner `None` is any time.
    pub fn started(&self, timer: RuleId) -> Option<Option<u64>> {
        let (step, time) = self.started[timer.0];
        if step == self.step { Some(time) } else { None }
    }

    fn raise(&mut self, mut raised: &[Queued]) {
        self.raised += raised.len();
        while let [entry, rest @ ..] = raised {
            queue::push(&mut self.queue, entry, self.model.program.queue.events);
            raised = rest;
        }
    }

    /// What the code's `pieces` have raised by the time that one of them fails.
    fn raised_before_failing(&self, pieces: &[&Code], raised: &[Queued]) -> Vec<Queued> {
        let mut before = Vec::new();
        let mut may_be_skipped = false;
        for piece in pieces {
            let may_not_complete =
                |raise: &Raise| has_token(&tokens::contents(&raise.arguments), &may_leave);
            if piece.raises.iter().any(|raise| may_be_skipped || may_not_complete(raise)) {
                return some_of(raised);
            }
            if !piece.raises.is_empty() {
                before.extend(self.model.raised_before_failing(piece));
            }
            may_be_skipped |= piece.may_fail();
        }
        before
    }

    /// Only the last `start!` or `stop!` of a timer that runs has any effect. One in a closure may run
    /// later than where it is written.
    fn set_timers(&mut self, piece: Piece, machine: &mut Configuration) {
        let chart = self.model.chart;
        let Piece { code, has_failed, .. } = piece;
        let mut uses: Vec<_> =
            (0..code.timers.len()).filter(|&at| !code.timers[at].kind.only_reads()).collect();
        while let Some(timer) = uses.first().map(|&first| code.timers[first].timer) {
            let mut last_certain = None;
            let mut unsure = Vec::new();
            for &at in uses.iter().filter(|&&at| code.timers[at].timer == timer) {
                let is_certain = match code.timers[at].certainty {
                    Certainty::Certain => true,
                    Certainty::UnlessFailed => !has_failed,
                    _ => false,
                };
                if is_certain && !piece.may_be_skipped {
                    last_certain = Some(at);
                    if !unsure.is_empty() && !has_token(&code.tokens, &may_put_off) {
                        unsure.clear();
                    }
                } else {
                    unsure.push(at);
                }
            }
            uses.retain(|&at| code.timers[at].timer != timer);
            let last = unsure.get(self.ways.choose(unsure.len() + 1)).copied().or(last_certain);
            // Of two in branches, one is expected to run in place of the other.
            let is_nested = |at: usize| code.timers[at].certainty == Certainty::Nested;
            for at in unsure {
                if last.is_none_or(|last| last < at && !(is_nested(last) && is_nested(at))) {
                    let (code, piece) = (piece.of, piece.position);
                    self.premises.push(Premise::SkipsTimerUse { code, piece, at, has_failed });
                }
            }
            let rule = chart[timer].rule;
            let time = match last.map(|at| code.timers[at].kind) {
                Some(TimerUseKind::Restart) => chart.declared_delay(timer).literal(),
                Some(TimerUseKind::Start(time)) => time,
                Some(_) => {
                    machine.stop_timer(rule);
                    continue;
                }
                None => continue,
            };
            if self.followed[rule.0] {
                self.started[rule.0] = (self.step, time);
                machine.start_timer(rule);
            }
        }
    }

    /// Whether the sub-machine's end is still to come, and can matter.
    pub fn may_finish(&self, id: SubMachineId, machine: &Configuration) -> bool {
        let host = &self.model.program.hosts[id.0];
        !host.may_finish.is_empty() && !machine.is_sub_machine_done(host.state)
    }

    fn finish(&mut self, id: SubMachineId, machine: &mut Configuration) {
        let model = self.model;
        self.premises.push(Premise::Finishes(id));
        self.finish_host(model.chart, &model.program.hosts[id.0], machine);
    }

    /// A sub-machine may finish whenever it runs, may fail, or both. One that is done only has its
    /// exits and entries left to run.
    fn ask(
        &mut self,
        id: SubMachineId,
        request: Request,
        machine: &mut Configuration,
    ) -> Result<(), Failed> {
        let host = self.model.chart[id].host;
        let is_idle =
            machine.is_sub_machine_done(host) && !matches!(request, Request::Enter | Request::Stop);
        if is_idle || !self.follows_state(host) {
            return Ok(());
        }
        let has_turn =
            request == Request::Settle || (request != Request::Stop && self.finishes_in_steps);
        if has_turn && self.may_finish(id, machine) && self.ways.choose(2) == 1 {
            self.finish(id, machine);
        }
        if self.may_fail && self.ways.choose(2) == 1 {
            self.premises.push(Premise::Fails(id));
            return Err(Failed);
        }
        Ok(())
    }

    /// The sub-machine that a `send!` in the code may finish.
    fn receiver(&self, code: CodeId, machine: &Configuration) -> Option<SubMachineId> {
        let host = match code {
            _ if !self.finishes_in_steps => return None,
            CodeId::Tick(state) => state,
            CodeId::Action(rule) => self.model.chart[rule].source,
            _ => return None,
        };
        self.model.chart[host].sub_machine.filter(|&id| {
            self.follows_state(host)
                && self.may_finish(id, machine)
                && self.model.pieces(code).iter().any(|piece| !piece.sends.is_empty())
        })
    }

    /// The `done` that a `send!` brings may come anywhere among the events that the code raises.
    fn raise_and_send(
        &mut self,
        code: CodeId,
        mut raised: &[Queued],
        has_failed: bool,
        machine: &mut Configuration,
    ) {
        if raised.iter().any(|it| matches!(it, Queued::Perhaps(_))) {
            self.premises.push(Premise::UnsureRaises { code, has_failed });
        }
        if let Some(id) = self.receiver(code, machine)
            && let Some(before) = self.ways.choose(raised.len() + 2).checked_sub(1)
        {
            self.raise(&raised[..before]);
            self.finish(id, machine);
            let goes_on = matches!(raised[..before].last(), Some(Queued::Perhaps(_)));
            raised = &raised[before - usize::from(goes_on)..];
        }
        self.raise(raised);
    }
}

/// One block of some code, as it runs.
#[derive(Clone, Copy)]
struct Piece<'a> {
    of: CodeId,
    position: usize,
    code: &'a Code,
    /// This block or another has.
    has_failed: bool,
    /// An earlier block may be the one that failed.
    may_be_skipped: bool,
}

impl Effects for Abstraction<'_> {
    fn run(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed> {
        let model = self.model;
        let (state, raised) = match code {
            CodeId::Entry(state) => (state, &model.states[state.0].on_entry[..]),
            CodeId::Exit(state) => (state, &model.states[state.0].on_exit[..]),
            CodeId::Tick(state) => (state, &model.states[state.0].on_tick[..]),
            CodeId::Action(rule) => (StateId::ROOT, &model.raises[rule.0][..]),
            CodeId::Ask(id, request) => return self.ask(id, request, machine),
            _ => (StateId::ROOT, &[][..]),
        };
        if self.may_fail || !model.chart.timers.is_empty() {
            let pieces = if self.follows_state(state) { model.pieces(code) } else { Vec::new() };
            let may_fail = self.may_fail && pieces.iter().any(|code| code.may_fail());
            let has_failed = may_fail && self.ways.choose(2) == 1;
            // What a block does before its first way out is certain, unless an earlier block failed.
            let mut may_be_skipped = false;
            for (position, &piece) in pieces.iter().enumerate() {
                self.set_timers(
                    Piece { of: code, position, code: piece, has_failed, may_be_skipped },
                    machine,
                );
                may_be_skipped |= has_failed && piece.may_fail();
            }
            if has_failed {
                let raised = self.raised_before_failing(&pieces, raised);
                self.raise_and_send(code, &raised, true, machine);
                return Err(Failed);
            }
        }
        if (self.finishes_in_steps || !raised.is_empty()) && self.follows_state(state) {
            self.raise_and_send(code, raised, false, machine);
        }
        Ok(())
    }

    fn queue_done(&mut self, state: StateId) {
        self.raise(&[Queued::Done(state)]);
    }

    fn start_timer(&mut self, timer: RuleId, _: &Configuration) -> bool {
        let delay = self.model.chart[timer].timer().map(|timer| &timer.delay);
        let is_optional = matches!(delay, Some(Delay::Optional(_)));
        let starts = self.followed[timer.0] && !(is_optional && self.ways.choose(2) == 1);
        if starts {
            self.starting.push(timer);
        }
        starts
    }

    fn commit(&mut self) {
        while let Some(timer) = self.starting.pop() {
            let time = self.model.chart[timer].timer().and_then(|timer| timer.delay.literal());
            self.started[timer.0] = (self.step, time);
        }
    }

    fn follows_state(&self, state: StateId) -> bool {
        self.slice.has(self.model.chart, state)
    }

    fn follows_history(&self, history: HistoryId) -> bool {
        self.model.recall[history.0] != Recall::Never
    }
}

/// Any number of the events that are `raised`, in any order.
fn some_of(raised: &[Queued]) -> Vec<Queued> {
    let mut kinds = Vec::new();
    for entry in raised {
        let own = match entry {
            Queued::Event(kind) => std::slice::from_ref(kind),
            Queued::Perhaps(kinds) => kinds,
            _ => &[],
        };
        for &kind in own {
            crate::hash::insert_sorted(&mut kinds, kind);
        }
    }
    Vec::from_iter((!kinds.is_empty()).then_some(Queued::Perhaps(kinds)))
}

/// Whether a sub-machine that finishes within a step can lead anywhere that it can't by finishing as
/// the machine next settles: its `done` may get ahead of something else, or its host may be paused by then.
fn finishes_in_steps(model: &Model) -> bool {
    let chart = model.chart;
    let is_ending = |state: &State| state.is_final() && state.parent != Some(StateId::ROOT);
    !chart.sub_machines.is_empty()
        && (model.program.queue.events > 0
            || chart.has_pause()
            || chart.states.iter().any(is_ending))
}

/// Whether it may begin code that runs elsewhere than where it is written.
fn may_put_off(token: &TokenTree) -> bool {
    tokens::is_punct(Some(token), '|')
        || ["async", "macro_rules"].iter().any(|word| tokens::is_word(Some(token), word))
}

fn may_leave(token: &TokenTree) -> bool {
    ['?', '!'].iter().any(|&mark| tokens::is_punct(Some(token), mark))
        || tokens::is_word(Some(token), "return")
}

fn has_token(code: &[TokenTree], test: &dyn Fn(&TokenTree) -> bool) -> bool {
    code.iter().any(|token| match token {
        TokenTree::Group(group) => has_token(&tokens::contents(group), test),
        token => test(token),
    })
}
