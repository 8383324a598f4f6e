//! Writes the trace that `cargo fsm replay` reads.

use core::fmt;
use core::marker::PhantomData;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Elapsed, Observer, Overrun, Rule, State};

/// An observer that writes one run of one machine as a trace, for `cargo fsm replay`.
///
/// Pass it to `start_with` and to every `step_with` and `tick_with`, then call
/// [`finish`](Self::finish). A failed write never disturbs the machine: recording stops, and
/// `finish` returns the error. The writer is flushed after each step, so a run that is killed
/// leaves its whole steps behind.
///
/// ```
/// use core::time::Duration;
/// use fsm_runtime::{Recorder, fsm};
///
/// fsm! {
///     machine Fuse {
///         state Burning { after 2s => Spent; }
///         final state Spent;
///     }
/// }
///
/// let mut recorder = Recorder::new(Vec::new());
/// let mut fuse = Fuse::start_with(&mut recorder);
/// fuse.tick_with(Duration::from_secs(2), &mut recorder);
/// let trace = String::from_utf8(recorder.finish()?)?;
/// assert!(trace.contains("wait 2000000000 ns\nexit Burning\nfire 0 after 2s => Spent\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a trace is complete only after `finish`"]
pub struct Recorder<S, W = BufWriter<File>> {
    /// The first error takes the writer's place.
    writer: io::Result<W>,
    /// Time not yet written, so that a run of quiet frames takes one line.
    waited: u128,
    unit: &'static str,
    states: PhantomData<S>,
}

impl<S: State> Recorder<S> {
    /// Records to a file, which is created or emptied.
    ///
    /// # Errors
    ///
    /// Those of [`File::create`].
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::new(BufWriter::new(File::create(path)?)))
    }
}

impl<S: State, W: Write> Recorder<S, W> {
    /// Records to `writer`, in many small writes: buffer it if those are costly.
    pub fn new(writer: W) -> Self {
        let mut recorder = Self { writer: Ok(writer), waited: 0, unit: "", states: PhantomData };
        recorder.write(format_args!("fsm-trace 1 {} {:016x}", S::MACHINE, S::FINGERPRINT));
        recorder
    }

    /// Ends the trace, flushes the writer and gives it back.
    ///
    /// # Errors
    ///
    /// The first error of any write since the recorder was made.
    pub fn finish(mut self) -> io::Result<W> {
        self.commit(format_args!("end"));
        self.writer
    }

    fn record(&mut self, line: fmt::Arguments<'_>) {
        let waited = core::mem::take(&mut self.waited);
        let unit = self.unit;
        if waited > 0 {
            self.write(format_args!("wait {waited} {unit}"));
        }
        self.write(line);
    }

    /// Records the last line of a step, and sends the step on its way.
    fn commit(&mut self, line: fmt::Arguments<'_>) {
        self.record(line);
        if let Ok(writer) = &mut self.writer
            && let Err(error) = writer.flush()
        {
            self.writer = Err(error);
        }
    }

    fn write(&mut self, line: fmt::Arguments<'_>) {
        if let Ok(writer) = &mut self.writer
            && let Err(error) = writeln!(writer, "{line}")
        {
            self.writer = Err(error);
        }
    }
}

impl<S: State, W: Write> Observer<S> for Recorder<S, W> {
    fn exited(&mut self, state: S) {
        self.record(format_args!("exit {}", state.name()));
    }

    fn fired(&mut self, rule: Rule<S>) {
        // The text is only for people. A string literal in it may span lines.
        let text = rule.text().lines().next().unwrap_or_default();
        self.record(format_args!("fire {} {text}", rule.transition));
    }

    fn entered(&mut self, state: S) {
        self.record(format_args!("enter {}", state.name()));
    }

    fn stepped(&mut self) {
        self.commit(format_args!("step"));
    }

    fn ignored(&mut self, event: Option<&'static str>) {
        self.commit(format_args!("ignore {}", event.unwrap_or("_")));
    }

    fn waited(&mut self, time: Elapsed) {
        let (count, unit) = match time {
            Elapsed::Time(time) => (time.as_nanos(), "ns"),
            Elapsed::Ticks(ticks) => (ticks.into(), "ticks"),
        };
        (self.waited, self.unit) = (self.waited.saturating_add(count), unit);
    }

    fn overran(&mut self, cause: Overrun) {
        self.commit(format_args!("overrun {cause:?}"));
    }
}
