//! Gives each finding the level that the chart's attributes ask for.

use crate::chart::{Attributes, Chart, EventId, EventType, GuardId, RuleId, StateId};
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

    pub fn level(&self, lint: Lint, place: Place) -> Level {
        self.setting(lint, place).map_or(lint.default_level(), |setting| setting.level)
    }

    /// Reports a finding. `describe` is called only if someone will read it.
    pub fn report(&mut self, lint: Lint, place: Place, describe: impl FnOnce() -> Diagnostic) {
        let Some(severity) = self.severity(lint, place) else { return };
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
        self.fulfilled.extend(self.setting(lint, place).map(std::ptr::from_ref));
        match self.level(lint, place) {
            Level::Allow | Level::Expect => None,
            Level::Warn => Some(Severity::Warning),
            Level::Deny => Some(Severity::Error),
        }
    }

    pub fn error(&mut self, finding: Diagnostic) {
        self.push(finding, Severity::Error, None, None);
    }

    pub fn warn(&mut self, finding: Diagnostic) {
        self.push(finding, Severity::Warning, None, None);
    }

    pub fn unfulfilled_expectations(&mut self) {
        let chart = self.chart;
        let hooks = chart.states.iter().flat_map(|it| [&it.entry, &it.exit, &it.tick]).flatten();
        let attributes =
            (chart.states.iter().flat_map(|it| [&it.attributes, &it.initial_attributes]))
                .chain(chart.rules.iter().map(|it| &it.attributes))
                .chain(chart.guards.iter().map(|it| &it.attributes))
                .chain(chart.events.iter().map(|it| &it.attributes))
                .chain(chart.histories.iter().map(|it| &it.attributes))
                .chain(chart.fields.iter().map(|it| &it.attributes))
                .chain(chart.assertions.iter().map(|it| &it.attributes))
                .chain(hooks.map(|it| &it.attributes))
                .chain(self.events_attributes());
        for setting in attributes.flat_map(|it| &it.settings) {
            if setting.level == Level::Expect && !self.fulfilled.contains(&(setting as *const _)) {
                let name = setting.lint.map_or("all", Lint::name);
                let message = format!("`fsm::{name}` is expected here, and finds nothing");
                self.warn(Diagnostic::error(setting.span, message).help("remove the expectation"));
            }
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
        self.diagnostics.push(finding.harmless_to_code());
    }

    /// The innermost setting, and of those on one item the last.
    fn setting(&self, lint: Lint, place: Place) -> Option<&'a Setting> {
        let chart = self.chart;
        let on = |attributes: &'a Attributes| match &attributes.settings[..] {
            [] => None,
            settings => settings.iter().rfind(|it| it.lint.is_none_or(|named| named == lint)),
        };
        let (mut setting, mut outer) = match place {
            Place::State(state) => (None, Some(state)),
            Place::Rule(rule) => (on(&chart[rule].attributes), Some(chart[rule].source)),
            Place::Guard(guard) => (on(&chart[guard].attributes), Some(chart[guard].state)),
            Place::Event(event) => {
                let own = on(&chart[event].attributes);
                (own.or_else(|| on(self.events_attributes()?)), Some(StateId::ROOT))
            }
        };
        while let (None, Some(state)) = (setting, outer) {
            (setting, outer) = (on(&chart[state].attributes), chart[state].parent);
        }
        setting
    }

    fn events_attributes(&self) -> Option<&'a Attributes> {
        match &self.chart.signature.events {
            Some(EventType::Declared { attributes, .. }) => Some(attributes),
            _ => None,
        }
    }
}

impl Place {
    fn kind(self) -> &'static str {
        match self {
            Self::State(_) => "state",
            Self::Rule(_) => "rule",
            Self::Guard(_) => "guard",
            Self::Event(_) => "event",
        }
    }

    fn subject(self) -> Option<Subject> {
        match self {
            Self::State(state) => Some(Subject::State(state)),
            Self::Rule(rule) => Some(Subject::Rule(rule)),
            Self::Guard(_) | Self::Event(_) => None,
        }
    }
}
