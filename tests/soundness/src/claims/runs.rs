//! All the runs of a compiled machine, one event or one unit of time at a time.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use fsm_runtime::{Observer, Overrun};

use crate::Case;

/// A machine with more situations is left out.
const SITUATIONS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Event {
    A,
    B,
}

#[derive(Clone, Copy)]
pub enum Input {
    Step(Event),
    Tick(u32),
}

/// What a formula can see of a settled configuration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    active: u32,
    pub a: u8,
    pub b: i8,
    pub c: bool,
}

impl View {
    pub fn new(states: &[bool], a: u8, b: i8, c: bool) -> Self {
        let active = states.iter().rev().fold(0, |bits, &it| bits << 1 | u32::from(it));
        Self { active: active << 1 | 1, a, b, c }
    }

    pub fn has(self, state: usize) -> bool {
        self.active >> state & 1 == 1
    }
}

/// The context.
#[derive(Default)]
pub struct Log {
    /// Whether the `when`s and `tick` blocks act.
    #[cfg_attr(clippy, allow(dead_code, reason = "the random charts are left out"))]
    pub polls: bool,
    pub has_overrun: bool,
    /// What `flip` gives, in turn.
    flips: Vec<bool>,
    flipped: usize,
    settled: RefCell<Vec<View>>,
}

#[cfg_attr(clippy, allow(dead_code, reason = "the random charts are left out"))]
impl Log {
    pub fn flip(&mut self) -> bool {
        self.flipped += 1;
        self.flips.resize(self.flips.len().max(self.flipped), false);
        self.flips[self.flipped - 1]
    }

    pub fn risk(&mut self) -> Result<(), ()> {
        if self.flip() { Err(()) } else { Ok(()) }
    }

    pub fn rest(&self, view: View) -> bool {
        self.settled.borrow_mut().push(view);
        true
    }
}

/// Hears of an overrun that proofs don't cover.
#[derive(Default)]
pub struct Alarm(pub bool);

impl<S> Observer<S> for Alarm {
    fn overran(&mut self, cause: Overrun) {
        self.0 |= cause != Overrun::DeferredFull;
    }
}

pub trait Compiled {
    /// `None` if the call returns an error.
    fn after(&self, input: Input, log: &mut Log) -> Option<Box<dyn Compiled>>;
    fn view(&self) -> View;
    fn is_due(&self) -> bool;
    fn identity(&self) -> u64;
}

pub fn hash(machine: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    machine.hash(&mut hasher);
    hasher.finish()
}

pub struct Call {
    /// It passes before the machine does anything.
    pub time: u32,
    pub settled: Vec<View>,
    /// `None` after an error that nothing catches.
    pub to: Option<usize>,
}

#[derive(Default)]
pub struct Runs {
    pub starts: Vec<Call>,
    /// By situation.
    pub calls: Vec<Vec<Call>>,
    machines: Vec<Box<dyn Compiled>>,
    known: HashMap<u64, usize>,
}

type Act<'a> = &'a dyn Fn(&Runs, &mut Log) -> Option<Box<dyn Compiled>>;

impl Runs {
    /// `None` for a machine that overruns, or is too large.
    pub fn of(case: &Case) -> Option<Self> {
        let mut runs = Self::default();
        runs.starts = runs.each_way(0, false, &|_, log| (case.start)(log))?;
        while let Some(machine) = runs.machines.get(runs.calls.len()) {
            let at = runs.calls.len();
            let time = u32::from(!machine.is_due());
            let [a, b] = [Event::A, Event::B].map(|it| (0, false, Input::Step(it)));
            let poll = (time == 1).then_some((0, true, Input::Tick(0)));
            let mut calls = Vec::new();
            for (time, polls, input) in
                [a, b, (time, false, Input::Tick(time))].into_iter().chain(poll)
            {
                calls.extend(
                    runs.each_way(time, polls, &|runs, log| runs.machines[at].after(input, log))?,
                );
            }
            runs.calls.push(calls);
        }
        Some(runs)
    }

    /// Makes a call for each way in which its flips can turn out.
    fn each_way(&mut self, time: u32, polls: bool, act: Act) -> Option<Vec<Call>> {
        let (mut calls, mut flips) = (Vec::new(), Vec::new());
        loop {
            let mut log = Log { polls, flips, ..Log::default() };
            let machine = act(self, &mut log);
            if log.has_overrun || log.flipped > 8 || self.machines.len() > SITUATIONS {
                return None;
            }
            let mut settled = log.settled.into_inner();
            settled.extend(machine.as_ref().map(|it| it.view()));
            let to = machine.map(|machine| {
                *self.known.entry(machine.identity()).or_insert_with(|| {
                    self.machines.push(machine);
                    self.machines.len() - 1
                })
            });
            calls.push(Call { time, settled, to });
            flips = log.flips;
            while flips.pop_if(|it| *it).is_some() {}
            let Some(last) = flips.last_mut() else { return Some(calls) };
            *last = true;
        }
    }

    pub fn views(&self) -> HashSet<View> {
        let calls = self.calls.iter().flatten().chain(&self.starts);
        calls.flat_map(|call| &call.settled).copied().collect()
    }

    pub fn view(&self, situation: usize) -> View {
        self.machines[situation].view()
    }
}
