//! Each lint's findings, in words.

mod dead_rule;
mod endless_loop;
mod never_released;
mod restarts_parallel;
mod shadowed_guard;
mod spent_timer;
mod states;
mod unhandled_event;
mod unproved;
mod unused;
mod var_overflow;

pub use self::dead_rule::dead_rules;
pub use self::endless_loop::{endless_loops, endless_raises};
pub use self::never_released::never_released;
pub use self::restarts_parallel::restarts_of_parallel;
pub use self::shadowed_guard::shadows;
pub use self::spent_timer::spent_timers;
pub use self::states::{dead_ends, unreachable_states};
pub use self::unhandled_event::unhandled_events;
pub use self::unproved::{HostedProofs, unproved_as_sub_machine};
pub use self::unused::{unused_events, unused_guards, unused_timers};
pub use self::var_overflow::var_overflows;
use super::liveness::{Answer, Liveness};
use super::report::{Place, Reporter};
use super::story;
use crate::chart::Chart;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::lint::Lint;

/// Says what the search had no budget left for.
pub fn open_questions(chart: &Chart, liveness: &Liveness, reporter: &mut Reporter) {
    let states = |at| Place::State(crate::chart::StateId(at));
    let rules = |at| Place::Rule(crate::chart::RuleId(at));
    let questions: [(_, _, &dyn Fn(usize) -> Place); 3] = [
        (Lint::UnreachableState, &liveness.is_entered, &states),
        (Lint::DeadRule, &liveness.fires, &rules),
        (Lint::DeadEnd, &liveness.moves_on, &states),
    ];
    let open = questions.map(|(lint, answers, place)| {
        let open = (0..answers.len()).filter(|&at| answers[at] == Answer::Wanted);
        (lint, open.map(place).collect())
    });
    unchecked(chart, open, reporter);
}

/// Warns that these lints have no answer for these places.
fn unchecked(
    chart: &Chart,
    open: impl IntoIterator<Item = (Lint, Vec<Place>)>,
    reporter: &mut Reporter,
) {
    let message = format!("`{}` has too many configurations to check in full", chart.root().name);
    let mut warning = Diagnostic::error(&chart.root().ident, message);
    for (lint, mut places) in open {
        places.retain(|&place| reporter.severity(lint, place).is_some());
        let names = places.iter().filter_map(|&place| match place {
            Place::State(state) => Some(format!("`{}`", chart[state].name)),
            Place::Rule(rule) => Some(story::rule_in_state(chart, rule)),
            Place::Guard(_) | Place::Event(_) | Place::Timer(_) | Place::Assertion(_) => None,
        });
        if !places.is_empty() {
            let names = story::list(names, "and");
            warning =
                warning.note(format!("`fsm::{}` saw only the structure of {names}", lint.name()));
        }
    }
    if !warning.notes.is_empty() {
        let budget = format!("the budget is {} visits to configurations", limits::LINT_VISITS);
        let help = "make the regions depend less on one another, or `#[allow]` these lints there";
        reporter.warn(warning.note(budget).help(help));
    }
}
