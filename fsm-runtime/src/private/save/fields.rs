//! Reads the user's fields.

use core::marker::PhantomData;

use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor,
};

use super::read_events;
use crate::__private::Deferred;

pub trait ReadFields<'de> {
    /// The newest version that the machine reads.
    const VERSION: u32 = 1;

    /// Reads and keeps the value of the field with this number.
    fn read_field<M: MapAccess<'de>>(&mut self, field: usize, map: &mut M) -> Result<(), M::Error>;

    /// Reads and keeps the deferred events, and counts them.
    fn read_deferred<D: Deserializer<'de>>(
        &mut self,
        machine: &'static str,
        deserializer: D,
    ) -> Result<usize, D::Error> {
        read_events(&mut Deferred::<IgnoredAny, 0>::new(), machine, deserializer)
    }
}

/// `Deserialize`, as a bound on one field's type. Without the field's number, rustc could not choose
/// between the bounds on `&'a str` and on `&'b str`.
#[diagnostic::on_unimplemented(
    message = "the machine's field of type `{Self}` is not `Deserialize`"
)]
pub trait Load<'de, const FIELD: usize>: Sized {
    fn load<M: MapAccess<'de>>(map: &mut M) -> Result<Self, M::Error>;
    fn load_alone<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

impl<'de, T: Deserialize<'de>, const FIELD: usize> Load<'de, FIELD> for T {
    fn load<M: MapAccess<'de>>(map: &mut M) -> Result<Self, M::Error> {
        map.next_value()
    }

    fn load_alone<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer)
    }
}

/// Stands in for a field that the save lacks. As in serde's derive, an option reads it as `None`,
/// since formats such as TOML write nothing for one.
pub struct Absent<E> {
    key: &'static str,
    error: PhantomData<E>,
}

impl<E> Absent<E> {
    pub fn new(key: &'static str) -> Self {
        Self { key, error: PhantomData }
    }
}

impl<'de, E: Error> MapAccess<'de> for Absent<E> {
    type Error = E;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, _: K) -> Result<Option<K::Value>, E> {
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, E> {
        seed.deserialize(&*self)
    }
}

impl<'de, E: Error> Deserializer<'de> for &Absent<E> {
    type Error = E;

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_none()
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, E> {
        Err(E::custom(format_args!("the save lacks the field `{}`", self.key)))
    }

    serde_core::forward_to_deserialize_any! {
        bool char str string bytes byte_buf identifier ignored_any
        u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64
        unit unit_struct newtype_struct tuple tuple_struct struct enum seq map
    }
}
