//! Checks what a save says against the chart, and puts it in the machine's stores.

use serde_core::de::Error;

use super::configuration::{add, applies, check_complete, state_at};
use super::fields::Absent;
use super::read::Meaning;
use super::{Entry, Kind, ReadFields, Reader, Section, Start};
use crate::__private::{contains, is_in};
use crate::State;

macro_rules! refuse {
    ($($message:tt)*) => {
        return Err(E::custom(format_args!($($message)*)))
    };
}

impl<F, S: State, Raw: TryFrom<u64>, const LANES: usize> Reader<'_, F, S, Raw, LANES> {
    /// Takes in a name, and gives the number of the entry or the position of the state that it names.
    pub(super) fn take_name<E: Error>(&mut self, meaning: Meaning, name: &str) -> Result<usize, E> {
        let history = match meaning {
            Meaning::Unit if name == self.shape.unit => return Ok(0),
            Meaning::Unit => refuse!(
                "the save counts time in `{name}`, and `{}` in `{}`",
                S::MACHINE,
                self.shape.unit
            ),
            Meaning::Entry(section) => return self.take_entry(section, name),
            Meaning::Active => None,
            Meaning::Remembered(index) => Some(&self.shape.entries[index]),
        };
        let Some(position) = S::NAMES.iter().position(|known| *known == name) else {
            if let (None, Some(key)) = (history, self.active_sub_machine()) {
                refuse!(
                    "the save has the unknown state `{name}`: `{}` has none of that name; if it is now in a sub-machine, move it to a save of that machine, under a key in `data` such as `{key}`",
                    S::MACHINE
                );
            }
            refuse!(
                "the save has the unknown state `{name}`: `{}` has none of that name",
                S::MACHINE
            )
        };
        let state = S::STATES[position];
        if let Some(&Entry { key, state: parent, kind: Kind::History { deep, .. } }) = history {
            let fits = |parent: S| {
                state
                    .parent()
                    .is_some_and(|above| above == parent || (deep && contains(parent, above)))
            };
            if !state_at(parent).is_some_and(fits) {
                refuse!("the history `{key}` can't remember `{state}`");
            }
        }
        add(state, &mut self.leaves).map(|()| position)
    }

    /// The key of the last sub-machine whose host the save has named so far.
    fn active_sub_machine(&self) -> Option<&'static str> {
        let is_active = |entry: &&Entry| {
            matches!(entry.kind, Kind::SubMachine) && applies(self.shape, entry, &self.leaves)
        };
        self.shape.entries.iter().rfind(is_active).map(|entry| entry.key)
    }

    fn take_entry<E: Error>(&mut self, section: Section, key: &str) -> Result<usize, E> {
        let noun = section.noun();
        let Some(index) = self.shape.find(section, key) else {
            refuse!(
                "the save has the unknown {noun} `{key}`: `{}` has none of that name",
                S::MACHINE
            )
        };
        if core::mem::replace(&mut self.seen[index], true) {
            refuse!("the save has the {noun} `{key}` twice");
        }
        match (section, self.shape.entries[index].kind) {
            (Section::Spent, Kind::Timer { spent: Some(place), .. }) => {
                self.stores.spent[place] = true
            }
            (Section::Spent, _) => {
                refuse!("the timer `{key}` can't be spent while its state is active")
            }
            _ => {}
        }
        Ok(index)
    }

    pub(super) fn set_time<E: Error>(&mut self, entry: &Entry, time: u64) -> Result<(), E> {
        let Ok(raw) = Raw::try_from(time) else {
            refuse!("the time of `{}`, {time}, is out of range", entry.key)
        };
        match entry.kind {
            Kind::Timer { place, .. } => self.stores.timers[place] = raw,
            Kind::Elapsed { place } => self.stores.ages[place] = raw,
            Kind::Field | Kind::SubMachine | Kind::History { .. } => {}
        }
        Ok(())
    }

    /// Stores the history whose states have been gathered in `self.leaves`.
    pub(super) fn set_history<E: Error>(&mut self, entry: &Entry) -> Result<(), E> {
        let Kind::History { first, lanes, deep } = entry.kind else { return Ok(()) };
        for (place, &lane) in (first..).zip(lanes) {
            self.stores.history[place] = self.leaves[lane];
            if let (true, Some(leaf)) = (deep, self.leaves[lane]) {
                check_complete(leaf, &self.leaves)?;
            }
        }
        Ok(())
    }

    /// Checks the save as a whole, and fills in the options and timers that it leaves out.
    pub(super) fn validate<'de, E: Error>(&mut self, deferred: usize) -> Result<(), E>
    where
        F: ReadFields<'de>,
    {
        if self.leaves[0].is_none() {
            refuse!("the save has no active state");
        }
        self.leaves.iter().flatten().try_for_each(|&leaf| check_complete(leaf, &self.leaves))?;
        let mut endings = self.shape.endings.iter().filter_map(|&ending| state_at::<S>(ending));
        if deferred > 0 && endings.any(|ending| is_in(ending, &self.leaves)) {
            refuse!("the save has deferred events, though `{}` is done", S::MACHINE);
        }
        for (index, entry) in self.shape.entries.iter().enumerate() {
            match (self.seen[index], applies(self.shape, entry, &self.leaves), entry.kind) {
                (true, false, _) => {
                    refuse!("the save has `{}`, whose state is not running", entry.key)
                }
                (false, true, Kind::Field) => {
                    self.fields.read_field(index, &mut Absent::new(entry.key))?
                }
                (false, true, Kind::SubMachine) => refuse!(
                    "the save lacks the sub-machine `{}`, which only entering its state can start: put a save of that machine under this key in `data`, or change `active` to another state",
                    entry.key
                ),
                (false, true, Kind::Timer { start: Start::Literal(time), .. }) => {
                    self.set_time(entry, time)?
                }
                (false, true, Kind::Timer { start: Start::Stopped, spent: Some(place), .. }) => {
                    self.stores.spent[place] = true
                }
                (false, true, Kind::Timer { .. }) => refuse!(
                    "the save lacks the timer `{}`, whose time is computed on entry",
                    entry.key
                ),
                _ => {}
            }
        }
        Ok(())
    }
}
