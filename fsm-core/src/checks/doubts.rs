//! Keeps a guess about the user's Rust from becoming a denial or a proof.
//!
//! The chart is first surveyed with the likely guesses. What that finds or proves stands only if a
//! survey without them agrees.

use std::cell::OnceCell;

use proc_macro2::{Ident, TokenTree};

use super::assertions::{Failure, Verdict};
use super::model::{Guess, Trust};
use super::{Survey, story};
use crate::chart::Assertion;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::hash::Set;
use crate::lint::Lint;

/// After so many moves, a proof leaves the bindings to rustc without trying to do without them.
const COSTLY: usize = 5_000;

pub struct Doubts<'a> {
    likely: &'a Survey,
    survey: &'a dyn Fn(Trust, &mut Diagnostics) -> Survey,
    /// By trust: the survey, and its findings.
    others: [OnceCell<(Survey, Vec<Diagnostic>)>; 4],
    /// The names that were taken for bindings.
    bindings: Vec<Ident>,
    /// The warnings for when a name that a proof takes for a binding is none.
    pub provisos: Vec<Diagnostic>,
}

impl<'a> Doubts<'a> {
    pub fn new(likely: &'a Survey, survey: &'a dyn Fn(Trust, &mut Diagnostics) -> Survey) -> Self {
        let (mut bindings, mut seen) = (Vec::new(), Set::default());
        for guess in &likely.guesses {
            if let (Trust::Bindings, [TokenTree::Ident(name)]) = (guess.needs, &guess.subject[..])
                && seen.insert(name.to_string())
            {
                bindings.push(name.clone());
            }
        }
        Self { likely, survey, others: Default::default(), bindings, provisos: Vec::new() }
    }

    pub fn weigh_finding(&self, finding: &mut Diagnostic) {
        if !can_rest_on_guess(finding) {
            return;
        }
        let is_found = |trust| {
            // A rule and its arms are one subject.
            let is_same = |it: &Diagnostic| {
                (it.lint, it.subject) == (finding.lint, finding.subject)
                    && (it.lint != Some(Lint::DeadRule) || it.message == finding.message)
            };
            self.other(trust).is_none_or(|(_, findings)| findings.iter().any(is_same))
        };
        let is_error = finding.severity == Severity::Error;
        // More runs can bring a mistake to light in a chart that a release accepted.
        let is_new = is_error && !is_found(Trust::Everything);
        if !is_found(Trust::Nothing) {
            if is_found(Trust::Bindings) {
                finding.bindings = self.bindings.clone();
            } else {
                self.soften(finding);
            }
        }
        if is_new {
            finding.severity = Severity::Warning;
        }
    }

    /// Whether an assertion passes only as long as the timers keep their order.
    pub fn has_timed_proof(&self) -> bool {
        for at in 0..self.likely.verdicts.len() {
            if let Verdict::Passed { rests_on_order: true } = self.surest_verdict(at) {
                return true;
            }
        }
        false
    }

    fn least_trust(&self) -> Trust {
        if self.likely.moves > COSTLY { Trust::Bindings } else { Trust::Nothing }
    }

    /// A pass with as few guesses as it can do with, or else the likely verdict.
    fn surest_verdict(&self, at: usize) -> &Verdict {
        let likely = &self.likely.verdicts[at];
        for trust in [self.least_trust(), Trust::Bindings] {
            if let Verdict::Passed { .. } = likely
                && let Some((survey, _)) = self.other(trust)
                && let Verdict::Passed { .. } = survey.verdicts[at]
            {
                return &survey.verdicts[at];
            }
        }
        likely
    }

    /// What to report of the assertion at `at`.
    pub fn weigh_assertion(&mut self, at: usize, assertion: &Assertion) -> Option<Diagnostic> {
        let mistake = |trust| {
            let survey = self.other(trust).map_or(self.likely, |(survey, _)| survey);
            match &survey.verdicts[at] {
                Verdict::Passed { .. } => None,
                Verdict::Failed(Failure { mistake, .. }) | Verdict::Undecided(mistake) => {
                    Some(mistake.clone())
                }
            }
        };
        let Some(mut failure) = mistake(Trust::Likely) else {
            if self.least_trust() == Trust::Nothing {
                mistake(Trust::Nothing)?;
            }
            if let Some(failure) = mistake(Trust::Bindings) {
                return Some(self.unproved(assertion, Trust::Likely, failure));
            }
            self.rely_on_bindings();
            return None;
        };
        if mistake(Trust::Everything).is_none() {
            return Some(self.unproved(assertion, Trust::Everything, failure));
        }
        if mistake(Trust::Bindings).is_none() {
            self.soften(&mut failure);
        } else if mistake(Trust::Nothing).is_none() {
            failure.bindings = self.bindings.clone();
        }
        Some(failure)
    }

    /// Has the generated code verify the names that were taken for bindings.
    pub fn rely_on_bindings(&mut self) {
        if self.provisos.is_empty() {
            self.provisos = self.bindings.iter().map(proviso).collect();
        }
    }

    /// The survey with another trust; `None` if it would be the likely one again.
    fn other(&self, trust: Trust) -> Option<&(Survey, Vec<Diagnostic>)> {
        let is_met = |needs| self.likely.guesses.iter().any(|guess| guess.needs == needs);
        let trust = match trust {
            Trust::Nothing if is_met(Trust::Bindings) => trust,
            Trust::Nothing | Trust::Bindings if is_met(Trust::Likely) => Trust::Bindings,
            Trust::Everything if is_met(trust) => trust,
            _ => return None,
        };
        Some(self.others[trust as usize].get_or_init(|| {
            let mut findings = Diagnostics::default();
            ((self.survey)(trust, &mut findings), findings.into_vec())
        }))
    }

    fn soften(&self, finding: &mut Diagnostic) {
        finding.severity = Severity::Warning;
        finding.notes.push(format!("this rests on a guess: {}", self.guesses(Trust::Likely)));
    }

    /// `failure` is what becomes of the assertion without the guesses that need this trust.
    fn unproved(&self, assertion: &Assertion, needs: Trust, failure: Diagnostic) -> Diagnostic {
        let mut warning = Diagnostic::warning(assertion.location(), "this assertion is not proved")
            .note(format!("it rests on a guess: {}", self.guesses(needs)))
            .note(format!("without that, {}", failure.message))
            .help("see \"Guesses\" in the manual's page on checks, for how to leave no doubt");
        warning.notes.extend(failure.notes);
        warning
    }

    fn guesses(&self, needs: Trust) -> String {
        let mut seen = Set::default();
        let texts = self.likely.guesses.iter().filter(|it| it.needs == needs).map(Guess::text);
        story::list(texts.filter(|text| seen.insert(text.clone())), "or")
    }
}

pub fn can_rest_on_guess(finding: &Diagnostic) -> bool {
    finding.subject.is_some() && finding.lint != Some(Lint::RestartsParallel)
}

fn proviso(name: &Ident) -> Diagnostic {
    let message = format!("an assertion is not proved, since `{name}` is not a binding");
    let mut warning = Diagnostic::warning(name, message)
        .note("the proof takes the lower-case names in patterns to match every value")
        .help(format!("write `{name}` with a path, or give it a name that begins with a capital"));
    warning.bindings.push(name.clone());
    warning
}
