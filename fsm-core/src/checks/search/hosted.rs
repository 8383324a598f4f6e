//! The moves of a machine that is another's sub-machine.
//!
//! A host can give it an event, or be paused, at any point of a tick. So the parts of a tick come in
//! any order, and a timer that is due may have to wait its turn.

use super::Search;
use super::graph::Cause;
use super::moves::{NO_RULE, Origin};
use crate::interpreter::{Exhausted, Position};

impl Search<'_> {
    pub(super) fn add_requests(&mut self, from: Origin) -> Result<(), Exhausted> {
        let next = Position::RETURN;
        self.add_events(from, next)?;
        self.pass_time(from, true, next)?;
        let picks = self.pick(from, Cause::When)?;
        self.follow(from, Cause::When, picks.choices, next)?;
        if self.has_work {
            self.follow(from, Cause::Work, vec![NO_RULE], next)?;
        }
        self.follow(from, Cause::Reentry, vec![NO_RULE], next)?;
        // The marks last for as long as the outermost call does.
        if from.situation.machine.has_marks() {
            let mut returned = from.situation.clone();
            returned.machine.clear_marks();
            let returned = Origin { situation: &returned, ..from };
            self.add_requests(returned)?;
            self.follow(returned, Cause::Bookkeeping, vec![NO_RULE], next)?;
        }
        Ok(())
    }
}
