//! Type errors in times, `catch` patterns and internal events point into the user's code.

use core::time::Duration;
use fsm_runtime::fsm;

enum Broke {
    Busy,
}

fsm! {
    machine Declared {
        context seconds: u32;
        state Up { timer hold = *seconds; timeout hold => Up; }
    }
    machine Started {
        context seconds: u32;
        state Up { timer hold = 1s; timeout hold => Up do start!(hold, *seconds); }
    }
    machine Optional {
        context time: Duration;
        state Up { after? *time => Up; }
    }
    machine NotOptional {
        context time: Option<Duration>;
        state Up { after *time => Up; }
    }
    machine Catch {
        error: Broke;
        state Up { after 1s do Err(Broke::Busy)?; catch Broke::Bsy => Up; }
    }
    machine Internal {
        events { Go }
        internal events { Retry(u8) }
        state Up { on Go do raise!(Retry("twice")); on Retry(_) => Up; }
    }
}

fn main() {
    Internal::start().step(InternalEvent::Retry(1));
}
