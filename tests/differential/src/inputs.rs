//! Seeded random calls, and the trace that a machine gives for them.

use fastrand::Rng;
use fsm_runtime::Overrun;

use crate::world::Line;

const CALLS: usize = 40;

/// `Ping` and `Echo` are internal, so no input has them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    A,
    B,
    C,
    Next,
    One(u32),
    Two(u32, u32),
    Named { x: u32 },
    Ping,
    Echo(u32),
}

impl Event {
    pub fn name(self) -> &'static str {
        match self {
            Self::A => "A",
            Self::B => "B",
            Self::C => "C",
            Self::Next => "Next",
            Self::One(_) => "One",
            Self::Two(..) => "Two",
            Self::Named { .. } => "Named",
            Self::Ping => "Ping",
            Self::Echo(_) => "Echo",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Start,
    /// By the state's number.
    StartIn(usize),
    Step(Event),
    Tick(u32),
    ShutDown,
}

#[derive(Debug)]
pub struct Input {
    pub call: Call,
    pub is_observed: bool,
    /// What the caller changes the world to first.
    pub noise: Option<u32>,
    /// Whether the world stays as it is, so that a loop doesn't end.
    pub is_frozen: bool,
    pub may_fail: bool,
}

/// One life of a machine: its start, the calls after it, and `shut_down`.
pub fn inputs(seed: u64, round: u64, start: Call) -> Vec<Input> {
    let mut rng = Rng::with_seed(seed << 16 | round);
    let input = |position| {
        let call = match position {
            0 => start,
            CALLS => Call::ShutDown,
            _ => call(&mut rng),
        };
        Input {
            call,
            is_observed: rng.u8(0..4) > 0 && !matches!(call, Call::StartIn(_) | Call::ShutDown),
            noise: (position == 0 || rng.bool()).then(|| rng.u32(..)),
            is_frozen: rng.u8(0..40) == 0,
            may_fail: rng.u8(0..4) == 0 || (call == Call::ShutDown && rng.bool()),
        }
    };
    (0..=CALLS).map(input).collect()
}

fn call(rng: &mut Rng) -> Call {
    Call::Step(match rng.u8(0..22) {
        0..6 => return Call::Tick(rng.u32(0..4)),
        6..8 => return Call::Tick(rng.u32(4..14)),
        8..10 => Event::A,
        10 => Event::B,
        11..13 => Event::C,
        13..17 => Event::Next,
        17..19 => Event::One(rng.u32(0..8)),
        19..21 => Event::Two(rng.u32(0..8), rng.u32(0..8)),
        _ => Event::Named { x: rng.u32(0..8) },
    })
}

/// Makes the calls, each of which gives its lines, while there is something to learn from them.
pub fn trace(inputs: &[Input], mut call: impl FnMut(usize, &Input) -> Vec<Line>) -> Vec<Line> {
    let mut trace = Vec::new();
    let mut calls_when_done = 0;
    let mut has_looped = false;
    let mut is_over = false;
    for (position, input) in inputs.iter().enumerate() {
        if is_over && input.call != Call::ShutDown {
            continue;
        }
        let lines = call(position, input);
        // A machine that failed to start, or is shut down, has no status.
        let Some(Line::Status(status)) = lines.last() else { return [trace, lines].concat() };
        calls_when_done += usize::from(status.is_done);
        // A loop takes long, so a life has one, and one call after it.
        is_over = has_looped || calls_when_done > 3;
        has_looped = lines.len() > 900 || lines.contains(&Line::Overran(Overrun::TooManySteps));
        trace.extend(lines);
    }
    trace
}
