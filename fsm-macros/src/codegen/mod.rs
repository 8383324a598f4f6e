//! Writes a machine's types and functions.
//!
//! Each piece of the user's code is written once, as the user's own tokens. Everything around it
//! has the macro's hygiene, a name that starts with `__` and absolute paths.

mod access;
mod api;
mod calls;
mod construct;
mod derives;
mod dispatch;
mod entering;
mod events;
mod generics;
mod groups;
mod guards;
mod history;
mod hooks;
mod outline;
mod parts;
mod queries;
mod quiet;
mod saving;
mod score;
mod settle;
mod start;
mod state_enum;
mod storage;
mod tick;
mod timers;
mod together;
mod traits;
mod transition;
mod user_code;
mod walk;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashSet};

use fsm_core::Machine;
use fsm_core::chart::{Chart, StateId, TimeKind, Trigger};
use fsm_core::plan::Plan;
use fsm_core::syntax::tree;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use self::construct::Needs;
use self::events::EventType;
use self::groups::EventArms;
use crate::editor;
use crate::layout::{Layout, Store};

struct Generator<'a> {
    machine: &'a Machine,
    chart: &'a Chart,
    plan: &'a Plan,
    layout: Layout<'a>,
    runtime: &'a TokenStream,
    /// `runtime::__private`.
    private: TokenStream,
    state_enum: Ident,
    /// Each state's name, for use as a variant.
    variants: Vec<Ident>,
    events: Option<EventType>,
    /// The variable that holds the context, named as the user names it but hidden from their code.
    context: Option<Ident>,
    /// Whether calls need a queue, for raised events or for `done`.
    has_queue: bool,
    has_always: bool,
    can_overrun: bool,
    event_arms: EventArms,
    with_exits: Marked,
    with_entries: Marked,
    with_fields: Marked,
    /// The functions that are written when first called for.
    shared: RefCell<SharedFunctions>,
    queue_type: OnceCell<TokenStream>,
    foresees_conditions: OnceCell<bool>,
}

#[derive(Default)]
struct SharedFunctions {
    names: HashSet<String>,
    constructor_needs: BTreeMap<String, Needs>,
    code: Vec<TokenStream>,
}

/// Some of a chart's states, in order.
struct Marked(Vec<StateId>);

impl Marked {
    fn new(chart: &Chart, is_marked: impl Fn(StateId) -> bool) -> Self {
        Self(chart.state_ids().filter(|&state| is_marked(state)).collect())
    }

    /// Those strictly inside `state`.
    fn inside(&self, chart: &Chart, state: StateId) -> &[StateId] {
        let (start, end) = (
            self.0.partition_point(|&it| it <= state),
            self.0.partition_point(|&it| it < chart[state].end),
        );
        &self.0[start..end]
    }
}

/// The top-level items of one machine.
pub fn items(machine: &Machine, runtime: &TokenStream) -> Vec<TokenStream> {
    let generator = Generator::new(machine, runtime);
    let mut items = generator.storage();
    items.extend(generator.event_enum());
    items.extend(generator.state_enum());
    items.push(generator.inherent_impl(generator.api()));
    if generator.has_workings() {
        items.push(generator.inherent_impl(generator.workings()));
    }
    items.extend(generator.runtime_traits());
    items.extend(generator.derives());
    items
}

/// The user's code for an editor, given the machine's syntax tree.
pub fn outline(machine: &Machine, root: &tree::State, runtime: &TokenStream) -> TokenStream {
    Generator::new(machine, runtime).outline(root)
}

impl<'a> Generator<'a> {
    fn new(machine: &'a Machine, runtime: &'a TokenStream) -> Self {
        let (chart, plan) = (&machine.chart, &machine.plan);
        let has_done = chart.state_ids().any(|state| entering::awaits_done(chart, state));
        let has_queue = has_done || chart.actions().any(|code| !code.raises.is_empty());
        let layout = Layout::new(chart, plan);
        let can_overrun =
            has_queue || score::may_loop(chart, plan, layout.memory.len(Store::Timers));
        Self {
            machine,
            chart,
            plan,
            layout,
            runtime,
            private: quote!(#runtime::__private),
            state_enum: named_after(chart, "State"),
            variants: chart.states.iter().map(|state| ours(&state.ident)).collect(),
            events: EventType::new(chart),
            context: chart.signature.context.as_ref().map(|context| ours(&context.name)),
            has_queue,
            can_overrun,
            event_arms: EventArms::new(chart),
            has_always: chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Always)),
            with_exits: Marked::new(chart, |state| !chart[state].exit.is_empty()),
            with_entries: Marked::new(chart, |state| entering::has_entry_work(chart, state)),
            with_fields: Marked::new(chart, |state| !chart[state].fields.is_empty()),
            shared: RefCell::default(),
            queue_type: OnceCell::new(),
            foresees_conditions: OnceCell::new(),
        }
    }

    fn has_workings(&self) -> bool {
        self.machine.can_be_generated() && !editor::is_asking()
    }

    /// The private functions that the API calls.
    fn workings(&self) -> TokenStream {
        let calls = [
            self.start_function(),
            self.step_function(),
            self.tick_function(),
            self.settle_function(),
        ];
        let user_code = [self.hook_functions(), self.guard_functions(), self.value_functions()];
        let shared = self.shared.take().code;
        quote!(#(#calls)* #(#shared)* #(#user_code)*)
    }

    /// The name of a function, which `write` is asked for the first time only.
    fn shared(&self, name: &str, write: impl FnOnce(&Ident) -> TokenStream) -> Ident {
        let ident = Ident::new(name, Span::call_site());
        if self.shared.borrow_mut().names.insert(name.to_owned()) {
            let function = write(&ident);
            self.shared.borrow_mut().code.push(function);
        }
        ident
    }

    fn stem(&self, state: StateId) -> &str {
        &self.layout.names.states[state.0]
    }

    /// `DroneState::Patrol`
    fn state_path(&self, state: StateId) -> TokenStream {
        let (name, variant) = (&self.state_enum, &self.variants[state.0]);
        quote!(#name::#variant)
    }

    fn time_type(&self) -> TokenStream {
        let runtime = self.runtime;
        match self.chart.signature.time {
            TimeKind::Duration => quote!(::core::time::Duration),
            TimeKind::Millis => quote!(#runtime::Millis),
            TimeKind::Ticks => quote!(#runtime::Ticks),
        }
    }

    /// The same, for a mismatch to point at `span` and not at the whole machine.
    fn time_type_at(&self, span: Span) -> TokenStream {
        let locate = |mut token: proc_macro2::TokenTree| {
            token.set_span(token.span().located_at(span));
            token
        };
        self.time_type().into_iter().map(locate).collect()
    }

    /// The integer that time is stored as.
    fn raw_time(&self) -> TokenStream {
        match self.chart.signature.time {
            TimeKind::Duration => quote!(::core::primitive::u64),
            TimeKind::Millis | TimeKind::Ticks => quote!(::core::primitive::u32),
        }
    }

    /// The lint levels that the user set around a state's code.
    fn lints_of(&self, state: StateId) -> TokenStream {
        let mut outwards: Vec<_> =
            self.chart.lineage(state).filter(|&state| state != StateId::ROOT).collect();
        outwards.retain(|&state| !self.chart[state].attributes.rust_lints.is_empty());
        outwards
            .iter()
            .rev()
            .map(|&state| self.chart[state].attributes.rust_lints.clone())
            .collect()
    }
}

/// A span that points at the user's tokens, with the macro's hygiene. Lints pass over it.
fn near(span: Span) -> Span {
    // An editor would offer the whole `fsm!` call as a second definition of such a name.
    if editor::is_asking() { span } else { Span::call_site().located_at(span) }
}

/// The user's name, as generated code.
fn ours(ident: &Ident) -> Ident {
    let mut copy = ident.clone();
    copy.set_span(near(ident.span()));
    copy
}

/// `DroneState` for `Drone`.
fn named_after(chart: &Chart, suffix: &str) -> Ident {
    format_ident!("{}{suffix}", chart.root().name, span = near(chart.root().ident.span()))
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A state's position in the public enum, which leaves out the machine: that is `u16::MAX`.
fn position(state: StateId) -> Literal {
    number(state.0.checked_sub(1).unwrap_or(u16::MAX.into()))
}

fn some(value: impl quote::ToTokens) -> TokenStream {
    quote!(::core::option::Option::Some(#value))
}

fn none() -> TokenStream {
    quote!(::core::option::Option::None)
}

/// `a || b`, or `false` for no conditions.
fn any(conditions: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let conditions: Vec<_> = conditions.into_iter().collect();
    if conditions.is_empty() { quote!(false) } else { quote!(#(#conditions)||*) }
}
