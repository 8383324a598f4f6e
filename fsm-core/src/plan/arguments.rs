//! Checks that every state gets its arguments on every way in, and that `move` takes from a state
//! that is left.

use super::{Change, Entry, Interior, Plan};
use crate::chart::{Argument, Chart, HistoryId, StateId, TargetId};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::hash::insert_sorted;

/// A state that would be entered without its arguments.
#[derive(Clone, Copy)]
struct Lack {
    state: StateId,
    way: Way,
}

#[derive(Clone, Copy)]
enum Way {
    Named(TargetId),
    /// On the way to a target inside it.
    Passing,
    Default,
    Restored(HistoryId),
}

struct Lacks<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    by_default: Vec<Option<Lack>>,
    by_history: Vec<Option<Lack>>,
}

/// Also drops the starts that lack arguments.
pub fn check(chart: &Chart, plan: &mut Plan, diagnostics: &mut Diagnostics) {
    if chart.fields.is_empty() {
        return;
    }
    let mut starts = std::mem::take(&mut plan.starts);
    let mut lacks = Lacks {
        chart,
        plan,
        by_default: vec![None; chart.states.len()],
        by_history: vec![None; chart.histories.len()],
    };
    lacks.fill();
    let mut reported = Vec::new();
    let mut report = |lack: Lack, cause: Option<TargetId>, diagnostics: &mut Diagnostics| {
        // What many rules enter by default is one slip, and so is one `initial`.
        let target = match lack.way {
            Way::Named(target) => Some(target),
            Way::Passing => cause,
            Way::Default | Way::Restored(_) => None,
        };
        let was_cut = !matches!(lack.way, Way::Named(_))
            && diagnostics.has_errors()
            && chart.names_in_mistakes.contains(&chart[lack.state].name);
        if insert_sorted(&mut reported, (lack.state, target)) && !was_cut {
            diagnostics.push(describe(chart, lack, cause));
        }
    };
    if let Some(lack) = lacks.by_default[StateId::ROOT.0] {
        report(lack, None, diagnostics);
    }
    for transition in &plan.transitions {
        let Some(change) = &transition.change else { continue };
        let targets = &chart[transition.rule].arms[transition.arm].targets;
        if let Some(lack) = lacks.inside(change.domain, &change.entered) {
            report(lack, targets.first().copied(), diagnostics);
        }
        check_moves(chart, change, targets, diagnostics);
    }
    starts.retain(|(_, interior)| lacks.inside(StateId::ROOT, interior).is_none());
    plan.starts = starts;
}

impl Lacks<'_> {
    /// Works from the innermost states outwards, so that each answer builds on known ones.
    fn fill(&mut self) {
        let chart = self.chart;
        let plan = self.plan;
        for state in chart.state_ids().rev() {
            let has_default = |&&history: &&HistoryId| !chart[history].default.is_empty();
            let (early, late): (Vec<&HistoryId>, Vec<_>) =
                chart[state].histories.iter().partition(has_default);
            early.into_iter().for_each(|&history| self.fill_history(history));
            self.by_default[state.0] = self.inside(state, plan.default_of(state));
            late.into_iter().for_each(|&history| self.fill_history(history));
        }
    }

    fn fill_history(&mut self, history: HistoryId) {
        let chart = self.chart;
        let parent = self.chart[history].parent;
        let restored = |state: StateId| {
            chart.parameters(state).next().map(|_| Lack { state, way: Way::Restored(history) })
        };
        let lack = if chart[history].deep {
            chart.subtree(parent).skip(1).find_map(restored)
        } else {
            chart[parent]
                .children
                .iter()
                .find_map(|&child| restored(child).or(self.by_default[child.0]))
        };
        self.by_history[history.0] =
            lack.or_else(|| self.inside(parent, self.plan.history_default(history)));
    }

    fn inside(&self, state: StateId, interior: &Interior) -> Option<Lack> {
        match interior {
            Interior::Default => self.by_default[state.0],
            Interior::History(history) => self.by_history[history.0],
            Interior::Children(entries) => entries.iter().find_map(|entry| self.entry(entry)),
        }
    }

    fn entry(&self, entry: &Entry) -> Option<Lack> {
        let has_arguments =
            entry.target.is_some_and(|target| !self.chart[target].arguments.is_empty());
        if has_arguments || self.chart.parameters(entry.state).next().is_none() {
            return self.inside(entry.state, &entry.inside);
        }
        let way = match (entry.target, &entry.inside) {
            (Some(target), _) => Way::Named(target),
            (None, Interior::Default) => Way::Default,
            (None, _) => Way::Passing,
        };
        Some(Lack { state: entry.state, way })
    }
}

fn describe(chart: &Chart, lack: Lack, cause: Option<TargetId>) -> Diagnostic {
    let state = &chart[lack.state];
    let parameters: Vec<_> =
        chart.parameters(lack.state).map(|field| chart[field].name.as_str()).collect();
    let name = &state.name;
    let call = format!("{}({})", state.name, parameters.join(", "));
    let at = cause.map_or(&state.ident, |target| &chart[target].ident);
    match lack.way {
        Way::Named(target) => {
            Diagnostic::error(&chart[target].ident, format!("`{name}` needs its arguments"))
                .help(format!("write `{call}`"))
        }
        Way::Passing => {
            Diagnostic::error(at, format!("this also enters `{name}`, which needs its arguments"))
                .help(format!("name it as a target too: `{call} + …`"))
        }
        Way::Default => {
            let parent = &chart[state.parent.unwrap_or(StateId::ROOT)];
            let help = match (parent.is_parallel(), cause) {
                (true, Some(_)) => format!("name it as a target too: `… + {call}`"),
                (true, None) => {
                    format!("name it in an `initial` outside `{}`: `initial {call};`", parent.name)
                }
                (false, _) => {
                    format!("add `initial {call};` to `{}`, or start in another state", parent.name)
                }
            };
            Diagnostic::error(
                at,
                format!("`{name}` needs its arguments, and `{}` enters it by default", parent.name),
            )
            .help(help)
        }
        Way::Restored(history) => Diagnostic::error(
            at,
            format!(
                "the history `{}` could restore `{name}`, which needs its arguments",
                chart[history].name
            ),
        )
        .note("a history remembers states, not their data")
        .help("make the parameters `let`s, or keep them in a state that is not left"),
    }
}

fn check_moves(
    chart: &Chart,
    change: &Change,
    targets: &[TargetId],
    diagnostics: &mut Diagnostics,
) {
    let mut moved = Vec::new();
    for argument in targets.iter().flat_map(|&target| &chart[target].arguments) {
        let &Argument::Move(id, span) = argument else { continue };
        let name = &chart[id].name;
        let owner = chart[id].state;
        let message = if chart.contains(owner, change.domain) {
            format!(
                "`{name}` can't be moved, since this rule does not leave `{}`",
                chart[owner].name
            )
        } else if !insert_sorted(&mut moved, id) {
            format!("`{name}` is moved twice")
        } else {
            continue;
        };
        diagnostics
            .push(Diagnostic::error(span, message).help(format!("pass a copy: `{name}.clone()`")));
    }
}
