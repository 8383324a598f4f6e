//! What is known of one machine of a run: the outermost, or one use of a sub-machine.

use std::collections::{BTreeSet, HashMap};

use fsm_core::Machine;
use fsm_core::chart::StateId;
use fsm_core::diagram;
use fsm_core::plan::Interior;

use super::referee::Referee;

/// States go by their numbers in the `Run`.
#[derive(Default)]
pub struct Part<'m> {
    /// `None` if it is not drawn, and so is known only from the trace.
    pub machine: Option<&'m Machine>,
    /// `None` then too.
    pub referee: Option<Referee<'m>>,
    /// The position of the part that uses it, and the state there.
    pub host: Option<(usize, usize)>,
    pub prefix: String,
    /// The state that stands for the machine. Those of a known chart follow it.
    pub root: usize,
    pub first_transition: usize,
    pub states: HashMap<String, usize>,
    /// Without a chart: the arms met so far, by their numbers in the trace.
    pub arms: HashMap<usize, usize>,
    /// Empty while it is not running.
    pub active: BTreeSet<usize>,
    /// What was active when it was stopped, unless it has been made anew since.
    pub stopped_in: Option<BTreeSet<usize>>,
}

impl<'m> Part<'m> {
    pub fn drawn(part: &diagram::Part<'m>, all: &[diagram::Part]) -> Self {
        let states = part.machine.chart.states.iter().zip(part.first_state..).skip(1);
        Self {
            machine: Some(part.machine),
            referee: Some(Referee::new(part.machine, &part.prefix)),
            host: part.host.map(|(outer, host)| (outer, all[outer].first_state + host.0)),
            prefix: part.prefix.clone(),
            root: part.first_state,
            first_transition: part.first_transition,
            states: states.map(|(state, number)| (state.name.clone(), number)).collect(),
            ..Self::default()
        }
    }

    pub fn is_running(&self) -> bool {
        !self.active.is_empty()
    }

    /// States of the run, as those of its own chart.
    pub fn own(&self, states: &BTreeSet<usize>) -> Vec<StateId> {
        states.iter().map(|state| StateId(state - self.root)).collect()
    }

    /// Has the referee go on from the active states.
    pub fn begin(&mut self, is_from_start: bool) -> Result<(), String> {
        let active = self.own(&self.active);
        let is_misplaced = is_from_start && self.active != self.initial_states();
        match &mut self.referee {
            Some(_) if is_misplaced => Err("the chart doesn't start in these states".to_owned()),
            Some(referee) => {
                referee.begin(active, is_from_start);
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// The states that it is made in, as far as they are known.
    pub fn initial_states(&self) -> BTreeSet<usize> {
        let mut states = BTreeSet::from([self.root]);
        let Some(Machine { plan, .. }) = self.machine else { return states };
        let mut waiting = vec![(StateId::ROOT, &Interior::Default)];
        while let Some((state, interior)) = waiting.pop() {
            states.insert(self.root + state.0);
            match interior {
                Interior::Default => waiting.push((state, plan.default_of(state))),
                Interior::History(history) => waiting.push((state, plan.history_default(*history))),
                Interior::Children(entries) => {
                    waiting.extend(entries.iter().map(|entry| (entry.state, &entry.inside)));
                }
            }
        }
        states
    }

    /// Each state that has a `pause`, and whether it stands still.
    pub fn pauses(&self) -> Vec<(usize, bool)> {
        let Some(Machine { chart, .. }) = self.machine else { return Vec::new() };
        let is_active = |id: StateId| self.active.contains(&(self.root + id.0));
        let pausing = chart.state_ids().filter(|&id| chart[id].pause.is_some());
        pausing
            .map(|id| (self.root + id.0, is_active(id) && chart.is_paused(id, &is_active)))
            .collect()
    }

    /// Refuses active states that no step can end in.
    pub fn check_legal(&self) -> Result<(), String> {
        let Some(Machine { chart, .. }) = self.machine else { return Ok(()) };
        for &number in &self.active {
            let id = StateId(number - self.root);
            let state = &chart[id];
            let is_sub_machine = id == StateId::ROOT && self.host.is_some();
            let name = || [&*self.prefix, if is_sub_machine { "" } else { &*state.name }].concat();
            if state.parent.is_some_and(|parent| !self.active.contains(&(self.root + parent.0))) {
                return Err(format!(
                    "after this step `{}` is active, but its parent is not",
                    name()
                ));
            }
            let inside = self.active.range(number..self.root + state.end.0);
            let is_child = |inner: &&usize| chart.states[**inner - self.root].parent == Some(id);
            let active = inside.filter(is_child).count();
            let wanted = if state.is_compound() { 1 } else { state.children.len() };
            if active != wanted {
                return Err(format!(
                    "after this step `{}` has {active} active children, not {wanted}",
                    name()
                ));
            }
        }
        Ok(())
    }
}
