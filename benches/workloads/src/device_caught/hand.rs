//! By hand.

use crate::device::board::*;
use crate::device::{Device, Event};
use crate::workload::Contender;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Power {
    Battery,
    Low,
    Charging,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Link {
    Down,
    Joining,
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ui {
    Dark,
    Lit,
}

/// A timer that nothing waits for. If it ever runs out, it is ignored.
const STOPPED: u32 = u32::MAX;

pub struct On {
    power: Power,
    link: Link,
    ui: Ui,
    sample_in: u32,
    link_in: u32,
    dark_in: u32,
}

pub enum Machine {
    Off,
    On(On),
}

/// Whether the driver worked.
#[inline(always)]
fn drive(board: &mut Board, action: u8, value: u32) -> bool {
    board.drive(action, value).map_err(|fault| board.log(fault)).is_ok()
}

impl Machine {
    #[inline]
    fn step(&mut self, event: Event, board: &mut Board) {
        let Self::On(on) = self else {
            if let Event::Switch = event {
                let (power, link, ui) = (Power::Battery, Link::Down, Ui::Dark);
                let (sample_in, link_in, dark_in) = (1000, 2000, STOPPED);
                *self = Self::On(On { power, link, ui, sample_in, link_in, dark_in });
            }
            return;
        };
        match event {
            Event::Switch if drive(board, SLEEP, 0) => *self = Self::Off,
            Event::Plugged if on.power != Power::Charging && drive(board, CHARGER, 1) => {
                on.power = Power::Charging
            }
            Event::Unplugged if on.power == Power::Charging && drive(board, CHARGER, 0) => {
                on.power = Power::Battery
            }
            Event::Level(percent) if on.power == Power::Battery && percent < 15 => {
                on.power = Power::Low;
                on.save_power(board);
            }
            Event::Joined if on.link == Link::Joining => on.link = Link::Up,
            Event::Lost if on.link == Link::Up => (on.link, on.link_in) = (Link::Joining, 500),
            Event::Frame(ref frame) if on.link == Link::Up => {
                if let Err(fault) = board.deliver(frame) {
                    board.log(fault);
                    on.go_down();
                }
            }
            Event::Button => {
                let (action, value) =
                    if on.ui == Ui::Dark { (BACKLIGHT, 1) } else { (NEXT_PAGE, 0) };
                (on.ui, on.dark_in) =
                    if drive(board, action, value) { (Ui::Lit, 3000) } else { (Ui::Dark, STOPPED) };
            }
            _ => {}
        }
    }

    #[inline]
    fn tick(&mut self, mut dt: u32, board: &mut Board) {
        let Self::On(on) = self else { return };
        if dt < on.sample_in && dt < on.link_in && dt < on.dark_in {
            on.sample_in -= dt;
            on.link_in -= dt;
            on.dark_in -= dt;
            return;
        }
        loop {
            let due_in = on.sample_in.min(on.link_in).min(on.dark_in);
            for timer in [&mut on.sample_in, &mut on.link_in, &mut on.dark_in] {
                *timer -= due_in.min(dt);
            }
            if due_in > dt {
                return;
            }
            dt -= due_in;
            on.time_out(board);
        }
    }
}

impl On {
    #[cold]
    fn time_out(&mut self, board: &mut Board) {
        if self.sample_in == 0 {
            self.sample_in = 1000;
            drive(board, SAMPLE, 0);
        } else if self.link_in != 0 {
            if self.ui == Ui::Lit {
                drive(board, BACKLIGHT, 0);
            }
            (self.ui, self.dark_in) = (Ui::Dark, STOPPED);
        } else if self.link == Link::Up {
            self.link_in = STOPPED;
        } else if drive(board, RADIO, (self.link == Link::Down).into()) && self.link == Link::Down {
            (self.link, self.link_in) = (Link::Joining, 500);
        } else {
            self.go_down();
        }
    }

    /// If either driver fails, only its own region moves.
    fn save_power(&mut self, board: &mut Board) {
        if self.link != Link::Down && !drive(board, RADIO, 0) {
            return self.go_down();
        }
        if (self.ui == Ui::Dark || drive(board, BACKLIGHT, 0)) && self.link != Link::Down {
            self.go_down();
        }
        self.ui = Ui::Dark;
    }

    fn go_down(&mut self) {
        (self.link, self.link_in) = (Link::Down, 2000);
    }
}

impl Contender<Device> for Machine {
    fn begin(_: &mut Board) -> Self {
        Self::Off
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, world: &mut Board) {
        match event {
            Event::Tick(dt) => self.tick(dt, world),
            _ => self.step(event, world),
        }
    }
}
