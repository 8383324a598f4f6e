//! Spells a sketch in Graphviz's DOT.

use super::label::{Line, Tone};
use super::rows::{Link, Rows};
use super::sketch::{Arrow, MarkKind, Sketch, Spot};
use super::text::{Bytes, escape};
use crate::chart::StateId;

const PREAMBLE: &str = r##"graph [compound=true newrank=true nodesep=0.35 ranksep=0.34 pad=0.2 fontname=Arial fontsize=10 fontcolor="#1e293b" labelloc=t labeljust=l]
node [shape=box style="rounded,filled" color="#475569" fillcolor=white fontname=Arial fontsize=10 fontcolor="#1e293b" height=0.4 margin="0.12,0.05"]
edge [color="#475569" fontname=Arial fontsize=10 arrowsize=0.7 penwidth=1.2]
"##;

/// Graphviz refuses a wider cell.
const MAX_WIDTH: usize = 65_535;

static SPECIAL: Bytes = Bytes::of(br#""&<>\]"#);

/// `with_ids` marks the states and the rules for a script.
pub fn write(sketch: &Sketch, with_ids: bool) -> String {
    let rows = &Rows::new(sketch);
    let mut writer = Writer { sketch, rows, with_ids, out: String::new() };
    put!(writer.out, "digraph \"", &sketch.frames[0].path, "\" {\n", PREAMBLE);
    writer.title(StateId::ROOT, "18");
    writer.contents(StateId::ROOT, 0);
    for (arrow, (link, points_up)) in sketch.arrows.iter().zip(&rows.arrows) {
        writer.link(link);
        writer.arrow(arrow, *points_up);
    }
    for strut in &rows.struts {
        writer.link(strut);
        put!(writer.out, "style=invis]\n");
    }
    writer.out + "}\n"
}

struct Writer<'s> {
    sketch: &'s Sketch<'s>,
    rows: &'s Rows,
    with_ids: bool,
    out: String,
}

impl Writer<'_> {
    fn contents(&mut self, id: StateId, depth: usize) {
        let sketch = self.sketch;
        let frame = &sketch.frames[id.0];
        self.out.push('\n');
        if frame.runs_all_children() && !frame.children.is_empty() {
            put!(self.out, "\"", &frame.path, "\" [shape=point width=0 style=invis]\n");
        }
        frame.children.iter().for_each(|&child| self.state(child, depth));
        for &mark in frame.marks.iter().rev() {
            self.name(Spot::Mark(mark));
            let look = match sketch.marks[mark].kind {
                MarkKind::Initial => r##"shape=point width=0.13 fillcolor="#475569""##,
                MarkKind::DeepHistory => r#"label="H*" shape=circle width=0.3 fixedsize=true"#,
                MarkKind::History => "label=H shape=circle width=0.3 fixedsize=true",
                MarkKind::Any => {
                    r##"label=<<i>any state</i>> height=0.22 width=0 margin="0.08,0.02" penwidth=0 fillcolor="#cbd5e1""##
                }
                MarkKind::Choice => r#"label="" shape=diamond style=filled width=0.24 height=0.24"#,
                MarkKind::Fork => {
                    r##"label="" style=filled fillcolor="#475569" width=0.5 height=0.05"##
                }
                MarkKind::Bend => "shape=point width=0 style=invis",
            };
            put!(self.out, " [", look, "]\n");
        }
    }

    fn state(&mut self, id: StateId, depth: usize) {
        let frames = &self.sketch.frames;
        let frame = &frames[id.0];
        let is_region = frame.parent.is_some_and(|parent| frames[parent.0].state.is_parallel());
        let is_leaf = frame.children.is_empty();
        if is_leaf {
            put!(self.out, "\"", &frame.path, "\" [");
        } else {
            let fill = if depth.is_multiple_of(2) { "#f1f5f9" } else { "#fcfdfe" };
            put!(self.out, "subgraph \"cluster ", &frame.path, "\" {\n");
            put!(self.out, "margin=14 fillcolor=\"", fill, "\" ");
        }
        self.title(id, "13");
        // A cluster inherits from the one around it, so it sets all that any cluster sets.
        if is_region || !is_leaf {
            put!(self.out, " style=\"rounded,filled", if is_region { ",dashed\"" } else { "\"" });
        }
        match frame.mistake {
            Some(tone) => put!(self.out, " penwidth=2.5 color=\"", colour(tone), "\""),
            None if is_leaf => {}
            None => put!(self.out, " penwidth=1 color=\"#64748b\""),
        }
        if frame.state.is_final() {
            put!(self.out, " peripheries=2");
        }
        if self.with_ids {
            put!(self.out, " id=s", &id.0.to_string());
        }
        if !is_leaf {
            self.contents(id, depth + 1);
        }
        put!(self.out, if is_leaf { "]\n" } else { "}\n" });
    }

    /// A state's name, over its lines.
    fn title(&mut self, id: StateId, size: &str) {
        let frame = &self.sketch.frames[id.0];
        let lines = &frame.lines;
        let is_leaf = frame.children.is_empty();
        let is_table = !is_leaf || !lines.is_empty();
        put!(self.out, "label=<");
        if is_table {
            put!(self.out, r#"<table border="0" cellspacing="0" cellpadding="1"><tr>"#);
            put!(
                self.out,
                if is_leaf { "<td" } else { r#"<td align="left" valign="bottom" height="22""# }
            );
            match self.rows.stretches[id.0] {
                points if points == 0 || is_leaf => put!(self.out, ">"),
                points => put!(self.out, " width=\"", &points.min(MAX_WIDTH).to_string(), "\">"),
            }
        }
        put!(self.out, "<font point-size=\"", size, "\"><b>", &frame.state.name, "</b></font>");
        if let Some(remark) = frame.remark() {
            put!(self.out, "<font point-size=\"", size, "\" color=\"#64748b\">");
            put!(self.out, "\u{a0} (", remark, ")</font>");
        }
        for lines in lines.chunk_by(|a, b| a.transition == b.transition) {
            put!(self.out, "</td></tr>");
            self.open_row(&lines[0]);
            self.lines(lines, Tone::Action, "", "<br/>");
        }
        put!(self.out, if is_table { "</td></tr></table>>" } else { ">" });
    }

    /// Begins a table's row for `first`, and for the other lines of its rule.
    fn open_row(&mut self, first: &Line) {
        put!(self.out, r#"<tr><td align="left" balign="left""#);
        if let (true, Some(transition)) = (self.with_ids, first.transition) {
            // Only a cell with a link is given a group of its own in the SVG.
            put!(self.out, r##" href="#" bgcolor="#ffffff01""##);
            self.id(std::slice::from_ref(&(transition.0..transition.0 + 1)));
        }
        self.out.push('>');
    }

    /// Writes each line between `start` and `end`. Those of the `usual` tone need no markup.
    fn lines(&mut self, lines: &[Line], usual: Tone, start: &str, end: &str) {
        for line in lines {
            if line.tone != usual {
                put!(self.out, "<font color=\"", colour(line.tone), "\">");
            }
            let is_bold = line.tone == Tone::SubMachine;
            put!(self.out, if is_bold { "<b>" } else { start });
            escape(&line.text, &SPECIAL, &mut self.out, |text, at| match text[at] {
                // Graphviz reads `\N` and its like even in HTML, and even when spelt with an entity.
                b'\\' => Some(r"\\".to_owned()),
                byte => Some(format!("&#{byte};")),
            });
            if is_bold {
                put!(self.out, "</b>");
            }
            put!(self.out, if line.tone == usual { "" } else { "</font>" }, end);
        }
    }

    fn link(&mut self, link: &Link) {
        self.name(link.upper);
        put!(self.out, " -> ");
        self.name(link.lower);
        put!(self.out, " [");
        if link.rows > 1 {
            put!(self.out, "minlen=", &link.rows.to_string(), " ");
        }
    }

    fn arrow(&mut self, arrow: &Arrow, points_up: bool) {
        let (upper, lower) =
            if points_up { (arrow.to, arrow.from) } else { (arrow.from, arrow.to) };
        let tone = arrow.tone;
        if tone != Tone::Structure {
            put!(self.out, "color=\"", colour(tone), "\" fontcolor=\"", colour(tone), "\"");
        }
        self.out.push_str(match tone {
            Tone::Condition => " style=dashed",
            Tone::Timer => " style=dotted penwidth=1.8",
            Tone::Automatic | Tone::Catch | Tone::Warning | Tone::Error => " penwidth=1.8",
            // Keeps an initial mark straight above its state.
            Tone::Structure => "weight=4",
            Tone::Event | Tone::Action | Tone::SubMachine => "",
        });
        for (attribute, end) in [(" ltail", upper), (" lhead", lower)] {
            if let Spot::State(cluster) = end
                && !self.sketch.frames[cluster.0].children.is_empty()
            {
                put!(self.out, attribute, "=\"cluster ", &self.sketch.frames[cluster.0].path, "\"");
            }
        }
        match arrow.to {
            Spot::Mark(to) if self.sketch.marks[to].kind == MarkKind::Bend => {
                put!(self.out, " dir=none");
            }
            _ if points_up => put!(self.out, " dir=back"),
            _ => {}
        }
        if self.with_ids && !arrow.transitions.is_empty() {
            self.id(&arrow.transitions);
        }
        if self.with_ids && arrow.transitions.len() > 1 && !arrow.label.is_empty() {
            // Each rule of a bundle is lit by itself.
            put!(self.out, r#" label=<<table border="0" cellspacing="0" cellpadding="1">"#);
            for lines in arrow.label.chunk_by(|a, b| a.transition == b.transition) {
                self.open_row(&lines[0]);
                self.lines(lines, tone, "\u{a0} ", "  \u{a0}<br/>");
                put!(self.out, "</td></tr>");
            }
            put!(self.out, "</table>>");
        } else if !arrow.label.is_empty() {
            let is_plain = arrow.label.iter().all(|line| line.tone == tone);
            let (open, end, close) = if is_plain {
                ("\"", "  \u{a0}\\l", "\"")
            } else {
                ("<", "  \u{a0}<br align=\"left\"/>", ">")
            };
            put!(self.out, " label=", open);
            self.lines(&arrow.label, tone, "\u{a0} ", end);
            put!(self.out, close);
        }
        put!(self.out, "]\n");
    }

    /// No state's name is a number, so marks go by theirs.
    fn name(&mut self, spot: Spot) {
        match spot {
            Spot::State(state) => put!(self.out, "\"", &self.sketch.frames[state.0].path, "\""),
            Spot::Mark(mark) => put!(self.out, &mark.to_string()),
        }
    }

    fn id(&mut self, transitions: &[std::ops::Range<usize>]) {
        let ranges: String =
            transitions.iter().map(|it| format!("t{}-{}-", it.start, it.end)).collect();
        let unique = self.out.len();
        self.out += &format!(" id=\"{ranges}{unique}\"");
    }
}

fn colour(tone: Tone) -> &'static str {
    match tone {
        Tone::Structure | Tone::Action => "#475569",
        Tone::SubMachine => "#1e293b",
        Tone::Event => "#1d4ed8",
        Tone::Condition => "#047857",
        Tone::Timer => "#b45309",
        Tone::Automatic => "#7e22ce",
        Tone::Catch => "#0e7490",
        Tone::Warning => "#a16207",
        Tone::Error => "#dc2626",
    }
}
