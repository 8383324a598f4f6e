//! Writes a save.

use serde_core::ser::{Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

use super::configuration::{applies, children, is_parallel, state_at};
use super::{Entry, KEYS, Kind, Section, Shape, Stores, keys};
use crate::__private::active;
use crate::State;

pub trait WriteFields {
    /// The version that the machine writes.
    const VERSION: u32 = 1;

    /// Writes the value of the field with this number, whose state is active.
    fn write_field<M: SerializeMap>(
        &self,
        field: usize,
        key: &'static str,
        map: &mut M,
    ) -> Result<(), M::Error>;

    fn write_deferred<W: SerializeStruct>(
        &self,
        key: &'static str,
        save: &mut W,
    ) -> Result<(), W::Error> {
        save.serialize_field(key, &Names(core::iter::empty()))
    }
}

pub struct Writer<'a, F, S, Raw> {
    pub shape: &'static Shape,
    pub fields: &'a F,
    pub leaves: &'a [Option<S>],
    pub stores: Stores<&'a [Raw], &'a [bool], &'a [Option<S>]>,
}

impl<F: WriteFields, S: State, Raw: Copy + Into<u64>> Serialize for Writer<'_, F, S, Raw> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let [version, unit, states, sections @ .., deferred] = KEYS;
        let mut save = serializer.serialize_struct("Save", keys(F::VERSION).len())?;
        save.serialize_field(version, &F::VERSION)?;
        save.serialize_field(unit, self.shape.unit)?;
        save.serialize_field(states, &Names(active(self.leaves).map(S::name)))?;
        for (key, section) in sections.into_iter().zip(Section::ALL) {
            save.serialize_field(key, &Written { writer: self, section })?;
        }
        if F::VERSION > 1 {
            self.fields.write_deferred(deferred, &mut save)?;
        }
        save.end()
    }
}

struct Written<'w, 'a, F, S, Raw> {
    writer: &'w Writer<'a, F, S, Raw>,
    section: Section,
}

impl<F: WriteFields, S: State, Raw: Copy + Into<u64>> Serialize for Written<'_, '_, F, S, Raw> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Writer { shape, fields, leaves, stores } = self.writer;
        let is_held = |entry: &Entry| match entry.kind {
            Kind::Timer { spent, .. } => {
                spent.is_some_and(|place| stores.spent[place]) == (self.section == Section::Spent)
            }
            Kind::History { first, .. } => stores.history[first].is_some(),
            Kind::Field | Kind::SubMachine | Kind::Elapsed { .. } => true,
        };
        let entries = shape.entries.iter().enumerate();
        let entries = entries.filter(|(_, entry)| {
            self.section.takes(entry.kind) && applies(shape, entry, leaves) && is_held(entry)
        });
        if self.section == Section::Spent {
            return Names(entries.map(|(_, entry)| entry.key)).serialize(serializer);
        }
        let mut map = serializer.serialize_map(Some(entries.clone().count()))?;
        for (index, &Entry { key, state, kind }) in entries {
            match kind {
                Kind::Field | Kind::SubMachine => fields.write_field(index, key, &mut map)?,
                Kind::Timer { place, .. } => {
                    map.serialize_entry(key, &stores.timers[place].into())?
                }
                Kind::Elapsed { place } => map.serialize_entry(key, &stores.ages[place].into())?,
                Kind::History { first, lanes, deep } => {
                    let held = stores.history[first..first + lanes.len()].iter().flatten().copied();
                    match state_at::<S>(state).filter(|&parent| !deep && is_parallel(parent)) {
                        Some(parent) => {
                            map.serialize_entry(key, &Names(children(parent).map(S::name)))?
                        }
                        None => map.serialize_entry(
                            key,
                            &Names(held.filter(|&leaf| !deep || !is_parallel(leaf)).map(S::name)),
                        )?,
                    }
                }
            }
        }
        map.end()
    }
}

/// A list whose length is told first, as formats such as postcard need.
struct Names<I>(I);

impl<I: Iterator<Item = &'static str> + Clone> Serialize for Names<I> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.clone().count()))?;
        self.0.clone().try_for_each(|name| list.serialize_element(name))?;
        list.end()
    }
}
