//! Gives a compiled machine every input in every situation that it reaches, and notes what it does.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use fsm_runtime::{Machine, Observer, Outcome, Overrun, Random, Ticks};

use crate::{Case, late};

/// Situations explored of one machine.
const SITUATIONS: usize = 800;

/// States or rules, by number.
pub type Bits = u128;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Event {
    A,
    B,
    C,
    Next,
    Sized(u8),
}

impl Event {
    pub const SECOND: Self = Self::B;
}

pub enum Failure {
    Soft,
    Hard,
    /// A host's own, with which it cancels its leaving.
    Refused,
}

#[derive(Clone, Copy)]
pub enum Input {
    Step(Event),
    Tick(u32),
    /// An event loop wakes after this long, whatever was due.
    Stall(u32),
}

#[derive(Default)]
pub struct Sightings {
    pub entered: Bits,
    pub fired: Bits,
    /// The states that were active while a rule with a target fired.
    pub moved_on: Bits,
    pub settled: BTreeSet<Bits>,
}

/// The context. What the guards read of it changes with every action and every draw.
pub struct Probe {
    rng: Rng,
    noise: u8,
    clock: Cell<u8>,
    /// The `ignore` and `defer` rules that were picked.
    picked: Cell<Bits>,
    active: Bits,
    leaving: Bits,
    seen: Sightings,
    /// A host has caught an error of its sub-machine.
    pub has_handed_on_error: bool,
}

#[cfg_attr(clippy, allow(dead_code, reason = "the random charts are left out"))]
impl Probe {
    fn new(seed: u64, active: Bits) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            noise: rng.u8(..),
            clock: Cell::new(0),
            picked: Cell::new(0),
            rng,
            active,
            leaving: 0,
            seen: Sightings::default(),
            has_handed_on_error: false,
        }
    }

    pub fn flag(&self, which: u8) -> bool {
        self.noise >> which & 1 == 1
    }

    pub fn level(&self) -> u8 {
        self.noise >> 6
    }

    /// Too large for a `u8`, half of the time.
    pub fn wide(&self) -> u32 {
        u32::from(self.noise) * 2
    }

    pub fn score(&self, which: u8) -> f32 {
        [f32::NAN, 0.0, 1.0, 3.0][usize::from(self.noise >> which & 3)]
    }

    pub fn event(&mut self) -> Event {
        [Event::A, Event::B, Event::C, Event::Next][self.rng.usize(..4)]
    }

    pub fn shake(&mut self) {
        self.noise = self.rng.u8(..);
    }

    /// Another value at each reading.
    pub fn now(&self) -> u8 {
        self.clock.replace(self.clock.get() ^ 1)
    }

    pub fn delay(&mut self) -> Ticks {
        Ticks(self.rng.u32(0..4))
    }

    pub fn optional_delay(&mut self) -> Option<Ticks> {
        self.rng.bool().then(|| Ticks(self.rng.u32(1..4)))
    }

    pub fn risk(&mut self) -> Result<(), Failure> {
        match self.rng.u8(0..5) {
            0 => Err(Failure::Soft),
            1 => Err(Failure::Hard),
            _ => Ok(()),
        }
    }

    /// The last condition of a rule's guard.
    pub fn picks(&self, rule: u8) -> bool {
        self.picked.set(self.picked.get() | 1 << rule);
        true
    }

    pub fn enter(&mut self, state: u8) {
        self.active = self.active & !std::mem::take(&mut self.leaving) | 1 << state;
        self.seen.entered |= 1 << state;
        self.noise = self.rng.u8(..);
    }

    pub fn exit(&mut self, state: u8) {
        self.seen.moved_on |= self.active;
        self.leaving |= 1 << state;
    }

    pub fn fire(&mut self, rule: u8) {
        self.seen.fired |= 1 << rule;
        self.noise = self.rng.u8(..);
    }

    pub fn rest(&mut self) {
        self.seen.settled.insert(self.active);
    }
}

impl Random for Probe {
    fn below(&mut self, bound: u32) -> u32 {
        self.noise = !self.noise;
        self.rng.u32(..bound)
    }
}

/// Hears of what proofs don't cover.
#[derive(Default)]
pub struct Alarm {
    pub has_overrun: bool,
    pub has_failed: bool,
}

impl<S> Observer<S> for Alarm {
    fn overran(&mut self, cause: Overrun) {
        self.has_overrun |= cause != Overrun::DeferredFull;
    }
}

/// What a call returns, whether or not its machine can fail.
pub trait Returned: Sized {
    fn outcome(self) -> Option<Outcome>;

    fn report(self, alarm: &mut Alarm) {
        alarm.has_failed |= self.outcome().is_none();
    }
}

impl Returned for Outcome {
    fn outcome(self) -> Option<Outcome> {
        Some(self)
    }
}

impl Returned for Result<Outcome, Failure> {
    fn outcome(self) -> Option<Outcome> {
        self.ok()
    }
}

/// A machine's calls with an observer, which only it has.
pub trait Watched {
    fn step_watched(&mut self, event: Event, probe: &mut Probe, alarm: &mut Alarm);
    fn tick_watched(&mut self, dt: Ticks, probe: &mut Probe, alarm: &mut Alarm);
}

/// Any of the machines, so that the search is compiled once.
pub trait Compiled {
    fn after(&self, input: Input, probe: &mut Probe) -> (Box<dyn Compiled>, Alarm);
    fn identity(&self) -> u64;
    fn has_ended(&self) -> bool;
}

impl<M> Compiled for M
where
    M: Machine<Probe, Time = Ticks, Output: Returned> + Watched + Clone + Hash + 'static,
{
    fn after(&self, input: Input, probe: &mut Probe) -> (Box<dyn Compiled>, Alarm) {
        let (mut next, mut alarm) = (self.clone(), Alarm::default());
        match input {
            Input::Step(event) => next.step_watched(event, probe, &mut alarm),
            Input::Tick(dt) => next.tick_watched(Ticks(dt), probe, &mut alarm),
            Input::Stall(gap) => late::wake(&mut next, Ticks(gap), probe, &mut alarm),
        }
        (Box::new(next), alarm)
    }

    fn identity(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }

    fn has_ended(&self) -> bool {
        self.is_done()
    }
}

pub struct Situation {
    machine: Box<dyn Compiled>,
    pub active: Bits,
    /// Where each call leads, and the configurations in which it settles on the way.
    pub calls: Vec<(usize, BTreeSet<Bits>)>,
}

impl Situation {
    pub fn is_done(&self) -> bool {
        self.machine.has_ended()
    }
}

#[derive(Default)]
pub struct Runs {
    /// In the calls that neither overran nor failed.
    pub seen: Sightings,
    pub situations: Vec<Situation>,
    pub has_overrun: bool,
    pub is_cut_short: bool,
    known: HashMap<u64, usize>,
}

impl Runs {
    /// Each input is given so many `tries`, since a guard may answer differently each time.
    pub fn of(case: &Case, tries: usize) -> Self {
        // A long tick differs from several short ones, since `when` is asked once in each.
        Self::explore(case, tries, (0..16).chain([23, 31]).map(Input::Tick).collect(), false)
    }

    /// Errors part `entry` from `exit`, so these show only what is entered and what fires.
    pub fn past_errors(case: &Case, tries: usize) -> Self {
        let mut runs = Self::explore(case, tries, [0, 1, 2, 5, 11].map(Input::Tick).into(), true);
        runs.seen.moved_on = 0;
        runs.seen.settled.clear();
        runs
    }

    /// A host's reasons vary from call to call, so there is no use in many lengths of tick.
    pub fn in_host(case: &Case, tries: usize) -> Self {
        Self::explore(case, tries, [0, 1, 2, 5].map(Input::Tick).into(), false)
    }

    pub fn with_stalls(case: &Case, tries: usize) -> Self {
        let stalls = [3, 4, 5, 7, 11, 31].map(Input::Stall);
        Self::explore(case, tries, (0..4).map(Input::Tick).chain(stalls).collect(), false)
    }

    fn explore(case: &Case, tries: usize, times: Vec<Input>, goes_past_errors: bool) -> Self {
        let (mut runs, mut seeds) = (Self::default(), Rng::with_seed(case.seed));
        for _ in 0..if case.is_opaque { 30 } else { 1 } {
            let mut probe = Probe::new(seeds.u64(..), 0);
            let mut alarm = Alarm::default();
            let machine = (case.start)(&mut probe, &mut alarm);
            runs.has_overrun |= alarm.has_overrun;
            let is_covered = !alarm.has_overrun && (goes_past_errors || !probe.has_handed_on_error);
            if let Some(machine) = machine.filter(|_| is_covered) {
                runs.arrive(machine, probe);
            }
        }
        let events = [Event::A, Event::B, Event::C, Event::Next, Event::Sized(0), Event::Sized(1)];
        let inputs: Vec<_> = events.into_iter().map(Input::Step).chain(times).collect();
        let mut at = 0;
        while at < runs.situations.len().min((SITUATIONS / tries / tries).max(12)) {
            for &input in inputs.iter().cycle().take(tries * inputs.len()) {
                let from = &runs.situations[at];
                let mut probe = Probe::new(seeds.u64(..), from.active);
                let (machine, alarm) = from.machine.after(input, &mut probe);
                runs.has_overrun |= alarm.has_overrun;
                let has_failed = alarm.has_failed || probe.has_handed_on_error;
                if !alarm.has_overrun && (goes_past_errors || !has_failed) {
                    let call = runs.arrive(machine, probe);
                    runs.situations[at].calls.push(call);
                }
            }
            at += 1;
        }
        runs.is_cut_short = at < runs.situations.len();
        runs
    }

    fn arrive(&mut self, machine: Box<dyn Compiled>, mut probe: Probe) -> (usize, BTreeSet<Bits>) {
        probe.rest();
        self.seen.entered |= probe.seen.entered;
        self.seen.fired |= probe.seen.fired | probe.picked.get();
        self.seen.moved_on |= probe.seen.moved_on;
        self.seen.settled.extend(&probe.seen.settled);
        let position = *self.known.entry(machine.identity()).or_insert_with(|| {
            self.situations.push(Situation { machine, active: probe.active, calls: Vec::new() });
            self.situations.len() - 1
        });
        (position, probe.seen.settled)
    }
}
