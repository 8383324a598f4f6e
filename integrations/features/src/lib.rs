//! Compiles and runs the manual's page on these features.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/logging.md")]
mod logging {}
