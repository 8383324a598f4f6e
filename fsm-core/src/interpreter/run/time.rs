//! What time can bring in a run and in its sub-machines, and its passing.

use super::clock::Clock;
use super::{Run, SubMachines, UserCode, View};
use crate::chart::{RuleId, StateId, TimeKind, Trigger};
use crate::interpreter::branch_among;
use crate::program::Node;

/// What a call has taken out of its run, or what the run holds between calls.
pub type Timed<'r, 'a, E> = (&'r Clock, &'r SubMachines<'a, E>);

impl<'a, E: Clone> Run<'a, E> {
    pub fn next_timeout(&self) -> Option<u64> {
        self.next_due((&self.clock, &self.sub_machines)).map(|(left, _)| left)
    }

    /// Its own timers that are set, paused or not, each with the time that is left.
    pub fn timers(&self) -> impl Iterator<Item = (RuleId, u64)> {
        self.configuration.timers.iter().map(|timer| (*timer, self.clock.left[timer]))
    }

    pub fn is_polling(&self) -> bool {
        let polls = |&rule: &RuleId| match self.chart[rule].trigger {
            Trigger::Use(id) => self.sub_machines[&id].is_polling(),
            _ => self.program.needs_polling(self.chart, rule),
        };
        let polls = |&state: &StateId| {
            !self.configuration.is_paused(self.chart, state)
                && (!self.chart[state].tick.is_empty() || self.chart[state].rules.iter().any(polls))
        };
        !self.is_done() && self.configuration.active.iter().any(polls)
    }

    fn is_paused(&self, rule: RuleId) -> bool {
        self.configuration.is_rule_paused(self.chart, self.program, rule)
    }

    /// The time left to the first deadline, and its timer or `use`.
    pub(super) fn next_due(&self, (clock, inner): Timed<'_, 'a, E>) -> Option<(u64, RuleId)> {
        let timers = self.configuration.timers.iter().filter(|&&timer| !self.is_paused(timer));
        let own = timers.map(|timer| (clock.left[timer], *timer));
        let running = inner.iter().filter(|it| self.configuration.is_running(self.chart, *it.0));
        let hosted =
            running.filter_map(|(&id, it)| Some((it.next_timeout()?, self.chart[id].rule)));
        own.chain(hosted).min().filter(|_| !self.is_done())
    }

    pub(super) fn let_pass(&self, time: u64, clock: &mut Clock, inner: &mut SubMachines<'a, E>) {
        let is_wide = self.chart.signature.time == TimeKind::Duration;
        let most = if is_wide { u64::MAX } else { u32::MAX.into() };
        for (_, left) in clock.left.iter_mut().filter(|it| !self.is_paused(*it.0)) {
            *left = left.saturating_sub(time);
        }
        for (&state, elapsed) in &mut clock.elapsed {
            if !self.configuration.is_paused(self.chart, state) {
                *elapsed = elapsed.saturating_add(time).min(most);
            }
        }
        for (&id, run) in inner {
            if self.configuration.is_running(self.chart, id) {
                let mut clock = std::mem::take(&mut run.clock);
                let mut inner = std::mem::take(&mut run.sub_machines);
                run.let_pass(time, &mut clock, &mut inner);
                (run.clock, run.sub_machines) = (clock, inner);
            }
        }
    }

    /// Whether no event is stored, and none of these rules is due within `span`, or may be picked.
    pub(super) fn is_idle<U: UserCode<Event = E>>(
        &self,
        tree: &[Node],
        span: u64,
        timed: Timed<'_, 'a, E>,
        user: &mut U,
    ) -> bool {
        let mut rules = Vec::new();
        self.add_active_rules(tree, &mut rules);
        let is_idle = |rules: &&[RuleId]| self.are_idle(rules, span, timed, user);
        self.is_done() || (self.stored.is_empty() && rules.iter().all(is_idle))
    }

    /// One list for each state.
    fn add_active_rules<'t>(&self, tree: &'t [Node], rules: &mut Vec<&'t [RuleId]>) {
        for node in tree {
            match node {
                Node::Rules(own) => rules.push(own),
                Node::IfActive(branches) => {
                    self.add_active_rules(
                        branch_among(branches, &self.configuration.active),
                        rules,
                    );
                }
                Node::Regions(regions) => {
                    regions.iter().for_each(|region| self.add_active_rules(&region.body, rules));
                }
                Node::IfEvent(_) | Node::IfFailedIn(_) | Node::Gather(_) => {
                    unreachable!("a test for idleness only walks down the states")
                }
            }
        }
    }

    fn are_idle<U: UserCode<Event = E>>(
        &self,
        rules: &[RuleId],
        span: u64,
        (clock, inner): Timed<'_, 'a, E>,
        user: &mut U,
    ) -> bool {
        let view = View::new(self.chart, &self.configuration, clock);
        let mut has_held = [false; 2];
        rules.iter().filter(|&&rule| !self.is_paused(rule)).all(|&rule| {
            let has_held = match self.chart[rule].trigger {
                Trigger::Always => &mut has_held[0],
                Trigger::When => &mut has_held[1],
                Trigger::Use(id) => {
                    let run = &inner[&id];
                    user.switch_to(run.part);
                    let tree = run.program.hosted.idle_unless.as_ref();
                    let timed = (&run.clock, &run.sub_machines);
                    let is_idle = tree.is_some_and(|tree| run.is_idle(tree, span, timed, user));
                    user.switch_to(self.part);
                    return is_idle;
                }
                _ => return !self.configuration.timers.contains(&rule) || clock.left[&rule] > span,
            };
            if *has_held || !user.is_enabled(rule, None, &view) {
                return true;
            }
            let holds_in = self.program.holds_in(rule).filter(|_| !self.chart[rule].may_lack_arm());
            *has_held =
                holds_in.is_some_and(|targets| targets.iter().all(|&it| view.is_active(it)));
            *has_held
        })
    }
}
