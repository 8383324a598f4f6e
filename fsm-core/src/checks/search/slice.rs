//! Finds the regions that can affect a question, so that a search can leave out the others.

use crate::chart::{Chart, RuleId, StateId, Trigger};
use crate::checks::model::{
    ANY_EVENT, Conditions, Logic, Model, Queued, TriggerKind, named_states,
};
use crate::hash::Set;

/// A set of lanes that no lane outside it can affect.
#[derive(Clone)]
pub struct Slice(Vec<bool>);

impl Slice {
    pub fn has(&self, chart: &Chart, state: StateId) -> bool {
        self.0[chart[state].lane]
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own >= other)
    }
}

/// What depends on what. The lanes come first, then each kind of raised event, then two more.
pub struct Influences {
    needs: Vec<Vec<usize>>,
    lanes: usize,
}

impl Influences {
    pub fn new(model: &Model, logic: &Logic) -> Self {
        let (chart, lanes) = (model.chart, model.chart.lanes.len());
        if lanes == 1 {
            return Self { needs: vec![Vec::new()], lanes };
        }
        let mut influences = Self { needs: vec![Vec::new(); lanes + model.event_kinds + 2], lanes };
        for (lane, &region) in chart.lanes.iter().enumerate() {
            influences.needs[lane].extend(chart[region].parent.map(|parent| chart[parent].lane));
        }
        chart.state_ids().for_each(|state| influences.add_queue(model, state));
        chart.rule_ids().for_each(|rule| influences.add_rule(model, logic, rule));
        for state in &chart.states {
            let named = state.pause.iter().flat_map(|pause| named_states(chart, &pause.formula));
            influences.needs[state.lane].extend(named.map(|named| chart[named].lane));
        }
        influences.add_rivals(model);
        influences.add_timers(model);
        // An error cancels the rules of every region, and any of them can keep an event from being stored.
        if model.follows_errors() || model.program.deferred > 0 {
            influences.needs[0].extend(0..lanes);
        }
        for needs in &mut influences.needs {
            needs.sort_unstable();
            needs.dedup();
        }
        influences
    }

    /// The lanes of `states`, and all that can affect them.
    pub fn slice(&self, chart: &Chart, states: impl IntoIterator<Item = StateId>) -> Slice {
        let mut open: Vec<_> = states.into_iter().map(|state| chart[state].lane).collect();
        open.push(0);
        let mut kept = vec![false; self.needs.len()];
        while let Some(next) = open.pop() {
            if !std::mem::replace(&mut kept[next], true) {
                open.extend(&self.needs[next]);
            }
        }
        kept.truncate(self.lanes);
        Slice(kept)
    }

    /// A state depends on whoever raises what it listens to, and on the regions that finish it.
    fn add_queue(&mut self, model: &Model, state: StateId) {
        let (chart, behaviour) = (model.chart, &model.states[state.0]);
        let (lane, every_raise, unnamed_raise) =
            (chart[state].lane, self.needs.len() - 1, self.needs.len() - 2);
        let by_rules = chart[state].rules.iter().flat_map(|rule| &model.raises[rule.0]);
        let hooks = behaviour.on_entry.iter().chain(&behaviour.on_exit).chain(&behaviour.on_tick);
        for raised in hooks.chain(by_rules) {
            let kinds = match raised {
                Queued::Event(kind) => std::slice::from_ref(kind),
                Queued::Perhaps(kinds) => kinds,
                _ => &[],
            };
            for &kind in kinds {
                let event = if kind == ANY_EVENT { unnamed_raise } else { self.lanes + kind };
                self.needs[event].push(lane);
                self.needs[every_raise].push(lane);
            }
        }
        for handler in &behaviour.handlers {
            match handler.trigger {
                TriggerKind::Event(ANY_EVENT) => self.needs[lane].push(every_raise),
                TriggerKind::Event(kind) | TriggerKind::Internal(kind) => {
                    self.needs[lane].extend([self.lanes + kind, unnamed_raise])
                }
                _ => {}
            }
        }
        let mut finishing = Vec::from_iter(behaviour.has_done_rule.then_some(state));
        while let Some(inner) = finishing.pop() {
            self.needs[lane].push(chart[inner].lane);
            finishing.extend(chart[inner].children.iter().filter(|_| chart[inner].is_parallel()));
        }
    }

    /// A rule depends on the states that it asks about, and what it leaves depends on the rule.
    fn add_rule(&mut self, model: &Model, logic: &Logic, rule: RuleId) {
        let chart = model.chart;
        let lane = chart[chart[rule].source].lane;
        let Conditions { guard, enabled, arms } = &model.conditions[rule.0];
        let formulas = [guard].into_iter().chain((enabled != guard).then_some(enabled)).chain(arms);
        let reads = formulas.flat_map(|&formula| model.reads(logic, formula));
        self.needs[lane].extend(reads.map(|(state, _)| chart[state].lane));
        for change in model.changes(rule) {
            self.needs[chart[change.domain].lane].push(lane);
            self.needs[lane].extend(change.holds_in.iter().flatten().map(|&it| chart[it].lane));
        }
    }

    /// A named timer depends on the lanes that start it, stop it or take its timeout.
    fn add_timers(&mut self, model: &Model) {
        let chart = model.chart;
        for state in chart.states.iter().filter(|_| !chart.timers.is_empty()) {
            let mut timers = Vec::new();
            let mut actions = Vec::new();
            for blocks in [&state.entry, &state.exit, &state.tick] {
                actions.extend(blocks.iter().map(|block| &block.code));
            }
            for &rule in &state.rules {
                actions.extend(&chart[rule].action);
                if let Trigger::Timeout(timer) = chart[rule].trigger {
                    timers.push(timer);
                }
            }
            for action in actions {
                timers.extend(action.timers.iter().map(|used| used.timer));
            }
            for timer in timers {
                self.needs[chart[chart[timer].state].lane].push(state.lane);
            }
        }
    }

    /// A region can override an ancestor's `on`, and beat a rule that would leave its parallel state.
    ///
    /// It only delays an ancestor's `always`, and does nothing to an ancestor's `when`.
    fn add_rivals(&mut self, model: &Model) {
        let chart = model.chart;
        let handlers = || {
            chart
                .state_ids()
                .flat_map(|id| model.states[id.0].handlers.iter().map(move |it| (id, it)))
        };
        let (mut contested, mut by_any_event) = (Set::default(), vec![false; chart.states.len()]);
        for (state, handler) in
            handlers().filter(|(_, handler)| handler.trigger != TriggerKind::Done)
        {
            let is_event =
                matches!(handler.trigger, TriggerKind::Event(_) | TriggerKind::Internal(_));
            let top = model.changes(handler.rule).map(|change| change.domain).min();
            let left =
                chart.lineage(state).skip(1).take_while(|&it| top.is_some_and(|top| top < it));
            let own = (is_event && !chart[state].children.is_empty()).then_some(state);
            for holder in left.filter(|&it| chart[it].is_parallel()).chain(own) {
                contested.insert((holder, handler.trigger));
                by_any_event[holder.0] |= is_event;
            }
        }
        for (state, handler) in handlers().filter(|_| !contested.is_empty()) {
            let lane = chart[state].lane;
            for outer in chart.lineage(chart.lanes[lane]).skip(1) {
                let is_rival = match handler.trigger {
                    TriggerKind::Event(ANY_EVENT) => by_any_event[outer.0],
                    TriggerKind::Event(_)
                        if contested.contains(&(outer, TriggerKind::Event(ANY_EVENT))) =>
                    {
                        true
                    }
                    trigger => contested.contains(&(outer, trigger)),
                };
                self.needs[chart[outer].lane].extend(is_rival.then_some(lane));
            }
        }
    }
}
