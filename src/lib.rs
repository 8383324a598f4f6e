//! Compiles and runs the code in the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../docs/event-loop.md")]
mod event_loop {}
