//! Executable content. Events and timers stay in the chart, and the rest becomes methods.

use super::context::Role;
use super::elements::{self, Element, is_layout, name, unindent, value, warn_of_strays};
use super::lines::indented;
use super::sends::{Delay, Send};
use super::source::{attribute, tag};
use super::writer::Writer;
use crate::scxml::names::snake;

impl<'x> Writer<'x> {
    /// Lines of Rust for some actions. `label` names their methods.
    pub(super) fn actions(
        &mut self,
        actions: impl IntoIterator<Item = Element<'x>>,
        label: &str,
    ) -> Vec<String> {
        let mut statements = Vec::new();
        // Neighbours share a method.
        let mut scripts = Vec::new();
        for action in actions.into_iter().filter(|it| it.is_element() && !is_layout(*it)) {
            if self.sends.replaced.contains(&action.id()) {
                continue;
            }
            if !concerns_chart(action) {
                scripts.push(self.script(action));
                continue;
            }
            statements.extend(self.method(label, &std::mem::take(&mut scripts)));
            statements.extend(match name(action) {
                "if" => self.branches(action, label),
                "cancel" => self.cancel(action),
                _ => self.send(action),
            });
        }
        statements.extend(self.method(label, &scripts));
        statements
    }

    pub(super) fn method(&mut self, label: &str, scripts: &[String]) -> Option<String> {
        let text = scripts.join("\n");
        let wanted = snake(label, "run");
        (!text.is_empty()).then(|| self.context.call(Role::Action, &wanted, &text) + ";")
    }

    /// The text of an action that is left to the context.
    fn script(&self, action: Element) -> String {
        let text = elements::text(action);
        self.warn_of_reads(&text, tag(action));
        match name(action) {
            "script" if action.has_attribute("src") => {
                let note = "its method's comment only names the file";
                self.source.warn(attribute(action, "src"), "this script is not read", note);
            }
            "script" | "assign" | "log" | "if" | "foreach" => {}
            _ => {
                let message = format!("`<{}>` is not an action of SCXML", action.tag_name().name());
                self.source.warn(tag(action), message, "it is left to a method of the context");
            }
        }
        for inner in action.descendants().filter(|&it| is_for_events(it)) {
            let message = format!("this `<{}>` no longer reaches the machine", name(inner));
            let note = "it is part of a method of the context, with the loop around it";
            self.source.warn(tag(inner), message, note);
        }
        text
    }

    fn branches(&mut self, element: Element<'x>, label: &str) -> Vec<String> {
        warn_of_strays(self.source, element, "cond", None);
        let children: Vec<_> = element.children().collect();
        let is_head = |it: &Element| matches!(name(*it), "elseif" | "else");
        let heads = [element].into_iter().chain(children.iter().copied().filter(is_head));
        let mut lines = Vec::new();
        for (head, body) in heads.zip(children.split(is_head)) {
            let is_last = name(head) == "else";
            // An action can't use `active!`, so the condition stays whole.
            let test = value(head, "cond").map(|it| self.test(it, attribute(head, "cond")));
            let test = test.unwrap_or_else(|| "false".to_owned());
            let statements = self.actions(body.iter().copied(), label);
            if is_last && statements.is_empty() {
                break;
            }
            lines.push(match name(head) {
                "if" => format!("if {test} {{"),
                "elseif" => format!("}} else if {test} {{"),
                _ => "} else {".to_owned(),
            });
            lines.extend(indented(statements));
            if is_last {
                break;
            }
        }
        lines.push("}".to_owned());
        lines
    }

    fn cancel(&mut self, element: Element) -> Vec<String> {
        let timers = self.sends.stopped_by(element);
        let stops: Vec<_> = timers.map(|timer| format!("stop!({});", timer.name)).collect();
        if !stops.is_empty() {
            return stops;
        }
        let note = "it names none of the chart's delayed events, and is left to the context";
        self.source.warn(tag(element), "this `<cancel>` stops no timer", note);
        let label = format!("cancel {}", value(element, "sendid").unwrap_or_default());
        Vec::from_iter(self.method(&label, &[elements::text(element)]))
    }

    fn send(&mut self, element: Element<'x>) -> Vec<String> {
        let Some(send) = Send::of(element) else {
            let note = "its event or its receiver is outside the chart, or is computed";
            self.source.warn(tag(element), "sending this is left to the context", note);
            return Vec::from_iter(self.send_method(element));
        };
        let (Some(delay), Some(timer)) = (&send.delay, self.sends.timer_of(&send)) else {
            let is_external = name(element) == "send" && value(element, "target").is_none();
            if is_external && self.events.named(send.event).is_some() {
                let message = format!("`{}` is now raised, and so is handled sooner", send.event);
                let note = "in SCXML it waits behind all other events, raised or from outside";
                self.source.warn(tag(element), message, note);
            }
            return self.deliver(&send);
        };
        let time = match delay {
            Delay::Literal(time) => time.clone(),
            Delay::Computed(code) => {
                self.warn_of_reads(code, tag(element));
                self.context.call(Role::Time, &format!("{}_delay", timer.name), &unindent(code))
            }
        };
        vec![format!("start!({}, {time});", timer.name)]
    }

    /// A `<send>` that no transition names is a message to the program around the chart.
    pub(super) fn deliver(&mut self, send: &Send) -> Vec<String> {
        let event = self.events.named(send.event);
        let is_named = self.chart.transitions.iter().any(|rule| rule.names(send.event));
        if send.has_data() && event.is_some() {
            let message = format!("`{}` no longer carries this data", send.event);
            let note = "give the event a payload in the chart; a method stands for the data";
            self.source.warn(tag(send.element), message, note);
        }
        let is_told = send.has_data() || !is_named;
        let call = is_told.then(|| self.send_method(send.element)).flatten();
        call.into_iter().chain(event.map(|event| format!("raise!({});", event.name))).collect()
    }

    fn send_method(&mut self, element: Element) -> Option<String> {
        let text = elements::text(element);
        self.warn_of_reads(&text, tag(element));
        self.method(&format!("send {}", value(element, "event").unwrap_or_default()), &[text])
    }
}

fn is_for_events(action: Element) -> bool {
    matches!(name(action), "raise" | "send" | "cancel")
}

/// Whether an action needs what only the chart can do.
fn concerns_chart(action: Element) -> bool {
    is_for_events(action) || (name(action) == "if" && action.children().any(concerns_chart))
}
