//! `restarts_parallel`.

use crate::chart::{Node, StateId};
use crate::checks::liveness::Liveness;
use crate::checks::model::Model;
use crate::checks::report::{Place, Reporter};
use crate::diagnostic::Diagnostic;
use crate::lint::Lint;
use crate::plan::{Interior, Transition};

const LINT: Lint = Lint::RestartsParallel;

pub fn restarts_of_parallel(model: &Model, liveness: &Liveness, reporter: &mut Reporter) {
    let chart = model.chart;
    if chart.lanes.len() == 1 {
        return;
    }
    let finder = Finder { model, is_ever_left: ever_left(model) };
    for transitions in model.plan.transitions.chunk_by(|a, b| a.rule == b.rule) {
        let (id, rule) = (transitions[0].rule, &chart[transitions[0].rule]);
        if rule.reenter || !liveness.is_asked(chart, id) {
            continue;
        }
        let restarts = |parallel: StateId, verb: &str| {
            let message = format!("this rule {verb} every region of `{}`", chart[parallel].name);
            Diagnostic::error(rule.head, message)
        };
        if let Some(parallel) = transitions.iter().find_map(|it| finder.by_target(it)) {
            reporter.report(LINT, Place::Rule(id), || {
                let name = &chart[parallel].name;
                restarts(parallel, "restarts")
                    .note(format!("its target is not in a region with its source, so it leaves `{name}` and enters it again"))
                    .help("move the rule into the target's region, with `raise!` or `active!` to tell it when; or write `=> reenter …`")
            });
        } else if let Some(parallel) = transitions.iter().find_map(|it| finder.by_history(it)) {
            // Charts with such a rule have compiled under `deny`.
            reporter.advise(LINT, Place::Rule(id), || {
                let name = &chart[parallel].name;
                restarts(parallel, "can restart")
                    .note(format!(
                        "it leaves `{name}` for a history outside it, which can lead back in"
                    ))
                    .help("use a history of the rule's own region, or write `=> reenter …`")
            });
        }
    }
}

struct Finder<'a> {
    model: &'a Model<'a>,
    /// By state. Until it has been left, its histories remember nothing.
    is_ever_left: Vec<bool>,
}

impl Finder<'_> {
    /// The outermost parallel state that is left, and has a target inside it.
    fn by_target(&self, transition: &Transition) -> Option<StateId> {
        let chart = self.model.chart;
        let targets = &chart[transition.rule].arms[transition.arm].targets;
        self.outermost_left(transition, &|parallel| {
            targets.iter().any(|&it| chart.is_inside(chart[it].node, parallel))
        })
    }

    /// The outermost parallel state that is left, and that a history as a target can lead back to.
    fn by_history(&self, transition: &Transition) -> Option<StateId> {
        let (chart, change) = (self.model.chart, transition.change.as_ref()?);
        let targets = &chart[transition.rule].arms[transition.arm].targets;
        self.outermost_left(transition, &|parallel| {
            let is_around = |node| matches!(node, Node::History(it) if chart.contains(chart[it].parent, parallel));
            targets.iter().any(|&it| is_around(chart[it].node))
                && self.can_enter(change.domain, &change.entered, parallel, &mut Vec::new())
        })
    }

    fn outermost_left(
        &self,
        transition: &Transition,
        is_entered: &dyn Fn(StateId) -> bool,
    ) -> Option<StateId> {
        let (chart, domain) = (self.model.chart, transition.change.as_ref()?.domain);
        let left = chart.lineage(chart[transition.rule].source).take_while(|&it| it != domain);
        left.filter(|&state| chart[state].is_parallel() && is_entered(state)).last()
    }

    /// Whether entering `interior` in `state` can lead to `goal`. The defaults of the states in
    /// `tried` don't.
    fn can_enter(
        &self,
        state: StateId,
        interior: &Interior,
        goal: StateId,
        tried: &mut Vec<StateId>,
    ) -> bool {
        let (chart, plan) = (self.model.chart, self.model.plan);
        match interior {
            _ if state == goal => true,
            Interior::Default if tried.contains(&state) => false,
            Interior::Default => {
                tried.push(state);
                self.can_enter(state, plan.default_of(state), goal, tried)
            }
            Interior::History(history) => {
                let child = chart.child_toward(state, goal);
                let is_remembered = self.is_ever_left[state.0]
                    && (chart[*history].deep
                        || self.can_enter(child, &Interior::Default, goal, tried));
                is_remembered || self.can_enter(state, plan.history_default(*history), goal, tried)
            }
            Interior::Children(entries) => entries.iter().any(|entry| {
                chart.contains(entry.state, goal)
                    && self.can_enter(entry.state, &entry.inside, goal, tried)
            }),
        }
    }
}

/// By state: some rule may leave it.
fn ever_left(model: &Model) -> Vec<bool> {
    let chart = model.chart;
    let (mut is_left, mut is_emptied) =
        (vec![false; chart.states.len()], vec![false; chart.states.len()]);
    for transition in &model.plan.transitions {
        let Some(change) = &transition.change else { continue };
        let source = chart[transition.rule].source;
        if source == change.domain {
            is_emptied[source.0] = true;
        } else {
            is_left[chart.child_toward(change.domain, source).0] = true;
        }
    }
    for state in chart.state_ids() {
        is_left[state.0] |= chart[state].parent.is_some_and(|it| is_left[it.0] || is_emptied[it.0]);
    }
    is_left
}
