//! The same radio, which catches its errors. A link whose driver fails is down, and a screen dark.

pub mod fsm;
pub mod hand;

pub use crate::device::Device;
