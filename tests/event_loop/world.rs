//! A clock, a timer and an executor under a test's control.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fsm_runtime::{Clock, EventLoop, Machine, Millis, Sleep, Wake};

pub const PERIOD: Duration = Duration::from_millis(20);
pub const MINUTE: u64 = 60_000;

/// All its times are in milliseconds.
#[derive(Default)]
pub struct World {
    now: Cell<u64>,
    /// When the executor has been asked to poll again.
    alarm: Cell<Option<u64>>,
    /// How much longer than asked every sleep takes.
    pub oversleep: Cell<u64>,
    /// The start and end of a stretch in which nothing is polled.
    pub suspension: Cell<Option<(u64, u64)>>,
    pub wake_ups: Cell<u32>,
    log: RefCell<Vec<(u64, &'static str)>>,
}

impl World {
    pub fn millis(&self) -> u64 {
        self.now.get()
    }

    /// Takes time without yielding, as a blocking action does.
    pub fn block(&self, millis: u64) {
        self.now.set(self.millis() + millis);
    }

    pub async fn until(&self, due: u64) {
        poll_fn(|_| {
            if due <= self.millis() {
                return Poll::Ready(());
            }
            self.alarm.set(Some(self.alarm.get().map_or(due, |alarm| alarm.min(due))));
            Poll::Pending
        })
        .await;
    }

    pub fn note(&self, what: &'static str) {
        let mut log = self.log.borrow_mut();
        assert!(log.len() < 100_000, "the loop is spinning");
        log.push((self.millis(), what));
    }

    pub fn log(&self) -> Vec<(u64, &'static str)> {
        self.log.take()
    }

    /// Runs `task`, skipping from alarm to alarm. Drops it if it is still waiting at `end`.
    pub fn run<T>(&self, end: u64, task: impl Future<Output = T>) -> Option<T> {
        let mut task = pin!(task);
        loop {
            self.alarm.set(None);
            if let Poll::Ready(output) = task.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return Some(output);
            }
            let alarm = self.alarm.get().map(|alarm| match self.suspension.get() {
                Some((start, resumed)) if (start..resumed).contains(&alarm) => resumed,
                _ => alarm,
            });
            let Some(alarm) = alarm.filter(|&alarm| alarm <= end) else {
                self.now.set(end.max(self.millis()));
                return None;
            };
            self.now.set(alarm);
            self.wake_ups.set(self.wake_ups.get() + 1);
        }
    }

    /// Takes the first of `events` once its time has come. Safe to drop.
    pub async fn receive<E>(&self, events: &mut VecDeque<(u64, E)>) -> Option<E> {
        self.until(events.front().map_or(u64::MAX, |&(due, _)| due)).await;
        events.pop_front().map(|(_, event)| event)
    }

    /// Runs `machine` in an event loop until `end`, heedless of errors.
    pub fn drive<'w, M>(
        &'w self,
        machine: &mut M,
        events: impl IntoIterator<Item = (u64, M::Event<'static>)>,
        end: u64,
    ) where
        M: Machine<&'w Self, Time: From<Millis>> + 'static,
        &'w Self: Sleep<M::Time>,
    {
        let mut events = events.into_iter().collect();
        let mut event_loop = EventLoop::new(self, Millis(PERIOD.as_millis() as u32).into());
        let mut context = self;
        self.run(end, async {
            while let Some(wake) =
                event_loop.next(machine, async |_| self.receive(&mut events).await).await
            {
                match wake {
                    Wake::Tick(dt) => machine.tick(dt, &mut context),
                    Wake::Event(event) => machine.step(event, &mut context),
                };
                if self.millis() > end {
                    break;
                }
            }
        });
    }
}

impl Clock for &World {
    fn now(&self) -> Duration {
        Duration::from_millis(self.millis())
    }
}

impl Sleep for &World {
    async fn sleep(&mut self, span: Duration) {
        let millis = u64::try_from(span.as_nanos().div_ceil(1_000_000)).unwrap();
        self.until(self.millis() + millis + self.oversleep.get()).await;
    }
}

impl Clock<Millis> for &World {
    fn now(&self) -> Millis {
        Millis(self.millis() as u32)
    }
}

impl Sleep<Millis> for &World {
    async fn sleep(&mut self, span: Millis) {
        self.until(self.millis() + u64::from(span.0)).await;
    }
}
