//! Traits that add methods. They are kept apart, so that `use fsm_runtime::*` adds none.

pub use crate::arithmetic::TimeArithmetic;
