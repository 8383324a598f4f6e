//! The workspace builds this crate without debug assertions, so here an overrun is an outcome.

extern crate charts as fsm_runtime;

#[path = "../../semantics/overruns.rs"]
mod overruns;

const _: () = assert!(!cfg!(debug_assertions));
