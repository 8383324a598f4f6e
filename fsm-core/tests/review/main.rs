//! What the compiler says of a chart, short of generating its code.

mod assertions;
mod budget;
mod catching;
mod caveats;
mod choosing;
mod conditional;
mod dead_rules;
mod deferring;
mod guards;
mod guesses;
mod hosted;
mod hosting;
mod levels;
mod lints;
mod manual;
mod pausing;
mod refusals;
mod reports;
mod slips;
mod stalls;
mod timers;
