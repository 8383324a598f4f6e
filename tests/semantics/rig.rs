//! Runs one chart as a plain, a fallible and an async machine, and makes it fail at a chosen point.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use fsm_runtime::{Millis, Outcome, Random, Statechart};

use crate::support::{Log, later};

#[derive(Clone, Copy, Debug)]
pub enum Signal {
    Go,
    Next,
    Back,
    Load(u32),
    Halt,
    Echo,
}

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Step(Signal),
    Tick(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Panic,
    Error,
    DroppedFuture,
}

/// The context. A chart's code passes named points, and the fault strikes at one of them.
#[derive(Clone, Default)]
pub struct Site {
    /// The points, and between them the exits and entries that an observer hears.
    pub log: Log,
    /// How many points to let by, and what happens at the next.
    pub fuse: Option<(usize, Fault)>,
    pub dice: Dice,
    pub level: u32,
    /// Whether the chart's `when` rules and `tick` blocks are to do anything.
    pub polls: bool,
    /// State data holds clones of this, so that they can be counted.
    pub lease: Rc<()>,
}

impl Site {
    /// The same situation, with an empty log.
    pub fn fork(&self) -> Self {
        Self { log: Log::default(), ..self.clone() }
    }

    fn strike(&mut self, point: &str) -> Option<Fault> {
        self.log.say(point);
        let (left, fault) = self.fuse.take()?;
        self.fuse = left.checked_sub(1).map(|left| (left, fault));
        self.fuse.is_none().then_some(fault)
    }

    /// A point at which any fault is a panic.
    pub fn plain(&mut self, point: &str) {
        if self.strike(point).is_some() {
            resume_unwind(Box::new(Fault::Panic));
        }
    }

    pub fn fallible(&mut self, point: &str) -> Result<(), Fault> {
        match self.strike(point) {
            None => Ok(()),
            Some(Fault::Panic) => resume_unwind(Box::new(Fault::Panic)),
            Some(fault) => Err(fault),
        }
    }

    pub async fn waiting(&mut self, point: &str) -> Result<(), Fault> {
        match later(self.fallible(point)).await {
            Err(Fault::DroppedFuture) => std::future::pending().await,
            result => result,
        }
    }
}

impl Random for Site {
    fn below(&mut self, bound: u32) -> u32 {
        self.dice.below(bound)
    }
}

/// A linear congruential generator, which is its own seed.
#[derive(Clone, Default)]
pub struct Dice(pub u64);

impl Random for Dice {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as u32 % bound
    }
}

/// One form of a chart. Its calls come to `None` if the fault struck.
pub trait Subject: Statechart<Time = Millis> + Clone + Debug + PartialEq {
    /// The faults that this form can suffer.
    const FAULTS: &[Fault];

    fn launch(site: &mut Site) -> Option<Self>;
    fn call(&mut self, call: Call, site: &mut Site) -> Option<Outcome>;
}

/// Catches a planted panic, and no other.
pub fn survive<T>(call: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|panic| if panic.is::<Fault>() { None } else { resume_unwind(panic) })
}

/// Declares the modules `plain`, `fallible` and `waiting`, each with a `Subject` named `Chart`.
///
/// `$chart!` is given the words before `machine`, a header, the `Site` method that passes a point,
/// and what follows a call of that method.
macro_rules! in_every_form {
    ($chart:ident) => {
        in_every_form!(@form plain $chart [] [] [] [Panic] Some);
        in_every_form!(@form fallible $chart [] [error: Fault;] [?] [Panic, Error] Result::ok);
        in_every_form!(
            @form waiting $chart [async] [error: Fault;] [.await?] [Panic, Error, DroppedFuture]
            crate::rig::poll_out
        );
    };
    (@form $form:ident $chart:ident $words:tt $header:tt $then:tt [$($fault:ident),*] $finish:path) => {
        pub mod $form {
            use std::rc::Rc;

            use fsm_runtime::{Millis, Outcome, fsm};

            use crate::rig::{Call, Fault, Signal, Site, Subject, survive};

            $chart!($words $header $form $then);

            impl Subject for Chart {
                const FAULTS: &[Fault] = &[$(Fault::$fault),*];

                fn launch(site: &mut Site) -> Option<Self> {
                    let observer = &mut site.log.clone();
                    survive(|| $finish(Self::start_with(site, observer)))
                }

                fn call(&mut self, call: Call, site: &mut Site) -> Option<Outcome> {
                    let observer = &mut site.log.clone();
                    survive(|| match call {
                        Call::Step(signal) => $finish(self.step_with(signal, site, observer)),
                        Call::Tick(dt) => $finish(self.tick_with(Millis(dt), site, observer)),
                    })
                }
            }
        }
    };
}
pub(crate) use in_every_form;

/// Runs a future to its end, or drops it if it waits for good.
pub fn poll_out<T>(future: impl Future<Output = Result<T, Fault>>) -> Option<T> {
    crate::support::give_up_after(500, future)?.ok()
}
