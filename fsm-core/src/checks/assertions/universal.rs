//! `never`, `for at most` and `for at least`, each of which one run can break.

use super::{ATTEMPTS, Failure, Judgement, Prover};
use crate::chart::AssertionKind;
use crate::checks::model::Logic;
use crate::checks::search::{Exhausted, Found, Mode, Node, Query, Status, Stretch, Watch};
use crate::diagnostic::Diagnostic;

impl Prover<'_, '_> {
    pub(super) fn never(&mut self) -> Judgement {
        let claim = self.claim;
        let is_wanted = |logic: &mut Logic, node: &Node| {
            node.status == Status::Settled && claim.may_hold(logic, &node.situation)
        };
        let forgetful = Query { mode: Mode::Untimed, forgets_histories: true, ..self.query };
        if self.has_many_histories() && self.explorer.rules_out(forgetful, 4, &is_wanted) {
            return Ok(None);
        }
        if self.holds_in_any_order(&is_wanted)? {
            return Ok(None);
        }
        let [formula, place] = claim.words();
        let help = "add a rule or a guard that stops this run; an `always` rule acts before the machine settles";
        self.refute(self.query, &is_wanted, format!("{formula} can happen{place}"), help)
    }

    fn holds_in_any_order(
        &mut self,
        is_wanted: &dyn Fn(&mut Logic, &Node) -> bool,
    ) -> Result<bool, Exhausted> {
        let Query { slice, followed, .. } = self.query;
        if slice.has_vars() {
            return Ok(self.explorer.rules_out_untimed(self.query, self.named, true, is_wanted));
        }
        // Even where no proof is in reach, a short run may break the assertion.
        let spare = self.explorer.budget.0 / 8;
        self.explorer.budget.0 -= spare;
        let untimed = self.explorer.untimed(slice, followed);
        self.explorer.budget.0 += spare;
        let Ok(graph) = untimed else { return Ok(false) };
        self.explorer.budget.spend(graph.nodes.len())?;
        Ok(!graph.nodes.iter().any(|node| is_wanted(&mut self.explorer.logic, node)))
    }

    pub(super) fn time_limit(&mut self) -> Judgement {
        let assertion = self.claim.assertion;
        let limit = assertion.limit.as_ref().map_or("", |it| &it.text);
        let [formula, place] = self.claim.words();
        let (what, help) = if assertion.kind == AssertionKind::AtMost {
            (
                format!("{formula} can stay true{place} for longer than {limit}"),
                "end it with a timer that nothing restarts or refuses: an event may never come, and a `when` may never be true",
            )
        } else {
            (
                format!("{formula} can turn false{place} after less than {limit}"),
                "wait in a state that only a timer leaves, and `defer` or `ignore` the events that come too early",
            )
        };
        let query =
            Query { watch: Some(Watch { assertion, claim: self.claim.formula }), ..self.query };
        let is_wanted = |_: &mut Logic, node: &Node| node.situation.stretch == Stretch::Broken;
        let forgetful = Query { forgets_histories: true, ..query };
        if self.has_many_histories() && self.explorer.rules_out(forgetful, 4, &is_wanted) {
            self.rests_on_order = true;
            return Ok(None);
        }
        Ok(self.refute(query, &is_wanted, what, help)?.or_else(|| self.about_no_stretch()))
    }

    /// A least time says nothing of a formula that is never true, which is seldom what is meant.
    fn about_no_stretch(&mut self) -> Option<Failure> {
        let claim = self.claim;
        let is_true = |logic: &mut Logic, node: &Node| {
            node.status == Status::Settled && claim.may_hold(logic, &node.situation)
        };
        let query = Query { mode: Mode::Touring, ..self.query };
        (claim.assertion.kind == AssertionKind::AtLeast && self.explorer.rules_out(query, 8, &is_true)).then(|| {
            let [formula, place] = claim.words();
            let message = format!("this assertion passes only because {formula} is never true{place}");
            let help = "`for at least` doesn't prove that a stretch begins: add the state or the rule that begins it";
            Diagnostic::warning(claim.assertion.location(), message).help(help).into()
        })
    }

    /// Looks for a run to a node that is wanted, with more and more precision.
    fn refute(
        &mut self,
        query: Query,
        is_wanted: &dyn Fn(&mut Logic, &Node) -> bool,
        what: String,
        help: &str,
    ) -> Judgement {
        self.rests_on_order = true;
        if self.explorer.rules_out_coarsely(query, self.named, is_wanted) {
            return Ok(None);
        }
        let (mistake, run) = match self.explorer.find_run(query, ATTEMPTS, is_wanted)? {
            Found::Nothing => return Ok(None),
            Found::Run(run) if run.is_confirmed => (self.claim.mistake(what).help(help), run),
            Found::Run(run) => (
                self.claim.not_decided(format!(
                    "the checks could neither confirm nor rule out that {what}"
                )),
                run,
            ),
        };
        Ok(Some(self.with_story(mistake, run)))
    }
}
