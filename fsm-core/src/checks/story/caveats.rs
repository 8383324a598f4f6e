//! What a counterexample takes for granted of the user's actions, and which of their code is in vain.

use super::{arm_in_state, rule_in_state};
use crate::chart::{Assertion, Chart, OperationId, RuleId, TimerId, TimerUse, TimerUseKind};
use crate::checks::model::{Evaluator, Model, Queued};
use crate::checks::search::{Cause, Edge, Outcome, Part, Premise, Run};
use crate::diagnostic::Diagnostic;
use crate::plan::TransitionId;
use crate::program::CodeId;
use crate::tokens::print;

/// How many statements one report speaks of.
const STATEMENTS: usize = 4;

/// A note, and the mend if that is what is wrong.
pub struct Caveat {
    pub note: String,
    pub help: String,
}

/// Adds the notes for a run. One about a statement brings its own help.
pub fn add(
    model: &Model,
    run: &Run,
    assertion: Option<&Assertion>,
    mut mistake: Diagnostic,
) -> Diagnostic {
    let chart = model.chart;
    let mut caveats: Vec<_> =
        run.premises.iter().filter_map(|&it| about_premise(chart, it)).collect();
    for edge in &run.edges {
        caveats.extend(edge.premises.iter().filter_map(|&it| about_premise(chart, it)));
        caveats.extend(edge.fired.iter().filter_map(|&arm| lost_by_entry(model, arm, None)));
    }
    let has_computed_time =
        |part: &Part| matches!(part, Part::Step(step) if !step.times.is_empty());
    if assertion.is_some_and(|it| it.limit.is_some())
        && (!run.times.is_empty() || run.parts.iter().any(has_computed_time))
    {
        caveats.push(Caveat {
            note:
                "a time that is not one plain literal may have any length, even a constant or a sum"
                    .to_owned(),
            help: "write the time that the claim rests on as a literal, such as `2s`".to_owned(),
        });
    }
    if let (Some(assertion), Some(end)) = (assertion, run.situations.last()) {
        let mut evaluator = Evaluator::new(chart, &end.machine.active, &end.values);
        evaluator.condition(&assertion.formula.condition);
        caveats.extend(evaluator.overflow.map(|it| about_overflow(chart, it, "the assertion")));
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
    mistake.notes.extend(general_notes(model, run).map(str::to_owned));
    mistake
}

fn general_notes(model: &Model, run: &Run) -> impl Iterator<Item = &'static str> + use<> {
    let is_by_sub_machine = |it: &Premise| matches!(it, Premise::Finishes(_) | Premise::Fails(_));
    let is_code_failure = |pair: &[Edge]| {
        pair[1].cause == Cause::Error
            && !pair[0].premises.iter().any(|it| matches!(it, Premise::Fails(_)))
    };
    let notes = [
        (
            run.edges.windows(2).any(is_code_failure),
            "any code with a `?`, a `return` or a macro is taken to be able to fail",
        ),
        (
            run.edges.iter().any(|edge| edge.premises.iter().any(is_by_sub_machine)),
            if model.chart.signature.error.is_some() {
                "the checks don't look into a sub-machine, so it is taken to be able to finish or fail whenever it runs"
            } else {
                "the checks don't look into a sub-machine, so it is taken to be able to finish whenever it runs"
            },
        ),
        (
            run.situations.iter().any(|it| matches!(it.deferred.last(), Some(Queued::Perhaps(_)))),
            "too many events are deferred to follow each, so this assumes that the later ones can come back in any number and order",
        ),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
}

fn about_premise(chart: &Chart, premise: Premise) -> Option<Caveat> {
    let (note, help) = match premise {
        Premise::Assumes(code, about, outcome) => {
            let (text, place) = (print(&chart[about].0), place_of(chart, code));
            match outcome {
                Outcome::Ends => (
                    format!(
                        "this run takes `{text}` in {place} to end the action, since it might hide or be a `return`"
                    ),
                    "if the statements after it are always meant to run, move them before it",
                ),
                Outcome::Repeats => (
                    format!(
                        "in {place}, this run lets what lies in `{}` happen any number of times, or not at all",
                        shortened(text)
                    ),
                    "the checks follow the statements of an action, and those under an `if` or a `match`",
                ),
                Outcome::Unknown => (
                    format!(
                        "the checks can't evaluate `{}` in {place}, so it may be any value",
                        shortened(text)
                    ),
                    "they follow only literals, `var`s and `+ - * / %`: put each case in a `set!` of its own, under an `if`",
                ),
                Outcome::Is(_) | Outcome::Fails => return None,
            }
        }
        Premise::SumsUp(code) => (
            format!(
                "one step can go too many ways, so this run lets any part of {} happen or not",
                place_of(chart, code)
            ),
            "move the conditions that don't concern the machine into functions",
        ),
        Premise::Overflows(code, operation) => {
            return Some(about_overflow(chart, operation, &place_of(chart, code)));
        }
        Premise::Finishes(_) | Premise::Fails(_) | Premise::GuessesMemory => return None,
    };
    Some(Caveat { note, help: help.to_owned() })
}

fn about_overflow(chart: &Chart, operation: OperationId, place: &str) -> Caveat {
    let (text, what) = (print(&chart[operation].tokens), chart[operation].failure());
    Caveat {
        note: format!("in this run `{text}` in {place} {what}, so its value is unknown"),
        help: "guard the arithmetic, or give the `var` a wider type".to_owned(),
    }
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn timer_use_text(chart: &Chart, used: &TimerUse) -> String {
    let word = if used.kind == TimerUseKind::Stop { "stop" } else { "start" };
    format!("the `{word}!` of `{}`", chart[used.timer].name)
}

pub fn place_of(chart: &Chart, code: CodeId) -> String {
    let (block, state) = match code {
        CodeId::Entry(state) => ("entry", state),
        CodeId::Exit(state) => ("exit", state),
        CodeId::Tick(state) => ("tick", state),
        CodeId::Action(rule) => return format!("the action of {}", rule_in_state(chart, rule)),
        CodeId::Let(field) => return format!("the first value of `{}`", chart[field].name),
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
