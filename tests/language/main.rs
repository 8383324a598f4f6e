//! What the language promises, checked on compiled machines.
#![allow(deprecated, reason = "these charts are fragments, so `fsm::dead_end` warns of them")]

mod stack;
mod support;

mod api;
mod asynchronous;
mod attributes;
mod conditional;
mod constants;
mod contexts;
mod countdown;
mod data;
mod deferred;
mod derives;
mod elapsed;
mod errors;
mod events;
mod generic_code;
mod generics;
mod guards;
mod large;
mod moves;
mod names_in_patterns;
mod observers;
mod prelude;
mod region_bindings;
mod returns;
mod sizes;
mod sub_machines;
mod vars;
mod wide;
