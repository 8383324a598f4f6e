//! The rest of the API: an existing event enum, a `dyn` context, `Ticks` and observers.

use core::fmt::Write;

use fsm_runtime::{Observer, Outcome, Ticks, fsm};

pub enum Button {
    Start,
    Stop,
}

fsm! {
    #[derive(Debug)]
    pub machine Stopwatch {
        context display: dyn Write;
        events: Button;
        time: Ticks;

        state Stopped {
            on Start => Running;
        }
        state Running {
            every 100 do display.write_char('.').ok();
            on Stop => Stopped do write!(display, "{}", elapsed!().0).ok();
        }
    }
}

pub fn time_a_lap(
    display: &mut dyn Write,
    observer: &mut impl Observer<StopwatchState>,
) -> Outcome {
    let mut watch = Stopwatch::start_with(display, observer);
    watch.step_with(Button::Start, display, observer);
    watch.tick_with(watch.next_timeout().unwrap_or(Ticks(1)), display, observer);
    for state in watch.active() {
        write!(display, "{state} {watch:?} {} {}", Stopwatch::DOT, Stopwatch::MERMAID).ok();
    }
    watch.step_with(Button::Stop, display, observer)
}
