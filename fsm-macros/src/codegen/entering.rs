//! Runs the `exit` and `entry` actions of a transition, and queues `done`.

use fsm_core::chart::{Chart, StateId, Trigger};
use fsm_core::plan::{Change, Interior};
use proc_macro2::TokenStream;
use quote::quote;

use super::calls::Level;
use super::hooks::HookKind;
use super::walk::Visit;
use super::{Generator, position};

/// The exits from more states than this are written once, as a function.
const INLINE_EXITS: usize = 16;

/// Whether a `done` for this state would reach a rule.
pub fn awaits_done(chart: &Chart, state: StateId) -> bool {
    state != StateId::ROOT
        && chart[state].rules.iter().any(|&rule| matches!(chart[rule].trigger, Trigger::Done))
}

/// The state whose `done` is queued once `state` and all inside it have been entered, if it has finished.
fn completes(chart: &Chart, state: StateId) -> Option<StateId> {
    let finished = if chart[state].is_final() {
        chart[state].parent
    } else {
        chart[state].is_parallel().then_some(state)
    };
    finished.filter(|&finished| awaits_done(chart, finished))
}

pub fn has_entry_work(chart: &Chart, state: StateId) -> bool {
    !chart[state].entry.is_empty() || completes(chart, state).is_some()
}

impl Generator<'_> {
    /// The exits of a rule of `source` that leaves everything inside `domain`.
    pub(super) fn exits(&self, source: StateId, domain: StateId) -> TokenStream {
        let left: Vec<_> =
            self.chart.lineage(source).take_while(|&state| state != domain).collect();
        // Below the outermost parallel state, the other regions' states are known only at run time.
        let known =
            &left[left.iter().rposition(|&state| self.chart[state].is_parallel()).unwrap_or(0)..];
        let innermost = known.first().copied().unwrap_or(domain);
        let mut exits =
            self.exits_by_leaf(innermost).unwrap_or_else(|| self.exits_inside(innermost));
        exits.extend(known.iter().map(|&state| self.run_hooks(state, HookKind::Exit)));
        exits
    }

    /// The exits inside a small state, written out for each leaf, which saves a `match` a level.
    fn exits_by_leaf(&self, state: StateId) -> Option<TokenStream> {
        let chart = self.chart;
        let inside = chart.subtree(state).skip(1);
        if self.with_exits.inside(chart, state).is_empty()
            || chart[state].end.0 - state.0 > INLINE_EXITS
            || chart.subtree(state).any(|it| chart[it].is_parallel())
        {
            return None;
        }
        let path = |leaf| {
            let left = chart.lineage(leaf).take_while(|&it| it != state);
            (leaf, left.map(|it| self.run_hooks(it, HookKind::Exit)).collect::<TokenStream>())
        };
        let paths = inside.filter(|&it| chart[it].children.is_empty()).map(path);
        Some(self.choose(paths.filter(|(_, exits)| !exits.is_empty())))
    }

    fn exits_inside(&self, state: StateId) -> TokenStream {
        let inside = self.with_exits.inside(self.chart, state);
        self.action_function("exit", state, inside, || {
            let leave = |inner| {
                [self.exits_inside(inner), self.run_hooks(inner, HookKind::Exit)]
                    .into_iter()
                    .collect::<TokenStream>()
            };
            if self.chart[state].is_parallel() {
                return self.chart[state]
                    .children
                    .iter()
                    .rev()
                    .map(|&region| leave(region))
                    .collect();
            }
            self.descend(state, inside, &|state| state, |visit: Visit<StateId>| leave(visit.state))
        })
    }

    /// Calls the function that runs the actions inside `state`, if any of its descendants has one.
    fn action_function(
        &self,
        verb: &str,
        state: StateId,
        inside: &[StateId],
        body: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        if inside.is_empty() {
            return TokenStream::new();
        }
        let function = self.shared(&format!("__inner_{verb}_{}", self.stem(state)), |name| {
            let (head, body, ok) =
                (self.method(name, &quote!(), Level::Action, &quote!()), body(), self.ok(quote!()));
            quote!(#[inline] #head { #body #ok })
        });
        let call = self.call(&function, &quote!(), Level::Action);
        quote!(#call;)
    }

    /// The entries inside `state`, whose new states have been written.
    pub(super) fn entries(&self, state: StateId, interior: &Interior) -> TokenStream {
        let inside = self.with_entries.inside(self.chart, state);
        match interior {
            _ if inside.is_empty() => TokenStream::new(),
            Interior::Children(entries) => entries
                .iter()
                .map(|entry| self.entry(entry.state, self.entries(entry.state, &entry.inside)))
                .collect(),
            Interior::Default if self.has_small_default(state) => {
                self.entries(state, self.plan.default_of(state))
            }
            Interior::Default | Interior::History(_) => self.entries_as_found(state),
        }
    }

    fn entries_as_found(&self, state: StateId) -> TokenStream {
        let inside = self.with_entries.inside(self.chart, state);
        self.action_function("entry", state, inside, || {
            self.descend(state, inside, &|state| state, |visit: Visit<StateId>| {
                self.entry(visit.state, self.entries_as_found(visit.state))
            })
        })
    }

    fn entry(&self, state: StateId, inside: TokenStream) -> TokenStream {
        let mut entry = self.run_hooks(state, HookKind::Entry);
        entry.extend(inside);
        entry.extend(completes(self.chart, state).map(|finished| self.queue_done(finished)));
        entry
    }

    /// Queues `done` for the parent of a final state just entered, or for a parallel state if it has finished.
    pub(super) fn queue_done(&self, state: StateId) -> TokenStream {
        let position = position(state);
        let queue = quote!(__queue.finish(#position););
        if self.chart[state].is_parallel() {
            let is_finished = self.is_finished(state);
            return quote!(if #is_finished { #queue });
        }
        queue
    }

    /// The parallel states, innermost first, that stay active and that a change may finish.
    pub(super) fn may_finish(&self, change: &Change) -> Vec<StateId> {
        let chart = self.chart;
        let may_enter_final = match &change.entered {
            Interior::Children(entries) => {
                entries.iter().any(|entry| chart[entry.state].is_final())
            }
            Interior::Default | Interior::History(_) => true,
        };
        let around = chart
            .lineage(change.domain)
            .skip(1)
            .take_while(|&state| may_enter_final && chart[state].is_parallel());
        around.filter(|&state| awaits_done(chart, state)).collect()
    }

    pub(super) fn is_finished(&self, state: StateId) -> TokenStream {
        let children = self.chart[state].children.iter().copied();
        if !self.chart[state].is_parallel() {
            return self.is_any_active(children.filter(|&child| self.chart[child].is_final()));
        }
        let function = self.shared(&format!("__has_finished_{}", self.stem(state)), |name| {
            let regions = children.map(|region| self.is_finished(region));
            quote!(#[inline] fn #name(&self) -> ::core::primitive::bool { #(#regions)&&* })
        });
        quote!(self.#function())
    }
}
