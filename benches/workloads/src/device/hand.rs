//! By hand.

use super::board::*;
use super::{Device, Event};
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

impl Machine {
    #[inline]
    fn step(&mut self, event: Event, board: &mut Board) -> Result<(), Fault> {
        let Self::On(on) = self else {
            if let Event::Switch = event {
                let (power, link, ui) = (Power::Battery, Link::Down, Ui::Dark);
                let (sample_in, link_in, dark_in) = (1000, 2000, STOPPED);
                *self = Self::On(On { power, link, ui, sample_in, link_in, dark_in });
            }
            return Ok(());
        };
        match event {
            Event::Switch => {
                board.drive(SLEEP, 0)?;
                *self = Self::Off;
            }
            Event::Plugged if on.power != Power::Charging => {
                board.drive(CHARGER, 1)?;
                on.power = Power::Charging;
            }
            Event::Unplugged if on.power == Power::Charging => {
                board.drive(CHARGER, 0)?;
                on.power = Power::Battery;
            }
            Event::Level(percent) if on.power == Power::Battery && percent < 15 => {
                on.power = Power::Low;
                on.save_power(board)?;
            }
            Event::SavePower => on.save_power(board)?,
            Event::Joined if on.link == Link::Joining => on.link = Link::Up,
            Event::Lost if on.link == Link::Up => (on.link, on.link_in) = (Link::Joining, 500),
            Event::Frame(ref frame) if on.link == Link::Up => board.deliver(frame)?,
            Event::Button => {
                match on.ui {
                    Ui::Dark => board.drive(BACKLIGHT, 1)?,
                    Ui::Lit => board.drive(NEXT_PAGE, 0)?,
                }
                (on.ui, on.dark_in) = (Ui::Lit, 3000);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn tick(&mut self, mut dt: u32, board: &mut Board) -> Result<(), Fault> {
        let Self::On(on) = self else { return Ok(()) };
        if dt < on.sample_in && dt < on.link_in && dt < on.dark_in {
            on.sample_in -= dt;
            on.link_in -= dt;
            on.dark_in -= dt;
            return Ok(());
        }
        loop {
            let due_in = on.sample_in.min(on.link_in).min(on.dark_in);
            for timer in [&mut on.sample_in, &mut on.link_in, &mut on.dark_in] {
                *timer -= due_in.min(dt);
            }
            if due_in > dt {
                return Ok(());
            }
            dt -= due_in;
            on.time_out(board)?;
        }
    }
}

impl On {
    #[cold]
    fn time_out(&mut self, board: &mut Board) -> Result<(), Fault> {
        if self.sample_in == 0 {
            self.sample_in = 1000;
            board.drive(SAMPLE, 0)?;
        } else if self.link_in == 0 {
            (self.link, self.link_in) = match self.link {
                Link::Down => board.drive(RADIO, 1).map(|()| (Link::Joining, 500))?,
                Link::Joining => board.drive(RADIO, 0).map(|()| (Link::Down, 2000))?,
                Link::Up => (Link::Up, STOPPED),
            };
        } else {
            if self.ui == Ui::Lit {
                board.drive(BACKLIGHT, 0)?;
            }
            (self.ui, self.dark_in) = (Ui::Dark, STOPPED);
        }
        Ok(())
    }

    /// If either driver fails, neither region moves.
    fn save_power(&mut self, board: &mut Board) -> Result<(), Fault> {
        if self.link != Link::Down {
            board.drive(RADIO, 0)?;
        }
        if self.ui == Ui::Lit {
            board.drive(BACKLIGHT, 0)?;
        }
        if self.link != Link::Down {
            (self.link, self.link_in) = (Link::Down, 2000);
        }
        self.ui = Ui::Dark;
        Ok(())
    }
}

impl Contender<Device> for Machine {
    fn begin(_: &mut Board) -> Self {
        Self::Off
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, world: &mut Board) {
        let result = match event {
            Event::Tick(dt) => self.tick(dt, world),
            _ => self.step(event, world),
        };
        if let Err(fault) = result {
            world.log(fault);
        }
    }
}
