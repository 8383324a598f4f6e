//! A chart's behaviour with the user's code abstracted away: guards become formulas, and actions
//! become the events that they raise.

mod arms;
mod conditions;
mod guesses;
mod payloads;
pub mod queue;
mod values;

pub use self::conditions::{Conditions, Variables, spell};
use self::conditions::{FIRST_ACTIVE, Translator};
pub use self::guesses::{Guess, Trust};
pub use self::queue::{ANY_EVENT, EventKind, Queued};
pub use self::values::{Evaluator, Values};
use crate::chart::{
    Argument, Chart, Code, Condition, EventType, Expression, Guard, HistoryId, Hook, Node, Raise,
    Response, RuleId, StateId, TimeKind, TimerId, TimerUseKind, Trigger, VarId,
};
use crate::hash::{Map, Set};
use crate::interpreter::is_among;
pub use crate::logic::{Formula, Logic};
use crate::plan::{Change, Interior, Plan};
use crate::program::{CodeId, Program};

/// What makes a state look at its rules, timers aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TriggerKind {
    Event(EventKind),
    /// An internal event, which `_` doesn't match.
    Internal(EventKind),
    Timeout(TimerId),
    Catch,
    When,
    Always,
    Done,
}

impl TriggerKind {
    /// Whether a rule that waits for this trigger is asked on `given`.
    pub fn covers(self, given: Self) -> bool {
        match (self, given) {
            (Self::Event(own), Self::Event(given)) => own == given || own == ANY_EVENT,
            _ => self == given,
        }
    }
}

/// A rule, or one alternative of its pattern.
#[derive(Clone, Copy)]
pub struct Handler {
    pub trigger: TriggerKind,
    pub rule: RuleId,
    /// The payload matches and the rule is enabled, unless it is paused.
    pub enabled: Formula,
}

#[derive(Default)]
pub struct Behaviour {
    /// In written order.
    pub handlers: Vec<Handler>,
    /// Where each rule's handlers start, and the last one's end.
    first_handlers: Vec<usize>,
    pub timers: Vec<RuleId>,
    pub has_done_rule: bool,
    pub on_entry: Vec<Queued>,
    pub on_exit: Vec<Queued>,
    pub on_tick: Vec<Queued>,
}

/// How long what a history remembers can matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recall {
    Never,
    UntilEntry,
    /// A rule leads to it without leaving its parent.
    Always,
}

pub struct Model<'c> {
    pub chart: &'c Chart,
    pub plan: &'c Plan,
    pub program: &'c Program,
    pub states: Vec<Behaviour>,
    /// By rule.
    pub conditions: Vec<Conditions>,
    /// By state: when it stands still.
    pub paused: Vec<Formula>,
    /// By rule.
    pub raises: Vec<Vec<Queued>>,
    /// By named timer.
    has_timeout: Vec<bool>,
    /// By history.
    pub recall: Vec<Recall>,
    /// By assertion; `None` for a formula that is too large.
    pub claims: Vec<Option<Formula>>,
    pub event_kinds: usize,
    /// Of the literal times that timers are started with, apart from zero.
    pub shortest_delay: u64,
    pub variables: Variables<'c>,
    pub guesses: Vec<Guess>,
    by_raise: Map<*const Raise, (EventKind, bool)>,
    /// Whether a `raise!` that is not certain may happen any number of times, as the first release had it.
    pub blurs_raises: bool,
    /// Whether timers may fire late, as after a stall of the event loop.
    pub has_stalls: bool,
    /// Whether runs go on after a call has returned an error.
    pub survives_errors: bool,
    /// Whether the machine is another's sub-machine.
    pub is_hosted: bool,
    /// Whether runs also begin at `start_in`.
    pub starts_anywhere: bool,
}

impl<'c> Model<'c> {
    pub fn new(
        chart: &'c Chart,
        plan: &'c Plan,
        program: &'c Program,
        trust: Trust,
        logic: &mut Logic,
    ) -> Self {
        let mut translator = Translator::new(chart, trust, logic);
        let assertions = chart.assertions.iter();
        let claims = assertions.map(|it| translator.standalone(&it.formula, it.state));
        let claims = claims.collect();
        let conditions: Vec<_> =
            chart.rules.iter().map(|it| translator.conditions_of(it)).collect();
        let mut paused = vec![Formula::FALSE; chart.states.len()];
        for id in chart.state_ids() {
            let by_parent = chart[id].parent.map_or(Formula::FALSE, |parent| paused[parent.0]);
            paused[id.0] = translator.paused(id, by_parent);
        }
        let states = chart.state_ids().map(|id| behaviour(chart, id, &conditions, &mut translator));
        let states = states.collect();
        let actions = chart.rules.iter().map(|rule| rule.action.as_ref());
        let raises = actions
            .map(|code| code.map(|it| translator.raised_by(it)).unwrap_or_default())
            .collect();
        let is_open = matches!(chart.signature.events, Some(EventType::Existing(_)));
        let event_kinds = chart.events.len() + usize::from(is_open);
        let (recall, variables) = (recall(chart, plan), translator.variables);
        let guesses = translator.guesses.met;
        let by_raise = translator.raises;
        let mut has_timeout = vec![false; chart.timers.len()];
        for rule in &chart.rules {
            if let Trigger::Timeout(timer) = rule.trigger {
                has_timeout[timer.0] = true;
            }
        }
        Self {
            chart,
            plan,
            program,
            states,
            conditions,
            paused,
            raises,
            has_timeout,
            recall,
            claims,
            event_kinds,
            shortest_delay: shortest_delay(chart),
            variables,
            guesses,
            by_raise,
            blurs_raises: trust == Trust::Everything && chart.may_be_of_first_release(),
            has_stalls: false,
            survives_errors: false,
            is_hosted: false,
            starts_anywhere: false,
        }
    }

    /// A rule's handlers, which a timer has none of.
    pub fn handlers_of(&self, rule: RuleId) -> &[Handler] {
        let state = &self.states[self.chart[rule].source.0];
        let at = rule.0 - self.chart[self.chart[rule].source].rules[0].0;
        &state.handlers[state.first_handlers[at]..state.first_handlers[at + 1]]
    }

    /// The state's own handlers that an event is offered to.
    pub fn asked(&self, state: StateId, kind: EventKind) -> impl Iterator<Item = &Handler> {
        let trigger = self.trigger_of(kind);
        self.states[state.0].handlers.iter().filter(move |it| it.trigger.covers(trigger))
    }

    /// What each arm with a target does.
    pub fn changes(&self, rule: RuleId) -> impl Iterator<Item = &'c Change> + use<'c> {
        let plan = self.plan;
        plan.transitions_of(rule).filter_map(|id| plan[id].change.as_ref())
    }

    pub fn has_target(&self, rule: RuleId) -> bool {
        self.chart[rule].has_target()
    }

    /// Whether firing the rule always leaves the state that it is written in.
    pub fn leaves_source(&self, rule: RuleId) -> bool {
        let source = self.chart[rule].source;
        self.has_target(rule) && self.changes(rule).all(|change| change.domain != source)
    }

    /// A timer's delay, if it is always the same literal.
    pub fn delay(&self, rule: RuleId) -> Option<u64> {
        let has_others =
            self.chart[rule].declared_timer().is_some_and(|it| self.chart[it].has_other_times);
        self.chart[rule].timer()?.delay.literal().filter(|_| !has_others)
    }

    pub fn trigger_of(&self, kind: EventKind) -> TriggerKind {
        trigger_of(self.chart, kind)
    }

    /// The blocks or expressions that the code is made of.
    pub fn pieces(&self, code: CodeId) -> Vec<&'c Code> {
        let chart = self.chart;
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

    /// The kind of event, and whether the action is sure to get past its payload.
    pub fn raised(&self, raise: &Raise) -> (EventKind, bool) {
        self.by_raise[&std::ptr::from_ref(raise)]
    }

    /// Whether a timer's rule can matter to the states, or to a `var` that `is_followed`.
    pub fn has_effect(&self, timer: RuleId, is_followed: &dyn Fn(VarId) -> bool) -> bool {
        let rule = &self.chart[timer];
        rule.has_target()
            || !self.raises[timer.0].is_empty()
            || rule.declared_timer().is_some_and(|it| self.has_timeout[it.0])
            || rule.action.as_ref().is_some_and(|it| self.acts_on_machine(it, is_followed))
    }

    /// The same of code, apart from what it raises.
    pub fn acts_on_machine(&self, code: &Code, is_followed: &dyn Fn(VarId) -> bool) -> bool {
        code.timers.iter().any(|it| !it.kind.only_reads())
            || code.sets.iter().any(|&it| is_followed(it))
            || (self.follows_errors() && code.may_fail())
    }

    /// Whether a run can go on after its code has failed.
    pub fn follows_errors(&self) -> bool {
        self.program.has_catch() || self.survives_errors
    }

    /// Whether a failure can let later rules of the same state be asked.
    pub fn can_be_cancelled(&self, trigger: TriggerKind) -> bool {
        (self.program.has_catch() || (self.is_hosted && self.survives_errors))
            && matches!(trigger, TriggerKind::Always | TriggerKind::Done)
    }

    /// Whether it is a `defer` that is still asked while the rules before it are paused.
    pub fn outlasts_pause(&self, rule: RuleId) -> bool {
        let rule = &self.chart[rule];
        rule.response == Response::Defer && self.chart.pause_around(rule.source).is_some()
    }

    /// Whether the event loop fires overdue timers in rounds, with a tick for each.
    pub fn has_rounds(&self) -> bool {
        self.chart.signature.time != TimeKind::Duration
    }

    /// Between rounds, the event loop can't tell a new timer of one count from one that it holds.
    pub fn may_fire_early(&self, timer: RuleId) -> bool {
        if !(self.has_stalls && self.has_rounds()) {
            return false;
        }
        let chart = self.chart;
        let is_started_with_one = |named| {
            let mut uses = chart.actions().flat_map(|action| &action.timers);
            uses.any(|it| it.timer == named && it.kind == TimerUseKind::Start(Some(1)))
        };
        chart[timer].timer().is_some_and(|it| it.delay.literal() == Some(1))
            || chart[timer].declared_timer().is_some_and(is_started_with_one)
    }

    /// The states whose `active!` a formula depends on, each with its variable.
    pub fn reads(&self, logic: &Logic, formula: Formula) -> Vec<(StateId, usize)> {
        let variables = logic.variables(formula, FIRST_ACTIVE).into_iter();
        variables.map(|it| (self.variables.active[it - FIRST_ACTIVE], it)).collect()
    }

    /// Whether neither the states nor the `var`s have a say in a formula.
    pub fn is_opaque(&self, logic: &Logic, formula: Formula) -> bool {
        self.reads(logic, formula).is_empty() && self.tests_in(logic, formula).is_empty()
    }

    /// The conditions on `var`s in a formula.
    pub fn tests_in(&self, logic: &Logic, formula: Formula) -> Vec<&'c Expression> {
        let tests = &self.variables.tests;
        let variables = if tests.is_empty() { Vec::new() } else { logic.variables(formula, 0) };
        variables.iter().filter_map(|it| tests.get(it).copied()).collect()
    }

    /// What is left of a formula once the active states and the `var`s are known. A condition on a
    /// `var` whose state is not active is false.
    pub fn given(
        &self,
        logic: &mut Logic,
        formula: Formula,
        active: &[StateId],
        values: &Values,
    ) -> Formula {
        let formula = self.given_states(logic, formula, active);
        if formula.is_constant() || self.variables.tests.is_empty() {
            return formula;
        }
        let chart = self.chart;
        let is_absent = |var: VarId| !is_among(active, chart[chart[var].field].state);
        let mut value_of = |variable| {
            let test = self.variables.tests.get(&variable)?;
            let mut lacks_var = false;
            test.each_part(&mut |it| {
                lacks_var |= matches!(*it, Expression::Var(var) if is_absent(var))
            });
            if lacks_var {
                Some(false)
            } else {
                Evaluator::new(chart, active, values).is_true(test)
            }
        };
        logic.restrict(formula, &mut value_of, &mut Map::default())
    }

    fn given_states(&self, logic: &Logic, mut formula: Formula, active: &[StateId]) -> Formula {
        loop {
            let decision = logic.decision(formula);
            if decision.variable < FIRST_ACTIVE {
                return formula;
            }
            let state = self.variables.active[decision.variable - FIRST_ACTIVE];
            formula = if is_among(active, state) { decision.yes } else { decision.no };
        }
    }
}

/// What a formula speaks of, also through its named guards. Both lists are in order.
pub struct Mentions {
    pub states: Vec<StateId>,
    pub vars: Vec<VarId>,
}

pub fn mentions(chart: &Chart, formula: &Guard) -> Mentions {
    let (mut open, mut seen) = (vec![formula], Set::default());
    let mut states = Vec::new();
    let mut vars = Vec::new();
    while let Some(guard) = open.pop() {
        guard.condition.each_atom(&mut |atom| match atom {
            Condition::Active(state, _) => states.push(*state),
            Condition::Named(named) if seen.insert(*named) => open.push(&chart[*named].guard),
            Condition::Opaque(code) => {
                states.extend(&code.actives);
                code.value.iter().for_each(|value| value.add_vars(&mut vars));
            }
            _ => {}
        });
    }
    states.sort();
    states.dedup();
    Mentions { states, vars }
}

fn trigger_of(chart: &Chart, kind: EventKind) -> TriggerKind {
    let is_internal = chart.events.get(kind).is_some_and(|event| event.is_internal);
    if is_internal { TriggerKind::Internal(kind) } else { TriggerKind::Event(kind) }
}

fn behaviour(
    chart: &Chart,
    id: StateId,
    conditions: &[Conditions],
    translator: &mut Translator,
) -> Behaviour {
    let state = &chart[id];
    let mut behaviour = Behaviour::default();
    let mut raise = |hooks: &[Hook], raised: &mut Vec<Queued>| {
        hooks.iter().for_each(|hook| raised.extend(translator.raised_by(&hook.code)));
    };
    raise(&state.entry, &mut behaviour.on_entry);
    raise(&state.exit, &mut behaviour.on_exit);
    raise(&state.tick, &mut behaviour.on_tick);
    for &rule in &state.rules {
        let guard = conditions[rule.0].enabled;
        behaviour.first_handlers.push(behaviour.handlers.len());
        let mut handle =
            |trigger, enabled| behaviour.handlers.push(Handler { trigger, rule, enabled });
        match &chart[rule].trigger {
            Trigger::Use(_) => {}
            Trigger::On(pattern) => {
                for alternative in &pattern.alternatives {
                    let (kind, enabled) = translator.matching(alternative, guard);
                    handle(trigger_of(chart, kind), enabled);
                }
            }
            Trigger::Catch(pattern) => {
                for alternative in &pattern.alternatives {
                    handle(TriggerKind::Catch, translator.matching(alternative, guard).1);
                }
            }
            Trigger::Timeout(timer) => handle(TriggerKind::Timeout(*timer), guard),
            Trigger::When => handle(TriggerKind::When, guard),
            Trigger::Always => handle(TriggerKind::Always, guard),
            Trigger::Done => {
                handle(TriggerKind::Done, guard);
                behaviour.has_done_rule = true;
            }
            Trigger::Timer(_) => behaviour.timers.push(rule),
        }
    }
    behaviour.first_handlers.push(behaviour.handlers.len());
    behaviour
}

fn shortest_delay(chart: &Chart) -> u64 {
    let mut delays: Vec<_> =
        chart.rules.iter().filter_map(|it| it.timer()?.delay.literal()).collect();
    for used in chart.actions().flat_map(|action| &action.timers) {
        if let TimerUseKind::Start(Some(time)) = used.kind {
            delays.push(time);
        }
    }
    delays.into_iter().filter(|&it| it > 0).min().unwrap_or(u64::MAX)
}

fn recall(chart: &Chart, plan: &Plan) -> Vec<Recall> {
    let mut recall = vec![Recall::Never; chart.histories.len()];
    for target in &chart.targets {
        if let Node::History(HistoryId(history)) = target.node {
            recall[history] = Recall::UntilEntry;
        }
    }
    for transition in &plan.transitions {
        if let Some(Change { entered: Interior::History(history), .. }) = &transition.change {
            recall[history.0] = Recall::Always;
        }
    }
    recall
}
