//! A seeded random chart, as data. It displays as the macro's input, and its code is simple enough
//! for the test to evaluate on the interpreter's behalf.

mod code;
mod hosts;
mod rules;
mod states;
mod targets;
mod text;
mod timers;

use fastrand::Rng;
pub use fsm_core::chart::{ChoiceKind, Response};

/// Of each hundred seeds, so many come first whose charts are not composed.
pub const PLAIN_SEEDS: u64 = 33;

/// Whether the seed's chart may have sub-machines, `pause` and `choose`.
pub fn is_composed(seed: u64) -> bool {
    seed % 100 >= PLAIN_SEEDS
}

/// A machine, and after it those that it uses.
pub struct Family {
    pub sketches: Vec<Sketch>,
}

pub struct Sketch {
    pub style: Style,
    /// Numbered as the macro numbers them: in written order, the machine first.
    pub states: Vec<State>,
}

/// What holds for a whole chart. The macro writes other code where a feature is missing altogether.
#[derive(Clone)]
pub struct Style {
    pub name: &'static str,
    /// Past this many states, the tree is finished with as few more as it takes.
    size: usize,
    pub shape: Shape,
    pub is_async: bool,
    pub fault: Option<Fault>,
    pub unit: Unit,
    /// It then fits inside a machine with any unit.
    pub is_timeless: bool,
    pub declares_events: bool,
    pub event_type: String,
    pub has_start_in: bool,
    has_parameter: bool,
    has_machine_exit: bool,
    has_hosts: bool,
    has_pause: bool,
    /// Whether it has `choose`, and guards on arms.
    has_choices: bool,
    pub queue: usize,
    /// The room for deferred events, if it may have `defer` rules.
    pub store: Option<usize>,
    pub has_internal: bool,
    has_ignore: bool,
    has_catch: bool,
    has_named_timers: bool,
    has_always: bool,
    has_when: bool,
    has_timers: bool,
    has_work: bool,
    has_raises: bool,
    has_data: bool,
    has_elapsed: bool,
    /// Whether every region has a final state, which seldom happens by chance.
    regions_finish: bool,
    /// Whether every state with children has a deep history with a default, which is as rare.
    has_deep_defaults: bool,
    /// Whether it has no queue and no timer that may be zero, and so may need no step limit.
    is_calm: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Flat,
    Nested,
    Regions,
}

/// How the chart's code fails.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Error,
    Panic,
    /// It never wakes, and the call is dropped.
    Hang,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Nanoseconds,
    Milliseconds,
    Ticks,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Leaf,
    Compound,
    Parallel,
    Final,
}

#[derive(Default)]
pub struct State {
    pub kind: Kind,
    pub parent: usize,
    pub children: Vec<usize>,
    pub parameters: usize,
    pub lets: Vec<Code>,
    pub host: Option<Host>,
    pub pause: Option<Condition>,
    pub guard: Option<Condition>,
    /// Known before its declaration is made up, since any code can name it.
    pub timer: Option<NamedTimer>,
    pub initial: Vec<Target>,
    pub history: Option<History>,
    pub entry: Vec<Code>,
    pub exit: Vec<Code>,
    pub tick: Vec<Code>,
    pub rules: Vec<Rule>,
}

pub struct Host {
    /// The sub-machine's position in the family.
    #[allow(dead_code, reason = "the text has only its name")]
    pub machine: usize,
    pub style: Style,
    /// Whether it says `use async`.
    pub is_async: bool,
    pub argument: Option<Code>,
}

/// A state has at most one, so it goes by its state's number.
#[derive(Clone, Copy)]
pub struct NamedTimer {
    pub has_time: bool,
}

pub struct History {
    pub is_deep: bool,
    /// Known before the default is made up, since an `initial` can only name a history with one.
    pub has_default: bool,
    pub default: Vec<Target>,
}

pub struct Rule {
    pub trigger: Trigger,
    pub response: Response,
    /// Joined by `&&`.
    pub guard: Vec<Clause>,
    pub reenters: bool,
    /// None, one, or those of a `random` or a `choose`.
    pub arms: Vec<Arm>,
    /// Only for several arms.
    pub choice: ChoiceKind,
    pub action: Option<Code>,
}

pub enum Trigger {
    On(Vec<Alternative>),
    After(Delay),
    Every(Delay),
    /// The declaration of a state's named timer, which the macro counts among its rules.
    Timer(usize, Option<Delay>),
    Timeout(usize),
    Catch(ErrorPattern),
    When,
    Always,
    Done,
}

pub enum Delay {
    Literal(u32),
    Computed(Code),
    /// A literal with a unit, plus a computed time.
    Sum(u32, Code),
    Optional(Code),
}

/// An error holds the label of the code that failed.
#[derive(Clone, Copy)]
pub enum ErrorPattern {
    Any,
    Below(u32),
    /// It binds the label as `x`.
    Label,
}

/// Part of an or-pattern. Those from `One` on bind `x`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Alternative {
    Any,
    Unit(&'static str),
    SmallOne,
    One,
    LargeOne,
    FirstOfTwo,
    SecondOfTwo,
    Named,
    Echo,
}

pub struct Arm {
    pub weight: Weight,
    pub guard: Option<Condition>,
    pub targets: Vec<Target>,
}

pub enum Weight {
    Literal(u32),
    Computed(Value),
}

pub struct Target {
    pub state: usize,
    /// Whether it is the history of that state.
    pub is_history: bool,
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Value(Code),
    Move(Field),
}

pub enum Clause {
    /// `let Some(name) = world.peek(value)`
    Let(char, Value),
    Test(Condition),
}

pub enum Condition {
    True,
    /// Depends on the world, so any code that runs may change it.
    Flag(Value),
    IsEven(Value),
    HasLasted(usize, u32),
    /// `elapsed!() > 2ms`
    HasOutlasted(#[allow(dead_code, reason = "only the stand-in needs the state")] usize, u32),
    IsRunning(usize),
    Active(usize),
    /// The named guard of that state.
    Named(usize),
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
}

/// A state, and a position among its parameters and `let`s.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field(pub usize, pub usize);

#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Number(u32),
    Field(Field),
    Binding(char),
    Elapsed(usize),
    /// What is left on a named timer, or `STOPPED`.
    Remaining(usize),
    /// Only in weights and times.
    Active(usize),
    /// Whether the sub-machine of that state is done.
    IsDone(usize),
    Dt,
}

pub const STOPPED: u32 = 9;

/// Logs what it reads, gets a number from the world, and does the rest in this order.
#[derive(Default)]
pub struct Code {
    pub label: u32,
    pub reads: Vec<Value>,
    pub writes: Option<Field>,
    /// Whether it returns here if the number is odd.
    pub may_return: bool,
    /// The code logs its outcome.
    pub send: Option<Raise>,
    pub raises: Vec<Raise>,
    pub requests: Vec<Request>,
    pub suspends: bool,
    pub may_fail: bool,
}

#[derive(Clone, Copy)]
pub struct Raise {
    /// `One`, `Two` and `Echo` carry the code's number.
    pub event: &'static str,
    /// Otherwise it is raised only for a small number.
    pub is_certain: bool,
}

/// A `start!` or `stop!`. The code then logs what is left on the timer.
#[derive(Clone, Copy)]
pub struct Request {
    pub timer: usize,
    pub kind: RequestKind,
    /// Otherwise it is made only for an even number.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RequestKind {
    Restart,
    StartLiteral(u32),
    /// With half the code's number.
    StartComputed,
    Stop,
}

struct Builder {
    rng: Rng,
    style: Style,
    /// The machines that it can use, by position in the family.
    usable: Vec<(usize, Style)>,
    states: Vec<State>,
    labels: u32,
}

impl Rule {
    /// One with no guard, no target and no action.
    fn new(trigger: Trigger, response: Response) -> Self {
        Self {
            trigger,
            response,
            guard: Vec::new(),
            reenters: false,
            arms: Vec::new(),
            choice: ChoiceKind::Random,
            action: None,
        }
    }
}

impl Style {
    fn new(seed: u64, rng: &mut Rng) -> Self {
        let shapes = [Shape::Regions, Shape::Nested, Shape::Regions, Shape::Flat];
        let is_async = matches!(seed % 10, 2 | 6 | 9);
        let is_calm = matches!(seed % 16, 1 | 3 | 11);
        let has_catch = matches!(seed % 5, 0 | 2) && !is_calm;
        let fault = match rng.u8(0..10) {
            _ if has_catch => Some(Fault::Error),
            0..3 => Some(Fault::Error),
            3..8 if is_async => Some(Fault::Hang),
            3..6 => Some(Fault::Panic),
            _ => None,
        };
        let store = (matches!(seed % 7, 0 | 2 | 5) && !is_calm).then(|| rng.usize(1..4));
        let [has_internal, has_ignore, has_named_timers] = [(); 3].map(|()| rng.bool());
        let mut mostly = || rng.u8(0..10) < 7;
        let is_composed = is_composed(seed);
        let has_hosts = is_composed && seed % 6 != 2;
        let declares_events = mostly();
        Self {
            name: "Chart",
            size: if has_hosts { 7 } else { 11 },
            shape: shapes[seed as usize % shapes.len()],
            is_async,
            fault,
            unit: [Unit::Ticks, Unit::Milliseconds, Unit::Nanoseconds][seed as usize % 3],
            is_timeless: false,
            declares_events,
            event_type: if declares_events { "ChartEvent" } else { "ExistingEvent" }.to_owned(),
            has_start_in: if is_composed { seed % 3 != 1 } else { seed % 11 == 4 },
            has_parameter: false,
            has_machine_exit: is_composed,
            has_hosts,
            has_pause: is_composed && seed % 8 != 4,
            has_choices: is_composed,
            queue: if mostly() { 16 } else { 2 },
            store,
            has_internal,
            has_ignore,
            has_catch,
            has_named_timers,
            has_always: mostly() && seed % 16 != 11,
            has_when: mostly(),
            has_timers: mostly() || mostly(),
            has_work: mostly(),
            has_raises: mostly() && !is_calm,
            has_data: mostly(),
            has_elapsed: mostly(),
            regions_finish: matches!(seed % 8, 2 | 4),
            has_deep_defaults: seed % 16 == 13,
            is_calm,
        }
    }
}

impl Builder {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(0..100) < percent
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(0..options.len())]
    }

    /// `state`, its parent, and so on up to the machine.
    fn lineage(&self, state: usize) -> Vec<usize> {
        let parent = |&state: &usize| (state > 0).then(|| self.states[state].parent);
        std::iter::successors(Some(state), parent).collect()
    }
}
