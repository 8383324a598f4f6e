//! Spells a sketch as a Mermaid state diagram.

use super::label::{Line, Tone};
use super::sketch::{Arrow, MarkKind, Sketch, Spot};
use super::text::{Bytes, escape};
use crate::chart::StateId;

pub fn write(sketch: &Sketch) -> String {
    let names = sketch.frames.iter().map(|frame| &*frame.path).enumerate();
    let id =
        |(at, name): (usize, &str)| if is_id(name) { name.to_owned() } else { format!("s_{at}") };
    let ids = names.map(id).collect();
    let out = "stateDiagram-v2\n".to_owned();
    let mut writer =
        Writer { sketch, ids, initials: vec![None; sketch.frames.len()], out, classes: Vec::new() };
    let mut others = Vec::new();
    for arrow in &sketch.arrows {
        match arrow.from {
            Spot::Mark(mark) if sketch.marks[mark].kind == MarkKind::Initial => {
                writer.initials[sketch.marks[mark].owner.0] = Some(arrow.to);
            }
            _ => others.push(arrow),
        }
    }
    writer.contents(StateId::ROOT);
    // Naming a state inside another's braces would move it there, so the arrows stand outside all.
    others.into_iter().for_each(|arrow| writer.arrow(arrow));
    writer.styles();
    writer.out
}

/// A class's name and its style.
type Class = (&'static str, &'static str);

const NOTES: Class = ("fsm_notes", "fill:none,stroke-dasharray:1 3");
const CAPTION: Class = ("fsm_caption", "stroke:none,font-style:italic");
const REGION: Class = ("fsm_region", "stroke-dasharray:6 4");
const WARNING: Class = ("fsm_warning", "stroke:#ca8a04,stroke-width:3px");
const ERROR: Class = ("fsm_error", "stroke:#dc2626,stroke-width:3px");

struct Writer<'s> {
    sketch: &'s Sketch<'s>,
    /// What each state is called in the text.
    ids: Vec<String>,
    /// Where each compound state's `[*]` leads.
    initials: Vec<Option<Spot>>,
    classes: Vec<(Class, String)>,
    out: String,
}

impl Writer<'_> {
    fn contents(&mut self, id: StateId) {
        let sketch = self.sketch;
        let frame = &sketch.frames[id.0];
        // Of all the braces that name a state, the last ones hold it, so this goes first.
        if let Some(first) = self.initials[id.0] {
            put!(self.out, "[*] --> ");
            self.name(first);
            self.out.push('\n');
        }
        // A parent has room for a name only, so its lines go in a box of their own, under that name.
        if !frame.lines.is_empty() {
            let notes = format!("n_{}", id.0);
            put!(self.out, "state \"all of ");
            escape(&frame.state.name, &SPECIAL, &mut self.out, spell);
            put!(self.out, "\" as ", &notes, "\n", &notes, " : ");
            self.lines(&frame.lines, true);
            self.classes.push((NOTES, notes));
        }
        for &mark in &frame.marks {
            let name = format!("m_{mark}");
            let (before, after) = match sketch.marks[mark].kind {
                MarkKind::Initial => continue,
                MarkKind::Bend => ("\"re-enter\" as ", ""),
                MarkKind::DeepHistory => ("\"(H#42;)\" as ", ""),
                MarkKind::History => ("\"(H)\" as ", ""),
                MarkKind::Any => ("\"any state\" as ", ""),
                MarkKind::Choice => ("", " <<choice>>"),
                MarkKind::Fork => ("", " <<fork>>"),
            };
            put!(self.out, "state ", before, &name, after, "\n");
            if after.is_empty() {
                self.classes.push((CAPTION, name));
            }
        }
        for &child in &frame.children {
            self.state(child);
            if frame.state.is_parallel() {
                self.classes.push((REGION, self.ids[child.0].clone()));
            }
        }
    }

    fn state(&mut self, id: StateId) {
        let frame = &self.sketch.frames[id.0];
        let state = frame.state;
        let name = self.ids[id.0].clone();
        let is_leaf = frame.children.is_empty();
        if name != state.name || state.is_parallel() || (is_leaf && !frame.lines.is_empty()) {
            put!(self.out, "state \"");
            escape(&state.name, &SPECIAL, &mut self.out, spell);
            if let Some(remark) = frame.remark() {
                put!(self.out, " (", remark, ")");
            }
            put!(self.out, "\" as ", &name);
        } else {
            put!(self.out, if is_leaf { "" } else { "state " }, &name);
        }
        put!(self.out, if is_leaf { "\n" } else { " {\n" });
        if !is_leaf {
            self.contents(id);
            put!(self.out, "}\n");
        } else if !frame.lines.is_empty() {
            put!(self.out, &name, " : ");
            self.lines(&frame.lines, true);
        }
        if state.is_final() {
            put!(self.out, &name, " --> [*]\n");
        }
        if let Some(tone) = frame.mistake {
            self.classes.push((if tone == Tone::Error { ERROR } else { WARNING }, name));
        }
    }

    fn arrow(&mut self, arrow: &Arrow) {
        self.name(arrow.from);
        put!(self.out, " --> ");
        self.name(arrow.to);
        if arrow.label.is_empty() {
            return self.out.push('\n');
        }
        put!(self.out, " : ");
        let marks = &self.sketch.marks;
        // The arrow that leads to a choice has the sign for all of its arms.
        let is_arm = matches!(arrow.from, Spot::Mark(it) if marks[it].kind == MarkKind::Choice);
        self.lines(&arrow.label, !is_arm);
    }

    /// Mermaid can't style a state diagram's arrows, so a sign tells the kinds of rule apart.
    fn lines(&mut self, lines: &[Line], with_signs: bool) {
        let mut last = None;
        for line in lines {
            let kind = Some((line.tone, line.transition));
            let sign = match line.tone {
                _ if kind == last || !with_signs => "",
                Tone::SubMachine => "▣ ",
                Tone::Event => "⚡ ",
                Tone::Condition => "◆ ",
                Tone::Timer => "◷ ",
                Tone::Automatic => "» ",
                Tone::Catch => "✕ ",
                Tone::Warning | Tone::Error => "⚠ ",
                Tone::Structure | Tone::Action => "",
            };
            put!(self.out, if last.is_some() { "<br>" } else { "" }, sign);
            escape(&line.text, &SPECIAL, &mut self.out, spell);
            last = kind;
        }
        self.out.push('\n');
    }

    fn name(&mut self, spot: Spot) {
        match spot {
            Spot::State(state) => put!(self.out, &self.ids[state.0]),
            Spot::Mark(mark) => put!(self.out, "m_", &mark.to_string()),
        }
    }

    fn styles(&mut self) {
        self.classes.sort_by_key(|((name, _), _)| *name);
        for members in self.classes.chunk_by(|a, b| a.0 == b.0) {
            let (class, style) = members[0].0;
            let members: Vec<_> = members.iter().map(|(_, member)| member.as_str()).collect();
            put!(self.out, "classDef ", class, " ", style, "\n");
            put!(self.out, "class ", &members.join(","), " ", class, "\n");
        }
    }
}

/// Whether a state's name can serve as its id. Our own ids all have an underscore.
fn is_id(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let is_keyword = matches!(
        &*lower,
        "accdescr"
            | "acctitle"
            | "as"
            | "class"
            | "classdef"
            | "click"
            | "default"
            | "end"
            | "hide"
            | "href"
            | "note"
            | "root"
            | "scale"
            | "state"
            | "statediagram"
            | "style"
    );
    // Mermaid 11 mistakes `constructor` and its like for JavaScript's own.
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && !is_keyword
        && !lower.ends_with("direction")
        && name.bytes().all(|it| it.is_ascii_alphanumeric())
}

/// What Mermaid's grammar, or the Markdown and HTML in its labels, may act on.
static SPECIAL: Bytes = Bytes::of(br##""#$%&*:;<>[\]`{}~_cC"##);

fn spell(text: &[u8], at: usize) -> Option<String> {
    let is_letter = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let is_harmless = match text[at] {
        b'_' => is_letter(at.wrapping_sub(1)) && is_letter(at + 1),
        // `direction LR` is a command wherever in a line it stands.
        b'c' | b'C' => at < 4 || !text[at - 4..at].eq_ignore_ascii_case(b"dire"),
        _ => false,
    };
    (!is_harmless).then(|| format!("#{};", text[at]))
}
