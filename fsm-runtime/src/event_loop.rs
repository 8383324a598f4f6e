//! Runs a machine as an `async` task, on any executor.

use core::future::{pending, poll_fn};
use core::pin::pin;
use core::task::Poll;
use core::time::Duration;

use crate::overdue::Overdue;
use crate::unsettled::{Recheck, Unsettled};
use crate::{Clock, Statechart, Time};

/// An executor's clock and timer, as an [`EventLoop`] needs them.
pub trait Sleep<T: Time = Duration>: Clock<T> {
    /// Finishes once the clock has moved on by `span`. A coarser timer must round up.
    fn sleep(&mut self, span: T) -> impl Future<Output = ()>;
}

/// The call that an [`EventLoop`] wants made to its machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "the machine misses this time or event unless it is passed on"]
pub enum Wake<T, E> {
    /// Pass this time to `tick`.
    Tick(T),
    /// Pass this event to `step`.
    Event(E),
}

/// Sleeps until a machine has something to do, and says what.
///
/// You make the calls, so one loop serves every machine: `async` or not, with or without errors
/// and observers. Use one `EventLoop` for each machine, and pass the machine no other time.
///
/// ```
/// use core::time::Duration;
/// use fsm_runtime::{EventLoop, Sleep, Wake, fsm};
///
/// fsm! {
///     machine Lamp {
///         events { Click }
///         state Off { on Click => On; }
///         state On { after 1min => Off; }
///     }
/// }
///
/// async fn run(timer: impl Sleep, mut button: impl AsyncFnMut() -> Option<LampEvent>) {
///     let mut lamp = Lamp::start();
///     let mut events = EventLoop::new(timer, Duration::from_millis(20));
///     while let Some(wake) = events.next(&mut lamp, async |_| button().await).await {
///         match wake {
///             Wake::Tick(dt) => lamp.tick(dt),
///             Wake::Event(event) => lamp.step(event),
///         };
///     }
/// }
/// ```
#[derive(Debug)]
pub struct EventLoop<S, T, E> {
    timer: S,
    period: T,
    /// The clock's reading up to which the machine has been given its time.
    caught_up_to: T,
    last: Last<E>,
    /// The last tick only let the machine settle, and the time that it slept is still to come.
    owes_time: bool,
    overdue: Overdue,
    unsettled: Unsettled,
}

/// What the loop last asked for.
#[derive(Debug)]
enum Last<E> {
    Tick,
    /// A tick that leads up to this event, which is kept here in case that tick fails.
    TickBefore(E),
    StartOrStep,
}

enum Cause<E> {
    Deadline,
    Event(E),
    SourceEnded,
}

impl<S: Sleep<T>, T: Time, E> EventLoop<S, T, E> {
    /// A loop for a machine whose time runs from now.
    ///
    /// `period` is the loop's grain. It ticks that often while the machine
    /// [is polling](Statechart::is_polling), or while a timer's action keeps failing, and it takes
    /// a timer that is later than that for a stall. 10 to 50 ms suits most programs.
    ///
    /// # Panics
    ///
    /// If `period` is zero, since the loop would spin.
    #[track_caller]
    pub fn new(timer: S, period: T) -> Self {
        assert!(period > T::default(), "an event loop's period must be more than zero");
        Self {
            caught_up_to: timer.now(),
            timer,
            period,
            last: Last::StartOrStep,
            owes_time: false,
            overdue: Overdue::default(),
            unsettled: Unsettled::default(),
        }
    }

    /// Waits for an event from `source`, or for the machine's next deadline.
    ///
    /// Every [`Wake::Event`] follows a [`Wake::Tick`] that brings the machine up to the present.
    /// After a stall, each overdue timer fires once, oldest first, and what they start runs from
    /// the present. That can take further ticks of no time. A machine with an assertion that rests
    /// on the order of its timers replays them all instead, as does one that is running such a
    /// sub-machine.
    /// Returns `None` when the machine is done or `source` returns `None`.
    ///
    /// `source` is lent the machine, so it can wait on state data such as a socket. Its future is
    /// dropped when a deadline comes first, and must lose nothing by that, as a channel's `recv`
    /// doesn't. The future of `next` is then safe to drop too.
    pub async fn next<M: Statechart<Time = T>>(
        &mut self,
        machine: &mut M,
        source: impl AsyncFnOnce(&mut M) -> Option<E>,
    ) -> Option<Wake<T, E>> {
        if M::__HAS_GUARDED_ALWAYS && core::mem::take(&mut self.owes_time) {
            return Some(Wake::Tick(self.catch_up(machine)));
        }
        if self.overdue.release(machine) {
            return Some(Wake::Tick(T::default()));
        }
        if let Some(event) = self.take_event() {
            return Some(Wake::Event(event));
        }
        if machine.is_done() {
            return None;
        }
        let recheck = self.unsettled.recheck(machine);
        if recheck == Recheck::Now {
            self.last = Last::Tick;
            return Some(Wake::Tick(T::default()));
        }
        let span = self.time_to_sleep(machine, recheck == Recheck::Soon);
        self.last = match race(source(machine), &mut self.timer, span).await {
            Cause::Deadline => Last::Tick,
            Cause::Event(event) => Last::TickBefore(event),
            Cause::SourceEnded => return None,
        };
        self.unsettled.wake();
        // An `always` would fire as the tick begins, and its timers would replay the whole sleep.
        if M::__HAS_GUARDED_ALWAYS && self.has_slept_long() {
            self.owes_time = true;
            return Some(Wake::Tick(T::default()));
        }
        Some(Wake::Tick(self.catch_up(machine)))
    }

    /// Longer than a period and ordinary lateness, so that polling takes no further ticks.
    fn has_slept_long(&self) -> bool {
        let gap = self.timer.now().since(self.caught_up_to);
        gap > self.period && gap.since(self.period) > self.period
    }

    fn take_event(&mut self) -> Option<E> {
        match core::mem::replace(&mut self.last, Last::StartOrStep) {
            Last::TickBefore(event) => Some(event),
            other => {
                self.last = other;
                None
            }
        }
    }

    fn time_to_sleep(&self, machine: &impl Statechart<Time = T>, must_poll: bool) -> Option<T> {
        // A timer that is still due after a tick has a failing action, and would fail again at once.
        let is_stuck = |left| left == T::default() && matches!(self.last, Last::Tick);
        let timer =
            machine.next_timeout().map(|left| if is_stuck(left) { self.period } else { left });
        let poll = (must_poll || machine.is_polling()).then_some(self.period);
        let deadline = [timer, poll, T::HALF_LAP].into_iter().flatten().min()?;
        let spent_in_actions = self.timer.now().since(self.caught_up_to);
        Some(deadline.since(spent_in_actions.min(deadline)))
    }

    fn catch_up(&mut self, machine: &mut impl Statechart<Time = T>) -> T {
        let now = self.timer.now();
        let dt = now.since(core::mem::replace(&mut self.caught_up_to, now));
        // Ordinary lateness is left to `tick`, which keeps it from adding up to drift.
        if machine.next_timeout().is_some_and(|due| due < dt && dt.since(due) > self.period) {
            self.overdue.postpone(machine, dt);
        }
        dt
    }
}

/// Waits for `event`, for at most `span`. If both are ready, the event is taken.
async fn race<T: Time, E>(
    event: impl Future<Output = Option<E>>,
    timer: &mut impl Sleep<T>,
    span: Option<T>,
) -> Cause<E> {
    let mut event = pin!(event);
    let mut deadline = pin!(async {
        match span {
            Some(span) => timer.sleep(span).await,
            None => pending().await,
        }
    });
    poll_fn(|task| match event.as_mut().poll(task) {
        Poll::Ready(event) => Poll::Ready(event.map_or(Cause::SourceEnded, Cause::Event)),
        Poll::Pending => deadline.as_mut().poll(task).map(|()| Cause::Deadline),
    })
    .await
}
