//! Gives each finding the level that the chart's attributes ask for.

use super::scope::Scope;
use crate::chart::{Chart, EventId, GuardId, RuleId, StateId, TimerId};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Subject};
use crate::hash::Set;
use crate::lint::{Level, Lint, Setting};

/// What a finding is about.
#[derive(Clone, Copy)]
pub enum Place {
    State(StateId),
    Rule(RuleId),
    Guard(GuardId),
    Event(EventId),
    Timer(TimerId),
    /// By its position.
    Assertion(usize),
}

pub struct Reporter<'a> {
    chart: &'a Chart,
    diagnostics: &'a mut Diagnostics,
    /// The `expect`s that were met, or that can't be judged.
    fulfilled: Set<*const Setting>,
}

impl<'a> Reporter<'a> {
    pub fn new(chart: &'a Chart, diagnostics: &'a mut Diagnostics) -> Self {
        Self { chart, diagnostics, fulfilled: Set::default() }
    }

    /// `Allow`, `Expect`, `Warn` or `Deny`.
    pub fn level(&self, lint: Lint, place: Place) -> Level {
        let scope = self.scope(place);
        // The first release's `fsm::all` could not name this lint.
        let is_new = lint == Lint::SpentTimer && self.chart.may_be_of_first_release();
        let level_of = |it: &Setting| {
            if is_new && it.lint.is_none() { it.level.min(Level::Warn) } else { it.level }
        };
        let mut levels = scope.settings().filter(|it| it.covers(lint)).map(level_of);
        let level = match levels.next() {
            None => lint.default_level(),
            Some(Level::Deny | Level::Forbid) => Level::Deny,
            // rustc would deny it, but such charts have always compiled.
            Some(_) if levels.any(|outer| self.forbids(outer)) => Level::Warn,
            Some(level) => level,
        };
        match self.diagnostics.capped(level) {
            Level::Warn if scope.allows_warnings() => Level::Allow,
            level => level,
        }
    }

    /// Reports a finding. `describe` is called only if someone will read it.
    pub fn report(&mut self, lint: Lint, place: Place, describe: impl FnOnce() -> Diagnostic) {
        if let Some(severity) = self.severity(lint, place) {
            self.report_as(severity, lint, place, describe);
        }
    }

    /// Reports a finding of a kind that a release did not know, and that so can only warn.
    pub fn advise(&mut self, lint: Lint, place: Place, describe: impl FnOnce() -> Diagnostic) {
        if self.severity(lint, place).is_some() && !self.scope(place).allows_warnings() {
            self.report_as(Severity::Warning, lint, place, describe);
        }
    }

    fn report_as(
        &mut self,
        severity: Severity,
        lint: Lint,
        place: Place,
        describe: impl FnOnce() -> Diagnostic,
    ) {
        let (name, item) = (lint.name(), place.kind());
        let finding = if self.diagnostics.is_full() {
            Diagnostic::error(&self.chart.root().ident, format!("`fsm::{name}` finds more"))
        } else {
            describe().note(format!("if this is meant, put `#[allow(fsm::{name})]` on the {item}"))
        };
        self.push(finding, severity, Some(lint), place.subject());
    }

    /// The severity of a finding; `None` if it is allowed, or expected.
    pub fn severity(&mut self, lint: Lint, place: Place) -> Option<Severity> {
        let setting = self.scope(place).settings().find(|it| it.covers(lint));
        self.fulfilled.extend(setting.map(std::ptr::from_ref));
        match self.level(lint, place) {
            Level::Allow | Level::Expect => None,
            Level::Warn => Some(Severity::Warning),
            Level::Deny | Level::Forbid => Some(Severity::Error),
        }
    }

    /// Warns about the machine as a whole.
    pub fn warn(&mut self, finding: Diagnostic) {
        self.warn_in(Scope::of_state(self.chart, StateId::ROOT), finding);
    }

    pub fn unfulfilled_expectations(&mut self) {
        for scope in Scope::with_settings(self.chart) {
            for setting in scope.own_settings().filter(|it| it.level == Level::Expect) {
                if !self.fulfilled.contains(&std::ptr::from_ref(setting)) {
                    let name = setting.name();
                    let message = format!("`fsm::{name}` is expected here, and finds nothing");
                    let warning = Diagnostic::error(setting.span, message);
                    self.warn_in(scope, warning.help("remove the expectation"));
                }
            }
        }
    }

    /// Points out each level that tries to lower a `forbid`.
    pub fn overruled_levels(&mut self) {
        for scope in Scope::with_settings(self.chart) {
            let own = scope.own_settings().enumerate();
            for (position, setting) in own.filter(|(_, it)| it.level < Level::Deny) {
                let overrules = |outer: &&Setting| {
                    self.forbids(outer.level) && setting.lint.is_none_or(|lint| outer.covers(lint))
                };
                let Some(outer) = scope.settings().skip(position).find(overrules) else { continue };
                let (inner, outer) = (setting.name(), outer.name());
                let message =
                    format!("this level for `fsm::{inner}` is overruled by `forbid(fsm::{outer})`");
                let warning = Diagnostic::error(setting.span, message);
                self.warn_in(scope, warning.help("remove it, or write `deny` for the `forbid`"));
            }
        }
    }

    fn forbids(&self, level: Level) -> bool {
        self.diagnostics.capped(level) == Level::Forbid
    }

    fn warn_in(&mut self, scope: Scope, finding: Diagnostic) {
        if !scope.allows_warnings() {
            self.push(finding, Severity::Warning, None, None);
        }
    }

    fn push(
        &mut self,
        mut finding: Diagnostic,
        severity: Severity,
        lint: Option<Lint>,
        subject: Option<Subject>,
    ) {
        (finding.severity, finding.lint, finding.subject) = (severity, lint, subject);
        self.diagnostics.push(finding.finding());
    }

    fn scope(&self, place: Place) -> Scope<'a> {
        let chart = self.chart;
        match place {
            Place::State(state) => Scope::of_state(chart, state),
            Place::Rule(rule) => Scope::inside(chart, chart[rule].source, &chart[rule].attributes),
            Place::Guard(guard) => {
                Scope::inside(chart, chart[guard].state, &chart[guard].attributes)
            }
            Place::Assertion(at) => {
                Scope::inside(chart, chart.assertions[at].state, &chart.assertions[at].attributes)
            }
            Place::Timer(timer) => self.scope(Place::Rule(chart[timer].rule)),
            Place::Event(event) => Scope::of_event(chart, &chart[event]),
        }
    }
}

/// Whether a finding is a warning under `allow(warnings)`.
pub fn is_silenced(chart: &Chart, finding: &Diagnostic) -> bool {
    let scope = match finding.subject {
        Some(Subject::State(state)) => Scope::of_state(chart, state),
        Some(Subject::Rule(rule)) => {
            Scope::inside(chart, chart[rule].source, &chart[rule].attributes)
        }
        None => return false,
    };
    finding.severity == Severity::Warning && scope.allows_warnings()
}

impl Place {
    fn kind(self) -> &'static str {
        match self {
            Self::State(_) => "state",
            Self::Rule(_) => "rule",
            Self::Guard(_) => "guard",
            Self::Event(_) => "event",
            Self::Timer(_) => "timer",
            Self::Assertion(_) => "assertion",
        }
    }

    fn subject(self) -> Option<Subject> {
        match self {
            Self::State(state) => Some(Subject::State(state)),
            Self::Rule(rule) => Some(Subject::Rule(rule)),
            Self::Guard(_) | Self::Event(_) | Self::Timer(_) | Self::Assertion(_) => None,
        }
    }
}
