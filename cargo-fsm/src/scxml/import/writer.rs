//! Writes the machine: its events, states and rules.

use super::chart::{Chart, Kind, ROOT, State};
use super::context::{CONTEXT, Context};
use super::differences::reenters;
use super::elements::{self, Element, children, comments_above, is_layout, name, value};
use super::events::{Event, Events};
use super::lines::{Lines, code};
use super::sends::Sends;
use super::source::{Source, tag};

/// The room for raised events that a machine has by default, and the most that it can have.
const QUEUE: (usize, usize) = (16, 4_096);

pub struct Writer<'x> {
    pub source: &'x Source,
    pub chart: &'x Chart<'x>,
    pub sends: &'x Sends<'x>,
    pub events: &'x Events,
    pub context: Context,
    /// What is inside the machine.
    pub body: Lines,
}

impl<'x> Writer<'x> {
    /// The whole file.
    pub fn write(mut self, machine: &str, file_name: &str) -> Lines {
        self.inside(ROOT);
        let root = self.chart.states[ROOT].element;
        let mut lines = Lines::default();
        lines.origin = tag(root);
        if self.context.is_needed() {
            self.context.write(machine, &mut lines);
            lines.gap();
        }
        lines.open("fsm_runtime::fsm!");
        comments_above(root).iter().for_each(|comment| lines.comment(comment));
        lines.doc(&format!("Imported from {}.", code(file_name)));
        let raises = self.body.text().matches("raise!(").count();
        if raises > QUEUE.0 {
            lines.push(format!("#[fsm(queue = {})]", raises.min(QUEUE.1)));
        }
        lines.open(format!("pub machine {machine}"));
        if self.context.is_needed() {
            lines.push(format!("context {CONTEXT}: impl {machine}Context;"));
        }
        let (internal, public): (Vec<_>, Vec<_>) =
            self.events.all.iter().partition(|event| event.finished.is_some());
        if !public.is_empty() {
            lines.push("#[derive(Clone, Copy, Debug, PartialEq, Eq)]");
            declare("events", &public, &mut lines);
        }
        if !internal.is_empty() {
            declare("internal events", &internal, &mut lines);
        }
        lines.gap();
        lines.append(self.body);
        lines.close();
        lines.close();
        lines
    }

    fn state(&mut self, at: usize) {
        let state = &self.chart.states[at];
        self.introduce(state.element);
        if let Some(id) = state.id.filter(|id| is_renamed(id, &state.name)) {
            self.body.doc(&code(id));
        }
        let keyword = match state.kind {
            Kind::Plain => "state",
            Kind::Parallel => "parallel state",
            Kind::Final => "final state",
            Kind::History { is_deep } => return self.history(state, is_deep),
        };
        self.body.open(format!("{keyword} {}", state.name));
        self.inside(at);
        self.body.close_item();
    }

    fn history(&mut self, history: &State, is_deep: bool) {
        if let Some(action) = history.initial_transition.and_then(first_action) {
            let note = "a history's default can't have any; move them to the target's `entry`";
            self.source.warn(tag(action), "these actions are left out", note);
        }
        let deep = if is_deep { "deep " } else { "" };
        let arrow = if history.initial.is_empty() { "" } else { " => " };
        let default = self.targets(&history.initial);
        self.body.push(format!("{deep}history {}{arrow}{default};", history.name));
    }

    fn inside(&mut self, at: usize) {
        let chart = self.chart;
        let state = &chart.states[at];
        if !state.initial.is_empty()
            && state.initial != state.children[..state.children.len().min(1)]
        {
            self.body.origin = tag(state.initial_transition.unwrap_or(state.element));
            self.body.push(format!("initial {};", self.targets(&state.initial)));
        }
        state.histories.iter().for_each(|&history| self.state(history));
        self.body.origin = tag(state.element);
        self.data(state.element);
        self.hooks(at);
        if at == ROOT {
            self.timers();
        }
        if let (Kind::Parallel, Some(event)) = (state.kind, self.events.of_finish(at)) {
            self.body.push(format!("done do raise!({});", event.name));
        }
        state.transitions.iter().for_each(|&transition| self.rule(transition));
        for &child in &state.children {
            self.body.gap();
            self.state(child);
        }
    }

    fn data(&mut self, state: Element) {
        for model in children(state, "datamodel") {
            let data: Vec<_> = children(model, "data").map(elements::text).collect();
            if !data.is_empty() {
                let note = "keep it in the type that implements the trait, whose comment lists it";
                self.source.warn(tag(model), "this data is left to the context", note);
            }
            self.context.data.extend(data);
        }
        for data in children(state, "donedata") {
            let note = "`done` carries no data; keep the result in the context";
            self.source.warn(tag(data), "this `<donedata>` is left out", note);
        }
    }

    fn hooks(&mut self, at: usize) {
        let chart = self.chart;
        let state = &chart.states[at];
        let inside = |block| children(state.element, block).flat_map(|it| it.children());
        let label =
            |verb| if at == ROOT { format!("on {verb}") } else { format!("{verb} {}", state.name) };
        let scripts = children(state.element, "script").filter(|_| at == ROOT);
        let initial = state.initial_transition.iter().flat_map(|it| it.children());
        let mut entry =
            self.actions(scripts.chain(inside("onentry")).chain(initial), &label("enter"));
        let mut exit = self.actions(inside("onexit"), &label("exit"));
        if let Some(action) = state.initial_transition.and_then(first_action)
            && self.has_other_entry(at)
        {
            let message = format!("these actions now run whenever `{}` is entered", state.name);
            let note = "in SCXML they don't when a transition leads straight to a state inside it";
            self.source.warn(tag(action), message, note);
        }
        if let Some(block) =
            children(state.element, "onexit").find(|it| first_action(*it).is_some())
            && (at == ROOT || chart.is_ending(at))
        {
            let note = "in SCXML they run as soon as the machine ends";
            self.source.warn(tag(block), "these actions now run only in `shut_down`", note);
        }
        for invoke in children(state.element, "invoke").filter(|_| name(state.element) != "final") {
            let note = "its methods start and stop the service; for a chart, `use` a sub-machine";
            self.source.warn(tag(invoke), "this `<invoke>` is left to the context", note);
            let text = elements::text(invoke);
            let service = value(invoke, "id").unwrap_or(&state.name);
            entry.extend(self.method(&format!("invoke {service}"), std::slice::from_ref(&text)));
            let stop = format!("Stop what this started:\n{text}");
            exit.extend(self.method(&format!("stop {service}"), &[stop]));
        }
        let finished = state.parent.filter(|_| state.kind == Kind::Final);
        let event = finished.and_then(|parent| self.events.of_finish(parent));
        entry.extend(event.map(|event| format!("raise!({});", event.name)));
        self.body.block("entry", &entry);
        self.body.block("exit", &exit);
    }

    /// Whether a state can be entered without taking its `<initial>`.
    fn has_other_entry(&self, at: usize) -> bool {
        let chart = self.chart;
        let leads_inside = |targets: &[usize]| targets.iter().any(|&it| chart.is_inside(it, at));
        let is_deep = |&it: &usize| chart.states[it].kind == Kind::History { is_deep: true };
        let mut around = chart.lineage(at).skip(1).map(|it| &chart.states[it]);
        let mut rules = chart.transitions.iter();
        rules.any(|it| {
            it.domain.is_some_and(|it| chart.is_inside(at, it)) && leads_inside(&it.targets)
        }) || around.any(|outer| {
            leads_inside(&outer.initial)
                || outer
                    .histories
                    .iter()
                    .any(|it| is_deep(it) || leads_inside(&chart.states[*it].initial))
        })
    }

    /// They belong to the machine, since a delayed event outlives the state that sent it.
    fn timers(&mut self) {
        for timer in &self.sends.timers {
            self.body.origin = tag(timer.send.element);
            self.body.push(format!("timer {};", timer.name));
            let statements = self.deliver(&timer.send);
            self.finish_rule(&format!("timeout {}", timer.name), &statements);
        }
    }

    fn rule(&mut self, at: usize) {
        let chart = self.chart;
        let rule = &chart.transitions[at];
        let guard = self.condition(rule.element).map(|it| format!(" if {it}")).unwrap_or_default();
        let cause = rule.descriptors.first().map_or("always".to_owned(), |it| format!("on {it}"));
        let label = format!("{} {cause}", chart.states[rule.source].name);
        let statements = self.actions(rule.element.children(), &label);
        let arrow = match rule.domain {
            None => "",
            Some(_) if reenters(chart, rule) => " => reenter ",
            Some(_) => " => ",
        };
        let rest = format!("{guard}{arrow}{}", self.targets(&rule.targets));
        self.introduce(rule.element);
        let mut triggers = Vec::new();
        if let Some(time) = self.sends.afters.get(&at) {
            triggers.push(format!("after {time}"));
        } else if rule.descriptors.is_empty() {
            triggers.push("always".to_owned());
        } else {
            let word = if rule.domain.is_none() && statements.is_empty() { "ignore" } else { "on" };
            triggers.extend(self.events.pattern(rule).map(|it| format!("{word} {it}")));
            triggers.extend(self.events.is_done(rule).then(|| "done".to_owned()));
        }
        for trigger in triggers {
            self.finish_rule(&(trigger + &rest), &statements);
        }
    }

    fn finish_rule(&mut self, head: &str, statements: &[String]) {
        match statements {
            [] => self.body.push(format!("{head};")),
            [only] => self.body.push(format!("{head} do {only}")),
            _ => self.body.block(&format!("{head} do"), statements),
        }
    }

    /// The next lines stand for this element.
    fn introduce(&mut self, element: Element) {
        self.body.origin = tag(element);
        comments_above(element).iter().for_each(|comment| self.body.comment(comment));
    }

    fn targets(&self, states: &[usize]) -> String {
        let names: Vec<_> = states.iter().map(|&at| self.chart.states[at].name.as_str()).collect();
        names.join(" + ")
    }
}

fn declare(keyword: &str, events: &[&Event], lines: &mut Lines) {
    if !events.iter().any(|it| is_renamed(&it.written, &it.name)) {
        let names: Vec<_> = events.iter().map(|event| event.name.as_str()).collect();
        return lines.push(format!("{keyword} {{ {} }}", names.join(", ")));
    }
    lines.open(keyword);
    for Event { written, name, .. } in events {
        if written == "*" {
            lines.doc("Any event that the chart doesn't name.");
        } else if is_renamed(written, name) {
            lines.doc(&code(written));
        }
        lines.push(format!("{name},"));
    }
    lines.close();
}

/// Whether more has changed than the case and the underscores.
fn is_renamed(written: &str, name: &str) -> bool {
    let [written, name] = [written, name].map(|it| it.replace('_', "").to_lowercase());
    written != name
}

fn first_action(block: Element) -> Option<Element> {
    block.children().find(|it| it.is_element() && !is_layout(*it))
}
