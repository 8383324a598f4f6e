//! Writes the trace that `cargo fsm replay` reads.

use core::fmt;
use core::marker::PhantomData;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::vec::Vec;

use crate::__private::tell_active;
use crate::place::Place;
use crate::{Elapsed, Inside, Observer, Overrun, Rule, State, Statechart};

/// An observer that writes one run of one machine as a trace, for `cargo fsm replay`.
///
/// Pass it to `start_with` and to every `step_with` and `tick_with`, then call
/// [`finish`](Self::finish). A failed write never disturbs the machine: recording stops, and
/// `finish` returns the error. The writer is flushed after each step, so a run that is killed
/// leaves its whole steps behind. For a machine that is running already, begin with
/// [`resume`](Self::resume).
///
/// What happens in sub-machines is recorded too. Refused rules are recorded only by
/// [`with_refusals`](Self::with_refusals) and [`create_with_refusals`](Self::create_with_refusals).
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
    has_refusals: bool,
    /// The hosts that lead to each sub-machine that a `use` line has named.
    named: Vec<Vec<&'static str>>,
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

    /// The same, and also records each rule that is [refused](Observer::refused).
    ///
    /// # Errors
    ///
    /// Those of [`File::create`].
    pub fn create_with_refusals(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::with_refusals(BufWriter::new(File::create(path)?)))
    }
}

impl<S: State, W: Write> Recorder<S, W> {
    /// Records to `writer`, in many small writes: buffer it if those are costly.
    pub fn new(writer: W) -> Self {
        Self::begin(writer, false)
    }

    /// The same, and also records each rule that is [refused](Observer::refused), so that a replay
    /// can show why it didn't fire.
    pub fn with_refusals(writer: W) -> Self {
        Self::begin(writer, true)
    }

    fn begin(writer: W, has_refusals: bool) -> Self {
        let mut recorder = Self {
            writer: Ok(writer),
            waited: 0,
            unit: "",
            has_refusals,
            named: Vec::new(),
            states: PhantomData,
        };
        // A trace that needs no line of version 2 can be read by an older `cargo fsm`.
        let version = if has_refusals || S::HAS_SUB_MACHINES { 2 } else { 1 };
        recorder.write(format_args!("fsm-trace {version} {} {:016x}", S::MACHINE, S::FINGERPRINT));
        recorder
    }

    /// Goes on with a machine that this recorder has not followed: one that was loaded from a save,
    /// rolled back, or started without it. Call it before that machine's next `step_with` or
    /// `tick_with`. It records the active states, those of sub-machines too, and no data.
    pub fn resume(&mut self, machine: &impl Statechart<State = S>) {
        self.record(format_args!("resume"));
        tell_active(machine, self);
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

    /// Says which machine each host on the path runs, the first time that it is met.
    fn name_sub_machines(&mut self, path: crate::Path<'_>) {
        for (depth, host) in path.steps().enumerate() {
            let Some(shape) = host.hosted else { break };
            let hosts = path.names().take(depth + 1);
            if !self.named.iter().any(|named| hosts.clone().eq(named.iter().copied())) {
                let hosts: Vec<_> = hosts.collect();
                let prefix = hosts.join("/");
                self.record(format_args!(
                    "use {prefix}/ {} {:016x}",
                    shape.machine, shape.fingerprint
                ));
                self.named.push(hosts);
            }
        }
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
        self.record(format_args!("fire {} {}", rule.transition, first_line(rule.text())));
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

    fn failed(&mut self) {
        self.commit(format_args!("fail"));
    }

    fn refused(&mut self, rule: Rule<S>) {
        if self.has_refusals {
            self.commit(format_args!("refuse {} {}", rule.transition, first_line(rule.text())));
        }
    }

    fn inside(&mut self, _: S, path: crate::Path<'_>, what: Inside) {
        self.name_sub_machines(path);
        let place = Place(path);
        match what {
            Inside::Exited => self.record(format_args!("exit {place}")),
            Inside::Fired(rule) => {
                let text = first_line(rule.text);
                self.record(format_args!("fire {place} {} {text}", rule.transition));
            }
            Inside::Entered => self.record(format_args!("enter {place}")),
            Inside::Stepped => self.commit(format_args!("step {place}")),
            Inside::Ignored(event) => {
                self.commit(format_args!("ignore {place} {}", event.unwrap_or("_")));
            }
            Inside::Refused(rule) if self.has_refusals => {
                let text = first_line(rule.text);
                self.commit(format_args!("refuse {place} {} {text}", rule.transition));
            }
            Inside::Refused(_) | Inside::Upheld(_) => {}
        }
    }
}

/// A rule's text is only for people. A string literal in it may span lines.
fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
