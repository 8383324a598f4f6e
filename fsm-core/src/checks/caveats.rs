//! What a counterexample takes for granted of the user's code, and which of that code is in vain.

use super::model::{ANY_EVENT, Formula, Model, Queued};
use super::search::{Cause, Edge, Graph, Node, Premise};
use super::story::{arm_in_state, rule_in_state};
use crate::chart::{Certainty, Chart, Raise, RuleId, TimerId, TimerUse, TimerUseKind};
use crate::diagnostic::Diagnostic;
use crate::plan::TransitionId;
use crate::program::CodeId;
use crate::tokens::{self, print};

/// How many statements one report speaks of.
const STATEMENTS: usize = 4;

type Path<'g> = [(&'g Node, &'g Edge)];

/// A note, and the mend if that is what is wrong.
pub struct Caveat {
    pub note: String,
    pub help: String,
}

/// Adds the notes for the run to `end`. One about a statement brings its own help.
pub fn add(model: &Model, graph: &Graph, end: usize, mut mistake: Diagnostic) -> Diagnostic {
    let path = graph.path_to(end);
    let mut caveats = Vec::new();
    for &premise in &graph.premises {
        about_premise(model, premise, &path, &mut caveats);
    }
    for (at, (_, edge)) in path.iter().enumerate() {
        for &premise in &edge.premises {
            about_premise(model, premise, &path[at + 1..], &mut caveats);
        }
        caveats.extend(edge.fired.iter().filter_map(|&arm| lost_by_entry(model, arm, None)));
    }
    let (notes_before, mut help) = (mistake.notes.len(), None);
    for caveat in caveats {
        if mistake.notes.len() < notes_before + STATEMENTS && !mistake.notes.contains(&caveat.note)
        {
            mistake.notes.push(caveat.note);
            help.get_or_insert(caveat.help);
        }
    }
    mistake.help = help.or(mistake.help);
    mistake.notes.extend(general_notes(model, &path).map(str::to_owned));
    if !graph.nodes[end].is_exact {
        mistake = mistake.note(if path.iter().any(|(node, _)| node.has_paused_timer()) {
            "how long a pause puts a timer off is not followed exactly, so this assumes that the timers can fall due in this order"
        } else {
            "the timers have too many phases to follow, so this assumes that they can fall due in this order"
        });
    }
    mistake
}

fn general_notes(model: &Model, path: &Path) -> impl Iterator<Item = &'static str> + use<> {
    let any_edge = |test: &dyn Fn(&Edge) -> bool| path.iter().any(|(_, edge)| test(edge));
    let is_by_sub_machine = |it: &Premise| matches!(it, Premise::Finishes(_) | Premise::Fails(_));
    let is_code_failure = |pair: &Path| {
        pair[1].1.cause == Cause::Error
            && !pair[0].1.premises.iter().any(|it| matches!(it, Premise::Fails(_)))
    };
    let is_blurred =
        |node: &Node| matches!(node.situation.deferred.last(), Some(Queued::Perhaps(_)));
    let notes = [
        (
            any_edge(&|edge| edge.assumed != Formula::TRUE),
            "this assumes that the guards can turn out so, which your context may rule out",
        ),
        (
            path.windows(2).any(is_code_failure),
            "any code with a `?`, a `return` or a macro is taken to be able to fail",
        ),
        (
            any_edge(&|edge| edge.premises.iter().any(is_by_sub_machine)),
            if model.chart.signature.error.is_some() {
                "the checks don't look into a sub-machine, so it is taken to be able to finish or fail whenever it runs"
            } else {
                "the checks don't look into a sub-machine, so it is taken to be able to finish whenever it runs"
            },
        ),
        (
            path.iter().any(|(node, _)| is_blurred(node)),
            "too many events are deferred to follow each, so this assumes that the later ones can come back in any number and order",
        ),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
}

/// `later` is the rest of the run.
fn about_premise(model: &Model, premise: Premise, later: &Path, caveats: &mut Vec<Caveat>) {
    let chart = model.chart;
    match premise {
        Premise::SkipsTimerUse { code, piece, at, has_failed } => {
            let used = &model.pieces(code)[piece].timers[at];
            let (why, mut help) = why_unsure(&used.certainty, has_failed);
            if used.certainty == Certainty::Nested && used.kind != TimerUseKind::Stop {
                let name = &chart[used.timer].name;
                help += &format!(
                    "; a time can be chosen inside it, as in `start!({name}, if … {{ 1s }} else {{ 2s }})`"
                );
            }
            let (statement, place) = (timer_use_text(chart, used), place_of(chart, code));
            let note = format!("this run takes {statement} in {place} as skipped, since {why}");
            caveats.push(Caveat { note, help });
        }
        Premise::UnsureRaises { code, has_failed } => {
            for raise in model.pieces(code).iter().flat_map(|piece| &piece.raises) {
                let Some(fate) = fate_of(raise, later) else { continue };
                let (why, help) = why_unsure(&raise.certainty, has_failed);
                let event = print(&tokens::contents(&raise.arguments));
                let place = place_of(chart, code);
                let note =
                    format!("this run takes `raise!({event})` in {place} as {fate}, since {why}");
                caveats.push(Caveat { note, help });
            }
        }
        Premise::Finishes(_) | Premise::Fails(_) => {}
    }
}

/// What the run makes of a `raise!`, unless it is offered once, or no rule would take it.
fn fate_of(raise: &Raise, later: &Path) -> Option<&'static str> {
    let kind = raise.event.map_or(ANY_EVENT, |event| event.0);
    let offers = |edge: &Edge| {
        matches!(edge.cause, Cause::Raised(it) if it == kind || kind == ANY_EVENT)
            && !edge.fired.is_empty()
    };
    let is_unsure = |node: &Node| match node.situation.queue.first() {
        Some(Queued::Perhaps(kinds)) => kinds.contains(&kind) || kinds.contains(&ANY_EVENT),
        oldest => oldest == Some(&Queued::Unknown),
    };
    let waiting = later.iter().take_while(|(node, _)| !node.situation.queue.is_empty());
    let mut turns = waiting.filter(|(node, _)| is_unsure(node));
    match turns.clone().filter(|(_, edge)| offers(edge)).count() {
        0 if turns.any(|(node, _)| node.edges.iter().any(offers)) => Some("skipped"),
        0 | 1 => None,
        _ => Some("repeated"),
    }
}

/// The cause, and the mend.
fn why_unsure(certainty: &Certainty, has_failed: bool) -> (String, String) {
    let why = match certainty {
        Certainty::Nested => "the checks don't follow what stands under an `if` or a `match`, or in a block, a loop or a closure".to_owned(),
        Certainty::UnlessFailed | Certainty::Certain if has_failed => "the error can come before it".to_owned(),
        Certainty::Behind(way_out) => format!("`{way_out}` comes before it, and might end the action"),
        Certainty::Configurable => "an attribute comes before it, and might configure it away".to_owned(),
        Certainty::UnlessFailed | Certainty::Certain => "its payload might end the action".to_owned(),
    };
    let mend = match certainty {
        Certainty::Nested => "make it a statement of the action itself",
        Certainty::Certain => {
            "let nothing in its arguments, or in an earlier block, end the action"
        }
        _ => "move it to the start of its action",
    };
    (why, format!("if it is always meant to run, {mend}"))
}

fn timer_use_text(chart: &Chart, used: &TimerUse) -> String {
    let word = if used.kind == TimerUseKind::Stop { "stop" } else { "start" };
    format!("the `{word}!` of `{}`", chart[used.timer].name)
}

fn place_of(chart: &Chart, code: CodeId) -> String {
    let (block, state) = match code {
        CodeId::Entry(state) => ("entry", state),
        CodeId::Exit(state) => ("exit", state),
        CodeId::Tick(state) => ("tick", state),
        CodeId::Action(rule) => return format!("the action of {}", rule_in_state(chart, rule)),
        _ => return "its code".to_owned(),
    };
    format!("the `{block}` of `{}`", chart[state].name)
}

/// About a `start!` or `stop!` in a rule that leaves the timer's state and enters it again. With a
/// `victim`, only if the timer can matter to that rule.
pub fn lost_by_entry(model: &Model, arm: TransitionId, victim: Option<RuleId>) -> Option<Caveat> {
    let (chart, transition) = (model.chart, &model.plan[arm]);
    let (rule, domain) = (&chart[transition.rule], transition.change.as_ref()?.domain);
    let is_entered_anew = |timer: TimerId| {
        let state = chart[timer].state;
        let mut targets = rule.arms[transition.arm].targets.iter();
        state != domain
            && chart.contains(domain, state)
            && victim.is_none_or(|it| chart.can_be_active_together(state, chart[it].source))
            && targets.any(|&it| match chart[it].node {
                crate::chart::Node::State(target) => chart.can_be_active_together(state, target),
                crate::chart::Node::History(it) => {
                    chart.can_be_active_together(state, chart[it].parent)
                }
            })
    };
    let mut uses = rule.action.as_ref()?.timers.iter();
    let used = uses.find(|it| !it.kind.only_reads() && is_entered_anew(it.timer))?;
    let (name, state) = (&chart[used.timer].name, &chart[chart[used.timer].state].name);
    Some(Caveat {
        note: format!(
            "{} in {} is lost: the rule then enters `{state}` again, which sets `{name}` as it is declared",
            timer_use_text(chart, used),
            arm_in_state(chart, transition.rule, transition.arm)
        ),
        help: format!(
            "remove the rule's target, set the timer in the `entry` of `{state}`, or declare it in a state that the rule doesn't leave"
        ),
    })
}
