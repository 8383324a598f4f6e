//! Proves a chart's assertions, or shows the shortest run that breaks them.

use super::liveness::{Answer, Liveness};
use super::model::{Formula, Logic, named_states};
use super::search::{Cause, Edge, Exhausted, Explorer, Graph, Mode, Node, Slice, Status};
use super::{caveats, story};
use crate::chart::{Assertion, AssertionKind, StateId};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::tokens::print;

pub enum Verdict {
    Passed {
        /// A stall of the event loop might break it.
        rests_on_order: bool,
    },
    Failed(Diagnostic),
    /// The budget ran out, here or at an earlier assertion.
    Undecided(Diagnostic),
}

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
    let (model, assertions) = (explorer.model, &explorer.model.chart.assertions);
    let mut verdicts = Vec::new();
    if positions.is_empty() {
        return verdicts;
    }
    explorer.begin_assertions();
    let followed = liveness.effective_timers(model);
    for &at in positions {
        let assertion = &assertions[at];
        let has_budget = !matches!(verdicts.last(), Some(Verdict::Undecided(_)));
        let mut rests_on_order = false;
        let judgement =
            model.claims[at].filter(|_| has_budget).ok_or(Exhausted).and_then(|claim| {
                let named = named_states(model.chart, &assertion.formula);
                let slice = explorer.slice(named.iter().copied());
                let rests_on_order = &mut rests_on_order;
                Prover { explorer, assertion, claim, slice, followed: &followed, rests_on_order }
                    .judge(&named, liveness)
            });
        let later = positions.len() - verdicts.len() - 1;
        verdicts.push(match judgement {
            Ok(None) => Verdict::Passed { rests_on_order },
            Ok(Some(mistake)) => Verdict::Failed(mistake),
            Err(Exhausted) => Verdict::Undecided(too_large(assertion, later)),
        });
    }
    verdicts
}

struct Prover<'a, 'e> {
    explorer: &'a mut Explorer<'e>,
    assertion: &'a Assertion,
    claim: Formula,
    slice: Slice,
    followed: &'a [bool],
    rests_on_order: &'a mut bool,
}

impl<'e> Prover<'_, 'e> {
    fn judge(&mut self, named: &[StateId], liveness: &Liveness) -> Judgement {
        let chart = self.explorer.model.chart;
        self.explorer.budget.spend(chart.lanes.len() + named.len())?;
        for &state in named.iter().filter(|state| !liveness.settles[state.0]) {
            if let Some(mistake) = self.about_absent_state(state, liveness.is_entered[state.0])? {
                return Ok(Some(mistake));
            }
        }
        // A stall only adds runs, so it can't break a `reachable`.
        *self.rests_on_order = !matches!(self.assertion.kind, AssertionKind::Reachable)
            && liveness.stall_can_turn_tie(self.explorer.model);
        match self.assertion.kind {
            AssertionKind::Never => self.never(),
            AssertionKind::Reachable => self.reachable(),
            AssertionKind::Recoverable => self.recoverable(),
        }
    }

    fn never(&mut self) -> Judgement {
        let holds = self.test();
        // Even where no proof is in reach, a short run may break the assertion.
        let spare = self.explorer.budget.0 / 8;
        self.explorer.budget.0 -= spare;
        let untimed = self.explorer.untimed(&self.slice, self.followed);
        self.explorer.budget.0 += spare;
        if let Ok(graph) = untimed {
            self.explorer.budget.spend(graph.nodes.len())?;
            if !graph.settled().any(|(_, node)| holds(&self.explorer.logic, node)) {
                return Ok(None);
            }
        }
        *self.rests_on_order = true;
        let Some((graph, node)) = self.find(Mode::Timed, holds)? else { return Ok(None) };
        let mistake = self.mistake(format!("`{}` can happen", self.formula()));
        let help = "add a rule or a guard that stops this run; an `always` rule acts before the machine settles";
        Ok(Some(self.with_story(mistake.help(help), &graph, node)))
    }

    fn reachable(&mut self) -> Judgement {
        if self.find(Mode::Touring, self.test())?.is_some() {
            return Ok(None);
        }
        let mistake = self.mistake(format!("`{}` can't happen", self.formula()));
        let note = "it is false in every settled configuration, whatever the guards say";
        Ok(Some(
            mistake.note(note).help("add a rule that leads there, or loosen one that leads away"),
        ))
    }

    fn recoverable(&mut self) -> Judgement {
        let (model, holds) = (self.explorer.model, self.test());
        let graph = self.explorer.search(&self.slice, self.followed, Mode::Timed)?.finish()?;
        let logic = &self.explorer.logic;
        let is_goal = |node: &Node| node.status == Status::Settled && holds(logic, node);
        let recovers = graph.leading_to(is_goal, |_| true);
        let lost = graph
            .settled()
            .filter(|&(at, node)| !recovers[at] && !node.situation.machine.is_done(model.chart));
        let Some((node, _)) = lost.min_by_key(|(_, node)| node.distance) else {
            *self.rests_on_order |= has_race(&graph) && !self.recovers_without_time();
            return Ok(None);
        };
        let mistake = self
            .mistake(format!("the machine can get where nothing leads to `{}`", self.formula()));
        Ok(Some(self.with_story(
            mistake.help("add a rule that leads back from there"),
            &graph,
            node,
        )))
    }

    /// Whether events alone lead to the formula, wherever timers in any order leave the machine.
    fn recovers_without_time(&mut self) -> bool {
        // This decides no verdict, so it must not use up the budget of those to come.
        let budget = self.explorer.budget.0;
        self.explorer.budget.0 /= 8;
        let untimed = self.explorer.untimed(&self.slice, self.followed);
        self.explorer.budget.0 = budget;
        let Ok(graph) = untimed else { return false };
        let holds = self.test();
        let is_goal =
            |node: &Node| node.status == Status::Settled && holds(&self.explorer.logic, node);
        let needs_no_tick = |edge: &Edge| {
            !matches!(edge.cause, Cause::Timer(_) | Cause::When | Cause::SubMachine(_))
        };
        let recovers = graph.leading_to(is_goal, needs_no_tick);
        for (at, node) in graph.settled() {
            if !recovers[at] && !node.situation.machine.is_done(self.explorer.model.chart) {
                return false;
            }
        }
        true
    }

    /// Tells whether the formula is true in a node.
    fn test(&self) -> impl Fn(&Logic, &Node) -> bool + use<'e> {
        let (model, claim) = (self.explorer.model, self.claim);
        move |logic, node| {
            model.given(logic, claim, &node.situation.machine.active) == Formula::TRUE
        }
    }

    /// Searches up to the first settled node that is `wanted`.
    fn find(
        &mut self,
        mode: Mode,
        wanted: impl Fn(&Logic, &Node) -> bool,
    ) -> Result<Option<(Graph, usize)>, Exhausted> {
        let mut search = self.explorer.search(&self.slice, self.followed, mode)?;
        while let Some(at) = search.explore_next()? {
            let node = &search.graph.nodes[at];
            if node.status == Status::Settled && wanted(search.logic, node) {
                return Ok(Some((search.graph, at)));
            }
        }
        Ok(None)
    }

    fn formula(&self) -> String {
        print(&self.assertion.formula.tokens)
    }

    fn mistake(&self, what: String) -> Diagnostic {
        Diagnostic::error(self.assertion.location(), format!("assertion failed: {what}"))
    }

    fn with_story(&mut self, mistake: Diagnostic, graph: &Graph, node: usize) -> Diagnostic {
        let model = self.explorer.model;
        let story = story::tell(model, &mut self.explorer.logic, graph, node);
        caveats::add(model, graph, node, mistake.note(format!("the shortest way there:{story}")))
    }

    /// The mistake, if the state is in no settled configuration.
    fn about_absent_state(&mut self, state: StateId, is_entered: Answer) -> Judgement {
        let mut is_seen = is_entered == Answer::Yes;
        if is_entered != Answer::No {
            let mut search = self.explorer.search(&self.slice, self.followed, Mode::Touring)?;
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
        let name = &self.explorer.model.chart[state].name;
        let message =
            format!("this assertion names `{name}`, which is in no settled configuration");
        let mistake = Diagnostic::error(self.assertion.location(), message);
        if is_seen {
            let note =
                "a state that an `always` rule or a queued event leaves at once is never seen";
            return Ok(Some(mistake.note(note).help("name a state in which the machine can stay")));
        }
        let help = if self.assertion.kind == AssertionKind::Never {
            format!(
                "to be told if a run ever enters it, remove the assertion and put `#[expect(fsm::unreachable_state)]` on `{name}`, and `#[expect(fsm::dead_rule)]` on each dead rule that leads to it"
            )
        } else {
            "add a rule that leads to it".to_owned()
        };
        Ok(Some(mistake.note(format!("`{name}` is never entered")).help(help)))
    }
}

/// Whether two timers ever run at once. With one, a stall is only a pause.
fn has_race(graph: &Graph) -> bool {
    graph.nodes.iter().any(|node| node.situation.machine.timers.len() > 1)
}

/// The mistake, if the assertion has one.
type Judgement = Result<Option<Diagnostic>, Exhausted>;

fn too_large(assertion: &Assertion, later: usize) -> Diagnostic {
    let message = format!(
        "this assertion could not be checked within the budget of {} visits to configurations",
        limits::ASSERTION_VISITS
    );
    let mut mistake = Diagnostic::error(assertion.location(), message)
        .note("regions that affect one another, through `active!`, raised events or rules that leave them, are explored together");
    if later > 0 {
        mistake = mistake
            .note(format!("the assertions after it, {later} in all, were not checked either"));
    }
    mistake.help(
        "make the regions depend less on one another, split the machine, or check this in a test",
    )
}
