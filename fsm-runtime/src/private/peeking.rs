//! Asks rules about an event that is only lent.

use core::marker::PhantomData;

/// What a machine would pick for an event. Of several regions' picks, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Picked {
    Nothing,
    Ignore,
    Other,
}

/// Shows a binding that was matched by reference as the `Bound` that the rule itself would bind.
pub trait ShownAs<Bound> {
    type Shown: ?Sized;

    fn show(binding: &Self, bound: PhantomData<Bound>) -> &Self::Shown;
}

impl<T> ShownAs<T> for &T {
    type Shown = T;

    #[inline(always)]
    fn show(binding: &Self, _: PhantomData<T>) -> &T {
        binding
    }
}

impl<T: ?Sized> ShownAs<&T> for &T {
    type Shown = Self;

    #[inline(always)]
    fn show<'b>(binding: &'b Self, _: PhantomData<&T>) -> &'b Self {
        binding
    }
}

impl<T: ?Sized> ShownAs<&mut T> for &T {
    type Shown = Self;

    #[inline(always)]
    fn show<'b>(binding: &'b Self, _: PhantomData<&mut T>) -> &'b Self {
        binding
    }
}

pub fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

/// An event by value, for a branch that is never taken and only gives types.
#[expect(clippy::empty_loop, reason = "a panic would be linked in")]
pub fn unreached<E>(_event: &E) -> E {
    loop {}
}
