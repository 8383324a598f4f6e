//! The timeline that a story prints, and the observer that writes changes of state into it.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::rc::Rc;
use std::time::Duration;

use fsm_runtime::{Elapsed, Inside, Observer, Path, Rule, State};

use super::FRAME;

/// A second observer that the caller may attach to a machine: a `Recorder`, or a test's `Coverage`.
pub type Guest<'a, S> = Option<&'a mut dyn Observer<S>>;

/// All that watches one machine. A pair of observers is an observer, and so is an `Option`.
pub type Audience<'a, S> = (Narrator<S>, Guest<'a, S>);

/// The world's clock, and what has happened so far. Clones share both.
#[derive(Clone, Default)]
pub struct Timeline {
    now: Rc<Cell<Duration>>,
    /// The time that a line gets. It goes from a frame's start to its end as a machine is ticked,
    /// so that the story and a trace agree.
    date: Rc<Cell<Duration>>,
    lines: Rc<RefCell<Vec<String>>>,
}

impl Timeline {
    pub fn now(&self) -> Duration {
        self.now.get()
    }

    pub fn advance(&self, dt: Duration) {
        self.date.set(self.now());
        self.now.set(self.now() + dt);
    }

    /// A machine that has overslept acts when it wakes, whenever its timers were due.
    fn date_by(&self, clock: Duration) {
        self.date.set(if clock + FRAME < self.now() { self.now() } else { clock });
    }

    /// Stops a story that waits for something that never comes, as it may after a chart is edited.
    pub fn assert_not_stuck(&self) {
        assert!(self.now() < Duration::from_secs(180), "the story is stuck:\n{self}");
    }

    /// Begins a new part of the story.
    pub fn chapter(&self, title: &str) {
        self.lines.borrow_mut().extend([String::new(), title.to_owned()]);
    }

    pub fn note(&self, who: &str, what: impl Display) {
        let date = self.date.get();
        let (minutes, millis) = (date.as_secs() / 60, date.as_millis() % 60_000);
        let time = format!("{minutes:>3}:{:02}.{:02}", millis / 1000, millis % 1000 / 10);
        self.lines.borrow_mut().push(format!("{time}  {who:<7} {what}"));
    }

    /// The last `count` lines.
    pub fn tail(&self, count: usize) -> Vec<String> {
        let lines = self.lines.borrow();
        lines[lines.len().saturating_sub(count)..].to_vec()
    }

    /// The observers for a machine that goes by `name`.
    pub fn audience<'a, S>(&self, name: &'static str, guest: Guest<'a, S>) -> Audience<'a, S> {
        let (timeline, clock) = (self.clone(), self.now());
        self.date.set(clock);
        let inner = InnerStep::default();
        (Narrator { timeline, name, clock, old: vec![], new: vec![], cause: None, inner }, guest)
    }
}

impl Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines.borrow();
        lines.iter().skip_while(|line| line.is_empty()).try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// Logs each change of state, with the old state, the new one and the rule's trigger.
pub struct Narrator<S> {
    timeline: Timeline,
    name: &'static str,
    /// The world's time, as far as the machine has been told of it.
    clock: Duration,
    old: Vec<S>,
    new: Vec<S>,
    cause: Option<Rule<S>>,
    inner: InnerStep,
}

/// What has been told so far of a sub-machine's step.
#[derive(Default)]
struct InnerStep {
    /// The path of the innermost state that was left.
    old: Option<String>,
    new: Option<&'static str>,
    cause: Option<&'static str>,
}

impl<S: State> Observer<S> for Narrator<S> {
    fn exited(&mut self, state: S) {
        self.old.insert(0, state);
    }

    fn fired(&mut self, rule: Rule<S>) {
        self.cause.get_or_insert(rule);
        self.timeline.date_by(self.clock);
    }

    fn waited(&mut self, time: Elapsed) {
        if let Elapsed::Time(time) = time {
            self.clock += time;
            self.timeline.date_by(self.clock);
        }
    }

    fn entered(&mut self, state: S) {
        self.new.push(state);
    }

    fn stepped(&mut self) {
        let (old, new) = (std::mem::take(&mut self.old), std::mem::take(&mut self.new));
        let line = match self.cause.take() {
            None => format!("starts in {}", leaves(&new).join(" + ")),
            Some(_) if new.is_empty() => return,
            Some(rule) => change(&headline(&old), &headline(&new), rule.text()),
        };
        self.timeline.note(self.name, line);
    }

    fn inside(&mut self, _host: S, path: Path<'_>, what: Inside) {
        match what {
            Inside::Exited => _ = self.inner.old.get_or_insert_with(|| path.to_string()),
            Inside::Fired(rule) => _ = self.inner.cause.get_or_insert(rule.text()),
            Inside::Entered => self.inner.new = path.names().last(),
            Inside::Stepped => {
                if let InnerStep { old: Some(old), new: Some(new), cause: Some(rule) } =
                    std::mem::take(&mut self.inner)
                {
                    self.timeline.date_by(self.clock);
                    self.timeline.note(self.name, change(&old, new, rule));
                }
            }
            _ => {}
        }
    }
}

fn change(old: &str, new: &str, rule: &str) -> String {
    let trigger = rule.split(" => ").next().unwrap_or_default();
    format!("{:<27} {trigger}", format!("{old} -> {new}"))
}

fn leaves<S: State>(states: &[S]) -> Vec<&'static str> {
    let is_leaf = |state: &&S| states.iter().all(|other| other.parent() != Some(**state));
    states.iter().filter(is_leaf).map(|state| state.name()).collect()
}

/// Names the innermost of `states`, or where there are several such, the outermost.
fn headline<S: State>(states: &[S]) -> String {
    if let [leaf] = leaves(states)[..] {
        return leaf.to_owned();
    }
    let is_outermost = |state: &&S| state.parent().is_none_or(|parent| !states.contains(&parent));
    states.iter().filter(is_outermost).map(|state| state.name()).collect::<Vec<_>>().join(" + ")
}
