//! The source of chance for `random` targets.

/// What a context implements so that its machine can use `random { … }`.
///
/// ```
/// struct Dice(u64);
///
/// impl fsm_runtime::Random for Dice {
///     fn below(&mut self, bound: u32) -> u32 {
///         self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
///         (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`random` needs a context that implements `Random`, and `{Self}` does not",
    label = "this draws from the context",
    note = "add `impl fsm_runtime::Random for {Self}` with `fn below(&mut self, bound: u32) -> u32`; if the context is a trait, make `Random` its supertrait"
)]
pub trait Random {
    /// Draws a number from `0..bound`, each as likely as the others. `bound` is never 0.
    fn below(&mut self, bound: u32) -> u32;
}
