//! What a running machine does: each rule of transitions, time and faults, and what always holds.
#![allow(deprecated, reason = "these charts are fragments, so `fsm::dead_end` warns of them")]

#[expect(dead_code, reason = "the language tests use the rest")]
#[path = "../language/support.rs"]
mod support;

mod bubbling;
mod catching;
mod choosing;
mod deferring;
mod faults;
mod finishing;
mod history;
mod hosting;
mod named_timers;
mod overruns;
mod pausing;
mod phases;
mod plant;
mod properties;
mod random;
mod rig;
mod settling;
mod targets;
mod time_types;
mod timers;
