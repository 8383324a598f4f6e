//! Makes each timer that a stall left overdue fire once, in the order in which they were due.

use core::num::NonZeroU8;

use crate::__private::Tables;
use crate::{Statechart, Time};

const PLACES: usize = 32;

/// The timers that wait for a later tick than the one that passes on the stall.
///
/// A tick fires timers that are due together in written order, so any other order needs time between
/// them. Nanoseconds can be spared for that. Milliseconds and ticks can't, since a short `every`
/// would beat in each gap, so those timers fire in rounds, with a tick of no time for each.
#[derive(Debug, Default)]
pub struct Overdue {
    /// For each of the machine's places, the round in which its timer fires.
    rounds: [Option<NonZeroU8>; PLACES],
}

impl Overdue {
    /// Readies the machine for a tick of `dt`, in which nothing fires before the very end.
    #[cold]
    pub fn postpone<T: Time, M: Statechart<Time = T>>(&mut self, machine: &mut M, dt: T) {
        if machine.__needs_replay() {
            return;
        }
        let is_coarse = T::HALF_LAP.is_some();
        if !is_coarse || M::__PLACES > PLACES {
            return spread(machine, dt);
        }
        // The shortest hold there is, so that a save or an error between rounds loses next to nothing.
        let held = dt.after(T::UNIT);
        let mut round = NonZeroU8::MIN;
        let mut last = None;
        while let Some(due) = machine.next_timeout().filter(|&due| due <= dt) {
            let mut is_held = false;
            machine.__visit_timers(0, &mut |place, left: &mut T::Raw| {
                if *left != due.to_raw() {
                    return;
                }
                // Across machines, the order of places is not that of a tie.
                if last.is_some_and(|(last_due, last_place)| {
                    due != last_due && (place < last_place || M::State::HAS_SUB_MACHINES)
                }) {
                    round = round.saturating_add(1);
                }
                *left = held.to_raw();
                if let Some(place) = self.rounds.get_mut(place) {
                    *place = Some(round);
                }
                last = Some((due, place));
                is_held = true;
            });
            if !is_held {
                break;
            }
        }
        self.release_round(machine, held, dt);
    }

    /// Makes the next round due, and tells whether there is one.
    pub fn release<T: Time>(&mut self, machine: &mut impl Statechart<Time = T>) -> bool {
        while self.release_round(machine, T::UNIT, T::default()) {
            if machine.next_timeout() == Some(T::default()) {
                return true;
            }
        }
        false
    }

    fn release_round<T: Time>(
        &mut self,
        machine: &mut impl Statechart<Time = T>,
        held: T,
        due: T,
    ) -> bool {
        let Some(&next) = self.rounds.iter().flatten().min() else { return false };
        machine.__visit_timers(0, &mut |place, left: &mut T::Raw| {
            // Any other time belongs to a timer that an earlier round has started in this place.
            if self.rounds.get(place) == Some(&Some(next)) && *left == held.to_raw() {
                *left = due.to_raw();
            }
        });
        self.rounds.iter_mut().for_each(|round| _ = round.take_if(|round| *round == next));
        true
    }
}

/// Moves the timers that are due within `dt` to its very end, one unit apart to keep their order.
fn spread<T: Time>(machine: &mut impl Statechart<Time = T>, dt: T) {
    let mut end = dt;
    loop {
        let mut latest = None;
        machine.__visit_timers(0, &mut |_, left: &mut T::Raw| {
            latest = latest.max(Some(*left).filter(|&left| left <= end.to_raw()));
        });
        machine.__visit_timers(0, &mut |_, left: &mut T::Raw| {
            if Some(*left) == latest {
                *left = end.to_raw();
            }
        });
        if latest.is_none() || end == T::default() {
            return;
        }
        end = end.since(T::UNIT);
    }
}
