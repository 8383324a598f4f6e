//! States and histories.

use fsm_core::chart::{Chart, HistoryId, Hook, Node, StateId, StateKind, TargetId};
use fsm_core::tokens::print;

use super::rules::Edge;
use super::xml::{Element, Xml};
use super::{Exporter, doc};

impl Exporter<'_> {
    /// The `initial` of `<scxml>`, and its states.
    pub(super) fn top_level(&mut self) -> (String, Vec<Xml>) {
        let chart = self.chart;
        let edges = self.edges();
        let (endings, others): (Vec<StateId>, Vec<_>) =
            chart.root().children.iter().partition(|&&child| chart[child].is_final());
        let start = start_of(chart, StateId::ROOT);
        let mut initial = self.list(&start);
        let mut xml = self.notes(StateId::ROOT);
        let mut own = self.behaviour(StateId::ROOT, &edges);
        if own.is_empty() || others.is_empty() {
            xml.extend(chart.root().children.iter().flat_map(|&it| self.state(it, &edges)));
            return (initial, xml);
        }
        // `<scxml>` can hold no rules or actions, and only its own final states end it.
        let id = self.id(StateId::ROOT).to_owned();
        let mut around = Element::new("state").with("id", &id);
        if !endings.iter().any(|&ending| start == [Node::State(ending)]) {
            around = around.with("initial", std::mem::replace(&mut initial, id));
        }
        own.extend(others.iter().flat_map(|&it| self.state(it, &edges)));
        xml.push(around.holding(own));
        xml.extend(endings.iter().flat_map(|&it| self.state(it, &edges)));
        (initial, xml)
    }

    fn state(&mut self, id: StateId, edges: &[Edge]) -> Vec<Xml> {
        let chart = self.chart;
        let state = &chart[id];
        let tag = match state.kind {
            StateKind::Plain => "state",
            StateKind::Parallel => "parallel",
            StateKind::Final => "final",
        };
        let initial = if state.is_compound() { start_of(chart, id) } else { Vec::new() };
        let element =
            Element::new(tag).with("id", self.id(id)).with("initial", self.list(&initial));
        let mut children = self.notes(id);
        children.extend(self.behaviour(id, edges));
        children.extend(state.histories.iter().flat_map(|&it| self.history(it)));
        children.extend(state.children.iter().flat_map(|&it| self.state(it, edges)));
        doc(&state.attributes).into_iter().chain([element.holding(children)]).collect()
    }

    fn history(&self, id: HistoryId) -> Vec<Xml> {
        let history = &self.chart[id];
        let default = self.list(&default_of(self.chart, id));
        let element = Element::new("history")
            .with("id", &self.nodes[&Node::History(id)])
            .with("type", if history.deep { "deep" } else { "shallow" })
            .holding([Element::new("transition").with("target", default).into()]);
        doc(&history.attributes).into_iter().chain([element]).collect()
    }

    /// Its `<onentry>`, `<onexit>` and `<transition>`s.
    fn behaviour(&mut self, id: StateId, edges: &[Edge]) -> Vec<Xml> {
        let state = &self.chart[id];
        let mut entry = self.first_values(id);
        let mut exit = Vec::new();
        // The machine's own `exit` runs only when it is stopped from outside.
        if id != StateId::ROOT {
            exit = self.hooks(&state.exit);
        }
        for &rule in state.rules.iter().filter(|&&rule| self.chart[rule].timer().is_some()) {
            entry.extend(self.start_timer(rule));
            exit.push(self.stop_timer(rule));
        }
        entry.extend(self.hooks(&state.entry));
        let entry = Element::new("onentry").unless_empty(entry);
        let exit = Element::new("onexit").unless_empty(exit);
        entry.into_iter().chain(exit).chain(self.transitions(id, edges)).collect()
    }

    fn hooks(&mut self, hooks: &[Hook]) -> Vec<Xml> {
        hooks.iter().flat_map(|hook| self.action(&hook.code)).collect()
    }

    /// Comments for what SCXML has no place for.
    fn notes(&mut self, id: StateId) -> Vec<Xml> {
        let chart = self.chart;
        let state = &chart[id];
        let mut notes = Vec::new();
        for field in state.fields.iter().filter(|&&it| chart.sub_machine_in(it).is_none()) {
            let field = &chart[*field];
            if field.var.is_none() {
                notes.push(format!("{}: {}", field.name, print(&field.ty)));
            }
        }
        if let Some(hosted) = chart.sub_machine_of(id) {
            notes.push(chart.trigger_text(hosted.rule));
            let note = format!("send `done.state.{}` to say that it has finished", self.id(id));
            self.warn(chart[hosted.rule].head, "the SCXML leaves out this sub-machine", note);
        }
        for hook in &state.tick {
            notes.push(format!("tick {{ {} }}", print(&hook.code.tokens)));
            if !hook.code.statements.is_empty() {
                let note = "its events, timers and changes to `var`s don't happen there";
                self.warn(&hook.code.tokens[..], "the SCXML leaves out this `tick` block", note);
            }
        }
        for hook in state.exit.iter().filter(|_| id == StateId::ROOT) {
            notes.push(format!("exit {{ {} }}", print(&hook.code.tokens)));
        }
        if let Some(pause) = &state.pause {
            let mut rules = chart.subtree(id).flat_map(|inner| &chart[inner].rules);
            if rules.any(|&rule| chart[rule].timer().is_some()) {
                let note = "one that is due during the pause is lost";
                self.warn(pause.keyword, "in SCXML, timers run on during this pause", note);
            }
        }
        notes.into_iter().map(Xml::Comment).collect()
    }

    /// The value of a `target` or an `initial`.
    pub(super) fn list(&self, nodes: &[Node]) -> String {
        nodes.iter().map(|node| self.nodes[node].as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// SCXML doesn't allow one target to lie inside another.
pub fn innermost(chart: &Chart, targets: &[TargetId]) -> Vec<Node> {
    let nodes = || targets.iter().map(|&target| chart[target].node);
    let is_around =
        |node| matches!(node, Node::State(it) if nodes().any(|inner| chart.is_inside(inner, it)));
    nodes().filter(|&node| !is_around(node)).collect()
}

/// SCXML's histories must have a default.
pub fn default_of(chart: &Chart, history: HistoryId) -> Vec<Node> {
    let parent = chart[history].parent;
    if !chart[history].default.is_empty() {
        return innermost(chart, &chart[history].default);
    }
    match start_of(chart, parent)[..] {
        [Node::History(other)] if chart[other].parent == parent => {
            innermost(chart, &chart[other].default)
        }
        ref start => start.to_vec(),
    }
}

fn start_of(chart: &Chart, id: StateId) -> Vec<Node> {
    let state = &chart[id];
    if !state.initial.is_empty() {
        return innermost(chart, &state.initial);
    }
    let count = if state.is_parallel() { state.children.len() } else { 1 };
    state.children.iter().take(count).map(|&child| Node::State(child)).collect()
}
