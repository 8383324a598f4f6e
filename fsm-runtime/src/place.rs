//! How traces and logs write a path.

use core::fmt;

use crate::Path;

/// `Slam/Windup` for a state. A host is followed by `/`, so `Slam/` is its sub-machine as a whole.
#[derive(Clone, Copy)]
pub struct Place<'a>(pub Path<'a>);

impl<'a> Place<'a> {
    /// Each name, and what follows it.
    pub fn pieces(self) -> impl Iterator<Item = (&'static str, &'static str)> + use<'a> {
        self.0.steps().map(|step| (step.name, if step.hosted.is_some() { "/" } else { "" }))
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|(name, slash)| write!(f, "{name}{slash}"))
    }
}
