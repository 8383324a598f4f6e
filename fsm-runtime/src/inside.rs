//! What an observer hears of a sub-machine.

use core::fmt;

use crate::__private::Shape;

/// What has happened inside a sub-machine. The [`Path`] beside it says where.
///
/// Each has the meaning of the [`Observer`](crate::Observer) method of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inside {
    /// The path's last state was left, by a rule or because the sub-machine is being stopped.
    Exited,
    /// A rule of the path's last state fired. For a rule on the sub-machine itself, that is its host.
    Fired(InnerRule),
    /// The path's last state was entered.
    Entered,
    /// A step, the start or the stop of the sub-machine has been reported in full.
    Stepped,
    /// No rule of the sub-machine took this event.
    Ignored(Option<&'static str>),
    /// A rule took effect without firing.
    Upheld(InnerRule),
    /// A rule matched, and its guard was false.
    Refused(InnerRule),
}

/// One of a sub-machine's rules. It displays as its [`text`](Self::text).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerRule {
    pub(crate) text: &'static str,
    /// The row of the sub-machine's `Tables::TRANSITIONS`.
    pub(crate) transition: usize,
}

impl InnerRule {
    /// The rule's trigger, guard and targets, such as `after 5s => Explode`.
    #[must_use]
    pub fn text(self) -> &'static str {
        self.text
    }
}

impl fmt::Display for InnerRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text)
    }
}

/// The names that lead to a state in a sub-machine: each host, outermost first, and then the state.
///
/// It displays as `Slam/Windup`.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    pub(crate) name: &'static str,
    /// For a host: its sub-machine's chart.
    #[cfg_attr(
        not(any(feature = "defmt", feature = "std", feature = "tracing")),
        allow(dead_code)
    )]
    pub(crate) hosted: Option<&'static Shape>,
    pub(crate) inner: Option<&'a Path<'a>>,
}

impl<'a> Path<'a> {
    /// The names, outermost first.
    pub fn names(self) -> impl Iterator<Item = &'static str> + Clone + use<'a> {
        self.steps().map(|step| step.name)
    }

    pub(crate) fn steps(self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        core::iter::successors(Some(self), |step| step.inner.copied())
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.names().skip(1).try_for_each(|name| write!(f, "/{name}"))
    }
}

impl fmt::Debug for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
