//! Follows a recorded run through its chart, and refuses what the chart could not have done.

use std::collections::{BTreeSet, HashMap};

use fsm_core::Machine;
use fsm_core::chart::{Chart, StateId, TimeKind};
use serde::Serialize;

pub struct Run {
    pub steps: Vec<Step>,
    /// For each state: the step that entered it, the step that left it, and so on in turn.
    pub stays: Vec<Vec<usize>>,
    /// Nanoseconds or ticks since the start.
    pub now: u64,
    pub in_ticks: bool,
    pub is_partial: bool,
}

/// A step of the machine, or else an ignored event or an overrun.
#[derive(Default, Serialize)]
pub struct Step {
    at: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fired: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<String>,
}

pub struct Follower<'m> {
    machine: &'m Machine,
    chart: &'m Chart,
    ids: HashMap<&'m str, StateId>,
    active: BTreeSet<StateId>,
    /// What the step that is being read has left, fired and entered so far.
    left: BTreeSet<StateId>,
    fired: Vec<usize>,
    entered: Vec<StateId>,
    pub run: Run,
}

impl<'m> Follower<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let chart = &machine.chart;
        let mut stays = vec![Vec::new(); chart.states.len()];
        stays[StateId::ROOT.0].push(0);
        let in_ticks = chart.signature.time == TimeKind::Ticks;
        Self {
            machine,
            chart,
            ids: chart.state_ids().skip(1).map(|id| (chart[id].name.as_str(), id)).collect(),
            active: BTreeSet::from([StateId::ROOT]),
            left: BTreeSet::new(),
            fired: Vec::new(),
            entered: Vec::new(),
            run: Run { steps: Vec::new(), stays, now: 0, in_ticks, is_partial: false },
        }
    }

    pub fn has_started(&self) -> bool {
        !self.run.steps.is_empty()
    }

    pub fn is_between_steps(&self) -> bool {
        self.left.is_empty() && self.fired.is_empty() && self.entered.is_empty()
    }

    pub fn exit(&mut self, name: &str) -> Result<(), String> {
        let state = self.state(name)?;
        if !self.active.remove(&state) {
            return Err(format!("`{name}` is left, but is not active"));
        }
        self.left.insert(state);
        Ok(())
    }

    pub fn fire(&mut self, number: &str) -> Result<(), String> {
        let transitions = &self.machine.plan.transitions;
        let known = number.parse().ok().filter(|&it: &usize| it < transitions.len());
        let id = known.ok_or_else(|| format!("the chart has no rule `{number}`"))?;
        let source = self.chart[transitions[id].rule].source;
        if !self.active.contains(&source) && !self.left.contains(&source) {
            return Err(format!(
                "a rule of `{}` fires, which is not active",
                self.chart[source].name
            ));
        }
        self.fired.push(id);
        Ok(())
    }

    pub fn enter(&mut self, name: &str) -> Result<(), String> {
        let state = self.state(name)?;
        if self.has_started() && self.fired.is_empty() {
            return Err(format!("`{name}` is entered, but no rule has fired"));
        }
        if !self.active.insert(state) {
            return Err(format!("`{name}` is entered, but is active already"));
        }
        self.entered.push(state);
        Ok(())
    }

    pub fn end_step(&mut self) -> Result<(), String> {
        if self.has_started() && self.fired.is_empty() {
            return Err("this step fires no rule".to_owned());
        }
        self.active.iter().try_for_each(|&state| self.check_legal(state))?;
        let left = std::mem::take(&mut self.left);
        for state in left.into_iter().chain(self.entered.drain(..)) {
            self.run.stays[state.0].push(self.run.steps.len());
        }
        let fired = std::mem::take(&mut self.fired);
        self.run.steps.push(Step { at: self.run.now, fired, remark: None });
        Ok(())
    }

    pub fn wait(&mut self, time: &str) -> Result<(), String> {
        let unit = if self.run.in_ticks { " ticks" } else { " ns" };
        let count = time.strip_suffix(unit).and_then(|count| count.parse::<u128>().ok());
        let count = count.ok_or_else(|| format!("expected a whole number of{unit}"))?;
        self.run.now = self.run.now.saturating_add(count.try_into().unwrap_or(u64::MAX));
        Ok(())
    }

    pub fn remark(&mut self, remark: String) {
        self.run.steps.push(Step { at: self.run.now, remark: Some(remark), ..Step::default() });
    }

    fn state(&self, name: &str) -> Result<StateId, String> {
        self.ids.get(name).copied().ok_or_else(|| format!("the chart has no state `{name}`"))
    }

    fn check_legal(&self, id: StateId) -> Result<(), String> {
        let state = &self.chart[id];
        let name = &self.chart[id].name;
        if state.parent.is_some_and(|parent| !self.active.contains(&parent)) {
            return Err(format!("after this step `{name}` is active, but its parent is not"));
        }
        let inside = self.active.range(id..state.end);
        let active = inside.filter(|&&inner| self.chart[inner].parent == Some(id)).count();
        let wanted = if state.is_compound() { 1 } else { state.children.len() };
        if active != wanted {
            return Err(format!(
                "after this step `{name}` has {active} active children, not {wanted}"
            ));
        }
        Ok(())
    }
}
