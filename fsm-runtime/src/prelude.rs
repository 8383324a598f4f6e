//! Traits that add methods. They are kept apart, so that `use fsm_runtime::*` adds none.

pub use crate::arithmetic::TimeArithmetic;
pub use crate::steering::{AsyncShutDown, Can, DynMachine, FromName, ShutDown, Timers};
