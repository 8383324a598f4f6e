//! `recoverable`.

use super::{ATTEMPTS, Claim, Failure, Judgement, Prover};
use crate::checks::model::{Formula, Logic};
use crate::checks::search::{
    Cause, Edge, Exhausted, Explorer, Found, Graph, Node, Precision, Query, Recovery, Run, Search,
    Situation, Status,
};
use crate::hash::Set;

/// What a whole timed search shows.
struct Survey {
    /// To a settled node from which nothing leads back.
    lost: Option<Run>,
    /// Only some phases of the timers are lost there.
    is_by_phase: bool,
    is_proved: bool,
    has_blurred: bool,
    /// Whether two timers ever run at once. With one, a stall is only a pause.
    has_race: bool,
}

impl Claim<'_> {
    fn is_goal(self, logic: &mut Logic, node: &Node) -> bool {
        node.status == Status::Settled && self.truth(logic, &node.situation) != Formula::FALSE
    }

    /// The nodes from which the machine must recover, and doesn't.
    fn lost(self, graph: &Graph, recovers: &[bool]) -> Vec<usize> {
        let must_recover =
            |it: &Situation| self.applies_to(it) && !it.machine.is_done(self.model.chart);
        let lost =
            graph.settled().filter(|&(at, node)| !recovers[at] && must_recover(&node.situation));
        lost.map(|(at, _)| at).collect()
    }

    /// It uses at most half of the budget that is left.
    fn recovery(self, search: &mut Search) -> Recovery {
        let is_goal: Vec<_> =
            search.graph.nodes.iter().map(|it| self.is_goal(search.logic, it)).collect();
        let mut wanted = self.lost(&search.graph, &is_goal);
        wanted.sort_by_key(|&at| search.graph.nodes[at].distance);
        search.with_half_of_budget(|it| it.recovery(is_goal, &wanted)).unwrap_or(Recovery::Unknown)
    }

    fn survey(self, explorer: &mut Explorer, query: Query) -> Result<Survey, Exhausted> {
        let mut search = explorer.search(query)?;
        search.explore_all()?;
        let recovers =
            search.graph.leading_to(&mut |node| self.is_goal(search.logic, node), &|_| true);
        let mut lost = self.lost(&search.graph, &recovers);
        lost.sort_by_key(|&at| search.graph.nodes[at].distance);
        let mut found: Option<Run> = None;
        for &at in lost.iter().take(ATTEMPTS) {
            let run = search.run_to(at)?;
            if run.is_confirmed {
                found = Some(run);
                break;
            }
            found.get_or_insert(run);
        }
        let recovery = if found.is_none() { self.recovery(&mut search) } else { Recovery::Unknown };
        if let Recovery::Lost(at, part) = &recovery {
            found = Some(search.run_into(*at, Some(part))?);
        }
        Ok(Survey {
            lost: found,
            is_by_phase: matches!(recovery, Recovery::Lost(..)),
            is_proved: matches!(recovery, Recovery::Sure),
            has_blurred: search.has_blurred,
            has_race: has_race(&search.graph),
        })
    }
}

impl Prover<'_, '_> {
    pub(super) fn recoverable(&mut self) -> Judgement {
        let (claim, query) = (self.claim, self.query);
        if self.has_many_histories()
            && let Ok(Some(judgement)) = self.judge_without_memory()
        {
            return Ok(judgement);
        }
        let untimed =
            self.explorer.with_part_of_budget(4, |it| it.untimed(query.slice, query.followed)).ok();
        if let Some(graph) = untimed.as_ref().filter(|it| self.recovers_at_once(it)) {
            self.rests_on_order |= has_race(graph) && !self.recovers_without_ticks(graph);
            return Ok(None);
        }
        let mut survey = claim.survey(self.explorer, query)?;
        let may_need_order = survey.has_race || survey.has_blurred;
        if (survey.is_proved && !may_need_order)
            || (survey.lost.is_none() && untimed.is_some_and(|it| self.recovers_without_ticks(&it)))
        {
            return Ok(None);
        }
        self.rests_on_order = true;
        if survey.has_blurred
            && !survey.is_proved
            && !survey.lost.as_ref().is_some_and(|run| run.is_confirmed)
        {
            let exact = Query { precision: Precision::Exact, ..query };
            if let Ok(exact) = self.explorer.with_part_of_budget(2, |it| claim.survey(it, exact)) {
                survey = exact;
            }
        }
        Ok(match survey.lost {
            Some(run) if survey.is_by_phase => {
                let mut failure = self.failure(run);
                failure
                    .mistake
                    .notes
                    .push("a run would lead back if the timers were in another phase".to_owned());
                Some(claim.spare_first_release(failure))
            }
            Some(run) => Some(self.failure(run)),
            None if !survey.is_proved => {
                let [formula, _] = claim.words();
                Some(claim.not_proved(format!(
                    "whether the machine gets back to {formula} depends on the order of its timers"
                )))
            }
            None => None,
        })
    }

    fn failure(&mut self, run: Run) -> Failure {
        let [formula, place] = self.claim.words();
        let what = format!(
            "the machine can get where nothing leads to {formula}{}",
            place.replacen(" in", ", in", 1)
        );
        let mistake = match run.is_confirmed {
            true => self.claim.mistake(what).help("add a rule that leads back from there"),
            false => self
                .claim
                .not_decided(format!("the checks could neither confirm nor rule out that {what}")),
        };
        self.with_story(mistake, run)
    }

    /// It passes if the machine recovers whatever the histories bring back, and fails if it gets where
    /// nothing that they could bring back would help. Between the two, this can't tell.
    fn judge_without_memory(&mut self) -> Result<Option<Option<Failure>>, Exhausted> {
        let (claim, query) = (self.claim, self.query);
        let (graph, recovery) = self.explorer.with_part_of_budget(4, |explorer| {
            let mut search = explorer.search(Query { forgets_histories: true, ..query })?;
            search.explore_all()?;
            let recovery = claim.recovery(&mut search);
            Ok((search.graph, recovery))
        })?;
        let logic = &mut self.explorer.logic;
        if let Recovery::Sure = recovery {
            self.rests_on_order |= has_race(&graph);
            return Ok(Some(None));
        }
        let possibly = graph.leading_to(&mut |node| claim.is_goal(logic, node), &|_| true);
        let mut is_lost = Set::default();
        for at in claim.lost(&graph, &possibly) {
            is_lost.insert(&*graph.nodes[at].situation);
        }
        for (node, _) in graph.nodes.iter().zip(possibly).filter(|it| it.1) {
            is_lost.remove(&*node.situation);
        }
        if is_lost.is_empty() {
            return Ok(None);
        }
        let is_wanted = |_: &mut Logic, node: &Node| {
            let mut forgotten = Situation::clone(&node.situation);
            forgotten.machine.memory.fill(0);
            node.status == Status::Settled && is_lost.contains(&forgotten)
        };
        Ok(
            match self
                .explorer
                .with_part_of_budget(2, |it| it.find_run(query, ATTEMPTS, &is_wanted))?
            {
                Found::Run(run) if run.is_confirmed => Some(Some(self.failure(run))),
                _ => None,
            },
        )
    }

    /// Whether the formula can be reached with no time passing, wherever timers in any order leave the machine.
    /// A timer that is due comes first, so it must not lead to an end.
    fn recovers_at_once(&mut self, graph: &Graph) -> bool {
        let takes_no_time = |edge: &Edge| match edge.cause {
            Cause::Timer(_) | Cause::Work => false,
            Cause::When => edge.fired.is_empty(),
            _ => true,
        };
        let recovers = graph.leading_to(
            &mut |node| self.claim.is_goal(&mut self.explorer.logic, node),
            &takes_no_time,
        );
        graph.nodes.iter().zip(&recovers).all(|(node, &leads_back)| {
            (leads_back
                || node.status != Status::Settled
                || node.situation.machine.is_done(self.claim.model.chart))
                && node.edges.iter().all(|edge| takes_no_time(edge) || recovers[edge.to])
        })
    }

    /// The same by events alone, which a stall can't upset.
    fn recovers_without_ticks(&mut self, graph: &Graph) -> bool {
        let needs_no_tick = |edge: &Edge| {
            !matches!(edge.cause, Cause::Timer(_) | Cause::When | Cause::SubMachine(_))
        };
        let recovers = graph.leading_to(
            &mut |node| self.claim.is_goal(&mut self.explorer.logic, node),
            &needs_no_tick,
        );
        self.claim.lost(graph, &recovers).is_empty()
    }
}

fn has_race(graph: &Graph) -> bool {
    graph.nodes.iter().any(|node| node.situation.machine.timers.len() > 1)
}
