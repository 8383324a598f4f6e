//! The format of a saved machine, which the manual's page on saving specifies.
//!
//! Generated code supplies a [`Shape`] and the user's fields. All else is done here, by name.

mod configuration;
mod events;
mod fields;
mod nested;
mod read;
mod validate;
mod write;

pub use events::{ReadEvent, Variant, WriteEvent, read_event, read_events, write_event};
pub use fields::{Absent, Load, ReadFields};
pub use read::Reader;
pub use serde_core as serde;
pub use write::{WriteFields, Writer};

use crate::{Millis, Ticks};

const NEWEST_VERSION: u32 = 2;
const KEYS: [&str; 9] =
    ["version", "unit", "active", "data", "timers", "spent", "elapsed", "history", "deferred"];
/// The position in [`KEYS`] of the part that version 2 adds.
const DEFERRED: usize = 8;

/// The parts of a save of this version.
fn keys(version: u32) -> &'static [&'static str] {
    if version == 1 { &KEYS[..DEFERRED] } else { &KEYS }
}

/// What a machine's saves can hold.
pub struct Shape {
    pub unit: &'static str,
    /// The positions of the top-level final states.
    pub endings: &'static [u16],
    /// The fields come first, in the order in which generated code numbers them.
    pub entries: &'static [Entry],
}

impl Shape {
    /// The number of the entry called `key`, or of the timer that it has become by an edit.
    fn find(&self, section: Section, key: &str) -> Option<usize> {
        let saved = Key::parse(key);
        let entries =
            self.entries.iter().enumerate().filter(|(_, entry)| section.takes(entry.kind));
        let alike = entries
            .map(|(index, entry)| (index, Key::parse(entry.key)))
            .filter(|(_, key)| key.stem == saved.stem);
        let same_targets = alike.clone().filter(|(_, key)| key.targets == saved.targets);
        // A timer with another name is another timer, whereas one with other targets may be the same.
        let is_alone = !saved.is_named() && alike.clone().count() == 1;
        (same_targets.clone().find(|(_, key)| *key == saved))
            .or_else(|| same_targets.clone().find(|(_, key)| key.time == saved.time))
            .or_else(|| same_targets.clone().find(|(_, key)| key.nth == saved.nth))
            .or_else(|| alike.clone().find(|_| is_alone))
            .map(|(index, _)| index)
    }
}

/// The parts of `State.after Target #2 (5s)`. Only a timer's key has more than a stem. In
/// `State.timer name`, the name stands for the targets.
#[derive(PartialEq)]
struct Key<'a> {
    stem: &'a str,
    targets: &'a str,
    nth: &'a str,
    time: &'a str,
}

impl<'a> Key<'a> {
    fn parse(key: &'a str) -> Self {
        let cut = |text: &'a str, mark| text.split_once(mark).unwrap_or((text, ""));
        let (key, time) = cut(key, " (");
        let (key, nth) = cut(key, " #");
        let (stem, targets) = cut(key, " ");
        Self { stem, targets, nth, time }
    }

    fn is_named(&self) -> bool {
        self.stem.rsplit('.').next() == Some("timer")
    }
}

pub struct Entry {
    pub key: &'static str,
    /// The position of the state that it belongs to, or `u16::MAX` for the machine.
    pub state: u16,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Field,
    /// A field that holds a save of its own.
    SubMachine,
    Timer {
        place: usize,
        spent: Option<usize>,
        start: Start,
    },
    Elapsed {
        place: usize,
    },
    /// Its places start at `first`, and hold the leaves of `lanes`.
    History {
        first: usize,
        lanes: &'static [usize],
        deep: bool,
    },
}

/// How a timer starts when its state is entered.
#[derive(Clone, Copy)]
pub enum Start {
    Literal(u64),
    Computed,
    Stopped,
}

/// A machine's arrays. One that it lacks is empty.
pub struct Stores<Times, Flags, States> {
    pub timers: Times,
    pub spent: Flags,
    pub ages: Times,
    pub history: States,
}

/// The parts of a save that are made of entries, in the order of [`KEYS`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Data,
    Timers,
    Spent,
    Elapsed,
    History,
}

impl Section {
    const ALL: [Self; 5] = [Self::Data, Self::Timers, Self::Spent, Self::Elapsed, Self::History];

    fn takes(self, kind: Kind) -> bool {
        matches!(
            (self, kind),
            (Self::Data, Kind::Field | Kind::SubMachine)
                | (Self::Timers | Self::Spent, Kind::Timer { .. })
                | (Self::Elapsed, Kind::Elapsed { .. })
                | (Self::History, Kind::History { .. })
        )
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Data => "field",
            Self::Timers | Self::Spent => "timer",
            Self::Elapsed => "`elapsed!` counter",
            Self::History => "history",
        }
    }
}

macro_rules! as_a_number {
    ($($counter:ident),*) => {$(
        impl serde::Serialize for $counter {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u32(self.0)
            }
        }

        impl<'de> serde::Deserialize<'de> for $counter {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                u32::deserialize(deserializer).map(Self)
            }
        }
    )*};
}

as_a_number!(Millis, Ticks);
