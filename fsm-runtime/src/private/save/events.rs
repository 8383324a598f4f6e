//! Writes and reads the events that a machine has deferred.
//!
//! A declared event is a map from its name to a map of its payload. Serde's own form of an enum
//! would go by position in binary formats, and any edit of the events would change its meaning.

use core::fmt;
use core::marker::PhantomData;

use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess,
    Unexpected, Visitor,
};
use serde_core::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::__private::{Deferred, Waiting};

/// An event that can be stored, and the keys of its payload.
pub struct Variant {
    pub name: &'static str,
    pub keys: &'static [&'static str],
}

impl<E: Serialize> Serialize for Waiting<'_, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.events().count()))?;
        self.events().try_for_each(|event| list.serialize_element(event))?;
        list.end()
    }
}

pub trait WriteEvent {
    fn variant(&self) -> &'static Variant;
    fn write_payload<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;
}

pub fn write_event<E: WriteEvent, S: Serializer>(
    event: &E,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry(event.variant().name, &WrittenPayload(event))?;
    map.end()
}

struct WrittenPayload<'a, E>(&'a E);

impl<E: WriteEvent> Serialize for WrittenPayload<'_, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.variant().keys.len()))?;
        self.0.write_payload(&mut map)?;
        map.end()
    }
}

/// Reads a list of events into an empty store, and counts them.
pub fn read_events<'de, E: Deserialize<'de>, D: Deserializer<'de>, const ROOM: usize>(
    store: &mut Deferred<E, ROOM>,
    machine: &'static str,
    deserializer: D,
) -> Result<usize, D::Error> {
    deserializer.deserialize_seq(List { store, machine })
}

struct List<'a, E, const ROOM: usize> {
    store: &'a mut Deferred<E, ROOM>,
    machine: &'static str,
}

impl<'de, E: Deserialize<'de>, const ROOM: usize> Visitor<'de> for List<'_, E, ROOM> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of deferred events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut events: A) -> Result<usize, A::Error> {
        while let Some(event) = events.next_element()? {
            if !self.store.push(event) {
                return Err(A::Error::custom(format_args!(
                    "the save has too many deferred events: `{}` has room for {ROOM}",
                    self.machine
                )));
            }
        }
        Ok(self.store.count())
    }
}

pub trait ReadEvent<'de>: Sized {
    const MACHINE: &'static str;
    const VARIANTS: &'static [Variant];

    /// `None` only for a variant that is not in [`Self::VARIANTS`].
    fn read_payload<M: MapAccess<'de>>(
        variant: &'static Variant,
        map: &mut M,
    ) -> Result<Option<Self>, M::Error>;
}

pub fn read_event<'de, E: ReadEvent<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<E, D::Error> {
    deserializer.deserialize_map(Event(PhantomData))
}

struct Event<E>(PhantomData<E>);

impl<'de, E: ReadEvent<'de>> Visitor<'de> for Event<E> {
    type Value = E;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a deferred event, as a map from its name to its payload")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<E, A::Error> {
        let variant = map
            .next_key_seed(Lookup::Variant(E::MACHINE, E::VARIANTS))?
            .and_then(|at| E::VARIANTS.get(at))
            .ok_or_else(|| A::Error::invalid_length(0, &self))?;
        let event = map.next_value_seed(Payload(variant, PhantomData))?;
        match map.next_key::<IgnoredAny>()? {
            None => Ok(event),
            Some(_) => Err(A::Error::invalid_length(2, &self)),
        }
    }
}

struct Payload<E>(&'static Variant, PhantomData<E>);

impl<'de, E: ReadEvent<'de>> DeserializeSeed<'de> for Payload<E> {
    type Value = E;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<E, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, E: ReadEvent<'de>> Visitor<'de> for Payload<E> {
    type Value = E;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the payload of `{}`, as a map", self.0.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<E, A::Error> {
        E::read_payload(self.0, &mut map)?
            .ok_or_else(|| A::Error::invalid_value(Unexpected::Map, &self))
    }
}

impl Variant {
    /// Reads a key of the payload, which must be one of its own.
    pub fn next_key<'de, M: MapAccess<'de>>(
        &'static self,
        map: &mut M,
    ) -> Result<Option<&'static str>, M::Error> {
        Ok(map.next_key_seed(Lookup::Key(self))?.and_then(|at| self.keys.get(at).copied()))
    }

    /// Keeps the value that was read for `key`.
    pub fn keep<T, E: Error>(&self, key: &str, place: &mut Option<T>, value: T) -> Result<(), E> {
        match place.replace(value) {
            None => Ok(()),
            Some(_) => {
                Err(E::custom(format_args!("the save has the field `{}.{key}` twice", self.name)))
            }
        }
    }
}

/// Reads a name, as its position in a list.
enum Lookup {
    Variant(&'static str, &'static [Variant]),
    Key(&'static Variant),
}

impl<'de> DeserializeSeed<'de> for Lookup {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Lookup {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        match self {
            Self::Variant(machine, variants) => {
                variants.iter().position(|it| it.name == name).ok_or_else(|| {
                    E::custom(format_args!(
                        "the save has the unknown deferred event `{name}`: `{machine}` defers none of that name"
                    ))
                })
            }
            Self::Key(Variant { name: event, keys }) => {
                keys.iter().position(|key| *key == name).ok_or_else(|| {
                    E::custom(format_args!(
                        "the save has the unknown field `{event}.{name}` in a deferred event"
                    ))
                })
            }
        }
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<usize, E> {
        match core::str::from_utf8(name) {
            Ok(name) => self.visit_str(name),
            Err(_) => Err(E::invalid_value(Unexpected::Bytes(name), &self)),
        }
    }
}
