//! Fills in what the rest of the chart does during a run that was found for a slice of it.

use std::collections::VecDeque;
use std::mem::discriminant;

use super::graph::{Cause, Edge, Premise, Status};
use super::replay::{Part, Run};
use super::situation::Situation;
use super::zone::{Deadline, Zone};
use super::{Exhausted, Move, Search, Slice};
use crate::chart::{Chart, RuleId, StateId};
use crate::hash::Set;
use crate::interpreter::Budget;
use crate::plan::TransitionId;

/// The most steps that a whole run can have.
pub const STEPS: usize = 100_000;
/// How many steps can be taken back, where a guess about the other regions leads nowhere.
const UNDO: usize = 64;

/// One step of a whole run. The first is the start, and the last may be only a wait.
#[derive(Clone)]
pub struct WholeStep {
    /// The time that passes before it, in the machine's own unit.
    pub wait: u128,
    /// In written order, like the others.
    pub left: Vec<StateId>,
    pub fired: Vec<TransitionId>,
    pub entered: Vec<StateId>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NoWholeRun {
    /// It has more than [`STEPS`].
    TooLong,
    /// The other regions can go too many ways, or none that lets the run go on.
    NotFound,
}

/// A step of the slice's run that is notable, or computes a time.
struct Planned<'r> {
    time: i128,
    edge: &'r Edge,
    to: &'r Situation,
    times: Vec<(RuleId, i128)>,
}

/// How far the whole run has got.
struct Progress {
    situation: Situation,
    /// Of one instant.
    zone: Zone,
    time: i128,
    /// How many planned steps are done.
    done: usize,
    /// The steps before this one.
    count: usize,
    step: WholeStep,
}

struct Guide<'r> {
    chart: &'r Chart,
    slice: &'r Slice,
    followed: &'r [bool],
    plan: Vec<Planned<'r>>,
    end: (&'r Situation, i128),
}

impl Search<'_> {
    /// For a new search of the whole chart. `followed` has the timers that the slice's search followed.
    pub fn whole_run(
        &mut self,
        run: &Run,
        slice: &Slice,
        followed: &[bool],
    ) -> Result<Vec<WholeStep>, NoWholeRun> {
        let mut plan = Vec::new();
        let end_time = add_planned(run, &run.parts, 0, &mut plan).ok_or(NoWholeRun::TooLong)?;
        let end = (&*run.situations[run.situations.len() - 1], end_time);
        let guide = Guide { chart: self.model.chart, slice, followed, plan, end };
        let first = &self.graph.nodes[0];
        let situation = Situation::clone(&first.situation);
        let zone = first.zone.clone().ok_or(NoWholeRun::NotFound)?;
        let open: Vec<_> = (0..zone.timers()).filter(|&it| zone.is_open(it)).collect();
        let times = by_rule(&run.times, &run.situations[0]);
        let zone = guide.with_times(zone, &open, &situation, &times).ok_or(NoWholeRun::NotFound)?;
        let step = WholeStep {
            wait: 0,
            left: Vec::new(),
            fired: Vec::new(),
            entered: situation.machine.active.clone(),
        };
        let mut open =
            VecDeque::from([vec![Progress { situation, zone, time: 0, done: 0, count: 0, step }]]);
        let mut steps = Vec::new();
        let mut seen = Set::default();
        while let Some(options) = open.back_mut() {
            let Some(now) = options.pop() else {
                open.pop_back();
                continue;
            };
            if !seen.insert((now.done, now.time, now.situation.clone(), now.zone.pick(true))) {
                continue;
            }
            if seen.len() > 4 * STEPS {
                return Err(NoWholeRun::TooLong);
            }
            steps.truncate(now.count);
            steps.push(now.step.clone());
            *self.budget = Budget(crate::limits::LINT_VISITS * Budget::VISIT);
            self.logic.renew();
            let (status, moves) = self
                .status_and_moves(&now.situation, &now.zone)
                .map_err(|Exhausted| NoWholeRun::NotFound)?;
            if status == Status::Settled && guide.can_end(&now) {
                let wait = (end_time - now.time).unsigned_abs();
                steps.push(WholeStep {
                    wait,
                    left: Vec::new(),
                    fired: Vec::new(),
                    entered: Vec::new(),
                });
                return without_idle_steps(steps);
            }
            let mut options: Vec<_> =
                moves.into_iter().filter_map(|it| guide.take(self, &now, it)).collect();
            options.reverse();
            options.sort_by_key(|it| (it.done, it.time, it.step.fired.is_empty()));
            open.push_back(options);
            if open.len() > UNDO {
                open.pop_front();
            }
        }
        Err(NoWholeRun::NotFound)
    }
}

/// Gives the time at the end, unless there are too many.
fn add_planned<'r>(
    run: &'r Run,
    parts: &[Part],
    mut time: i128,
    plan: &mut Vec<Planned<'r>>,
) -> Option<i128> {
    for part in parts {
        match part {
            Part::Step(step) => {
                time += step.wait;
                let (edge, to) = (&run.edges[step.edge], &*run.situations[step.edge + 1]);
                let times = by_rule(&step.times, to);
                plan.extend((edge.is_notable() || !times.is_empty()).then_some(Planned {
                    time,
                    edge,
                    to,
                    times,
                }));
            }
            Part::Rounds(count, _) if *count > STEPS as i128 => return None,
            Part::Rounds(count, round) => {
                for _ in 0..*count {
                    time = add_planned(run, round, time, plan)?;
                }
            }
        }
    }
    (plan.len() <= STEPS).then_some(time)
}

fn by_rule(times: &[(usize, i128)], situation: &Situation) -> Vec<(RuleId, i128)> {
    times.iter().map(|&(at, time)| (situation.machine.timers[at], time)).collect()
}

fn without_idle_steps(steps: Vec<WholeStep>) -> Result<Vec<WholeStep>, NoWholeRun> {
    let mut kept: Vec<WholeStep> = Vec::new();
    for mut step in steps {
        let idle = kept.pop_if(|it| it.fired.is_empty() && it.entered.is_empty());
        step.wait += idle.map_or(0, |it| it.wait);
        // One of several ways to start takes the place of the first.
        if step.entered.first() == Some(&StateId::ROOT) {
            kept.clear();
        }
        kept.push(step);
    }
    if kept.len() > STEPS { Err(NoWholeRun::TooLong) } else { Ok(kept) }
}

impl Guide<'_> {
    fn can_end(&self, now: &Progress) -> bool {
        let can_wait = || {
            let instants = now.zone.pick(true).map(|it| it.after(self.end.1 - now.time));
            instants.is_some_and(|it| now.zone.later().at(&it).is_some())
        };
        now.done == self.plan.len()
            && self.look_alike(&now.situation, self.end.0)
            && (now.situation.machine.is_done(self.chart) || can_wait())
    }

    /// Where a move leads, if it is the next planned step or one that the slice doesn't see.
    fn take(&self, search: &Search, now: &Progress, taken: Move) -> Option<Progress> {
        let in_slice = |arm: &&TransitionId| {
            self.slice.has(self.chart, self.chart[search.model.plan[**arm].rule].source)
        };
        let fired: Vec<_> = taken.edge.fired.iter().filter(in_slice).copied().collect();
        let next = self.plan.get(now.done);
        let time_left = next.map_or(self.end.1, |it| it.time) - now.time;
        let is_planned = |planned: &&Planned| {
            discriminant(&planned.edge.cause) == discriminant(&taken.edge.cause)
                && (!matches!(taken.edge.cause, Cause::Timer(_))
                    || planned.edge.cause == taken.edge.cause)
                && planned.edge.fired == fired
                && planned.edge.premises.iter().all(|it| taken.edge.premises.contains(it))
                && self.look_alike(planned.to, &taken.situation)
        };
        let may_wait = taken.edge.has_waited || now.zone.timers() == 0;
        let after = |wait: i128| {
            taken.after_wait(&now.zone, wait).filter(|_| may_wait || wait == 0).map(|it| (wait, it))
        };
        let planned = next.filter(is_planned).and_then(|it| Some((it, after(time_left)?)));
        let (wait, zone) = match &planned {
            Some((_, after)) => after.clone(),
            None if self.is_unseen(&now.situation, &taken, &fired) => {
                let instants = now.zone.pick(true)?;
                let deadlines = (0..now.zone.timers()).map(|it| instants.left(it));
                let waits = [time_left].into_iter().chain(deadlines).chain([0]);
                waits.filter(|it| (0..=time_left).contains(it)).find_map(after)?
            }
            None => return None,
        };
        let open: Vec<_> = (0..taken.deadlines.len())
            .filter(|&at| taken.deadlines[at] == Deadline::In(None))
            .collect();
        let zone = self.with_times(
            zone,
            &open,
            &taken.situation,
            planned.as_ref().map_or(&[], |it| &it.0.times),
        )?;
        let [left, mut entered] = taken.changes;
        if taken.edge.cause == Cause::Start {
            entered.clone_from(&taken.situation.machine.active);
        }
        let mut fired = taken.edge.fired;
        if taken.situation.machine.failed().is_some() && entered.is_empty() {
            fired.clear();
        }
        Some(Progress {
            situation: taken.situation,
            zone,
            time: now.time + wait,
            done: now.done + usize::from(planned.is_some()),
            count: now.count + 1,
            step: WholeStep { wait: wait.unsigned_abs(), left, fired, entered },
        })
    }

    fn is_unseen(&self, from: &Situation, taken: &Move, fired_in_slice: &[TransitionId]) -> bool {
        let is_inside = |state| self.slice.has(self.chart, state);
        let finishes =
            |it: &Premise| matches!(*it, Premise::Finishes(id) if is_inside(self.chart[id].host));
        match taken.edge.cause {
            Cause::Start => true,
            Cause::Event(_) => false,
            Cause::Timer(timer) => !(self.followed[timer.0] && is_inside(self.chart[timer].source)),
            _ => {
                fired_in_slice.is_empty()
                    && self.look_alike(from, &taken.situation)
                    && !taken.edge.premises.iter().any(finishes)
            }
        }
    }

    /// Gives each computed time its planned length, and any other one too long to matter.
    fn with_times(
        &self,
        zone: Zone,
        open: &[usize],
        situation: &Situation,
        planned: &[(RuleId, i128)],
    ) -> Option<Zone> {
        let time_of =
            |timer| planned.iter().find(|it| it.0 == timer).map_or(self.end.1 + 1, |it| it.1);
        zone.with_times(
            &open.iter().map(|&at| (at, time_of(situation.machine.timers[at]))).collect::<Vec<_>>(),
        )
    }

    /// Whether the slice can't tell them apart.
    fn look_alike(&self, a: &Situation, b: &Situation) -> bool {
        let seen = |it: &Situation| {
            let states =
                it.machine.active.iter().filter(|&&state| self.slice.has(self.chart, state));
            let values = it.values.0.iter().filter(|(var, _)| self.slice.has_var(*var));
            (
                states.copied().collect::<Vec<_>>(),
                values.copied().collect::<Vec<_>>(),
                it.machine.failed(),
            )
        };
        seen(a) == seen(b)
    }
}
