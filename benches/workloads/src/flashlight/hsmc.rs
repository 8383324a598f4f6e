//! With hsmc and its own timers. One `step` fires at most one and drops the time past its
//! deadline, so this steps from deadline to deadline.

use core::time::Duration;

use super::chart::Led;
use super::{Flashlight, Input};
use crate::workload::{Contender, Log};

#[derive(Clone, Debug)]
pub enum Button {
    Click,
}

::hsmc::statechart! {
    Light {
        context: Log;
        events: Button;
        default(Off);

        state Off {
            entry: darken;
            on(Click) => On;
        }
        state On {
            entry: light;
            on(Click) => Flash;
            on(after Duration::from_secs(30 * 60)) => Off;
        }
        state Flash {
            default(Lit);
            on(Click) => Off;
            // A moment early, since it gives a tie to the inner timer.
            on(after Duration::from_nanos(30 * 60 * 1_000_000_000 - 1)) => Off;

            state Lit {
                entry: light;
                on(after Duration::from_millis(100)) => Dark;
            }
            state Dark {
                entry: darken;
                on(after Duration::from_millis(100)) => Lit;
            }
        }
    }
}

impl LightActions for LightActionContext<'_> {
    fn light(&mut self) {
        self.set_lit(true);
    }

    fn darken(&mut self) {
        self.set_lit(false);
    }
}

pub struct Machine {
    light: Light<1>,
    deadline: Option<Duration>,
}

impl Contender<Flashlight> for Machine {
    const BYTES: usize = size_of::<Self>() - size_of::<Log>();

    fn begin(led: &mut Log) -> Self {
        let mut light = Light::with_queue_capacity(*led);
        let deadline = light.step(Duration::ZERO);
        *led = *light.context();
        Self { light, deadline }
    }

    #[inline(always)]
    fn feed(&mut self, input: Input, led: &mut Log) {
        *self.light.context_mut() = *led;
        let mut dt = match input {
            Input::Click => {
                let _ = self.light.send(Button::Click);
                Duration::ZERO
            }
            Input::Tick(dt) => dt.into(),
        };
        while let Some(deadline) = self.deadline
            && deadline < dt
        {
            dt -= deadline;
            self.deadline = self.light.step(deadline);
        }
        self.deadline = self.light.step(dt);
        *led = *self.light.context();
    }
}
