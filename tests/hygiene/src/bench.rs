//! What the machines in `everything.rs` work on. They can't name anything from the prelude.

pub use core::time::Duration;

/// The machines' numbers.
pub type Number = u32;

/// The context.
#[derive(Debug, Default)]
pub struct Bench {
    /// The digits that were noted, as one number.
    pub notes: u128,
}

impl Bench {
    /// Adds a digit to the notes.
    pub fn note(&mut self, digit: Number) {
        self.notes = self.notes * 10 + u128::from(digit);
    }

    /// The last digit, unless it is zero.
    #[must_use]
    pub fn last(&self) -> Found {
        match (self.notes % 10).try_into() {
            Ok(0) | Err(_) => Found::Nothing,
            Ok(digit) => Found::Digit(digit),
        }
    }

    /// Notes a digit.
    ///
    /// # Errors
    /// If it is no digit.
    pub fn try_note(&mut self, digit: Number) -> Result<(), Jam> {
        (digit < 10).then(|| self.note(digit)).ok_or(Jam)
    }
}

impl charts::Random for Bench {
    fn below(&mut self, bound: u32) -> u32 {
        bound - 1
    }
}

/// What `Bench::last` finds.
#[derive(Debug)]
pub enum Found {
    /// A digit.
    Digit(Number),
    /// No digit.
    Nothing,
}

/// The machines' error.
#[derive(Debug)]
pub struct Jam;

/// Data that is not `Copy`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Part(pub Number);

/// Runs a future that never waits.
///
/// # Errors
/// The future's own.
pub fn finish<T>(future: impl core::future::Future<Output = Result<T, Jam>>) -> Result<T, Jam> {
    let context = &mut core::task::Context::from_waker(core::task::Waker::noop());
    match core::pin::pin!(future).poll(context) {
        core::task::Poll::Ready(result) => result,
        core::task::Poll::Pending => Err(Jam),
    }
}
