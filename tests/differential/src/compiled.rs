//! The charts as the macro compiles them, and their traces.

use std::future::{pending, poll_fn};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fsm_runtime::prelude::*;
use fsm_runtime::{Elapsed, Inside, Millis, Observer, Outcome, Overrun, Path, Rule, State, Ticks};

use crate::inputs::{self, Call, Event, Input};
use crate::world::{Failure, Line, Log, Status, World, optional};

pub struct Case {
    pub seed: u64,
    /// By machine, the passes that the macro was told to skip.
    pub skipped: &'static [&'static [&'static str]],
    start: Start,
}

type Start = fn(Call, &mut World, Option<&mut Listener>) -> Ending<Box<dyn Compiled>>;

/// The error is the call's last line.
type Ending<T> = Result<T, Line>;

/// Any of the machines, so that what drives them is compiled once.
trait Compiled: Described {
    fn call(&mut self, call: Call, world: &mut World, to: Option<&mut Listener>)
    -> Ending<Outcome>;

    fn end(self: Box<Self>, world: &mut World) -> Ending<()>;
}

trait Described {
    fn status(&self) -> Status;
}

impl Case {
    pub fn trace(&self, inputs: &[Input]) -> Vec<Line> {
        let mut world = World::default();
        let mut listener = Listener(world.log.clone());
        let mut machine: Option<Box<dyn Compiled>> = None;
        inputs::trace(inputs, |position, input| {
            world.begin(position, input);
            let listener = input.is_observed.then_some(&mut listener);
            let call = || match &mut machine {
                Some(_) if input.call == Call::ShutDown => {
                    machine.take().unwrap().end(&mut world).map(|()| Line::ShutDown)
                }
                Some(machine) => machine.call(input.call, &mut world, listener).map(Line::Returned),
                None => {
                    machine = Some((self.start)(input.call, &mut world, listener)?);
                    Ok(Line::Started)
                }
            };
            let (Ok(ending) | Err(ending)) = match catch_unwind(AssertUnwindSafe(call)) {
                Ok(ending) => ending,
                Err(panic) if panic.is::<Failure>() => Err(Line::Abandoned),
                Err(_) => panic!("seed {} panicked in call {position} of {inputs:?}", self.seed),
            };
            let mut lines = world.log.take();
            lines.push(ending);
            lines.extend(machine.as_ref().map(|machine| Line::Status(machine.status())));
            lines
        })
    }
}

/// For the charts that don't declare their events.
#[derive(Clone)]
enum ExistingEvent {
    A,
    B,
    C,
    Next,
    One(u32),
    Two(u32, u32),
    Named { x: u32 },
}

/// Stands in for the method that only a machine with a `defer` has.
trait WithoutStore {
    fn deferred(&self) -> usize {
        0
    }
}

impl<T: Described> WithoutStore for T {}

/// State data. It is not `Clone`, so a `move` has to move it.
struct Datum(u32);

/// Any of the time types, as a count of the units that the charts write.
trait Time {
    fn of(count: u32) -> Self;
    fn count(self) -> u32;
}

impl Time for Ticks {
    fn of(count: u32) -> Self {
        Self(count)
    }

    fn count(self) -> u32 {
        self.0
    }
}

impl Time for Millis {
    fn of(count: u32) -> Self {
        Self(count)
    }

    fn count(self) -> u32 {
        self.0
    }
}

impl Time for Duration {
    fn of(count: u32) -> Self {
        Self::from_nanos(count.into())
    }

    fn count(self) -> u32 {
        self.as_nanos().try_into().unwrap()
    }
}

impl World {
    async fn suspend(&mut self) {
        let mut has_suspended = false;
        let poll = |_: &mut Context| {
            if std::mem::replace(&mut has_suspended, true) {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        };
        poll_fn(poll).await;
    }

    fn panic_if_failing(&mut self, label: u32) {
        if let Err(failure) = self.check(label) {
            // Unlike `panic!`, this prints nothing.
            resume_unwind(Box::new(failure));
        }
    }

    async fn hang_if_failing(&mut self, label: u32) {
        if self.check(label).is_err() {
            pending().await
        }
    }
}

/// Runs an `async` call, and drops it if it hangs.
fn poll<T>(call: impl Future<Output = T>, log: &Log) -> Ending<T> {
    let mut call = pin!(call);
    loop {
        match call.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => return Ok(output),
            Poll::Pending if log.has_just_failed() => return Err(Line::Abandoned),
            Poll::Pending => log.push(Line::Suspended),
        }
    }
}

fn returned<T>(output: T, _: &Log) -> Ending<T> {
    Ok(output)
}

fn fallible<T>(output: Result<T, Failure>) -> Ending<T> {
    output.map_err(Line::Error)
}

fn infallible<T>(output: T) -> Ending<T> {
    Ok(output)
}

struct Listener(Log);

/// States are named `S1`, `S2` and so on.
fn number(state: impl State) -> usize {
    state.name()[1..].parse().unwrap()
}

impl<S: State> Observer<S> for Listener {
    fn exited(&mut self, state: S) {
        self.0.push(Line::Exited(number(state)));
    }

    fn fired(&mut self, rule: Rule<S>) {
        self.0.push(Line::Fired(rule.source().map_or(0, number), rule.text().to_owned()));
    }

    fn entered(&mut self, state: S) {
        self.0.push(Line::Entered(number(state)));
    }

    fn stepped(&mut self) {
        self.0.push(Line::Stepped);
    }

    fn ignored(&mut self, event: Option<&'static str>) {
        self.0.push(Line::Ignored(event));
    }

    fn waited(&mut self, time: Elapsed) {
        self.0.push(Line::Waited(time));
    }

    fn overran(&mut self, cause: Overrun) {
        self.0.push(Line::Overran(cause));
    }

    fn refused(&mut self, rule: Rule<S>) {
        self.0.push(Line::Refused(rule.source().map_or(0, number), rule.text().to_owned()));
    }

    fn inside(&mut self, host: S, path: Path, what: Inside) {
        self.hear_inside(host.name(), path, what);
    }
}

impl Listener {
    fn hear_inside(&mut self, host: &str, path: Path, what: Inside) {
        assert_eq!(path.names().next(), Some(host));
        let line = match what {
            Inside::Exited => Line::Exited(0),
            Inside::Fired(rule) => Line::Fired(0, rule.text().to_owned()),
            Inside::Entered => Line::Entered(0),
            Inside::Stepped => Line::Stepped,
            Inside::Ignored(event) => Line::Ignored(event),
            Inside::Refused(rule) => Line::Refused(0, rule.text().to_owned()),
            _ => return,
        };
        self.0.push(Line::Inside(path.to_string(), Box::new(line)));
    }
}

/// Takes a machine, and the names of its sub-machines.
macro_rules! describe {
    ($machine:ident $(, $inner:ident)*) => {
        impl Described for $machine {
            fn status(&self) -> Status {
                let mut active = Vec::new();
                for state in self.active() {
                    active.push(number(state));
                }
                let inner: &[Option<&dyn Described>] = &[$(self.$inner().map(|it| it as _)),*];
                Status {
                    active,
                    next_timeout: self.next_timeout().map(|time| time.count().into()),
                    deferred: self.deferred(),
                    is_polling: self.is_polling(),
                    is_done: self.is_done(),
                    sub_machines: statuses(inner),
                }
            }
        }
    };
}

fn statuses(machines: &[Option<&dyn Described>]) -> Vec<Status> {
    machines.iter().flatten().map(|machine| machine.status()).collect()
}

/// Defines `start` for the `Chart` that is in scope, and makes that `Compiled`.
macro_rules! adapt {
    ($event:ident, $time:ident, $finish:ident, $check:ident $(, $start_in:ident)?) => {
        fn start(
            _call: Call,
            world: &mut World,
            to: Option<&mut Listener>,
        ) -> Ending<Box<dyn Compiled>> {
            let log = &world.log.clone();
            $(if let Call::StartIn(state) = _call {
                let state = ChartState::from_name(&format!("S{state}")).unwrap();
                let machine = $check($finish(Chart::$start_in(state, world), log)?)?;
                return Ok(Box::new(machine.ok_or(Line::NotStarted)?));
            })?
            Ok(Box::new($check(match to {
                Some(listener) => $finish(Chart::start_with(world, listener), log)?,
                None => $finish(Chart::start(world), log)?,
            })?))
        }

        impl Compiled for Chart {
            fn call(
                &mut self,
                call: Call,
                world: &mut World,
                to: Option<&mut Listener>,
            ) -> Ending<Outcome> {
                let log = &world.log.clone();
                let own = |event| match event {
                    Event::A => $event::A,
                    Event::B => $event::B,
                    Event::C => $event::C,
                    Event::Next => $event::Next,
                    Event::One(x) => $event::One(x),
                    Event::Two(x, y) => $event::Two(x, y),
                    Event::Named { x } => $event::Named { x },
                    Event::Ping | Event::Echo(_) => unreachable!("it is internal"),
                };
                if let Call::Step(event) = call {
                    log.push(Line::Can(self.can(&own(event), world)));
                }
                $check(match (call, to) {
                    (Call::Step(it), Some(to)) => $finish(self.step_with(own(it), world, to), log),
                    (Call::Step(it), None) => $finish(self.step(own(it), world), log),
                    (Call::Tick(dt), Some(to)) => {
                        $finish(self.tick_with($time::of(dt), world, to), log)
                    }
                    (Call::Tick(dt), None) => $finish(self.tick($time::of(dt), world), log),
                    _ => unreachable!("a machine starts once, and ends once"),
                }?)
            }

            fn end(self: Box<Self>, world: &mut World) -> Ending<()> {
                let log = &world.log.clone();
                $check($finish((*self).shut_down(world), log)?)
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
