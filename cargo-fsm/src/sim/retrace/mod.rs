//! Finds calls and answers with which the interpreter does what a trace says.
//!
//! A trace has neither, so this searches: depth first over the calls, and within a call by taking
//! other guesses, first where the run got furthest.

mod expected;
mod guide;
mod values;

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet, VecDeque};

use fsm_core::Values;
use fsm_core::chart::RuleId;
use fsm_core::interpreter::{self, Run};

use self::expected::Expected;
use self::guide::{Detour, Guide};
use super::parts::{self, Event, Part};
use super::questions::Question;
use super::reasons;
use super::script::{Call, Input, Move, Script};
use super::source::Source;
use super::stand_in::{Oracle, StandIn};
use crate::replay::Trace;
use crate::times;

/// How many calls can be taken back.
const UNDO: usize = 300;
/// How many calls are tried, from one place and in all, since the run last got further.
const TRIES_AT_PLACE: usize = 400;
const TRIES_IN_ALL: usize = 10_000;
/// Only the last so many answers before a call went wrong are changed.
const LATEST_ANSWERS: usize = 48;

/// Gives the script, and a message if it follows only a part of the trace.
pub fn retrace(source: &Source, trace: &Trace) -> Result<(Script, Option<String>), String> {
    let expansion = source.expansion();
    let run = trace.follow(&expansion, true).map_err(|failure| failure.text())?;
    let body = trace.body();
    if let Some((_, number)) = body.iter().find(|(line, _)| *line == "resume") {
        return Err(format!(
            "line {number}: this run resumes a saved machine, and the simulator can only start one; \
             `cargo fsm replay` shows it"
        ));
    }
    // A counterexample enters a host, and says nothing of its inside.
    let entered: HashSet<_> = body.iter().filter_map(|it| it.0.strip_prefix("enter ")).collect();
    let named = trace.sub_machines();
    let closed: Vec<_> = (expansion.parts().iter().map(|part| part.prefix.clone()))
        .filter(|prefix| prefix.strip_suffix('/').is_some_and(|host| entered.contains(host)))
        .filter(|prefix| named.iter().all(|it| it.prefix != prefix))
        .collect();
    let parts = parts::of(&expansion, &source.stub, &closed);
    let programs = parts::programs(&parts);
    let expected = Expected::new(trace, &run, &expansion, &parts);
    let mut search = Search {
        parts: &parts,
        programs: &programs,
        expected: &expected,
        events: parts::events(&parts, 0),
        work: Cell::new(0),
        tries: 0,
        made: Vec::new(),
        seen: HashSet::new(),
    };
    let (furthest, last) = search.furthest();
    let place = match expected.lines.get(furthest.0) {
        Some(line) => Some(format!("line {}, `{}`", line.number, line.text)),
        None => (furthest.1 < expected.end).then(|| "its last wait".to_owned()),
    };
    let shortfall = place.map(|place| {
        format!(
            "The run stops before {place}: the simulator found no inputs that lead on from there."
        )
    });
    match last {
        Some(last) => {
            Ok((Script { calls: search.calls(last), closed, ..Script::default() }, shortfall))
        }
        None => Err(shortfall.unwrap_or_else(|| "the trace has no start".to_owned())),
    }
}

/// How many lines have come about, and the time.
type Progress = (usize, u128);

/// The machine between two calls, and what is left to try from there.
struct Place<'a> {
    run: Option<Run<'a, Event>>,
    values: Vec<Values>,
    progress: Progress,
    /// The call that led here, as a position in `Search::made`.
    call: Option<usize>,
    moves: Vec<Move>,
    tries: BinaryHeap<Try>,
    tries_left: usize,
    /// Where calls led that the trace says nothing of. They are tried last.
    quiet: VecDeque<Place<'a>>,
}

/// The greatest is tried first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Try {
    /// How far the try got that this one varies.
    reached: usize,
    length: Reverse<usize>,
    next: Reverse<usize>,
    detours: Vec<Detour>,
}

struct Made {
    before: Option<usize>,
    next: Move,
    answers: Vec<(Question, String, usize)>,
}

/// What two places that will go on alike have in common.
type Likeness = (Progress, Vec<Values>, Vec<(Vec<(RuleId, u64)>, Vec<Event>, bool)>);

struct Search<'a> {
    parts: &'a [Part<'a>],
    programs: &'a [interpreter::Part<'a>],
    expected: &'a Expected,
    events: Vec<String>,
    work: Cell<usize>,
    tries: usize,
    made: Vec<Made>,
    seen: HashSet<Likeness>,
}

impl<'a> Search<'a> {
    /// How far a run gets, and its last call.
    fn furthest(&mut self) -> (Progress, Option<usize>) {
        let goal = (self.expected.lines.len(), self.expected.end);
        let values = vec![Values::default(); self.parts.len()];
        let mut path = VecDeque::from([self.place(None, values, (0, 0), None)]);
        let mut best = ((0, 0), None);
        while let Some(place) =
            path.back_mut().filter(|_| best.0 < goal && self.tries < TRIES_IN_ALL)
        {
            let Some(next) = self.advance(place) else {
                path.pop_back();
                continue;
            };
            if next.progress > best.0 {
                best = (next.progress, next.call);
                self.tries = 0;
            }
            path.push_back(next);
            if path.len() > UNDO {
                path.pop_front();
            }
        }
        best
    }

    fn place(
        &self,
        run: Option<Run<'a, Event>>,
        values: Vec<Values>,
        progress: Progress,
        call: Option<usize>,
    ) -> Place<'a> {
        let moves = if run.is_some() { self.moves(progress) } else { vec![Move::Start] };
        let first = |next| Try {
            reached: usize::MAX,
            length: Reverse(0),
            next: Reverse(next),
            detours: Vec::new(),
        };
        let tries = (0..moves.len()).map(first).collect();
        let tries_left = moves.len() + TRIES_AT_PLACE;
        Place { run, values, progress, call, moves, tries, tries_left, quiet: VecDeque::new() }
    }

    /// The likeliest come first.
    fn moves(&self, (cursor, now): Progress) -> Vec<Move> {
        let longest = times::longest(self.parts[0].chart.signature.time);
        let mut waits = Vec::new();
        for stop in self.expected.stops(cursor, now) {
            let wait = (stop - now).min(longest.into()) as u64;
            if !waits.contains(&wait) {
                waits.push(wait);
            }
        }
        let likely = self.expected.next_events(cursor, now);
        let is_likely =
            |name: &&String| likely.is_some_and(|names| names.is_empty() || names.contains(name));
        let (likely, unlikely): (Vec<_>, Vec<_>) = self.events.iter().partition(is_likely);
        let step = |name: &String| Move::Step(Event::public(name));
        let ticks = waits.into_iter().map(Move::Tick);
        likely.into_iter().map(step).chain(ticks).chain(unlikely.into_iter().map(step)).collect()
    }

    /// The next place that a call from here leads to without leaving the trace.
    fn advance(&mut self, place: &mut Place<'a>) -> Option<Place<'a>> {
        while let Some(attempt) = place.tries.pop().filter(|_| place.tries_left > 0) {
            place.tries_left -= 1;
            self.tries += 1;
            match self.attempt(place, &attempt) {
                Some(next) if next.progress > place.progress => return Some(next),
                quiet => place.quiet.extend(quiet),
            }
        }
        place.quiet.pop_front()
    }

    fn attempt(&mut self, place: &mut Place<'a>, attempt: &Try) -> Option<Place<'a>> {
        let guide = Guide {
            parts: self.parts,
            expected: self.expected,
            detours: &attempt.detours,
            cursor: place.progress.0,
            now: place.progress.1,
            is_lost: false,
            answers: Vec::new(),
            must_hold: None,
            work: &self.work,
        };
        let mut stand_in = StandIn::new(self.parts, guide);
        stand_in.values.clone_from(&place.values);
        let mut run = place.run.clone();
        let next = place.moves[attempt.next.0].clone();
        if next.make(self.programs, &mut run, &mut stand_in).is_err() {
            // Older traces don't mark a call that failed.
            stand_in.oracle.meet("fail", !self.expected.has_failures);
        }
        let StandIn { oracle: guide, values, .. } = stand_in;
        if guide.cursor > attempt.reached {
            place.tries_left = place.tries_left.max(TRIES_AT_PLACE);
        }
        let first = attempt.detours.last().map_or(0, |it| it.0 + 1);
        let first = first.max(guide.answers.len().saturating_sub(LATEST_ANSWERS));
        for (at, &(_, _, guesses)) in guide.answers.iter().enumerate().skip(first) {
            place.tries.extend((1..guesses).map(|guess| Try {
                reached: guide.cursor,
                length: Reverse(attempt.detours.len() + 1),
                next: attempt.next,
                detours: [&attempt.detours[..], &[(at, guess)]].concat(),
            }));
        }
        if guide.gives_up() {
            return None;
        }
        let (progress, answers) = ((guide.cursor, guide.now), guide.answers);
        let machines = run.as_ref().map(|it| reasons::running(it, self.parts)).unwrap_or_default();
        let pending = |it: &reasons::Running| {
            (it.run.timers().collect(), it.run.deferred().to_vec(), it.run.is_done())
        };
        if !self.seen.insert((progress, values.clone(), machines.iter().map(pending).collect())) {
            return None;
        }
        self.made.push(Made { before: place.call, next, answers });
        let mut next = self.place(run, values, progress, Some(self.made.len() - 1));
        if next.run.is_none() {
            // The start has failed, and a script has no second one.
            next.tries.clear();
        }
        Some(next)
    }

    /// Each has only the answers that differ from those in force.
    fn calls(&self, last: usize) -> Vec<Call> {
        let kind = self.parts[0].chart.signature.time;
        let path = std::iter::successors(Some(&self.made[last]), |it| Some(&self.made[it.before?]));
        let mut in_force: HashMap<&str, String> = HashMap::new();
        let mut calls = Vec::new();
        for made in path.collect::<Vec<_>>().into_iter().rev() {
            let mut answers: BTreeMap<String, Vec<String>> = BTreeMap::new();
            let mut changed = HashSet::new();
            for (question, answer, _) in &made.answers {
                let old = in_force.insert(&question.text, answer.clone());
                if old.unwrap_or_else(|| question.usual()) != *answer {
                    changed.insert(&question.text);
                }
                answers.entry(question.text.clone()).or_default().push(answer.clone());
            }
            answers.retain(|text, _| changed.contains(text));
            let input = match &made.next {
                Move::Start => Input::Start,
                Move::Step(event) => Input::Event(event.name.clone()),
                Move::Tick(time) => Input::Tick(times::text(*time, kind)),
            };
            calls.push(Call { input, answers });
        }
        calls
    }
}
