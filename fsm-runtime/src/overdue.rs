//! Makes each timer that a stall left overdue fire once, in the order in which they were due.

use core::num::NonZeroU8;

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
    pub fn postpone<T: Time>(&mut self, machine: &mut impl Statechart<Time = T>, dt: T) {
        let is_coarse = T::HALF_LAP.is_some();
        if !is_coarse || machine.__timers_mut().len() > PLACES {
            return spread(machine.__timers_mut(), dt);
        }
        // The shortest hold there is, so that a save or an error between rounds loses next to nothing.
        let held = dt.after(T::UNIT);
        let mut round = NonZeroU8::MIN;
        let mut last_place = 0;
        while let Some(due) = machine.next_timeout().filter(|&due| due <= dt) {
            let timers = machine.__timers_mut();
            let Some(place) = timers.iter().position(|&left| left == due.to_raw()) else { break };
            if place < last_place {
                round = round.saturating_add(1);
            }
            timers[place] = held.to_raw();
            self.rounds[place] = Some(round);
            last_place = place;
        }
        self.release_round(machine.__timers_mut(), held, dt);
    }

    /// Makes the next round due, and tells whether there is one.
    pub fn release<T: Time>(&mut self, machine: &mut impl Statechart<Time = T>) -> bool {
        while self.release_round(machine.__timers_mut(), T::UNIT, T::default()) {
            if machine.next_timeout() == Some(T::default()) {
                return true;
            }
        }
        false
    }

    fn release_round<T: Time>(&mut self, timers: &mut [T::Raw], held: T, due: T) -> bool {
        let Some(&next) = self.rounds.iter().flatten().min() else { return false };
        for (place, round) in self.rounds.iter_mut().enumerate() {
            // Any other time belongs to a timer that an earlier round has started in this place.
            if round.take_if(|round| *round == next).is_some()
                && let Some(left) = timers.get_mut(place).filter(|left| **left == held.to_raw())
            {
                *left = due.to_raw();
            }
        }
        true
    }
}

/// Moves the timers that are due within `dt` to its very end, one unit apart to keep their order.
fn spread<T: Time>(timers: &mut [T::Raw], dt: T) {
    let mut place = dt;
    while let Some(&latest) = timers.iter().filter(|&&left| left <= place.to_raw()).max() {
        timers.iter_mut().filter(|left| **left == latest).for_each(|left| *left = place.to_raw());
        if place == T::default() {
            return;
        }
        place = place.since(T::UNIT);
    }
}
