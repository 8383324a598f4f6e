//! A pretend circuit board, and the firmware loop that runs the machine on it.

use fsm_runtime::{Clock, Clocked, ManualClock, Millis};

use super::machine::{Flashlight, FlashlightEvent, FlashlightState, Led};
use crate::shared::timeline::{Audience, Guest, Timeline};

/// An LED and a millisecond counter.
pub struct Board {
    pub lit: bool,
    pub timeline: Timeline,
    counter: ManualClock<Millis>,
}

impl Led for Board {
    fn set_lit(&mut self, lit: bool) {
        if std::mem::replace(&mut self.lit, lit) != lit {
            self.timeline.note("LED", if lit { "lit" } else { "dark" });
        }
    }
}

impl Clock<Millis> for Board {
    fn now(&self) -> Millis {
        self.counter.now()
    }
}

pub struct Torch<'a> {
    pub board: Board,
    pub machine: Clocked<Flashlight>,
    audience: Audience<'a, FlashlightState>,
}

impl<'a> Torch<'a> {
    /// Powers up with the counter at `counter`. It wraps round after 49 days.
    pub fn new(counter: Millis, guest: Guest<'a, FlashlightState>) -> Self {
        let counter = ManualClock::starting_at(counter);
        let mut board = Board { lit: false, timeline: Timeline::default(), counter };
        let mut audience = board.timeline.audience("light", guest);
        let machine = Clocked::new(Flashlight::start_with(&mut board, &mut audience), &board);
        Self { board, machine, audience }
    }

    pub fn click(&mut self) {
        self.machine.step_with(FlashlightEvent::Click, &mut self.board, &mut self.audience);
    }

    /// Lets `span` pass as firmware would: asleep, and waking only when a timer is due.
    pub fn wait(&mut self, mut span: Millis) {
        self.wake();
        while span > Millis(0) {
            let nap = self.machine.next_timeout().map_or(span, |due| due.min(span));
            self.oversleep(nap);
            self.wake();
            span -= nap;
        }
    }

    /// Lets `span` pass without waking the machine at all.
    pub fn oversleep(&mut self, span: Millis) {
        self.board.counter.advance(span);
        self.board.timeline.advance(span.into());
    }

    fn wake(&mut self) {
        self.machine.tick_with(&mut self.board, &mut self.audience);
    }
}
