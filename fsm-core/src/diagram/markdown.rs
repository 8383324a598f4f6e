//! Markdown tables of a machine's states, sub-machines, pauses, timers, internal events and rules.

use super::text::{Bytes, visible};
use crate::Machine;
use crate::chart::{
    Attributes, Chart, History, NamedTimer, RuleId, StateId, StateKind, SubMachine,
};
use crate::tokens::{plain_name, print};

/// The tables that the macro appends to the machine's own docs.
pub fn rustdoc(machine: &Machine) -> String {
    let chart = &machine.chart;
    let mut page = String::from("# States\n\n| State | In | Kind | Description |\n|-|-|-|-|\n");
    let inside =
        |id: StateId| if id == StateId::ROOT { String::new() } else { code(&chart[id].name) };
    for id in chart.state_ids() {
        let state = &chart[id];
        if let Some(parent) = state.parent {
            let description = summary(&state.attributes);
            row(&mut page, &[&code(&state.name), &inside(parent), kind(chart, id), &description]);
        }
        for &history in &state.histories {
            let history = &chart[history];
            let name = code(&history.name);
            let description = summary(&history.attributes);
            row(&mut page, &[&name, &inside(id), history_kind(history), &description]);
        }
    }
    if !chart.sub_machines.is_empty() {
        page.push_str("\n# Sub-machines\n\n| Name | In | Machine | Description |\n|-|-|-|-|\n");
    }
    for hosted in &chart.sub_machines {
        let field = &chart[hosted.field];
        let description = summary(&field.attributes);
        let machine = sub_machine(chart, hosted);
        row(&mut page, &[&code(&field.name), &inside(hosted.host), &machine, &description]);
    }
    if chart.has_pause() {
        page.push_str("\n# Pauses\n\n| State | Paused while | Description |\n|-|-|-|\n");
    }
    for state in &chart.states {
        if let Some(pause) = &state.pause {
            let formula = code(&print(&pause.formula.tokens));
            row(&mut page, &[&code(&state.name), &formula, &summary(&pause.attributes)]);
        }
    }
    if !chart.timers.is_empty() {
        page.push_str("\n# Timers\n\n| Timer | In | Time | Description |\n|-|-|-|-|\n");
    }
    for timer in &chart.timers {
        let description = summary(&chart[timer.rule].attributes);
        let time = declared_time(chart, timer);
        row(&mut page, &[&code(&timer.name), &inside(timer.state), &time, &description]);
    }
    // Their enum is private, so it has no page of its own.
    let mut internal_events = chart.events.iter().filter(|event| event.is_internal).peekable();
    if internal_events.peek().is_some() {
        page.push_str("\n# Internal events\n\n| Event | Description |\n|-|-|\n");
    }
    for event in internal_events {
        row(&mut page, &[&code(&plain_name(&event.name)), &summary(&event.attributes)]);
    }
    if chart.firing_rules().next().is_some() {
        page.push_str("\n# Rules\n\n| In | Trigger | Target | Description |\n|-|-|-|-|\n");
    }
    for id in chart.firing_rules() {
        let source = code(&chart[chart[id].source].name);
        let description = summary(&chart[id].attributes);
        row(&mut page, &[&source, &trigger(chart, id), &destination(chart, id), &description]);
    }
    page
}

fn summary(attributes: &Attributes) -> String {
    if attributes.docs.is_empty() { String::new() } else { prose(&attributes.summary()) }
}

/// `parallel`, `region`, `final`, or nothing.
pub fn kind(chart: &Chart, state: StateId) -> &'static str {
    match chart[state].kind {
        StateKind::Parallel => "parallel",
        StateKind::Final => "final",
        _ if chart[state].parent.is_some_and(|parent| chart[parent].is_parallel()) => "region",
        StateKind::Plain => "",
    }
}

pub fn history_kind(history: &History) -> &'static str {
    if history.deep { "deep history" } else { "history" }
}

/// A sub-machine's type, arguments and context, as a cell.
pub fn sub_machine(chart: &Chart, hosted: &SubMachine) -> String {
    let field = &chart[hosted.field];
    let mut text = print(&field.ty);
    if let Some(arguments) = field.initialiser.as_ref().filter(|it| !it.tokens.is_empty()) {
        put!(text, "(", &print(&arguments.tokens), ")");
    }
    if let Some(place) = &hosted.place {
        put!(text, " with ", &print(&place.tokens));
    }
    code(&text) + if hosted.is_async { " (async)" } else { "" }
}

/// The time that a named timer starts with, as a cell.
pub fn declared_time(chart: &Chart, timer: &NamedTimer) -> String {
    let time = chart[timer.rule].timer().and_then(|timer| timer.delay.text());
    time.map_or_else(|| "stopped at first".to_owned(), |time| code(&time))
}

/// A rule's trigger and guard, as a cell.
pub fn trigger(chart: &Chart, rule: RuleId) -> String {
    let mut cell = code(&chart.trigger_text(rule));
    if let Some(note) = chart.internal_note(rule) {
        put!(cell, " ", &prose(&note));
    }
    cell
}

/// What follows a rule's `=>`, as a cell.
pub fn destination(chart: &Chart, rule: RuleId) -> String {
    let rule = &chart[rule];
    let mut text = String::from(if rule.reenter { "reenter " } else { "" });
    if let Some(choice) = rule.choice {
        put!(text, choice.kind.word(), " { ");
    }
    for (position, arm) in rule.arms.iter().enumerate() {
        if let Some(weight) = &arm.weight {
            put!(text, if position == 0 { "" } else { ", " }, &print(&weight.tokens));
            if let Some(guard) = &arm.guard {
                put!(text, " if ", &print(&guard.tokens));
            }
            text += " => ";
        }
        text += &chart.targets_text(&arm.targets);
    }
    text += if rule.choice.is_some() { " }" } else { "" };
    code(&text)
}

pub fn row(page: &mut String, cells: &[&str]) {
    for cell in cells {
        page.push_str("| ");
        page.push_str(cell);
        page.push(' ');
    }
    page.push_str("|\n");
}

/// A code span that is safe in a table's cell. Nothing for no text.
pub fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    static SPECIAL: Bytes = Bytes::of(b"`|");
    let text = visible(text);
    if SPECIAL.find(text.as_bytes(), 0).is_none() {
        let mut span = String::with_capacity(text.len() + 2);
        put!(span, "`", &text, "`");
        return span;
    }
    let longest_run = text.split(|mark| mark != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    // Renderers differ on a backslash just before a bar, so a word joiner keeps the two apart.
    let text = text.replace("\\|", "\\\u{2060}|").replace('|', "\\|");
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A line of a doc comment as a cell. Its code spans stay code, and the rest is plain text.
pub fn prose(mut text: &str) -> String {
    let mut cell = String::new();
    while let Some((before, span, after)) = next_code_span(text) {
        // The brackets of a link such as [`Name`] mean nothing outside the item's own docs.
        let link = before.strip_suffix('[').zip(after.strip_prefix(']'));
        let (before, after) = link.unwrap_or((before, after));
        plain(before, &mut cell);
        cell += &code(span.trim());
        text = after;
    }
    plain(text, &mut cell);
    cell
}

fn next_code_span(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(text.find('`')?);
    let (fence, rest) = rest.split_at(rest.len() - rest.trim_start_matches('`').len());
    let (span, after) = rest.split_once(fence)?;
    Some((before, span, after))
}

fn plain(text: &str, cell: &mut String) {
    let mut last = ' ';
    for mark in visible(text).chars() {
        match mark {
            // rustdoc takes a backslash before a bracket for a slip, and warns of bare URLs.
            '[' | ']' | '<' | '>' | '&' => *cell += &format!("&#{};", u32::from(mark)),
            '/' if last == ':' => *cell += "&#47;",
            '\\' | '`' | '*' | '_' | '|' | '~' | '$' => cell.extend(['\\', mark]),
            _ => cell.push(mark),
        }
        last = mark;
    }
}
