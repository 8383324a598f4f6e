//! Says in which sub-machine's save an error was met.

use core::fmt::{self, Write};

use serde_core::de::Error;

/// Puts the sub-machine's key before the message. Where the format discards messages, as postcard
/// does, that would only lose the error's kind.
pub fn placed<E: Error>(error: E, key: &str) -> E {
    let keeps_messages = length(&E::custom("")) != length(&E::custom(key));
    if keeps_messages {
        E::custom(format_args!("in the sub-machine `{key}`: {error}"))
    } else {
        error
    }
}

fn length(text: &dyn fmt::Display) -> Option<usize> {
    struct Counter(usize);

    impl Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }

    let mut counter = Counter(0);
    write!(counter, "{text}").ok().map(|()| counter.0)
}
