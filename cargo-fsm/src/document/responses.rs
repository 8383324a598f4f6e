//! The table of states against events.

use fsm_core::Machine;
use fsm_core::chart::Response;
use fsm_core::diagram::markdown::{code, row};
use fsm_core::responses::{Fate, Row, responses};
use fsm_core::tokens::plain_name;

pub fn write(page: &mut String, machine: &Machine) {
    let chart = &machine.chart;
    let rows = responses(machine);
    let Some(columns) = rows.first().map(|it| it.fates.len()).filter(|&it| it > 0) else { return };
    *page += "\n## States and events\n\n";
    let head = |at: usize| match chart.events.get(at) {
        Some(event) => code(&plain_name(&event.name)),
        None => "Any other".to_owned(),
    };
    let mut line = |first: &str, rest: Vec<String>| {
        row(page, &Vec::from_iter([first].into_iter().chain(rest.iter().map(String::as_str))));
    };
    line("State", (0..columns).map(head).collect());
    line("---", vec!["---".to_owned(); columns]);
    for Row { state, fates } in &rows {
        line(&code(&chart[*state].name), fates.iter().map(|it| cell(it)).collect());
    }
}

fn cell(fates: &[Fate]) -> String {
    let word = |fate: &Fate| match fate {
        Fate::Meets(Response::Fire) => "handled",
        Fate::Meets(Response::Ignore) => "ignored",
        Fate::Meets(Response::Defer) => "deferred",
        Fate::Meets(Response::Forward) => "forwarded",
        Fate::OtherRegion => "other region",
        Fate::Unhandled => "**unhandled**",
    };
    fates.iter().map(word).collect::<Vec<_>>().join(" or ")
}
