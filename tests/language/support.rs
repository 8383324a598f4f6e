//! A context, an observer and a piece of data that all write down what happens to them.

use std::fmt::Display;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fsm_runtime::{Observer, Statechart};

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// The names of all active states.
pub fn active(machine: &impl Statechart) -> String {
    machine.active().map(|state| state.to_string()).collect::<Vec<_>>().join(" ")
}

/// Words, in the order they were said. Clones write to the same list.
#[derive(Clone, Default)]
pub struct Log {
    words: Arc<Mutex<Vec<String>>>,
    /// For guards to read.
    pub level: u32,
}

impl Log {
    pub fn say(&self, word: impl Display) {
        self.words.lock().unwrap().push(word.to_string());
    }

    /// Says `word` on the way to a value.
    pub fn pass<T>(&self, word: &str, value: T) -> T {
        self.say(word);
        value
    }

    /// All that was said since the last call.
    pub fn take(&self) -> String {
        std::mem::take(&mut *self.words.lock().unwrap()).join(" ")
    }

    pub fn token(&self, name: &'static str) -> Token {
        Token { name, log: self.clone() }
    }
}

/// Hears an exit as `-State` and an entry as `+State`.
impl<S: Display> Observer<S> for Log {
    fn exited(&mut self, state: S) {
        self.say(format_args!("-{state}"));
    }

    fn entered(&mut self, state: S) {
        self.say(format_args!("+{state}"));
    }
}

/// Data with no traits, which says `~name` when it drops.
pub struct Token {
    pub name: &'static str,
    log: Log,
}

impl Drop for Token {
    fn drop(&mut self) {
        self.log.say(format_args!("~{}", self.name));
    }
}

/// The exits and entries that a call of `step_with` or `tick_with` reports.
pub fn moves<T>(call: impl FnOnce(&mut Log) -> T) -> String {
    let mut log = Log::default();
    call(&mut log);
    log.take()
}

/// Is pending once, on the way to `value`.
pub async fn later<T>(value: T) -> T {
    let mut has_waited = false;
    let wait = |_: &mut Context| {
        if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
    };
    std::future::poll_fn(wait).await;
    value
}

/// Polls `future` until it is ready, or drops it once it has been pending `waits` times.
pub fn give_up_after<F: Future>(waits: usize, future: F) -> Option<F::Output> {
    let mut future = pin!(future);
    (0..waits).find_map(|_| match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    })
}

pub fn block_on<F: Future>(future: F) -> F::Output {
    give_up_after(1_000, future).expect("the future ends")
}
