//! Saving and loading machines with serde.

mod chart;
mod edits;
mod format;
mod refusals;
mod round_trips;
