//! The events that a chart sends to itself, and the timers that the delayed ones become.

use std::collections::{BTreeMap, HashMap, HashSet};

use fsm_core::chart::{TimeKind, unit_literal};
use roxmltree::NodeId;

use super::chart::Chart;
use super::context::KEYWORDS;
use super::elements::{Element, children, name, value, warn_of_strays};
use super::source::{Source, tag};
use crate::scxml::names::{Names, snake};

const SEND_ATTRIBUTES: &str =
    "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist";

/// A `<raise>`, or a `<send>` to the chart itself.
#[derive(Clone)]
pub struct Send<'x> {
    pub element: Element<'x>,
    pub event: &'x str,
    pub delay: Option<Delay<'x>>,
}

#[derive(Clone)]
pub enum Delay<'x> {
    /// In Rust.
    Literal(String),
    Computed(&'x str),
}

impl<'x> Send<'x> {
    pub fn of(element: Element<'x>) -> Option<Self> {
        let is_plain = value(element, "type").is_none_or(|it| it.to_lowercase().contains("scxml"));
        let is_own = matches!(value(element, "target"), None | Some("#_internal"))
            && value(element, "targetexpr").or(value(element, "typeexpr")).is_none();
        if !(matches!(name(element), "raise" | "send") && is_plain && is_own) {
            return None;
        }
        let delay = value(element, "delay").or(value(element, "delayexpr")).and_then(delay);
        Some(Self { element, event: value(element, "event")?, delay })
    }

    pub fn has_data(&self) -> bool {
        value(self.element, "namelist").is_some()
            || self.element.children().any(|it| matches!(name(it), "param" | "content"))
    }

    fn id(&self) -> Option<&'x str> {
        value(self.element, "id")
    }

    /// Whether `block` itself cancels it.
    fn is_cancelled_in(&self, block: Element) -> bool {
        children(block, "cancel").any(|cancel| self.is_cancelled_by(cancel))
    }

    fn is_cancelled_by(&self, action: Element) -> bool {
        name(action) == "cancel" && self.id().is_some() && value(action, "sendid") == self.id()
    }

    fn is_cancelled_on_exit(&self, state: Element) -> bool {
        children(state, "onexit").any(|exit| self.is_cancelled_in(exit))
    }
}

/// `None` for no time at all.
fn delay(written: &str) -> Option<Delay<'_>> {
    let time = written.trim_matches(['\'', '"']);
    let (number, unit) = time.split_at(time.find(char::is_alphabetic).unwrap_or(time.len()));
    let is_number = !number.is_empty() && number.chars().all(|it| it == '.' || it.is_ascii_digit());
    let zero = if number.starts_with('.') { "0" } else { "" };
    let literal = format!("{zero}{number}{}", if unit == "m" { "min" } else { unit });
    match is_number.then(|| unit_literal(&literal, TimeKind::Duration)).flatten() {
        Some(0) => None,
        Some(_) => Some(Delay::Literal(literal)),
        None => Some(Delay::Computed(written)),
    }
}

/// One of the machine's named timers.
pub struct Timer<'x> {
    pub name: String,
    pub send: Send<'x>,
}

#[derive(Default)]
pub struct Sends<'x> {
    /// All but those that became an `after`.
    pub all: Vec<Send<'x>>,
    /// By transition, the time of the `after` that it becomes.
    pub afters: HashMap<usize, String>,
    /// The `<send>`s and `<cancel>`s that an `after` does the work of.
    pub replaced: HashSet<NodeId>,
    pub timers: Vec<Timer<'x>>,
}

impl<'x> Sends<'x> {
    pub fn read(source: &Source, chart: &Chart<'x>) -> Self {
        let actions = chart.actions();
        let cancels: Vec<_> = actions.iter().copied().filter(|it| name(it.1) == "cancel").collect();
        let all = actions.iter().filter_map(|&(state, it)| Some((state, Send::of(it)?)));
        let all: Vec<_> = all.collect();
        let mut by_event = BTreeMap::<_, Vec<_>>::new();
        for (state, send) in &all {
            let attributes = if name(send.element) == "send" { SEND_ATTRIBUTES } else { "event" };
            warn_of_strays(source, send.element, attributes, None);
            by_event.entry(send.event).or_default().push((*state, send));
        }
        let mut sends = Self::default();
        for (event, group) in by_event {
            let afters = group.iter().map(|&(state, send)| as_after(chart, state, send, &cancels));
            let Some(afters) = afters.collect::<Option<Vec<_>>>() else { continue };
            let afters: HashMap<_, _> = afters.into_iter().collect();
            let mut rules = chart.transitions.iter().enumerate();
            let has_other_rule = rules.any(|(at, it)| it.names(event) && !afters.contains_key(&at));
            if afters.len() == group.len() && !has_other_rule {
                for (state, send) in group {
                    warn_if_outliving(source, chart, state, send);
                    sends.replaced.insert(send.element.id());
                }
                sends.afters.extend(afters);
            }
        }
        let mut names = Names::without(KEYWORDS);
        let (replaced, kept): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(_, send)| sends.replaced.contains(&send.element.id()));
        for (state, send) in kept {
            if send.delay.is_some() {
                warn_if_overlapping(source, chart, state, &send);
                if sends.timer_of(&send).is_none() {
                    let name = names.claim(&snake(send.event, "timer"));
                    sends.timers.push(Timer { name, send: send.clone() });
                }
            }
            sends.all.push(send);
        }
        for (_, cancel) in cancels {
            if sends.stopped_by(cancel).next().is_none()
                && replaced.iter().any(|(_, send)| send.is_cancelled_by(cancel))
            {
                sends.replaced.insert(cancel.id());
            }
        }
        sends
    }

    /// `<send>`s of one id and one event share a timer.
    pub fn timer_of(&self, send: &Send) -> Option<&Timer<'x>> {
        self.timers.iter().find(|Timer { send: first, .. }| {
            first.element.id() == send.element.id()
                || (first.id().is_some()
                    && first.id() == send.id()
                    && first.event == send.event
                    && !(first.has_data() || send.has_data()))
        })
    }

    pub fn stopped_by(&self, cancel: Element) -> impl Iterator<Item = &Timer<'x>> {
        self.timers.iter().filter(move |timer| timer.send.is_cancelled_by(cancel))
    }
}

/// The transition and the time, if the send is a timer that only its own state knows of.
fn as_after(
    chart: &Chart,
    state: usize,
    send: &Send,
    cancels: &[(usize, Element)],
) -> Option<(usize, String)> {
    let Some(Delay::Literal(time)) = &send.delay else { return None };
    let is_in = |action: Element, block| action.parent().is_some_and(|it| name(it) == block);
    let mut cancels = cancels.iter().filter(|it| send.is_cancelled_by(it.1));
    let ends_with_state = cancels.all(|&(owner, cancel)| {
        is_in(cancel, "onexit")
            && (chart.contains(owner, state) || !chart.can_be_active_together(owner, state))
    });
    let rules = chart.transitions.iter().enumerate();
    let mut rules = rules
        .filter(|(_, it)| it.matches(send.event) && chart.can_be_active_together(it.source, state));
    let (at, rule) = rules.next()?;
    let is_only =
        rules.next().is_none() && rule.source == state && rule.descriptors == [send.event];
    (is_in(send.element, "onentry") && !send.has_data() && ends_with_state && is_only)
        .then(|| (at, time.clone()))
}

/// Whether a transition that is not for the send's event can leave its state, and not cancel it.
fn can_outlive(chart: &Chart, state: usize, send: &Send) -> bool {
    chart.transitions.iter().any(|rule| {
        let Some(domain) = rule.domain else { return false };
        let mut left = chart.lineage(state).take_while(|&it| it != domain);
        chart.is_inside(state, domain)
            && chart.can_be_active_together(rule.source, state)
            && rule.descriptors != [send.event]
            && !rule.targets.iter().any(|&target| chart.is_ending(target))
            && !left.any(|it| send.is_cancelled_on_exit(chart.states[it].element))
    })
}

fn warn_if_outliving(source: &Source, chart: &Chart, state: usize, send: &Send) {
    if can_outlive(chart, state, send) {
        let message = format!("this timer now ends when `{}` is left", chart.states[state].name);
        let note = format!("in SCXML nothing cancels it, so `{}` would still come", send.event);
        source.warn(tag(send.element), message, note);
    }
}

fn warn_if_overlapping(source: &Source, chart: &Chart, state: usize, send: &Send) {
    let Some(block) = send.element.parent() else { return };
    let has_ended = send.element.prev_siblings().any(|it| send.is_cancelled_by(it))
        || (name(block) == "transition" && value(block, "event") == Some(send.event))
        || (name(block) == "onentry" && !can_outlive(chart, state, send));
    if !has_ended {
        let message = "if this timer is still running, it now starts again";
        let note = format!("in SCXML, `{}` would then come twice", send.event);
        source.warn(tag(send.element), message, note);
    }
}
