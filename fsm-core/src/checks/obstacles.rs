//! Finds the rules that can't fire, wherever the rest of the machine may be.

use super::model::{ANY_EVENT, Formula, Handler, Logic, Model, TriggerKind};
use crate::chart::{Chart, EventId, RuleId, StateId, TimerId};
use crate::hash::{Map, Set};
use crate::plan::Change;

/// Why a rule never fires.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// Its guard is false, or that of each of its arms, whenever its state is active.
    Impossible,
    /// Its state is paused whenever it is active.
    Paused,
    /// An earlier rule of its state is always picked instead.
    Behind(RuleId),
    /// Several earlier rules of its state leave nothing over.
    Exhausted,
    /// Every child picks a rule of its own.
    Overridden,
    /// This timer always leaves the state first.
    Outrun(RuleId),
    NeverFinished,
    NeverStarted(TimerId),
    /// It waits for an internal event that no `raise!` names.
    NeverRaised(EventId),
    Holds,
}

/// By rule.
pub fn find(model: &Model, logic: &mut Logic) -> Vec<Option<Obstacle>> {
    let chart = model.chart;
    let mut finder = Finder {
        model,
        logic,
        obstacles: vec![None; chart.rules.len()],
        always_picks: Set::default(),
        raised: chart.actions().flat_map(|it| &it.raises).filter_map(|it| it.event).collect(),
        work_left: 16 * (chart.states.len() + chart.rules.len()),
    };
    chart.state_ids().rev().for_each(|state| finder.check_handlers(state));
    finder.check_timers();
    finder.obstacles
}

struct Finder<'a> {
    model: &'a Model<'a>,
    logic: &'a mut Logic,
    obstacles: Vec<Option<Obstacle>>,
    always_picks: Set<(StateId, TriggerKind)>,
    raised: Set<EventId>,
    /// For looking into children, which is not linear in every chart.
    work_left: usize,
}

/// What a state's rules so far leave over, on one trigger.
#[derive(Clone, Copy)]
struct Remainder {
    formula: Formula,
    /// The rule that takes everything by itself.
    taker: Option<RuleId>,
}

impl Finder<'_> {
    fn check_handlers(&mut self, state: StateId) {
        let internal = self.model.chart.signature.internal_events.as_ref();
        let count_internal = |_| self.model.chart.events.iter().filter(|it| it.is_internal).count();
        let public_kinds = self.model.event_kinds - internal.map_or(0, count_internal);
        let mut remainders: Map<TriggerKind, Remainder> = Map::default();
        let whole = Remainder { formula: Formula::TRUE, taker: None };
        let (mut by_wildcards, mut events_taken, mut last_rule) = (whole, 0, None);
        for handler in &self.model.states[state.0].handlers {
            let enabled = self.within(state, handler.enabled);
            let (own, mut other) = match handler.trigger {
                TriggerKind::Event(ANY_EVENT) => (&mut by_wildcards, whole),
                trigger @ TriggerKind::Event(_) => {
                    (remainders.entry(trigger).or_insert(whole), by_wildcards)
                }
                trigger => (remainders.entry(trigger).or_insert(whole), whole),
            };
            if handler.trigger == TriggerKind::Event(ANY_EVENT) && events_taken == public_kinds {
                other.formula = Formula::FALSE;
            }
            let left = self.logic.and(own.formula, other.formula).unwrap_or(Formula::TRUE);
            let obstacle = if enabled == Formula::FALSE {
                Some(Obstacle::Impossible)
            } else if self.is_always_paused(handler.rule) {
                Some(Obstacle::Paused)
            } else if !self.model.outlasts_pause(handler.rule) && self.logic.excludes(left, enabled)
            {
                Some(own.taker.or(other.taker).map_or(Obstacle::Exhausted, Obstacle::Behind))
            } else {
                self.obstacle_inside(state, handler)
            };
            // A pattern is dead only if all of its alternatives are.
            let is_first = last_rule.replace(handler.rule) != Some(handler.rule);
            let known = &mut self.obstacles[handler.rule.0];
            *known = match (*known, obstacle) {
                _ if is_first => obstacle,
                (Some(Obstacle::Behind(a)), Some(Obstacle::Behind(b))) if a != b => {
                    Some(Obstacle::Exhausted)
                }
                (earlier, _) => obstacle.and(earlier),
            };
            if self.model.can_be_cancelled(handler.trigger) {
                continue;
            }
            own.formula = self.logic.and(own.formula, !enabled).unwrap_or(own.formula);
            own.taker = own.taker.or((enabled == Formula::TRUE).then_some(handler.rule));
            if own.formula == Formula::FALSE && self.always_picks.insert((state, handler.trigger)) {
                events_taken +=
                    usize::from(matches!(handler.trigger, TriggerKind::Event(0..ANY_EVENT)));
            }
        }
    }

    fn obstacle_inside(&mut self, state: StateId, handler: &Handler) -> Option<Obstacle> {
        let chart = self.model.chart;
        let is_active = |&target: &StateId| is_active_with(chart, target, state) == Some(true);
        match handler.trigger {
            TriggerKind::Catch => None,
            TriggerKind::Internal(kind) if !self.raised.contains(&EventId(kind)) => {
                Some(Obstacle::NeverRaised(EventId(kind)))
            }
            TriggerKind::Timeout(it) if !chart[it].has_time && !chart[it].has_other_times => {
                Some(Obstacle::NeverStarted(it))
            }
            TriggerKind::Event(_) | TriggerKind::Internal(_) | TriggerKind::Timeout(_) => {
                let paused_with = self.model.program.rules[handler.rule.0].paused_with;
                self.is_overridden(state, handler.trigger, paused_with)
                    .then_some(Obstacle::Overridden)
            }
            TriggerKind::Done => (!can_finish(chart, state)).then_some(Obstacle::NeverFinished),
            TriggerKind::When | TriggerKind::Always => {
                let holds =
                    |it: &Change| it.holds_in.as_ref().is_some_and(|all| all.iter().all(is_active));
                let always_holds = self.model.has_target(handler.rule)
                    && self.model.changes(handler.rule).all(holds);
                always_holds.then_some(Obstacle::Holds)
            }
        }
    }

    fn is_always_paused(&mut self, rule: RuleId) -> bool {
        let source = self.model.chart[rule].source;
        self.model.program.rules[rule.0].paused_with.is_some()
            && self.within(source, self.model.paused[source.0]) == Formula::TRUE
    }

    /// A child overrides nothing while it is paused, so it counts only if it is `paused_with` the rule.
    fn is_overridden(
        &mut self,
        state: StateId,
        trigger: TriggerKind,
        paused_with: Option<StateId>,
    ) -> bool {
        let chart = self.model.chart;
        let mut children = chart[state].children.iter();
        if children.len() == 0 || self.work_left == 0 {
            return false;
        }
        let picks = |&child: &StateId| {
            self.work_left = self.work_left.saturating_sub(1);
            let ends_machine = state == StateId::ROOT && chart[child].is_final();
            if chart.pause_around(child) != paused_with {
                return ends_machine;
            }
            ends_machine
                || self.always_picks.contains(&(child, trigger))
                || (matches!(trigger, TriggerKind::Event(_))
                    && self.always_picks.contains(&(child, TriggerKind::Event(ANY_EVENT))))
                || self.is_overridden(child, trigger, paused_with)
        };
        if chart[state].is_parallel() { children.any(picks) } else { children.all(picks) }
    }

    /// An ancestor's timer started no later than a state's own, and wins a tie.
    fn check_timers(&mut self) {
        let (model, chart) = (self.model, self.model.chart);
        let mut first_exits: Vec<Option<(u64, RuleId)>> = vec![None; chart.states.len()];
        for state in chart.state_ids() {
            let mut first_exit = chart[state].parent.and_then(|parent| first_exits[parent.0]);
            let timers = &model.states[state.0].timers;
            for &rule in timers {
                match (self.within(state, model.conditions[rule.0].enabled), model.delay(rule)) {
                    (Formula::FALSE, _) => self.obstacles[rule.0] = Some(Obstacle::Impossible),
                    _ if self.is_always_paused(rule) => {
                        self.obstacles[rule.0] = Some(Obstacle::Paused)
                    }
                    // A rule that fails is spent if its error is caught.
                    (Formula::TRUE, Some(delay))
                        if model.leaves_source(rule) && !model.follows_errors() =>
                    {
                        first_exit =
                            Some(first_exit.map_or((delay, rule), |it| it.min((delay, rule))));
                    }
                    _ => {}
                }
            }
            for &rule in timers {
                if let (Some(exit), Some(delay)) = (first_exit, model.delay(rule))
                    && exit < (delay, rule)
                    && chart[rule].declared_timer().is_none()
                    && !(exit.0 == delay && model.may_fire_early(rule))
                {
                    self.obstacles[rule.0] = Some(Obstacle::Outrun(exit.1));
                }
            }
            first_exits[state.0] = first_exit;
        }
    }

    /// `formula`, or a constant if it is one while `state` is active.
    fn within(&mut self, state: StateId, formula: Formula) -> Formula {
        let mut known = Formula::TRUE;
        for (read, variable) in self.model.reads(self.logic, formula) {
            if let Some(is_active) = is_active_with(self.model.chart, read, state) {
                let variable = self.logic.variable(variable);
                let fact = if is_active { variable } else { !variable };
                known = self.logic.and(known, fact).unwrap_or(known);
            }
        }
        if self.logic.excludes(known, formula) {
            Formula::FALSE
        } else if self.logic.excludes(known, !formula) {
            Formula::TRUE
        } else {
            formula
        }
    }
}

/// Whether `other` is active while `state` is; `None` if that can vary.
pub fn is_active_with(chart: &Chart, other: StateId, state: StateId) -> Option<bool> {
    let common = chart.common_ancestor(other, state);
    let mut above =
        chart.lineage(other).take_while(|&it| it != common).filter_map(|it| chart[it].parent);
    if above.all(|parent| chart[parent].is_parallel() || chart[parent].children.len() == 1) {
        Some(true)
    } else {
        (common != state && !chart[common].is_parallel()).then_some(false)
    }
}

/// Whether `done` can be queued for a state. The machine ends instead.
pub fn can_finish(chart: &Chart, state: StateId) -> bool {
    let mut children = chart[state].children.iter();
    if chart[state].is_parallel() {
        children.all(|&region| can_finish(chart, region))
    } else if chart[state].sub_machine.is_some() {
        true
    } else {
        state != StateId::ROOT && children.any(|&child| chart[child].is_final())
    }
}
