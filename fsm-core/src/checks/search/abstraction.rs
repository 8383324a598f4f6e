//! The user's code, as far as the checks can see into it.
//!
//! Where code can go several ways, as by failing, the step is taken again for each way.

use proc_macro2::TokenTree;

use super::Slice;
use crate::chart::{Argument, Code, Delay, HistoryId, RuleId, StateId, TimerUse, TimerUseKind};
use crate::checks::model::{Model, Queued, Recall, queue};
use crate::interpreter::{Configuration, Effects, Failed};
use crate::program::CodeId;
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
    fn choose(&mut self, count: usize) -> usize {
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
            step: 0,
            started: vec![(0, None); followed.len()],
            starting: Vec::new(),
        }
    }

    pub fn begin_step(&mut self) {
        self.step += 1;
        self.starting.clear();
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

    /// Raises what code may have raised before it failed.
    fn raise_some(&mut self, raised: &[Queued]) {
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
        if !kinds.is_empty() {
            self.raise(&[Queued::Perhaps(kinds)]);
        }
    }

    fn pieces(&self, code: CodeId) -> Vec<&'a Code> {
        let chart = self.model.chart;
        let blocks = match code {
            CodeId::Entry(state) => &chart[state].entry,
            CodeId::Exit(state) => &chart[state].exit,
            CodeId::Tick(state) => &chart[state].tick,
            CodeId::Ask(..) => return Vec::new(),
            CodeId::Action(rule) => return Vec::from_iter(&chart[rule].action),
            CodeId::Let(field) => return Vec::from_iter(&chart[field].initialiser),
            CodeId::Argument(target, field) | CodeId::DefaultArgument(target, field) => {
                let Argument::Value(code) = chart.argument(target, field) else {
                    return Vec::new();
                };
                return vec![code];
            }
        };
        blocks.iter().map(|block| &block.code).collect()
    }

    /// Only the last `start!` or `stop!` of a timer that runs has any effect. One in a closure may run
    /// later than where it is written.
    fn set_timers(&mut self, code: &Code, may_be_skipped: bool, machine: &mut Configuration) {
        let chart = self.model.chart;
        let mut uses: Vec<&TimerUse> =
            code.timers.iter().filter(|it| !it.kind.only_reads()).collect();
        while let Some(timer) = uses.first().map(|first| first.timer) {
            let mut last_certain = None;
            let mut endings = Vec::new();
            for used in uses.iter().filter(|it| it.timer == timer) {
                if used.is_certain && !may_be_skipped {
                    last_certain = Some(used.kind);
                    if !endings.is_empty() && !has_token(&code.tokens, &may_put_off) {
                        endings.clear();
                    }
                } else {
                    endings.push(Some(used.kind));
                }
            }
            endings.push(last_certain);
            uses.retain(|it| it.timer != timer);
            let rule = chart[timer].rule;
            let time = match endings[self.ways.choose(endings.len())] {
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
}

impl Effects for Abstraction<'_> {
    fn run(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed> {
        let model = self.model;
        let (state, raised) = match code {
            CodeId::Entry(state) => (state, &model.states[state.0].on_entry[..]),
            CodeId::Exit(state) => (state, &model.states[state.0].on_exit[..]),
            CodeId::Tick(state) => (state, &model.states[state.0].on_tick[..]),
            CodeId::Action(rule) => (StateId::ROOT, &model.raises[rule.0][..]),
            _ => (StateId::ROOT, &[][..]),
        };
        if self.may_fail || !model.chart.timers.is_empty() {
            let pieces = if self.follows_state(state) { self.pieces(code) } else { Vec::new() };
            let may_fail = self.may_fail && pieces.iter().any(|code| code.may_fail());
            let has_failed = may_fail && self.ways.choose(2) == 1;
            // What a block does before its first way out is certain, unless an earlier block failed.
            let mut may_be_skipped = false;
            let mut keeps_raises = has_failed;
            for piece in pieces {
                self.set_timers(piece, may_be_skipped, machine);
                keeps_raises = keeps_raises
                    && piece.raises.iter().all(|raise| {
                        !may_be_skipped
                            && !has_token(&tokens::contents(&raise.arguments), &may_leave)
                    });
                may_be_skipped |= has_failed && piece.may_fail();
            }
            if has_failed {
                if keeps_raises {
                    self.raise(raised)
                } else {
                    self.raise_some(raised)
                }
                return Err(Failed);
            }
        }
        if !raised.is_empty() && self.follows_state(state) {
            self.raise(raised);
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
