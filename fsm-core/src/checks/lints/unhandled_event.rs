//! `unhandled_event`.

use crate::chart::{Response, StateId};
use crate::checks::liveness::Liveness;
use crate::checks::model::{EventKind, Formula, Logic, Model, TriggerKind};
use crate::checks::report::{Place, Reporter};
use crate::checks::search::{Explorer, Graph, Mode, Query, Situation, Slice};
use crate::checks::story::{leaves, list};
use crate::diagnostic::Diagnostic;
use crate::interpreter::Position;
use crate::lint::{Level, Lint};

const LINT: Lint = Lint::UnhandledEvent;

/// What one state can leave unhandled.
#[derive(Default, Clone)]
struct Gaps {
    kinds: Vec<EventKind>,
    /// The active states of the first configuration that showed one.
    example: Vec<StateId>,
    has_guarded_rule: bool,
}

pub fn unhandled_events(explorer: &mut Explorer, liveness: &Liveness, reporter: &mut Reporter) {
    let model = explorer.model;
    let chart = model.chart;
    let is_asked = |state: StateId| reporter.level(LINT, Place::State(state)) != Level::Allow;
    let has_level = |state: StateId| !chart[state].attributes.settings.is_empty();
    if !chart.state_ids().any(|state| has_level(state) && is_asked(state)) {
        return;
    }
    explorer.begin_lint();
    let followed = liveness.effective_timers(model);
    let mut gaps = vec![Gaps::default(); chart.states.len()];
    let mut graphs: Vec<(Slice, Graph)> = Vec::new();
    let mut is_complete = true;
    for kind in (0..model.event_kinds).filter(|&it| model.trigger_of(it) == TriggerKind::Event(it))
    {
        let listens = |state: &StateId| model.asked(*state, kind).next().is_some();
        let listeners: Vec<_> = chart.state_ids().filter(listens).collect();
        let slice = explorer.slice(&listeners, &[]);
        let known =
            graphs.iter().position(|(known, _)| known.includes(&slice) && slice.includes(known));
        if known.is_none() {
            let Ok(graph) = explorer
                .search(Query::new(&slice, &followed, Mode::Timed))
                .and_then(|it| it.finish())
            else {
                is_complete = false;
                break;
            };
            graphs.push((slice, graph));
        }
        for (_, node) in graphs[known.unwrap_or(graphs.len() - 1)].1.settled() {
            let Situation { machine, position, .. } = &*node.situation;
            if *position != Position::RETURN
                || machine.is_done(chart)
                || is_met(model, &mut explorer.logic, &node.situation, kind)
            {
                continue;
            }
            // It is the fault of the innermost state of a region that listens for it elsewhere.
            let is_listening =
                |state: &StateId| listeners.iter().any(|&it| chart[it].lane == chart[*state].lane);
            let state = machine
                .active
                .iter()
                .copied()
                .rfind(is_listening)
                .or(machine.active.last().copied());
            let gap = &mut gaps[state.map_or(0, |it| it.0)];
            if gap.kinds.is_empty() {
                gap.example.clone_from(&machine.active);
            }
            crate::hash::insert_sorted(&mut gap.kinds, kind);
            gap.has_guarded_rule |=
                machine.active.iter().any(|it| listeners.binary_search(it).is_ok());
        }
    }
    for (state, gap) in chart.state_ids().zip(gaps).filter(|(_, gap)| !gap.kinds.is_empty()) {
        reporter.report(LINT, Place::State(state), || describe(model, state, &gap));
    }
    if !is_complete {
        let asked = chart.state_ids().filter(|&it| chart[it].children.is_empty()).map(Place::State);
        super::unchecked(chart, [(LINT, asked.collect())], reporter);
    }
}

/// Whether some rule meets the event, whatever its payload and the opaque guards are.
fn is_met(model: &Model, logic: &mut Logic, situation: &Situation, kind: EventKind) -> bool {
    let Situation { machine, values, .. } = situation;
    let mut any = Formula::FALSE;
    for handler in machine.active.iter().flat_map(|&state| model.asked(state, kind)) {
        if !machine.is_rule_paused(model.chart, model.program, handler.rule) {
            let is_forward = model.chart[handler.rule].response == Response::Forward;
            let formula =
                if is_forward { model.conditions[handler.rule.0].guard } else { handler.enabled };
            let enabled = model.given(logic, formula, &machine.active, values);
            any = logic.or(any, enabled).unwrap_or(any);
        }
    }
    any == Formula::TRUE
}

fn describe(model: &Model, state: StateId, gap: &Gaps) -> Diagnostic {
    let chart = model.chart;
    let name = |&kind: &EventKind| {
        chart.events.get(kind).map_or("a variant that the chart doesn't name".to_owned(), |it| {
            format!("`{}`", it.name)
        })
    };
    let message = format!(
        "`{}` may have no rule for {}",
        chart[state].name,
        list(gap.kinds.iter().map(name), "or")
    );
    let mut finding = Diagnostic::error(&chart[state].ident, message);
    let example = leaves(chart, &gap.example);
    if example != format!("`{}`", chart[state].name) {
        finding = finding.note(format!("the machine can settle in {example}"));
    }
    if gap.has_guarded_rule {
        finding = finding
            .note("a rule doesn't count where it is paused, or its pattern or guard may not match");
    }
    finding.help("add an `on`, an `ignore` or a `defer`, here or in a state around it")
}
