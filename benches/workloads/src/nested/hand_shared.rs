//! By hand, for size: each action is written once, and the leaf is a bit for each level.

use super::{Event, Nested, PING};
use crate::workload::{Contender, Log};

pub struct Machine(u8);

impl Machine {
    #[inline]
    fn step(&mut self, event: Event, log: &mut Log) {
        let swapped: u8 = match event {
            Event::Swap1 => 8,
            Event::Swap2 => 4,
            Event::Swap3 => 2,
            Event::Swap4 => 1,
            Event::Ping => return log.act(PING),
        };
        let old = self.0;
        match old & 15 {
            0 => log.exit(1111),
            1 => log.exit(1112),
            2 => log.exit(1121),
            3 => log.exit(1122),
            4 => log.exit(1211),
            5 => log.exit(1212),
            6 => log.exit(1221),
            7 => log.exit(1222),
            8 => log.exit(2111),
            9 => log.exit(2112),
            10 => log.exit(2121),
            11 => log.exit(2122),
            12 => log.exit(2211),
            13 => log.exit(2212),
            14 => log.exit(2221),
            _ => log.exit(2222),
        }
        if swapped >= 2 {
            match old >> 1 & 7 {
                0 => log.exit(111),
                1 => log.exit(112),
                2 => log.exit(121),
                3 => log.exit(122),
                4 => log.exit(211),
                5 => log.exit(212),
                6 => log.exit(221),
                _ => log.exit(222),
            }
        }
        if swapped >= 4 {
            match old >> 2 & 3 {
                0 => log.exit(11),
                1 => log.exit(12),
                2 => log.exit(21),
                _ => log.exit(22),
            }
        }
        if swapped >= 8 {
            match old >> 3 & 1 {
                0 => log.exit(1),
                _ => log.exit(2),
            }
        }
        self.0 = (old ^ swapped) & swapped.wrapping_neg();
        self.enter(swapped, log);
    }

    fn enter(&self, swapped: u8, log: &mut Log) {
        let new = self.0;
        if swapped >= 8 {
            match new >> 3 & 1 {
                0 => log.enter(1),
                _ => log.enter(2),
            }
        }
        if swapped >= 4 {
            match new >> 2 & 3 {
                0 => log.enter(11),
                1 => log.enter(12),
                2 => log.enter(21),
                _ => log.enter(22),
            }
        }
        if swapped >= 2 {
            match new >> 1 & 7 {
                0 => log.enter(111),
                1 => log.enter(112),
                2 => log.enter(121),
                3 => log.enter(122),
                4 => log.enter(211),
                5 => log.enter(212),
                6 => log.enter(221),
                _ => log.enter(222),
            }
        }
        match new & 15 {
            0 => log.enter(1111),
            1 => log.enter(1112),
            2 => log.enter(1121),
            3 => log.enter(1122),
            4 => log.enter(1211),
            5 => log.enter(1212),
            6 => log.enter(1221),
            7 => log.enter(1222),
            8 => log.enter(2111),
            9 => log.enter(2112),
            10 => log.enter(2121),
            11 => log.enter(2122),
            12 => log.enter(2211),
            13 => log.enter(2212),
            14 => log.enter(2221),
            _ => log.enter(2222),
        }
    }
}

impl Contender<Nested> for Machine {
    fn begin(log: &mut Log) -> Self {
        log.enter(1);
        log.enter(11);
        log.enter(111);
        log.enter(1111);
        Self(0)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.step(event, log);
    }
}
