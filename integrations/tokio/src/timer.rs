//! tokio's clock and timer, for the event loop.

use std::time::Duration;

use fsm_runtime::{Clock, Sleep};
use tokio::time::Instant;

/// Counts from the instant it holds, and follows `tokio::time::pause` in tests.
pub struct TokioTimer(pub Instant);

impl Clock for TokioTimer {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }
}

impl Sleep for TokioTimer {
    async fn sleep(&mut self, span: Duration) {
        tokio::time::sleep(span).await;
    }
}
