//! Saving and loading machines with serde.

mod borrowing;
mod chart;
mod edits;
mod format;
mod link;
mod other_formats;
mod refusals;
mod round_trips;
mod stored_events;
mod upgrades;
mod version_2;
