//! Proves a chart's assertions, or shows the shortest run that breaks them.

mod reachable;
mod recoverable;
mod universal;

use super::liveness::{Answer, Liveness};
use super::model::{Formula, Logic, Mentions, Model, Recall, mentions};
use super::search::{Exhausted, Explorer, Mode, Query, Run, Situation, Status};
use super::story;
use crate::chart::{Assertion, AssertionKind, StateId};
use crate::diagnostic::{Diagnostic, Severity};
use crate::interpreter::is_among;
use crate::limits;
use crate::tokens::print;

/// With so many histories, a search is first made that doesn't follow what they remember.
const MANY_HISTORIES: usize = 4;
/// The runs to try for one that can be confirmed.
const ATTEMPTS: usize = 8;

pub enum Verdict {
    Passed {
        /// A stall of the event loop might break it.
        rests_on_order: bool,
    },
    Failed(Failure),
    /// The budget ran out, here or at an earlier assertion.
    Undecided(Diagnostic),
}

pub struct Failure {
    pub mistake: Diagnostic,
    /// The run that breaks the assertion, and the part of the chart that it is about.
    #[cfg(feature = "inspect")]
    pub run: Option<(Run, super::search::Slice)>,
}

impl From<Diagnostic> for Failure {
    fn from(mistake: Diagnostic) -> Self {
        Self {
            mistake,
            #[cfg(feature = "inspect")]
            run: None,
        }
    }
}

/// The failure, if the assertion has one.
type Judgement = Result<Option<Failure>, Exhausted>;

/// By assertion.
pub fn verdicts(explorer: &mut Explorer, liveness: &Liveness) -> Vec<Verdict> {
    let all: Vec<_> = (0..explorer.model.chart.assertions.len()).collect();
    verdicts_on(&all, explorer, liveness)
}

/// For the assertions at these positions.
pub fn verdicts_on(
    positions: &[usize],
    explorer: &mut Explorer,
    liveness: &Liveness,
) -> Vec<Verdict> {
    let model = explorer.model;
    let mut verdicts = Vec::new();
    if positions.is_empty() {
        return verdicts;
    }
    explorer.begin_assertions();
    let followed = liveness.effective_timers(model);
    let stall_can_turn_tie = liveness.stall_can_turn_tie(model);
    for &at in positions {
        let assertion = &model.chart.assertions[at];
        let has_budget = !matches!(verdicts.last(), Some(Verdict::Undecided(_)));
        let mut verdict = Err(Exhausted);
        if let Some(formula) = model.claims[at].filter(|_| has_budget) {
            let mut named = mentions(model.chart, &assertion.formula);
            named.states.extend((assertion.state != StateId::ROOT).then_some(assertion.state));
            let slice = explorer.slice(&named.states, &named.vars);
            let query = Query::new(&slice, &followed, Mode::Timed);
            let claim = Claim { model, assertion, formula };
            // A stall only adds runs, so it can't break a `reachable`.
            let rests_on_order = stall_can_turn_tie && assertion.kind != AssertionKind::Reachable;
            let mut prover = Prover { explorer, claim, named: &named, query, rests_on_order };
            let judgement = prover.judge(liveness);
            let rests_on_order = prover.rests_on_order;
            verdict =
                judgement.map(|it| it.map_or(Verdict::Passed { rests_on_order }, Verdict::Failed));
        }
        let later = positions.len() - verdicts.len() - 1;
        verdicts.push(
            verdict.unwrap_or_else(|_| Verdict::Undecided(too_large(model, assertion, later))),
        );
    }
    verdicts
}

#[derive(Clone, Copy)]
struct Claim<'a> {
    model: &'a Model<'a>,
    assertion: &'a Assertion,
    formula: Formula,
}

impl Claim<'_> {
    fn applies_to(self, situation: &Situation) -> bool {
        is_among(&situation.machine.active, self.assertion.state)
    }

    fn truth(self, logic: &mut Logic, situation: &Situation) -> Formula {
        self.model.given(logic, self.formula, &situation.machine.active, &situation.values)
    }

    /// Whether the assertion's state is active, and its formula may be true.
    fn may_hold(self, logic: &mut Logic, situation: &Situation) -> bool {
        self.applies_to(situation) && self.truth(logic, situation) != Formula::FALSE
    }

    /// `` `f` ``, and `` in `S` `` if it stands in a state.
    fn words(self) -> [String; 2] {
        let state = self.assertion.state;
        let place = format!(" in `{}`", self.model.chart[state].name);
        let place = if state == StateId::ROOT { String::new() } else { place };
        [format!("`{}`", print(&self.assertion.formula.tokens)), place]
    }

    fn mistake(self, what: String) -> Diagnostic {
        Diagnostic::error(self.assertion.location(), format!("assertion failed: {what}"))
    }

    /// For when the timers had to be blurred, and the answer depends on that.
    fn not_decided(self, what: String) -> Diagnostic {
        let message = format!("this assertion could not be decided: {what}");
        Diagnostic::error(self.assertion.location(), message)
            .note("timers with many unrelated periods, and pauses whose length can vary, are not followed exactly")
            .help("give the timers periods with a common divisor, move them to a region of their own, or check this in a test")
    }

    /// The same, for an assertion that the first release may have passed.
    fn not_proved(self, what: String) -> Failure {
        self.spare_first_release(self.not_decided(what).into())
    }

    fn spare_first_release(self, mut failure: Failure) -> Failure {
        if self.model.chart.may_be_of_first_release() {
            failure.mistake.severity = Severity::Warning;
        }
        failure
    }
}

struct Prover<'a, 'e> {
    explorer: &'a mut Explorer<'e>,
    claim: Claim<'e>,
    named: &'a Mentions,
    query: Query<'a>,
    rests_on_order: bool,
}

impl Prover<'_, '_> {
    fn judge(&mut self, liveness: &Liveness) -> Judgement {
        let named = &self.named.states;
        self.explorer.budget.spend(self.explorer.model.chart.lanes.len() / 4 + named.len())?;
        for &state in named.iter().filter(|state| !liveness.settles[state.0]) {
            if let Some(mistake) = self.about_absent_state(state, liveness.is_entered[state.0])? {
                return Ok(Some(mistake.into()));
            }
        }
        match self.claim.assertion.kind {
            AssertionKind::Never => self.never(),
            AssertionKind::AtMost | AssertionKind::AtLeast => self.time_limit(),
            AssertionKind::Reachable => self.reachable(),
            AssertionKind::Recoverable => self.recoverable(),
        }
    }

    fn has_many_histories(&self) -> bool {
        let model = self.claim.model;
        let histories = model.chart.histories.iter().zip(&model.recall);
        let is_followed =
            |parent, recall| recall != Recall::Never && self.query.slice.has(model.chart, parent);
        histories.filter(|(history, recall)| is_followed(history.parent, **recall)).count()
            >= MANY_HISTORIES
    }

    fn with_story(&mut self, mistake: Diagnostic, run: Run) -> Failure {
        let Claim { model, assertion, .. } = self.claim;
        let mistake = story::add(
            model,
            &mut self.explorer.logic,
            self.query.slice,
            &run,
            Some(assertion),
            mistake,
        );
        Failure {
            mistake,
            #[cfg(feature = "inspect")]
            run: run.is_confirmed.then(|| (run, self.query.slice.clone())),
        }
    }

    /// The mistake, if the state is in no settled configuration.
    fn about_absent_state(
        &mut self,
        state: StateId,
        is_entered: Answer,
    ) -> Result<Option<Diagnostic>, Exhausted> {
        let Claim { model, assertion, .. } = self.claim;
        let mut is_seen = is_entered == Answer::Yes;
        if is_entered != Answer::No {
            let mut search = self.explorer.search(Query { mode: Mode::Touring, ..self.query })?;
            while let Some(at) = search.explore_next()? {
                let node = &search.graph.nodes[at];
                if node.situation.machine.active.contains(&state) {
                    if node.status == Status::Settled {
                        return Ok(None);
                    }
                    is_seen = true;
                }
            }
        }
        let name = &model.chart[state].name;
        let verb = if state == assertion.state { "stands in" } else { "names" };
        let message =
            format!("this assertion {verb} `{name}`, which is in no settled configuration");
        let mistake = Diagnostic::error(assertion.location(), message);
        if is_seen {
            let note =
                "a state that an `always` rule or a queued event leaves at once is never seen";
            return Ok(Some(mistake.note(note).help("name a state in which the machine can stay")));
        }
        let help = if assertion.kind == AssertionKind::Never {
            format!(
                "to be told if a run ever enters it, remove the assertion and put `#[expect(fsm::unreachable_state)]` on `{name}`, and `#[expect(fsm::dead_rule)]` on each dead rule that leads to it"
            )
        } else {
            "add a rule that leads to it".to_owned()
        };
        Ok(Some(mistake.note(format!("`{name}` is never entered")).help(help)))
    }
}

fn too_large(model: &Model, assertion: &Assertion, later: usize) -> Diagnostic {
    let message = format!(
        "this assertion could not be checked within the budget of {} visits to configurations",
        limits::ASSERTION_VISITS
    );
    let mut mistake = Diagnostic::error(assertion.location(), message)
        .note("regions that affect one another, through `active!`, raised events or rules that leave them, are explored together");
    if !model.chart.vars.is_empty() {
        mistake = mistake
            .note("each value of a `var` that can affect it makes a configuration of its own");
    }
    if later > 0 {
        mistake = mistake
            .note(format!("the assertions after it, {later} in all, were not checked either"));
    }
    mistake.help(
        "make the regions depend less on one another, split the machine, or check this in a test",
    )
}
