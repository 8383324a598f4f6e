//! `var_overflow`.

use crate::chart::{Code, Expression, OperationId, RuleId, StateId, Statement, VarId};
use crate::checks::liveness::{Answer, Liveness};
use crate::checks::model::{Logic, Mentions, Model};
use crate::checks::report::{Place, Reporter};
use crate::checks::search::{Exhausted, Explorer, Found, Mode, Node, Premise, Query};
use crate::checks::story;
use crate::diagnostic::Diagnostic;
use crate::hash::insert_sorted;
use crate::lint::{Level, Lint};
use crate::tokens::print;

const LINT: Lint = Lint::VarOverflow;

/// The arithmetic of one guard, action or first value.
struct Site {
    state: StateId,
    rule: Option<RuleId>,
    /// Those that it reads or sets.
    vars: Vec<VarId>,
    operations: Vec<OperationId>,
}

impl Site {
    fn new(state: StateId, rule: Option<RuleId>, vars: Vec<VarId>) -> Self {
        Self { state, rule, vars, operations: Vec::new() }
    }

    fn of_action(state: StateId, rule: Option<RuleId>, action: &Code) -> Self {
        let mut site = Self::new(state, rule, action.followed_vars());
        Statement::each_expression(&action.statements, &mut |it| site.add(it));
        site
    }

    fn add(&mut self, expression: &Expression) {
        expression.add_vars(&mut self.vars);
        expression.each_part(&mut |part| {
            if let Expression::Arithmetic(operation, _) = *part {
                insert_sorted(&mut self.operations, operation);
            }
        });
    }

    fn place(&self) -> Place {
        self.rule.map_or(Place::State(self.state), Place::Rule)
    }

    fn overflow_in(&self, node: &Node) -> Option<OperationId> {
        let in_steps = node.edges.iter().flat_map(|edge| &edge.premises).filter_map(overflow_of);
        in_steps.chain(node.overflows.iter().copied()).find(|it| self.operations.contains(it))
    }
}

fn overflow_of(premise: &Premise) -> Option<OperationId> {
    if let Premise::Overflows(_, operation) = *premise { Some(operation) } else { None }
}

pub fn var_overflows(explorer: &mut Explorer, liveness: &Liveness, reporter: &mut Reporter) {
    let model = explorer.model;
    if model.chart.operations.is_empty() {
        return;
    }
    explorer.begin_lint();
    let mut reported = Vec::new();
    for mut site in sites(model, &explorer.logic) {
        // A named guard is one site for each rule that uses it.
        site.operations.retain(|it| !reported.contains(it));
        let is_asked = liveness.is_entered[site.state.0] != Answer::No
            && reporter.level(LINT, site.place()) != Level::Allow;
        let Some(&first) = site.operations.first().filter(|_| is_asked) else { continue };
        match explorer.with_part_of_budget(2, |explorer| search(explorer, liveness, &site)) {
            Ok(None) => {}
            Ok(Some((operation, finding))) => {
                reported.push(operation);
                reporter.report(LINT, site.place(), || finding);
            }
            Err(Exhausted) => {
                reported.push(first);
                reporter.advise(LINT, site.place(), || unbounded(model, first));
            }
        }
    }
}

fn sites(model: &Model, logic: &Logic) -> Vec<Site> {
    let chart = model.chart;
    let mut sites = Vec::new();
    for var in chart.var_ids() {
        let field = &chart[chart[var].field];
        let mut site = Site::new(field.state, None, vec![var]);
        field.initialiser.iter().flat_map(|it| &it.value).for_each(|value| site.add(value));
        sites.push(site);
    }
    for (id, state) in chart.state_ids().zip(&chart.states) {
        let hooks = state.entry.iter().chain(&state.exit).chain(&state.tick);
        sites.extend(hooks.map(|hook| Site::of_action(id, None, &hook.code)));
    }
    for (id, rule) in chart.rule_ids().zip(&chart.rules) {
        let mut site = Site::new(rule.source, Some(id), Vec::new());
        let conditions = &model.conditions[id.0];
        for &formula in conditions.arms.iter().chain([&conditions.guard]) {
            model.tests_in(logic, formula).into_iter().for_each(|test| site.add(test));
        }
        sites.push(site);
        sites.extend(rule.action.as_ref().map(|it| Site::of_action(rule.source, Some(id), it)));
    }
    sites
}

fn search(
    explorer: &mut Explorer,
    liveness: &Liveness,
    site: &Site,
) -> Result<Option<(OperationId, Diagnostic)>, Exhausted> {
    let model = explorer.model;
    let slice = explorer.slice(&[site.state], &site.vars);
    let mut followed = liveness.effective_timers(model);
    let timer = site.rule.filter(|&it| model.chart[it].timer().is_some());
    let is_usual = timer.is_none_or(|it| std::mem::replace(&mut followed[it.0], true));
    let at_start = |premises: &[Premise]| {
        premises.iter().filter_map(overflow_of).find(|it| site.operations.contains(it))
    };
    let query = Query::new(&slice, &followed, Mode::Timed);
    let seen = std::cell::Cell::new(at_start(&explorer.search(query)?.graph.premises));
    let is_at_start = seen.get().is_some();
    let is_wanted = |_: &mut Logic, node: &Node| {
        is_at_start || site.overflow_in(node).inspect(|&it| seen.set(Some(it))).is_some()
    };
    let named = Mentions { states: vec![site.state], vars: site.vars.clone() };
    if explorer.rules_out_untimed(query, &named, is_usual, &is_wanted)
        || explorer.rules_out_coarsely(query, &named, &is_wanted)
    {
        return Ok(None);
    }
    let (Found::Run(run), Some(id)) = (explorer.find_run(query, 1, &is_wanted)?, seen.get()) else {
        return Ok(None);
    };
    let operation = &model.chart[id];
    let message = format!("`{}` {} after this run", print(&operation.tokens), operation.failure());
    let finding = Diagnostic::error(&operation.tokens[..], message)
        .help("guard it by comparing the `var` with a literal, since the checks can't see a constant, or use a wider type");
    Ok(Some((id, story::add(model, &mut explorer.logic, &slice, &run, None, finding))))
}

fn unbounded(model: &Model, id: OperationId) -> Diagnostic {
    let operation = &model.chart[id];
    let message = format!(
        "the checks can't rule out that `{}` {}",
        print(&operation.tokens),
        operation.failure()
    );
    Diagnostic::error(&operation.tokens[..], message)
        .note("its `var`s take more values than the budget lets them follow")
        .help("bound the `var` with a guard, or declare it with `let` if no proof needs it")
}
