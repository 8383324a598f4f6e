//! Compiles and runs the code in the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../docs/event-loop.md")]
mod event_loop {}

#[cfg(doctest)]
#[doc = include_str!("../fsm-runtime/README.md")]
mod runtime_readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}
