//! Times the stretches in which a formula stays true, for `for at most` and `for at least`.
//!
//! A stretch that runs has a deadline of its own, after those of the timers.

use super::Search;
use super::graph::Cause;
use super::moves::Origin;
use super::zone::Zone;
use crate::chart::{Assertion, AssertionKind};
use crate::checks::model::Formula;
use crate::interpreter::{Exhausted, is_among};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stretch {
    Off,
    Running,
    /// It has lasted for the least time, and goes on.
    LongEnough,
    /// The assertion has failed, and the search goes no further.
    Broken,
}

#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub assertion: &'a Assertion,
    pub claim: Formula,
}

impl Watch<'_> {
    fn is_upper_limit(self) -> bool {
        self.assertion.kind == AssertionKind::AtMost
    }

    /// When a stretch is too long, or long enough.
    pub fn delay(self) -> i128 {
        self.assertion.limit.as_ref().map_or(0, |it| i128::from(it.count))
            + i128::from(self.is_upper_limit())
    }
}

impl Search<'_> {
    /// Adds the moves by which a settled machine begins or ends a stretch. If it must, nothing else
    /// can come first, and this is true.
    pub(super) fn update_stretch(&mut self, from: Origin) -> Result<bool, Exhausted> {
        let (Some(watch), Some(zone)) = (self.watch, from.zone) else { return Ok(false) };
        let machine = &from.situation.machine;
        let is_inside = is_among(&machine.active, watch.assertion.state);
        let truth = match is_inside {
            true => {
                self.model.given(self.logic, watch.claim, &machine.active, &from.situation.values)
            }
            false => Formula::FALSE,
        };
        let deadline = machine.timers.len();
        let mut change = |zone: Option<Zone>, stretch| match &zone {
            Some(_) => {
                self.restate(Origin { zone: zone.as_ref(), ..from }, Cause::Stretch, stretch)
            }
            None => Ok(()),
        };
        match from.situation.stretch {
            Stretch::Off if truth != Formula::FALSE => {
                change(Some(zone.clone()), Stretch::Running)?
            }
            Stretch::Running if is_inside && truth != Formula::TRUE && !watch.is_upper_limit() => {
                change(zone.where_not_reached(deadline), Stretch::Broken)?;
                change(zone.where_reached(deadline), Stretch::Off)?;
            }
            Stretch::Running if truth == Formula::FALSE => {
                change(Some(zone.clone()), Stretch::Off)?
            }
            Stretch::LongEnough if truth != Formula::TRUE => {
                change(Some(zone.clone()), Stretch::Off)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Adds the move in which a running stretch reaches its time, as the machine waits within `later`.
    pub(super) fn end_stretch_by_time(
        &mut self,
        from: Origin,
        later: &Zone,
    ) -> Result<(), Exhausted> {
        if let (Some(watch), Stretch::Running) = (self.watch, from.situation.stretch)
            && let Some(due) = later.where_reached(from.situation.machine.timers.len())
        {
            let stretch =
                if watch.is_upper_limit() { Stretch::Broken } else { Stretch::LongEnough };
            self.restate(from.waiting(&due), Cause::Stretch, stretch)?;
        }
        Ok(())
    }
}
