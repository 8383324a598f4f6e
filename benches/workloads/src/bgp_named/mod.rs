//! The same peer, with a named timer, an optional one and an internal event.

pub mod fsm;

pub use crate::bgp::{Bgp, hand};
