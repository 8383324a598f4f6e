//! Words the lines in a state's box and beside an arrow, and shortens long code.

use proc_macro2::{Delimiter, TokenTree};

use super::text::wrap;
use crate::chart::{Arm, Chart, ChoiceKind, Code, RuleId, StateId, SubMachine, Trigger};
use crate::diagnostic::{Diagnostic, Severity};
use crate::plan::TransitionId;
use crate::tokens::{contents, is_word, print, split};

/// Characters to a line, inside a box and beside an arrow.
const BOX_WIDTH: usize = 48;
const ARROW_WIDTH: usize = 32;
/// Every format drops ordinary spaces at the start of a line.
const INDENT: &str = "\u{a0}\u{a0}\u{a0}";

pub struct Line {
    pub text: String,
    pub tone: Tone,
    /// Set on the lines of a rule.
    pub transition: Option<TransitionId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Structure,
    Action,
    SubMachine,
    Event,
    Condition,
    Timer,
    /// `always` and `done`.
    Automatic,
    Catch,
    Warning,
    Error,
}

/// A state's sub-machine, pause, data, named timers and blocks.
pub fn state(chart: &Chart, id: StateId) -> Vec<Line> {
    let state = &chart[id];
    let mut lines = Vec::new();
    let hosted = chart.sub_machine_of(id);
    if let Some(hosted) = hosted {
        sub_machine(&mut lines, chart, hosted);
    }
    if let Some(pause) = &state.pause {
        let text = ["pause while ", &print(&pause.formula.tokens)].concat();
        write(&mut lines, &text, Tone::Condition, BOX_WIDTH, 4);
    }
    for &field in &state.fields {
        if hosted.is_some_and(|hosted| hosted.field == field) {
            continue;
        }
        let field = &chart[field];
        let mut text = [&field.name, ": ", &print(&field.ty)].concat();
        if let Some(value) = &field.initialiser {
            let room = BOX_WIDTH.saturating_sub(text.len() + 3);
            put!(text, " = ", &shortened(&value.tokens, room));
        }
        write(&mut lines, &text, Tone::Action, BOX_WIDTH, 1);
    }
    for &rule in state.rules.iter().filter(|&&rule| chart[rule].declared_timer().is_some()) {
        write(&mut lines, &chart.trigger_text(rule), Tone::Action, BOX_WIDTH, 1);
    }
    for (word, hooks) in
        [("entry / ", &state.entry), ("tick / ", &state.tick), ("exit / ", &state.exit)]
    {
        for hook in hooks {
            action(&mut lines, word, &hook.code, BOX_WIDTH, 3);
        }
    }
    lines
}

/// Its arguments are the first thing to be cut.
fn sub_machine(lines: &mut Vec<Line>, chart: &Chart, hosted: &SubMachine) {
    let field = &chart[hosted.field];
    let keyword = if hosted.is_async { "use async " } else { "use " };
    let mut text = [keyword, &field.name, ": ", &print(&field.ty)].concat();
    if let Some(arguments) = field.initialiser.as_ref().filter(|it| !it.tokens.is_empty()) {
        // `call` keeps room for an ellipsis, which a last argument doesn't need.
        text = call(text, &arguments.tokens, BOX_WIDTH + ", .".len());
    }
    write(lines, &text, Tone::SubMachine, BOX_WIDTH + "(…)".len(), 3);
    if let Some(place) = &hosted.place {
        let text = [INDENT, "with ", &print(&place.tokens)].concat();
        write(lines, &text, Tone::Action, BOX_WIDTH, 1);
    }
}

/// A rule's trigger, guard and action, and the tone of its kind.
pub fn rule(chart: &Chart, id: RuleId, priority: Option<usize>, in_box: bool) -> (Vec<Line>, Tone) {
    let rule = &chart[id];
    let mut lines = Vec::new();
    let tone = match rule.trigger {
        Trigger::On(_) => Tone::Event,
        Trigger::Catch(_) => Tone::Catch,
        Trigger::When => Tone::Condition,
        Trigger::Timer(_) | Trigger::Timeout(_) => Tone::Timer,
        Trigger::Always | Trigger::Done | Trigger::Use(_) => Tone::Automatic,
    };
    let mut trigger = chart.trigger_text(id);
    if rule.pattern().is_some()
        && let Some(space) = trigger.find(' ')
        && let [b' ', b'_'] | [b' ', b'_', b' ', ..] = trigger.as_bytes()[space..]
    {
        let anything = if tone == Tone::Catch { " any error" } else { " any event" };
        trigger.replace_range(space..space + 2, anything);
    }
    if let Some(priority) = priority {
        trigger = format!("{priority}. {trigger}");
    }
    let width = if in_box { BOX_WIDTH } else { ARROW_WIDTH };
    write(&mut lines, &trigger, tone, width, 4);
    if let Some(note) = chart.internal_note(id) {
        write(&mut lines, &note, tone, width, 2);
    }
    if rule.reenter {
        write(&mut lines, "reenter", tone, width, 1);
    }
    if let Some(code) = &rule.action {
        let lead = [if in_box { INDENT } else { "" }, "/ "].concat();
        action(&mut lines, &lead, code, if in_box { width } else { width + 8 }, 2);
    }
    (lines, tone)
}

/// The weight or the score of an arm, and its guard.
pub fn arm(arm: &Arm, kind: ChoiceKind, tone: Tone) -> Vec<Line> {
    let mut lines = Vec::new();
    let (word, most) = match kind {
        ChoiceKind::Random => ("weight ", 1),
        ChoiceKind::Best => ("score ", 2),
    };
    if let Some(weight) = &arm.weight {
        write(&mut lines, &[word, &print(&weight.tokens)].concat(), tone, ARROW_WIDTH, most);
    }
    if let Some(guard) = &arm.guard {
        write(&mut lines, &["if ", &print(&guard.tokens)].concat(), tone, ARROW_WIDTH, 3);
    }
    lines
}

/// Adds a line that names the mistake, and gives its tone.
pub fn mistake(lines: &mut Vec<Line>, mistake: &Diagnostic) -> Tone {
    let (word, tone) = match mistake.severity {
        Severity::Warning => ("warning: ", Tone::Warning),
        Severity::Error => ("error: ", Tone::Error),
    };
    let cause = match (mistake.lint, mistake.subject) {
        (Some(lint), Some(_)) => lint.name(),
        _ => mistake.message.lines().next().unwrap_or_default(),
    };
    write(lines, &[word, cause].concat(), tone, 2 * BOX_WIDTH, 1);
    tone
}

fn write(lines: &mut Vec<Line>, text: &str, tone: Tone, width: usize, most: usize) {
    wrap(text, width, most, |text| lines.push(Line { text, tone, transition: None }));
}

/// A line for each of the first `most` statements.
fn action(lines: &mut Vec<Line>, mut lead: &str, code: &Code, width: usize, most: usize) {
    let mut statements = split(&code.tokens, ';').peekable();
    for line in 1..=most {
        let statement = statements.next().unwrap_or_default();
        let is_last = statements.peek().is_none();
        let more = if line == most && !is_last { "; …" } else { "" };
        let text = shortened(statement, width.saturating_sub(lead.len() + more.len()));
        write(lines, &[lead, &text, more].concat(), Tone::Action, width, 1);
        if is_last {
            break;
        }
        lead = INDENT;
    }
}

/// Where `room` is too small, a call loses some arguments, and an `if` its condition.
fn shortened(code: &[TokenTree], room: usize) -> String {
    let whole = print(code);
    let ([head @ .., TokenTree::Group(last)], true) = (code, whole.len() > room) else {
        return whole;
    };
    let is_block = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
    match last.delimiter() {
        Delimiter::Parenthesis if !head.is_empty() => call(print(head), &contents(last), room),
        Delimiter::Brace if is_word(head.first(), "if") && !head.iter().any(is_block) => {
            let body = contents(last);
            let mut statements = split(&body, ';');
            let first = statements.next().unwrap_or_default();
            let end = if statements.next().is_some() { "; … }" } else { " }" };
            // Going only one `if` deep keeps this linear.
            let first = match is_word(first.first(), "if") {
                true => print(first),
                false => shortened(first, room.saturating_sub(7 + end.len())),
            };
            ["if … { ", &first, end].concat()
        }
        _ => whole,
    }
}

/// Keeps the arguments that fit, the first ones first.
fn call(mut text: String, arguments: &[TokenTree], room: usize) -> String {
    let mut separator = "(";
    let mut has_gap = false;
    for argument in split(arguments, ',').map(print) {
        let fits = text.len() + separator.len() + argument.len() + ", .)".len() <= room;
        if fits || !has_gap {
            put!(text, separator, if fits { &argument } else { "…" });
        }
        (separator, has_gap) = (", ", !fits);
    }
    text + if separator == "(" { "()" } else { ")" }
}
