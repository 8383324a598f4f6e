//! A machine's design document, in Markdown.

mod reads;
mod responses;

use fsm_core::Machine;
use fsm_core::chart::{
    Attributes, Chart, Code, Event, NamedTimer, Response, State, StateId, SubMachine,
};
use fsm_core::diagnostic::{Diagnostic, Severity};
use fsm_core::diagram::markdown::{
    code, declared_time, destination, history_kind, kind, prose, row, sub_machine, trigger,
};
use fsm_core::tokens::{self, plain_name, print};

use crate::find::Found;

/// Tells our pages from the others in a folder.
pub const BYLINE: &str = "`cargo fsm doc` writes this page";

pub enum Picture<'a> {
    /// Its address.
    Image(&'a str),
    Mermaid(String),
}

pub fn write(found: &Found, picture: &Picture) -> String {
    let machine = &found.machine;
    let chart = &found.machine.chart;
    let name = prose(found.name());
    let file = code(&found.file().replace('\\', "/"));
    let mut page = format!("# {name}\n\n");
    paragraphs(&chart.root().attributes).for_each(|paragraph| page += &(paragraph + "\n\n"));
    page += &format!("{BYLINE} from the chart in {file}.\n\n## Diagram\n\n");
    page += &match picture {
        Picture::Image(image) => {
            let encode = |mark| match mark {
                ' ' | '(' | ')' | '<' | '>' => format!("%{:02X}", u32::from(mark)),
                '\\' => "/".to_owned(),
                _ => mark.to_string(),
            };
            let address: String = image.chars().map(encode).collect();
            format!("![The states and rules of {name}]({address})\n")
        }
        Picture::Mermaid(text) => format!("```mermaid\n{text}```\n"),
    };
    table(&mut page, "Problems", ["Level", "Report"], problems(machine));
    table(&mut page, "States", ["State", "In", "Description", "Reads", "Actions"], states(chart));
    table(&mut page, "Sub-machines", ["Name", "In", "Machine", "Description"], sub_machines(chart));
    table(&mut page, "Pauses", ["State", "Paused while", "Description"], pauses(chart));
    table(&mut page, "Data", ["Name", "In", "Type", "Starts as", "Description"], data(chart));
    table(&mut page, "Timers", ["Name", "In", "Time", "Description"], timers(chart));
    table(&mut page, "Events", ["Event", "Description"], events(chart));
    responses::write(&mut page, machine);
    table(&mut page, "Conditions", ["Name", "Meaning", "Expression"], conditions(chart));
    table(
        &mut page,
        "Transitions",
        ["From", "Trigger", "To", "Action", "Description"],
        rules(chart),
    );
    table(&mut page, "Assertions", ["Assertion", "Meaning", "Result"], assertions(machine));
    page
}

/// Leaves out a table with no rows.
fn table<const N: usize>(page: &mut String, title: &str, heads: [&str; N], rows: Vec<[String; N]>) {
    if rows.is_empty() {
        return;
    }
    *page += &format!("\n## {title}\n\n");
    row(page, &heads);
    row(page, &["---"; N]);
    rows.iter().for_each(|cells| row(page, &cells.each_ref().map(String::as_str)));
}

fn problems(machine: &Machine) -> Vec<[String; 2]> {
    let level = |severity| if severity == Severity::Error { "error" } else { "warning" };
    let mistakes = machine.diagnostics.iter();
    mistakes.map(|mistake| [level(mistake.severity).to_owned(), prose(&mistake.message)]).collect()
}

fn states(chart: &Chart) -> Vec<[String; 5]> {
    let mut rows = Vec::new();
    for id in chart.state_ids() {
        let state = &chart[id];
        let reads: Vec<_> = reads::reads(chart, id).iter().map(|name| code(name)).collect();
        let actions = actions(chart, id);
        if id != StateId::ROOT {
            let name = with_kind(&state.name, kind(chart, id));
            let parent = state.parent.map(|parent| inside(chart, parent)).unwrap_or_default();
            rows.push([name, parent, description(&state.attributes), reads.join(", "), actions]);
        } else if !(reads.is_empty() && actions.is_empty()) {
            let name = with_kind(&state.name, "machine");
            rows.push([name, String::new(), String::new(), reads.join(", "), actions]);
        }
        for history in state.histories.iter().map(|&history| &chart[history]) {
            let name = with_kind(&history.name, history_kind(history));
            let parent = inside(chart, id);
            let description = description(&history.attributes);
            rows.push([name, parent, description, String::new(), String::new()]);
        }
    }
    rows
}

/// A state's blocks, and its rules that have an action and no target, or that ignore, defer or
/// forward.
fn actions(chart: &Chart, id: StateId) -> String {
    let state = &chart[id];
    let mut lines = Vec::new();
    for (word, hooks) in [("entry", &state.entry), ("tick", &state.tick), ("exit", &state.exit)] {
        lines.extend(hooks.iter().map(|hook| format!("{word}: {}", statements(&hook.code))));
    }
    for &rule in &state.rules {
        let stays = chart[rule].arms.iter().all(|arm| arm.targets.is_empty());
        if let Some(action) = chart[rule].action.as_ref().filter(|_| stays) {
            lines.push(format!("{}: {}", code(&chart.trigger_text(rule)), statements(action)));
        } else if chart[rule].response != Response::Fire {
            lines.push(code(&chart.trigger_text(rule)));
        }
    }
    lines.join("<br>")
}

fn sub_machines(chart: &Chart) -> Vec<[String; 4]> {
    let row = |hosted: &SubMachine| {
        let field = &chart[hosted.field];
        let machine = sub_machine(chart, hosted);
        [code(&field.name), inside(chart, hosted.host), machine, description(&field.attributes)]
    };
    chart.sub_machines.iter().map(row).collect()
}

fn pauses(chart: &Chart) -> Vec<[String; 3]> {
    let row = |state: &State| {
        let pause = state.pause.as_ref()?;
        let formula = code(&print(&pause.formula.tokens));
        Some([code(&state.name), formula, description(&pause.attributes)])
    };
    chart.states.iter().filter_map(row).collect()
}

fn data(chart: &Chart) -> Vec<[String; 5]> {
    let row = |field: &fsm_core::chart::Field| {
        let value = field.initialiser.as_ref().map(|value| code(&print(&value.tokens)));
        let value = value.unwrap_or_else(|| "an argument".to_owned());
        let name = with_kind(&field.name, if field.var.is_some() { "var" } else { "" });
        let ty = code(&print(&field.ty));
        [name, inside(chart, field.state), ty, value, description(&field.attributes)]
    };
    let plain = chart.field_ids().filter(|&field| chart.sub_machine_in(field).is_none());
    plain.map(|field| row(&chart[field])).collect()
}

fn timers(chart: &Chart) -> Vec<[String; 4]> {
    let row = |timer: &NamedTimer| {
        let description = description(&chart[timer.rule].attributes);
        [code(&timer.name), inside(chart, timer.state), declared_time(chart, timer), description]
    };
    chart.timers.iter().map(row).collect()
}

fn events(chart: &Chart) -> Vec<[String; 2]> {
    let row = |event: &Event| {
        let kind = if event.is_internal { "internal" } else { "" };
        [with_kind(&plain_name(&event.name), kind), description(&event.attributes)]
    };
    chart.events.iter().map(row).collect()
}

fn conditions(chart: &Chart) -> Vec<[String; 3]> {
    let row = |guard: &fsm_core::chart::NamedGuard| {
        let mut name = code(&guard.name);
        if guard.state != StateId::ROOT {
            name += &format!(" in {}", inside(chart, guard.state));
        }
        [name, description(&guard.attributes), code(&print(&guard.guard.tokens))]
    };
    chart.guards.iter().map(row).collect()
}

fn rules(chart: &Chart) -> Vec<[String; 5]> {
    let row = |id| {
        let rule: &fsm_core::chart::Rule = &chart[id];
        let action = rule.action.as_ref().map(statements).unwrap_or_default();
        let from = code(&chart[rule.source].name);
        [from, trigger(chart, id), destination(chart, id), action, description(&rule.attributes)]
    };
    chart.firing_rules().map(row).collect()
}

fn assertions(machine: &Machine) -> Vec<[String; 3]> {
    // An assertion that fails, or could not be checked, is an error.
    let is_sound = machine.diagnostics.iter().all(|mistake| mistake.severity != Severity::Error);
    let row = |assertion: &fsm_core::chart::Assertion| {
        let report = crate::counterexample::report_on(machine, assertion);
        let is_undecided = |it: &Diagnostic| it.message.contains("could not be decided");
        let result = match assertion.kind {
            _ if report.is_some_and(|it| it.message.starts_with("assertion failed")) => {
                "Not proved: it fails"
            }
            _ if !is_sound => "Not proved: the chart has errors",
            _ if report.is_some_and(is_undecided) => "Not proved: it could not be decided",
            _ if report.is_some() => "Not proved: it rests on a guess",
            kind if !kind.is_universal() => "Holds, if the guards allow",
            _ if machine.provisos.is_empty() => "Proved",
            _ => "Proved, if the lower-case names in patterns are bindings",
        };
        let mut text = code(&assertion.text());
        if assertion.state != StateId::ROOT {
            text += &format!(" in {}", inside(&machine.chart, assertion.state));
        }
        [text, description(&assertion.attributes), result.to_owned()]
    };
    machine.chart.assertions.iter().map(row).collect()
}

fn with_kind(name: &str, kind: &str) -> String {
    if kind.is_empty() { code(name) } else { format!("{} ({kind})", code(name)) }
}

fn inside(chart: &Chart, state: StateId) -> String {
    if state == StateId::ROOT { String::new() } else { code(&chart[state].name) }
}

fn statements(action: &Code) -> String {
    let statements = tokens::split(&action.tokens, ';').map(|statement| code(&print(statement)));
    statements.collect::<Vec<_>>().join("; ")
}

fn description(attributes: &Attributes) -> String {
    paragraphs(attributes).collect::<Vec<_>>().join("<br>")
}

/// A doc comment's paragraphs, each on one line. Its code blocks are left out.
fn paragraphs(attributes: &Attributes) -> impl Iterator<Item = String> {
    let mut paragraphs = vec![Vec::new()];
    let mut in_code = false;
    for line in attributes.docs.iter().map(|line| line.trim()) {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        if line.is_empty() || is_fence || line.starts_with("- ") {
            paragraphs.push(Vec::new());
        }
        if let (Some(last), false) = (paragraphs.last_mut(), line.is_empty() || is_fence || in_code)
        {
            last.push(line);
        }
    }
    paragraphs.into_iter().filter(|lines| !lines.is_empty()).map(|lines| prose(&lines.join(" ")))
}
