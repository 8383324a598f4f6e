//! The lint attributes that reach an item: its own, and those of all that it is written in.

use crate::chart::{Attributes, Chart, Event, EventType, StateId};
use crate::lint::{Level, Setting};

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    chart: &'a Chart,
    own: &'a Attributes,
    /// For an event, the attributes of its `events` or `internal events`.
    list: Option<&'a Attributes>,
    outer: Option<StateId>,
}

impl<'a> Scope<'a> {
    pub fn of_state(chart: &'a Chart, state: StateId) -> Self {
        Self { chart, own: &chart[state].attributes, list: None, outer: chart[state].parent }
    }

    pub fn of_event(chart: &'a Chart, event: &'a Event) -> Self {
        let list = events_attributes(chart, event.is_internal);
        Self { list, ..Self::inside(chart, StateId::ROOT, &event.attributes) }
    }

    pub fn inside(chart: &'a Chart, state: StateId, own: &'a Attributes) -> Self {
        Self { chart, own, list: None, outer: Some(state) }
    }

    /// Every item that sets a level for one of our lints.
    pub fn with_settings(chart: &'a Chart) -> Vec<Self> {
        let inside = |state, own| Self::inside(chart, state, own);
        let mut all = Vec::new();
        for (id, state) in chart.state_ids().zip(&chart.states) {
            all.extend([Self::of_state(chart, id), inside(id, &state.initial_attributes)]);
            let hooks = [&state.entry, &state.exit, &state.tick].into_iter().flatten();
            all.extend(hooks.map(|it| inside(id, &it.attributes)));
        }
        all.extend(chart.rules.iter().map(|it| inside(it.source, &it.attributes)));
        all.extend(chart.guards.iter().map(|it| inside(it.state, &it.attributes)));
        all.extend(chart.events.iter().map(|it| Self::of_event(chart, it)));
        all.extend(chart.histories.iter().map(|it| inside(it.parent, &it.attributes)));
        all.extend(chart.fields.iter().map(|it| inside(it.state, &it.attributes)));
        all.extend(chart.assertions.iter().map(|it| inside(it.state, &it.attributes)));
        let lists = [false, true].map(|is_internal| events_attributes(chart, is_internal));
        all.extend(lists.into_iter().flatten().map(|it| inside(StateId::ROOT, it)));
        all.retain(|scope| !scope.own.settings.is_empty());
        all
    }

    /// The last comes first, since it wins.
    pub fn own_settings(self) -> impl Iterator<Item = &'a Setting> {
        self.own.settings.iter().rev()
    }

    /// The item's own, then the rest from the inside out.
    pub fn settings(self) -> impl Iterator<Item = &'a Setting> {
        self.outwards().flat_map(|it| it.settings.iter().rev())
    }

    pub fn allows_warnings(self) -> bool {
        self.outwards().find_map(|it| it.warnings).is_some_and(|level| level < Level::Warn)
    }

    fn outwards(self) -> impl Iterator<Item = &'a Attributes> {
        let chart = self.chart;
        let states = std::iter::successors(self.outer, move |&state| chart[state].parent);
        [self.own].into_iter().chain(self.list).chain(states.map(move |it| &chart[it].attributes))
    }
}

fn events_attributes(chart: &Chart, is_internal: bool) -> Option<&Attributes> {
    match if is_internal { &chart.signature.internal_events } else { &chart.signature.events } {
        Some(EventType::Declared { attributes, .. }) => Some(attributes),
        _ => None,
    }
}
