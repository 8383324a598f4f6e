//! Saving and loading machines with serde.

mod borrowing;
mod chart;
mod edits;
mod format;
mod other_formats;
mod refusals;
mod round_trips;
