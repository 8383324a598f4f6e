//! Saving and loading machines with serde.

mod borrowing;
mod boss;
mod chart;
mod edits;
mod format;
mod generic_sub_machines;
mod link;
mod other_formats;
mod refusals;
mod round_trips;
mod state_enum;
mod stored_events;
mod sub_machines;
mod upgrades;
mod version_2;
