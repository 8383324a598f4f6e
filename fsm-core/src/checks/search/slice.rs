//! Finds the regions that can affect a question, so that a search can leave out the others.

use crate::chart::{Chart, Code, Expression, RuleId, StateId, Statement, Trigger, VarId};
use crate::checks::model::{ANY_EVENT, Conditions, Logic, Model, TriggerKind, mentions};
use crate::hash::Set;

/// A set of lanes and `var`s that nothing outside it can affect.
#[derive(Clone)]
pub struct Slice {
    lanes: Vec<bool>,
    vars: Vec<bool>,
    /// The positions of its lanes.
    members: Vec<usize>,
}

impl Slice {
    pub fn has(&self, chart: &Chart, state: StateId) -> bool {
        self.lanes[chart[state].lane]
    }

    pub fn has_var(&self, var: VarId) -> bool {
        self.vars[var.0]
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.members.iter().all(|&it| self.lanes[it])
            && self.vars.iter().zip(&other.vars).all(|(own, other)| own >= other)
    }

    pub fn has_vars(&self) -> bool {
        self.vars.contains(&true)
    }

    /// The same lanes with every `var` unknown, which only adds runs.
    pub fn without_vars(&self) -> Self {
        Self {
            lanes: self.lanes.clone(),
            vars: vec![false; self.vars.len()],
            members: self.members.clone(),
        }
    }
}

/// What depends on what. The lanes come first, then each kind of raised event, the `var`s, and two more.
pub struct Influences {
    needs: Vec<Vec<usize>>,
    lanes: usize,
    first_var: usize,
}

impl Influences {
    pub fn new(model: &Model, logic: &Logic) -> Self {
        let (chart, lanes) = (model.chart, model.chart.lanes.len());
        if lanes == 1 && chart.vars.is_empty() {
            return Self { needs: vec![Vec::new()], lanes, first_var: 1 };
        }
        let first_var = lanes + model.event_kinds;
        let needs = vec![Vec::new(); first_var + chart.vars.len() + 2];
        let mut influences = Self { needs, lanes, first_var };
        for (lane, &region) in chart.lanes.iter().enumerate() {
            influences.needs[lane].extend(chart[region].parent.map(|parent| chart[parent].lane));
        }
        chart.state_ids().for_each(|state| influences.add_queue(model, state));
        chart.rule_ids().for_each(|rule| influences.add_rule(model, logic, rule));
        for state in &chart.states {
            let named = state.pause.iter().flat_map(|pause| mentions(chart, &pause.formula).states);
            influences.needs[state.lane].extend(named.map(|named| chart[named].lane));
        }
        influences.add_rivals(model);
        influences.add_timers(model);
        influences.add_vars(model);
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

    /// The lanes of `states`, the `vars`, and all that can affect them.
    pub fn slice(&self, chart: &Chart, states: &[StateId], vars: &[VarId]) -> Slice {
        let mut open: Vec<_> = states.iter().map(|&state| chart[state].lane).collect();
        open.extend(vars.iter().map(|var| self.first_var + var.0));
        open.push(0);
        let mut kept = vec![false; self.needs.len()];
        while let Some(next) = open.pop() {
            if !std::mem::replace(&mut kept[next], true) {
                open.extend(&self.needs[next]);
            }
        }
        let vars = kept[self.first_var..][..chart.vars.len()].to_vec();
        kept.truncate(self.lanes);
        let members = (0..self.lanes).filter(|&it| kept[it]).collect();
        Slice { lanes: kept, vars, members }
    }

    /// The lanes of `slice`, with only the `vars` and those that their values are made of. `None` if that
    /// leaves out none.
    pub fn with_fewer_vars(&self, slice: &Slice, vars: &[VarId]) -> Option<Slice> {
        let mut fewer = slice.without_vars();
        let mut open: Vec<_> = vars.iter().map(|var| var.0).collect();
        while let Some(var) = open.pop() {
            if !std::mem::replace(&mut fewer.vars[var], true) {
                let needs = &self.needs[self.first_var + var];
                open.extend(needs.iter().filter_map(|it| it.checked_sub(self.first_var)));
            }
        }
        (fewer.vars != slice.vars).then_some(fewer)
    }

    fn add_reads(&mut self, chart: &Chart, reader: usize, expression: &Expression) {
        expression.each_part(&mut |part| match *part {
            Expression::Var(var) => self.needs[reader].push(self.first_var + var.0),
            Expression::Active(state) => self.needs[reader].push(chart[state].lane),
            _ => {}
        });
    }

    /// A `var` depends on the lanes that make and set it, and on what its values are made of.
    fn add_vars(&mut self, model: &Model) {
        let chart = model.chart;
        for var in chart.var_ids() {
            let field = &chart[chart[var].field];
            self.needs[self.first_var + var.0].push(chart[field.state].lane);
            if let Some(value) = field.initialiser.as_ref().and_then(|it| it.value.as_ref()) {
                self.add_reads(chart, self.first_var + var.0, value);
            }
        }
        for state in chart.state_ids().filter(|_| !chart.vars.is_empty()) {
            chart.actions_of(state).for_each(|action| self.add_action(model, state, action));
        }
    }

    /// All that an action does may depend on any of its conditions.
    fn add_action(&mut self, model: &Model, state: StateId, action: &Code) {
        let chart = model.chart;
        let lane = chart[state].lane;
        let mut affected: Vec<_> = action.sets.iter().map(|var| self.first_var + var.0).collect();
        affected.iter().for_each(|&var| self.needs[var].push(lane));
        let may_fail = action.may_fail() && model.follows_errors();
        if may_fail || !(action.raises.is_empty() && action.timers.is_empty()) {
            affected.push(lane);
        }
        Statement::each(&action.statements, &mut |statement| match statement {
            Statement::Set(var, value, _) => self.add_reads(chart, self.first_var + var.0, value),
            Statement::Branch(cases) => {
                for case in cases {
                    affected.iter().for_each(|&it| self.add_reads(chart, it, &case.condition));
                }
            }
            _ => {}
        });
    }

    /// A state depends on whoever raises what it listens to, and on the regions that finish it.
    fn add_queue(&mut self, model: &Model, state: StateId) {
        let (chart, behaviour) = (model.chart, &model.states[state.0]);
        let (lane, every_raise, unnamed_raise) =
            (chart[state].lane, self.needs.len() - 1, self.needs.len() - 2);
        let by_rules = chart[state].rules.iter().flat_map(|rule| &model.raises[rule.0]);
        let hooks = behaviour.on_entry.iter().chain(&behaviour.on_exit).chain(&behaviour.on_tick);
        for raised in hooks.chain(by_rules) {
            for &kind in raised.kinds() {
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
        for &formula in formulas {
            let reads = model.reads(logic, formula);
            self.needs[lane].extend(reads.iter().map(|&(state, _)| chart[state].lane));
            model.tests_in(logic, formula).iter().for_each(|it| self.add_reads(chart, lane, it));
        }
        for change in model.changes(rule) {
            self.needs[chart[change.domain].lane].push(lane);
            self.needs[lane].extend(change.holds_in.iter().flatten().map(|&it| chart[it].lane));
        }
    }

    /// A named timer depends on the lanes that start it, stop it or take its timeout.
    fn add_timers(&mut self, model: &Model) {
        let chart = model.chart;
        for id in chart.state_ids().filter(|_| !chart.timers.is_empty()) {
            let state = &chart[id];
            let mut timers = Vec::new();
            for &rule in &state.rules {
                if let Trigger::Timeout(timer) = chart[rule].trigger {
                    timers.push(timer);
                }
            }
            for action in chart.actions_of(id) {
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
