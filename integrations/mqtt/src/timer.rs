//! tokio's clock and timer, in the chart's milliseconds.

use fsm_runtime::{Clock, Millis, Sleep};
use tokio::time::Instant;

pub struct TokioTimer(pub Instant);

impl Clock<Millis> for TokioTimer {
    fn now(&self) -> Millis {
        // Wraps after 49 days, which the event loop allows for.
        Millis(self.0.elapsed().as_millis() as u32)
    }
}

impl Sleep<Millis> for TokioTimer {
    async fn sleep(&mut self, span: Millis) {
        tokio::time::sleep(span.into()).await;
    }
}
