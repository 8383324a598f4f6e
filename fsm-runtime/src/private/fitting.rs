//! Tests that a sub-machine fits its host.
//!
//! Each misfit fails one of these traits, in the same words wherever it is met, so rustc shows it
//! once. What the trait would have given is then unknown, which keeps further errors away.

use core::convert::Infallible;

use super::{Count, Now, Raw, SubMachine, VisitTimer};
use crate::Time;

pub struct Blocking;
pub struct Awaited;

#[diagnostic::on_unimplemented(
    message = "the sub-machine `{M}` is `async`, and this `use` is not",
    label = "its calls have to be awaited",
    note = "write `use async`, in an `async machine`"
)]
pub trait Synchronous<M> {
    type Reply<T>;

    fn value<T>(reply: Self::Reply<T>) -> T;
}

#[diagnostic::do_not_recommend]
impl<M> Synchronous<M> for Blocking {
    type Reply<T> = Now<T>;

    #[inline(always)]
    fn value<T>(reply: Now<T>) -> T {
        reply.0
    }
}

/// What a machine without a context is given. It is the one thing of which a `&mut` can be made up.
pub type NoContext = [(); 0];

#[diagnostic::on_unimplemented(
    message = "the sub-machine `{Self}` can't run with the context `{Context}`",
    label = "its `context` is another type",
    note = "name a part of the context after `with`, such as `with world.player`, or `with *world.player` for a field that is a reference"
)]
pub trait RunsWith<Context: ?Sized> {
    /// `Whole` or `Nothing`.
    type Lending: Lend;
}

/// What a machine is lent of the context that it is offered.
pub trait Lend {
    type Lent<Context: ?Sized>: ?Sized;

    fn lend<Context: ?Sized>(context: &mut Context) -> &mut Self::Lent<Context>;
    fn show<Context: ?Sized>(context: &Context) -> &Self::Lent<Context>;
}

pub struct Whole;

impl Lend for Whole {
    type Lent<Context: ?Sized> = Context;

    #[inline(always)]
    fn lend<Context: ?Sized>(context: &mut Context) -> &mut Context {
        context
    }

    #[inline(always)]
    fn show<Context: ?Sized>(context: &Context) -> &Context {
        context
    }
}

pub struct Nothing;

impl Lend for Nothing {
    type Lent<Context: ?Sized> = NoContext;

    #[inline(always)]
    fn lend<Context: ?Sized>(_: &mut Context) -> &mut NoContext {
        &mut []
    }

    #[inline(always)]
    fn show<Context: ?Sized>(_: &Context) -> &NoContext {
        &[]
    }
}

/// [`RunsWith`] turned round, so that rustc takes the context's type from the host and not from the impl.
#[diagnostic::on_unimplemented(
    message = "the sub-machine `{M}` can't run with the context `{Self}`",
    label = "its `context` is another type",
    note = "name a part of the context after `with`, such as `with world.player`, or `with *world.player` for a field that is a reference"
)]
pub trait ContextOf<M> {
    type Lent: ?Sized;

    fn lend(context: &mut Self) -> &mut Self::Lent;
    fn show(context: &Self) -> &Self::Lent;
}

impl<M: RunsWith<Context>, Context: ?Sized> ContextOf<M> for Context {
    type Lent = <M::Lending as Lend>::Lent<Context>;

    #[inline(always)]
    fn lend(context: &mut Self) -> &mut Self::Lent {
        <M::Lending as Lend>::lend(context)
    }

    #[inline(always)]
    fn show(context: &Self) -> &Self::Lent {
        <M::Lending as Lend>::show(context)
    }
}

/// What a machine counts in if nothing in it speaks of time.
pub struct Timeless;

#[diagnostic::on_unimplemented(
    message = "this sub-machine counts time in `{Self}`, and the machine around it in `{Outer}`",
    label = "the two need the same time type",
    note = "give both the same `time:`"
)]
pub trait CountsLike<Outer: Time, M: SubMachine> {
    fn time(dt: Outer) -> M::Time;
    fn span(span: Outer::Raw) -> Raw<M>;
    fn due(machine: &M) -> Option<Outer::Raw>;
    fn pass(machine: &mut M, span: Outer::Raw);
    fn visit_timers(machine: &mut M, first: usize, visit: &mut impl VisitTimer<Outer::Raw>);
}

#[diagnostic::do_not_recommend]
impl<T: Time, M: SubMachine<Time = T>> CountsLike<T, M> for T {
    #[inline(always)]
    fn time(dt: T) -> T {
        dt
    }

    #[inline(always)]
    fn span(span: T::Raw) -> T::Raw {
        span
    }

    #[inline(always)]
    fn due(machine: &M) -> Option<T::Raw> {
        machine.due()
    }

    #[inline(always)]
    fn pass(machine: &mut M, span: T::Raw) {
        machine.pass(span);
    }

    #[inline(always)]
    fn visit_timers(machine: &mut M, first: usize, visit: &mut impl VisitTimer<T::Raw>) {
        machine.__visit_timers(first, visit);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Time, M: SubMachine> CountsLike<T, M> for Timeless {
    #[inline(always)]
    fn time(_: T) -> M::Time {
        M::Time::default()
    }

    #[inline(always)]
    fn span(_: T::Raw) -> Raw<M> {
        M::Time::default().to_raw()
    }

    #[inline(always)]
    fn due(_: &M) -> Option<T::Raw> {
        None
    }

    #[inline(always)]
    fn pass(_: &mut M, _: T::Raw) {}

    #[inline(always)]
    fn visit_timers(_: &mut M, _: usize, _: &mut impl VisitTimer<T::Raw>) {}
}

pub struct CanFail;
pub struct CannotFail;

#[diagnostic::on_unimplemented(
    message = "this sub-machine's error `{Self}` doesn't convert to `{Outer}`",
    label = "its errors become those of the machine around it, as by `?`",
    note = "add `impl From<{Self}> for {Outer}`"
)]
pub trait FailsInto<Failure, Outer> {
    fn convert(error: Self) -> Outer;
}

#[diagnostic::do_not_recommend]
impl<Inner, Outer: From<Inner>> FailsInto<CanFail, Outer> for Inner {
    #[inline(always)]
    fn convert(error: Inner) -> Outer {
        error.into()
    }
}

#[diagnostic::do_not_recommend]
impl<Outer> FailsInto<CannotFail, Outer> for Infallible {
    #[inline(always)]
    fn convert(error: Infallible) -> Outer {
        match error {}
    }
}

#[diagnostic::on_unimplemented(
    message = "this sub-machine can fail with `{Self}`, and the machine around it can't fail",
    label = "its errors have nowhere to go",
    note = "add `error: {Self};` to the machine around it"
)]
pub trait NeverFails {
    fn convert(error: Self) -> Infallible;
}

#[diagnostic::do_not_recommend]
impl NeverFails for Infallible {
    #[inline(always)]
    fn convert(error: Infallible) -> Infallible {
        error
    }
}

#[diagnostic::on_unimplemented(
    message = "`forward` passes on a `{Self}`, and this sub-machine takes `{Inner}`",
    label = "the two need the same event type",
    note = "name one enum in both with `events: Enum;`, or translate with `on Event do send!(name, …);`"
)]
pub trait Forwards<Inner> {
    fn give(event: Self) -> Inner;
    fn show(event: &Self) -> &Inner;
}

#[diagnostic::do_not_recommend]
impl<E> Forwards<E> for E {
    #[inline(always)]
    fn give(event: E) -> E {
        event
    }

    #[inline(always)]
    fn show(event: &E) -> &E {
        event
    }
}

/// No machine takes one. With a single impl, rustc would assume it and report a bare mismatch.
pub struct Unforwarded<E>(core::marker::PhantomData<E>);

#[diagnostic::do_not_recommend]
impl<E> Forwards<Unforwarded<E>> for E {
    fn give(_: E) -> Unforwarded<E> {
        Unforwarded(core::marker::PhantomData)
    }

    fn show(_: &E) -> &Unforwarded<E> {
        &Unforwarded(core::marker::PhantomData)
    }
}
