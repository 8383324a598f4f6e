//! The machine's events, and the triggers that stand for each transition's descriptors.

use std::collections::{HashMap, HashSet};

use super::chart::{Chart, Kind, Transition, covers};
use super::sends::Sends;
use super::source::{Source, attribute};
use crate::scxml::names::{Names, camel};

pub struct Event {
    /// Its name in SCXML. `*` stands for all that the chart doesn't name.
    pub written: String,
    pub name: String,
    /// The state whose finish it reports. Such an event is internal.
    pub finished: Option<usize>,
}

pub struct Events {
    pub all: Vec<Event>,
    /// By state, the `done.state` event that becomes the trigger `done`.
    dones: HashMap<usize, String>,
}

impl Events {
    pub fn read(source: &Source, chart: &Chart, sends: &Sends) -> Self {
        let states = chart.states.iter().enumerate().filter(|&(at, _)| chart.can_finish(at));
        let finishes = states.filter_map(|(at, it)| Some((at, format!("done.state.{}", it.id?))));
        let finishes: Vec<_> = finishes.collect();
        let is_finish = |descriptor: &str| {
            covers("done.state", descriptor) && finishes.iter().any(|it| covers(descriptor, &it.1))
        };
        let is_sent = |event: &str| sends.all.iter().any(|send| send.event == event);
        let mut public = Vec::new();
        for (_, rule) in
            chart.transitions.iter().enumerate().filter(|it| !sends.afters.contains_key(&it.0))
        {
            for &descriptor in rule.descriptors.iter().filter(|it| !is_finish(it)) {
                public.push(descriptor);
                if !is_sent(descriptor) {
                    warn_if_never_sent(source, rule, descriptor);
                }
            }
        }
        // An event that no transition takes goes to the context.
        let sent = sends.all.iter().map(|send| send.event).filter(|event| !is_finish(event));
        public.extend(sent.filter(|event| chart.transitions.iter().any(|it| it.matches(event))));
        public.sort_by_key(|&event| event == "*");
        let mut seen = HashSet::new();
        let mut names = Names::without("Self");
        let mut events = Self { all: Vec::new(), dones: HashMap::new() };
        for written in public.into_iter().filter(|&it| seen.insert(it)) {
            let name = names.claim(&camel(if written == "*" { "other" } else { written }, "Event"));
            events.all.push(Event { written: written.to_owned(), name, finished: None });
        }
        for (state, written) in &finishes {
            let rules: Vec<_> = chart.transitions.iter().filter(|it| it.matches(written)).collect();
            let Some(first) = rules.first() else { continue };
            let is_queued = |rule: &Transition| {
                rule.descriptors.is_empty()
                    || sends.all.iter().any(|it| it.delay.is_none() && rule.matches(it.event))
                    || finishes.iter().any(|it| it.0 != *state && rule.matches(&it.1))
            };
            let can_be_stale =
                chart.transitions.iter().any(|it| can_undo(chart, it, *state) && is_queued(it));
            let is_own = rules.iter().all(|rule| rule.source == *state) && !is_sent(written);
            let is_parallel = chart.states[*state].kind == Kind::Parallel;
            if is_parallel {
                warn_of_parallel(source, chart, *state, first, is_own, can_be_stale);
            }
            // An event that the final state raises is delivered just as SCXML delivers it.
            if is_own && (is_parallel || !can_be_stale) {
                events.dones.insert(*state, written.clone());
            } else {
                let name = names.claim(&format!("{}Done", chart.states[*state].name));
                events.all.push(Event { written: written.clone(), name, finished: Some(*state) });
            }
        }
        events
    }

    pub fn named(&self, written: &str) -> Option<&Event> {
        self.all.iter().find(|event| event.written == written)
    }

    /// The event that must be raised when `state` finishes.
    pub fn of_finish(&self, state: usize) -> Option<&Event> {
        self.all.iter().find(|event| event.finished == Some(state))
    }

    /// What follows `on`, if any event matches.
    pub fn pattern(&self, rule: &Transition) -> Option<String> {
        let takes_any = rule.descriptors.contains(&"*");
        let events = self.all.iter().filter(|event| match event.finished {
            None if takes_any => false,
            _ => rule.matches(&event.written),
        });
        let any = takes_any.then_some("_");
        let names: Vec<_> = any.into_iter().chain(events.map(|it| it.name.as_str())).collect();
        (!names.is_empty()).then(|| names.join(" | "))
    }

    pub fn is_done(&self, rule: &Transition) -> bool {
        self.dones.get(&rule.source).is_some_and(|event| rule.matches(event))
    }
}

/// Whether a transition can fire while `state` is finished, and leave it active but not finished.
fn can_undo(chart: &Chart, rule: &Transition, state: usize) -> bool {
    rule.domain.is_some_and(|it| chart.contains(it, state) || chart.contains(state, it))
        && chart.can_be_active_together(rule.source, state)
        && (!chart.is_inside(rule.source, state) || chart.can_finish(rule.source))
        && rule.targets.iter().all(|&target| chart.can_be_active_together(target, state))
}

fn warn_if_never_sent(source: &Source, rule: &Transition, descriptor: &str) {
    let note = if covers("error", descriptor) {
        "send it with `step`, or give the machine an `error` type and write `catch`"
    } else if covers("done.invoke", descriptor) {
        "send it with `step` when the service has finished"
    } else if covers("done.state", descriptor) {
        "no state with that id can finish, so this becomes an event like any other"
    } else {
        return;
    };
    let message = format!("the machine doesn't raise `{descriptor}` by itself");
    source.warn(attribute(rule.element, "event"), message, note);
}

fn warn_of_parallel(
    source: &Source,
    chart: &Chart,
    state: usize,
    rule: &Transition,
    is_own: bool,
    can_be_stale: bool,
) {
    let name = &chart.states[state].name;
    let at = || attribute(rule.element, "event");
    if chart.states[state].children.iter().any(|&it| chart.states[it].kind == Kind::Parallel) {
        let message = format!("`{name}` is now done whichever region finishes last");
        source.warn(at(), message, "in SCXML it is not, if that region is itself parallel");
    }
    if can_be_stale {
        let message = format!("this is now dropped if `{name}` is no longer finished by its turn");
        source.warn(at(), message, "SCXML delivers every `done.state` event");
    }
    if !is_own {
        let message = format!("the finish of `{name}` now comes after the other waiting events");
        source.warn(at(), message, "only a state's own rules see `done`, so it raises an event");
    }
}
