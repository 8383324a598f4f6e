//! Tells a test which parts of a chart it never ran.

use core::fmt;
use core::marker::PhantomData;
use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use crate::__private::Shape;
use crate::{InnerRule, Inside, Observer, Path, Rule, State};

/// An observer that remembers which states were entered and which rules fired.
///
/// Pass it to `start_with`, `step_with` and `tick_with`. One value can watch any number of
/// machines of one type, and adds their runs up. Each arm of a `random` counts as a rule, and a
/// `when` or `always` that merely holds has not fired. An `ignore` or `defer` also counts when it is
/// [upheld](Observer::upheld). It displays as a report of what is missing.
///
/// A sub-machine's states and rules count from the first time that it runs, and separately for each
/// host. The report gives their paths, such as `Slam/Windup`.
///
/// ```
/// use fsm_runtime::{Coverage, fsm};
///
/// fsm! {
///     machine Switch {
///         events { Flip }
///         state Off { on Flip => On; }
///         state On { on Flip => Off; }
///     }
/// }
///
/// let mut coverage = Coverage::new();
/// let mut switch = Switch::start_with(&mut coverage);
/// switch.step_with(SwitchEvent::Flip, &mut coverage);
/// assert_eq!(
///     coverage.to_string(),
///     "Switch: 2 of 2 states entered, 1 of 2 rules fired\n  never fired in On: on Flip => Off",
/// );
///
/// switch.step_with(SwitchEvent::Flip, &mut coverage);
/// coverage.assert_complete();
/// ```
#[derive(Clone)]
pub struct Coverage<S> {
    own: Marks,
    states: PhantomData<S>,
}

/// What has run of one machine, or of one use of a sub-machine.
#[derive(Clone)]
struct Marks {
    entered: Vec<bool>,
    fired: Vec<bool>,
    /// By the host's position and the chart's fingerprint.
    sub_machines: BTreeMap<(usize, u64), SubMachine>,
}

#[derive(Clone)]
struct SubMachine {
    /// `Slam/`
    prefix: String,
    shape: &'static Shape,
    marks: Marks,
}

impl Marks {
    fn new(states: usize, rules: usize) -> Self {
        Self {
            entered: vec![false; states],
            fired: vec![false; rules],
            sub_machines: BTreeMap::new(),
        }
    }

    /// The sub-machines at every depth, in written order.
    fn all_inside(&self) -> Vec<&SubMachine> {
        let mut all = Vec::new();
        for sub_machine in self.sub_machines.values() {
            all.push(sub_machine);
            all.extend(sub_machine.marks.all_inside());
        }
        all
    }

    /// These are the marks of the machine with the states `names`, in which `path` begins.
    fn mark(&mut self, prefix: &str, names: &[&str], path: Path<'_>, what: Inside) {
        let Some(position) = names.iter().position(|&name| name == path.name) else { return };
        let Some(shape) = path.hosted else {
            self.entered[position] |= what == Inside::Entered;
            return;
        };
        let inner = self.sub_machines.entry((position, shape.fingerprint)).or_insert_with(|| {
            let marks = Self::new(shape.names.len(), shape.transitions.count());
            SubMachine { prefix: format!("{prefix}{}/", path.name), shape, marks }
        });
        if let Inside::Fired(rule) | Inside::Upheld(rule) = what
            && path.inner.is_none_or(|next| next.hosted.is_none())
        {
            inner.marks.fired[rule.transition] = true;
        } else if let Some(&next) = path.inner {
            inner.marks.mark(&inner.prefix, shape.names, next, what);
        }
    }
}

impl<S: State> Coverage<S> {
    /// Starts with nothing covered.
    #[must_use]
    pub fn new() -> Self {
        Self { own: Marks::new(S::ALL.len(), S::TRANSITIONS.count()), states: PhantomData }
    }

    /// The machine's own states that were never entered, in written order.
    pub fn missed_states(&self) -> impl Iterator<Item = S> {
        unmarked(&self.own.entered).map(|position| S::ALL[position])
    }

    /// The machine's own rules that never fired.
    pub fn missed_rules(&self) -> impl Iterator<Item = Rule<S>> {
        unmarked(&self.own.fired).map(Rule::new)
    }

    /// The path of each state of a sub-machine that was never entered, such as `Slam/Windup`.
    pub fn missed_inner_states(&self) -> impl Iterator<Item = String> {
        self.own.all_inside().into_iter().flat_map(|SubMachine { prefix, shape, marks }| {
            unmarked(&marks.entered).map(move |state| format!("{prefix}{}", shape.names[state]))
        })
    }

    /// Each rule of a sub-machine that never fired, after the path of its state. That is `Slam/` for
    /// a rule on the sub-machine itself.
    pub fn missed_inner_rules(&self) -> impl Iterator<Item = (String, InnerRule)> {
        self.own.all_inside().into_iter().flat_map(|SubMachine { prefix, shape, marks }| {
            unmarked(&marks.fired).map(move |transition| {
                let rules = shape.transitions;
                let (text, source) = (rules.text(transition), rules.source(transition));
                let state = shape.names.get(source).copied().unwrap_or_default();
                (format!("{prefix}{state}"), InnerRule { text, transition })
            })
        })
    }

    /// Whether every state was entered and every rule fired, in the sub-machines too.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.all_marks().all(|it| !it.entered.contains(&false) && !it.fired.contains(&false))
    }

    fn all_marks(&self) -> impl Iterator<Item = &Marks> {
        self.own.all_inside().into_iter().map(|inner| &inner.marks).chain([&self.own])
    }

    /// Fails a test that has left part of the chart out.
    ///
    /// # Panics
    ///
    /// Unless [`is_complete`](Self::is_complete), with the list of what never ran.
    #[track_caller]
    pub fn assert_complete(&self) {
        assert!(self.is_complete(), "{self}");
    }
}

fn unmarked(marks: &[bool]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(|&index| !marks[index])
}

impl<S: State> Default for Coverage<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: State> Observer<S> for Coverage<S> {
    fn fired(&mut self, rule: Rule<S>) {
        self.own.fired[rule.transition] = true;
    }

    fn upheld(&mut self, rule: Rule<S>) {
        self.fired(rule);
    }

    fn entered(&mut self, state: S) {
        self.own.entered[state.position()] = true;
    }

    fn inside(&mut self, _: S, path: Path<'_>, what: Inside) {
        self.own.mark("", S::NAMES, path, what);
    }
}

impl<S: State> fmt::Display for Coverage<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = || self.all_marks().flat_map(|marks| &marks.entered);
        let rules = || self.all_marks().flat_map(|marks| &marks.fired);
        write!(
            f,
            "{}: {} of {} states entered, {} of {} rules fired",
            S::MACHINE,
            states().filter(|&&entered| entered).count(),
            states().count(),
            rules().filter(|&&fired| fired).count(),
            rules().count(),
        )?;
        for state in self.missed_states() {
            write!(f, "\n  never entered: {state}")?;
        }
        for path in self.missed_inner_states() {
            write!(f, "\n  never entered: {path}")?;
        }
        for rule in self.missed_rules() {
            write!(f, "\n  never fired in {}: {rule}", rule.source().map_or(S::MACHINE, S::name))?;
        }
        for (path, rule) in self.missed_inner_rules() {
            write!(f, "\n  never fired in {path}: {rule}")?;
        }
        Ok(())
    }
}

impl<S: State> fmt::Debug for Coverage<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Coverage");
        fields.field("missed_states", &self.missed_states().collect::<Vec<_>>());
        fields.field("missed_rules", &self.missed_rules().collect::<Vec<_>>());
        if !self.own.sub_machines.is_empty() {
            fields.field("missed_inner_states", &self.missed_inner_states().collect::<Vec<_>>());
            fields.field("missed_inner_rules", &self.missed_inner_rules().collect::<Vec<_>>());
        }
        fields.finish()
    }
}
