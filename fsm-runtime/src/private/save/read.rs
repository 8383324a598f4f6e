//! Reads a save, in whatever order its parts come.

use core::fmt;

use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess,
    Unexpected, Visitor,
};

use super::nested::placed;
use super::{DEFERRED, KEYS, Kind, NEWEST_VERSION, ReadFields, Section, Shape, Stores, keys};
use crate::State;

pub struct Reader<'a, F, S, Raw, const LANES: usize> {
    pub shape: &'static Shape,
    pub fields: &'a mut F,
    /// For each entry, whether the save has had it.
    pub seen: &'a mut [bool],
    pub leaves: [Option<S>; LANES],
    pub stores: Stores<&'a mut [Raw], &'a mut [bool], &'a mut [Option<S>]>,
}

impl<'de, F: ReadFields<'de>, S: State, Raw: TryFrom<u64>, const LANES: usize>
    Reader<'_, F, S, Raw, LANES>
{
    /// The leaves of a legal configuration, for which every field has been read and every store set.
    pub fn read<D: Deserializer<'de>>(
        mut self,
        deserializer: D,
    ) -> Result<[Option<S>; LANES], D::Error> {
        let whole = Whole { reader: &mut self, version: F::VERSION, deferred: 0 };
        let deferred = deserializer.deserialize_struct("Save", keys(F::VERSION), whole)?;
        self.validate(deferred)?;
        Ok(self.leaves)
    }
}

/// Reads all the parts, and gives the number of deferred events.
struct Whole<'r, R> {
    reader: &'r mut R,
    /// The save's, once that has been read.
    version: u32,
    deferred: usize,
}

impl<'de, F: ReadFields<'de>, S: State, Raw: TryFrom<u64>, const LANES: usize> Visitor<'de>
    for Whole<'_, Reader<'_, F, S, Raw, LANES>>
{
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved `{}`, which has {} parts", S::MACHINE, keys(self.version).len())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut parts: A) -> Result<usize, A::Error> {
        // The version comes first, and tells how many parts follow.
        let mut key = 0;
        while key < keys(self.version).len() {
            parts
                .next_element_seed(Part(&mut self, key))?
                .ok_or_else(|| A::Error::invalid_length(key, &self))?;
            key += 1;
        }
        Ok(self.deferred)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut parts: A) -> Result<usize, A::Error> {
        let mut seen = [false; KEYS.len()];
        while let Some(key) = parts.next_key_seed(Key(keys(F::VERSION)))? {
            match key {
                Some(key) if core::mem::replace(&mut seen[key], true) => {
                    return Err(A::Error::duplicate_field(KEYS[key]));
                }
                Some(key) => parts.next_value_seed(Part(&mut self, key))?,
                // A database may add keys of its own, such as `_id`.
                None => _ = parts.next_value::<IgnoredAny>()?,
            }
        }
        match seen.iter().take(keys(self.version).len()).position(|seen| !seen) {
            Some(key) => Err(A::Error::missing_field(KEYS[key])),
            None => Ok(self.deferred),
        }
    }
}

/// Reads a part's key, as its position in [`KEYS`]. It may come in any form that serde's derive takes.
struct Key(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of {:?}", self.0)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        self.visit_bytes(name.as_bytes())
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        Ok(self.0.iter().position(|key| key.as_bytes() == name))
    }

    fn visit_u64<E: Error>(self, position: u64) -> Result<Self::Value, E> {
        Ok(usize::try_from(position).ok().filter(|&position| position < self.0.len()))
    }
}

/// Reads the part at a position in [`KEYS`].
struct Part<'r, R>(&'r mut R, usize);

impl<'de, F: ReadFields<'de>, S: State, Raw: TryFrom<u64>, const LANES: usize> DeserializeSeed<'de>
    for Part<'_, Whole<'_, Reader<'_, F, S, Raw, LANES>>>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self(Whole { reader, version, deferred }, key) = self;
        let reader = &mut **reader;
        match key {
            0 => match u32::deserialize(deserializer)? {
                read if (1..=F::VERSION).contains(&read) => {
                    *version = read;
                    Ok(())
                }
                NEWEST_VERSION => Err(D::Error::custom(format_args!(
                    "the save has format version {NEWEST_VERSION}, and `{}` reads only version 1, since it has no named timer, `defer` or `use`",
                    S::MACHINE
                ))),
                version => Err(D::Error::custom(format_args!(
                    "the save has format version {version}, and this release of fsm-runtime reads only versions 1 and {NEWEST_VERSION}"
                ))),
            },
            1 => Name(reader, Meaning::Unit).deserialize(deserializer).map(drop),
            2 => Names(reader, Meaning::Active).deserialize(deserializer),
            DEFERRED if F::VERSION > 1 => {
                *deferred = reader.fields.read_deferred(S::MACHINE, deserializer)?;
                Ok(())
            }
            key => match Section::ALL[key - 3] {
                Section::Spent => {
                    Names(reader, Meaning::Entry(Section::Spent)).deserialize(deserializer)
                }
                section => deserializer.deserialize_map(Entries(reader, section)),
            },
        }
    }
}

struct Entries<'r, R>(&'r mut R, Section);

impl<'de, F: ReadFields<'de>, S: State, Raw: TryFrom<u64>, const LANES: usize> Visitor<'de>
    for Entries<'_, Reader<'_, F, S, Raw, LANES>>
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a map with an entry for each {}", self.1.noun())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(reader, section) = self;
        while let Some(index) = map.next_key_seed(Name(&mut *reader, Meaning::Entry(section)))? {
            let entry = &reader.shape.entries[index];
            match entry.kind {
                Kind::Field => reader.fields.read_field(index, &mut map)?,
                Kind::SubMachine => reader
                    .fields
                    .read_field(index, &mut map)
                    .map_err(|error| placed(error, entry.key))?,
                Kind::Timer { .. } | Kind::Elapsed { .. } => {
                    reader.set_time(entry, map.next_value()?)?
                }
                Kind::History { .. } => {
                    // A history is gathered as a configuration of its own.
                    let active = core::mem::replace(&mut reader.leaves, [None; LANES]);
                    map.next_value_seed(Names(&mut *reader, Meaning::Remembered(index)))?;
                    reader.set_history(entry)?;
                    reader.leaves = active;
                }
            }
        }
        Ok(())
    }
}

/// What a string in a save stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Unit,
    Active,
    /// A state in the history that is the entry with this number.
    Remembered(usize),
    Entry(Section),
}

/// Reads a string and takes it in at once, since it can't be kept without allocating.
struct Name<'r, R>(&'r mut R, Meaning);

impl<'de, F, S: State, Raw: TryFrom<u64>, const LANES: usize> DeserializeSeed<'de>
    for Name<'_, Reader<'_, F, S, Raw, LANES>>
{
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<F, S: State, Raw: TryFrom<u64>, const LANES: usize> Visitor<'_>
    for Name<'_, Reader<'_, F, S, Raw, LANES>>
{
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        self.0.take_name(self.1, name)
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<usize, E> {
        match core::str::from_utf8(name) {
            Ok(name) => self.visit_str(name),
            Err(_) => Err(E::invalid_value(Unexpected::Bytes(name), &self)),
        }
    }
}

struct Names<'r, R>(&'r mut R, Meaning);

impl<'de, F, S: State, Raw: TryFrom<u64>, const LANES: usize> DeserializeSeed<'de>
    for Names<'_, Reader<'_, F, S, Raw, LANES>>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, F, S: State, Raw: TryFrom<u64>, const LANES: usize> Visitor<'de>
    for Names<'_, Reader<'_, F, S, Raw, LANES>>
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of names")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut names: A) -> Result<(), A::Error> {
        while names.next_element_seed(Name(&mut *self.0, self.1))?.is_some() {}
        Ok(())
    }
}
