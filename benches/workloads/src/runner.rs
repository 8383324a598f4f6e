//! Drives contenders on a host, and prints what the harness reads.
//!
//! - `runner list`: a line `WORKLOAD CONTENDER BYTES` for each contender.
//! - `runner run WORKLOAD CONTENDER`: one line, `CHECKSUM CALLS`.
//! - `runner stack WORKLOAD CONTENDER`: the most bytes of stack that one call writes.
//! - `runner time WORKLOAD`: a line `CONTENDER NANOSECONDS` for each contender, for one call.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::workload::{Contender, Dice, Workload};

/// Timed runs of each contender. They take turns, and the quickest run counts.
const ROUNDS: usize = 25;

macro_rules! contenders {
    ($($module:ident::$workload:ident { $($always:ident),*; $($peer:ident),* })*) => {
        const ENTRIES: &[runner::Entry] = &[$(
            $(entry!($module::$workload, $always),)*
            $(#[cfg(feature = "peers")] entry!($module::$workload, $peer),)*
        )*];
    };
}

macro_rules! entry {
    ($module:ident::$workload:ident, $contender:ident) => {
        runner::Entry::new::<$module::$workload, $module::$contender::Machine>(
            stringify!($module),
            stringify!($contender),
        )
    };
}

pub(crate) struct Entry {
    workload: &'static str,
    contender: &'static str,
    bytes: usize,
    calls: usize,
    run: fn() -> Run,
    stack: fn() -> Option<usize>,
}

impl Entry {
    pub(crate) const fn new<W: Workload, C: Contender<W>>(
        workload: &'static str,
        contender: &'static str,
    ) -> Self {
        let calls = W::INPUTS * W::MACHINES;
        Self {
            workload,
            contender,
            bytes: C::BYTES,
            calls,
            run: run::<W, C>,
            stack: crate::stack::deepest::<W, C>,
        }
    }
}

struct Run {
    checksum: u32,
    time: Duration,
}

fn run<W: Workload, C: Contender<W>>() -> Run {
    let inputs: Vec<_> = W::inputs(Dice(black_box(1))).take(W::INPUTS).collect();
    let mut dice = Dice(black_box(2));
    let mut worlds: Vec<_> = (0..W::MACHINES).map(|_| W::world(&mut dice)).collect();
    // Behind opaque pointers, the optimiser learns nothing about the arguments.
    let begin = black_box(C::begin as fn(&mut _) -> C);
    let mut machines: Vec<_> = worlds.iter_mut().map(begin).collect();

    let mut time = Duration::ZERO;
    if const { W::MACHINES == 1 } {
        let feed = black_box(measured_one::<W, C> as fn(&mut _, _, &mut _));
        let (machine, world, began) = (&mut machines[0], &mut worlds[0], Instant::now());
        for &input in &inputs {
            W::prepare(world, &input);
            feed(machine, input, world);
        }
        time = began.elapsed();
    } else {
        let feed = black_box(measured_all::<W, C> as fn(&mut [_], _, &mut [_]));
        for &input in &inputs {
            worlds.iter_mut().for_each(|world| W::prepare(world, &input));
            let began = Instant::now();
            feed(&mut machines, input, &mut worlds);
            time += began.elapsed();
        }
    }

    let mut checksum = 0_u32;
    for (machine, mut world) in machines.into_iter().zip(worlds) {
        machine.end(&mut world);
        checksum = checksum.wrapping_mul(31).wrapping_add(W::checksum(&world));
    }
    Run { checksum, time }
}

// Callgrind counts only inside the two `measured_` functions, so the loop over inputs is free.
#[inline(never)]
pub(crate) fn measured_one<W: Workload, C: Contender<W>>(
    machine: &mut C,
    input: W::Input,
    world: &mut W::World,
) {
    machine.feed(input, world);
}

#[inline(never)]
fn measured_all<W: Workload, C: Contender<W>>(
    machines: &mut [C],
    input: W::Input,
    worlds: &mut [W::World],
) {
    assert!(machines.len() == W::MACHINES && worlds.len() == W::MACHINES);
    // Iterators would cost several calls for each machine in a debug build.
    let mut index = 0;
    while index < W::MACHINES {
        machines[index].feed(input, &mut worlds[index]);
        index += 1;
    }
}

fn time(entries: &[&Entry]) {
    let mut quickest = vec![Duration::MAX; entries.len()];
    for _ in 0..ROUNDS {
        for (entry, quickest) in entries.iter().zip(&mut quickest) {
            *quickest = (entry.run)().time.min(*quickest);
        }
    }
    for (entry, time) in entries.iter().zip(quickest) {
        println!("{} {}", entry.contender, time.as_nanos() as f64 / entry.calls as f64);
    }
}

/// Runs the command on the command line.
pub fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let of = |workload| crate::ENTRIES.iter().filter(move |entry| entry.workload == workload);
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["list"] => {
            for Entry { workload, contender, bytes, .. } in crate::ENTRIES {
                println!("{workload} {contender} {bytes}");
            }
        }
        [command @ ("run" | "stack"), workload, contender] => {
            let entry = of(workload).find(|entry| entry.contender == contender);
            let entry = entry.expect("`runner list` names the workloads and their contenders");
            match command {
                "run" => println!("{} {}", (entry.run)().checksum, entry.calls),
                _ => (entry.stack)().iter().for_each(|bytes| println!("{bytes}")),
            }
        }
        ["time", workload] => time(&of(workload).collect::<Vec<_>>()),
        _ => {
            eprintln!("usage: runner list | run|stack WORKLOAD CONTENDER | time WORKLOAD");
            std::process::exit(2);
        }
    }
}
