//! What each innermost state does with each event, as far as its rules and its ancestors' tell.

use super::model::{EventKind, Formula, Logic, Model, Trust};
use crate::Machine;
use crate::chart::{Response, StateId};
use crate::hash::Map;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Meets(Response),
    /// Only a region beside this one has a rule for it.
    OtherRegion,
    Unhandled,
}

pub struct Row {
    pub state: StateId,
    /// By event, in the order in which they are tried. With an existing enum, one more follows for
    /// the variants that the chart doesn't name.
    pub fates: Vec<Vec<Fate>>,
}

/// A row for each state without children in which the machine is not done.
pub fn responses(machine: &Machine) -> Vec<Row> {
    let chart = &machine.chart;
    let mut logic = Logic::new();
    let model = Model::new(chart, &machine.plan, &machine.program, Trust::Likely, &mut logic);
    let listeners = |kind| {
        Vec::from_iter(chart.state_ids().filter(|&it| model.asked(it, kind).next().is_some()))
    };
    let listeners: Vec<_> = (0..model.event_kinds).map(listeners).collect();
    let endings: Vec<_> = chart.endings().collect();
    let leaves = chart.state_ids().filter(|it| chart[*it].children.is_empty());
    let row = |state| {
        let of = |kind| fates(&model, &mut logic, state, kind, &listeners[kind]);
        Row { state, fates: (0..model.event_kinds).map(of).collect() }
    };
    leaves.filter(|it| !endings.contains(it)).map(row).collect()
}

fn fates(
    model: &Model,
    logic: &mut Logic,
    leaf: StateId,
    kind: EventKind,
    listeners: &[StateId],
) -> Vec<Fate> {
    let chart = model.chart;
    logic.renew();
    let mut fates = Vec::new();
    let mut met = Formula::FALSE;
    for handler in chart.lineage(leaf).flat_map(|state| model.asked(state, kind)) {
        let rule = &chart[handler.rule];
        let paused = if rule.can_pause() { model.paused[rule.source.0] } else { Formula::FALSE };
        let enabled = logic.and(handler.enabled, !paused).map(|it| given(model, logic, it, leaf));
        let before = met;
        let after = enabled.and_then(|it| logic.or(met, it));
        met = after.unwrap_or(met);
        if after != Some(before) && !fates.contains(&Fate::Meets(rule.response)) {
            fates.push(Fate::Meets(rule.response));
        }
    }
    let is_elsewhere = |&listener: &StateId| chart.are_orthogonal(listener, leaf);
    if fates.is_empty() && listeners.iter().any(is_elsewhere) {
        fates.push(Fate::OtherRegion);
    } else if met != Formula::TRUE {
        fates.push(Fate::Unhandled);
    }
    fates
}

/// What is left of a formula while `leaf` is active.
fn given(model: &Model, logic: &mut Logic, formula: Formula, leaf: StateId) -> Formula {
    let chart = model.chart;
    let reads = model.reads(logic, formula);
    let mut value_of = |variable| {
        let &(state, _) = reads.iter().find(|it| it.1 == variable)?;
        (!chart.are_orthogonal(state, leaf)).then(|| chart.contains(state, leaf))
    };
    logic.restrict(formula, &mut value_of, &mut Map::default())
}
