//! Looks up the names in a syntax tree. An invalid part is reported and left out, so the chart that
//! comes back is always legal.

mod accessors;
mod assertions;
mod attributes;
mod bodies;
mod code;
mod deferring;
mod delay;
mod expressions;
mod guards;
mod headers;
mod hosting;
mod misuses;
mod patterns;
mod pausing;
mod payloads;
mod rules;
mod shapes;
mod statements;
mod states;
mod targets;
mod timers;
mod vars;

use proc_macro2::{Ident, TokenStream, TokenTree};

pub use self::delay::{unit_literal, unit_meant_by};
use super::{Chart, EventId, FieldId, GuardId, Node, Signature, StateId, TimeKind, TimerId};
use crate::diagnostic::{Diagnostic, Diagnostics, Location};
use crate::hash::Map;
use crate::syntax::tree;
use crate::{suggest, tokens};

struct Resolver<'d> {
    chart: Chart,
    diagnostics: &'d mut Diagnostics,
    nodes: Map<String, Node>,
    events: Map<String, EventId>,
    fields: Map<(StateId, String), FieldId>,
    /// A state that has a field of each name.
    field_owners: Map<String, StateId>,
    guards: Map<(StateId, String), GuardId>,
    timers: Map<(StateId, String), TimerId>,
    context_name: Option<String>,
    /// The machine has `states;`, whose derives may read the attributes of its states.
    has_states_item: bool,
}

pub fn resolve(machine: tree::Machine, diagnostics: &mut Diagnostics) -> Chart {
    let signature = Signature {
        start: machine.start,
        visibility: machine.visibility.into_iter().collect(),
        is_async: machine.is_async,
        generics: machine.generics,
        context: None,
        events: None,
        internal_events: None,
        time: TimeKind::Duration,
        time_as_written: None,
        error: None,
        queue: 16,
        deferred: 8,
        has_start_in: false,
        state_attributes: None,
        derives: Vec::new(),
        cfgs: TokenStream::new(),
        conditional_reports: Vec::new(),
    };
    let chart = Chart {
        signature,
        states: Vec::new(),
        histories: Vec::new(),
        rules: Vec::new(),
        fields: Vec::new(),
        vars: Vec::new(),
        operations: Vec::new(),
        assumptions: Vec::new(),
        guards: Vec::new(),
        timers: Vec::new(),
        sub_machines: Vec::new(),
        has_unit_literal: false,
        events: Vec::new(),
        targets: Vec::new(),
        assertions: Vec::new(),
        lanes: Vec::new(),
        names_in_mistakes: machine.skipped_names,
    };
    let (nodes, events, fields, field_owners, guards, timers, context_name) = Default::default();
    let mut resolver = Resolver {
        chart,
        diagnostics,
        nodes,
        events,
        fields,
        field_owners,
        guards,
        timers,
        context_name,
        has_states_item: (machine.root.items.iter())
            .any(|item| matches!(item.kind, tree::ItemKind::Header(tree::Header::States))),
    };
    let attributes = resolver.machine_attributes(&machine.attributes);
    let mut bodies = Vec::new();
    resolver.declare_state(machine.root, attributes, None, &mut bodies);
    resolver.check_fields_against_vars();
    resolver.define(bodies);
    resolver.check_accessors();
    resolver.chart
}

impl Resolver<'_> {
    fn report(&mut self, mistake: Diagnostic) {
        self.diagnostics.push(mistake);
    }

    fn error(
        &mut self,
        at: impl Into<Location>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.report(Diagnostic::error(at, message).help(help));
    }

    /// Whether a part that did not parse may have declared `name`.
    fn was_skipped(&self, name: &str) -> bool {
        self.chart.names_in_mistakes.contains(name)
    }

    fn note_in_mistake(&mut self, name: &Ident) {
        self.chart.names_in_mistakes.insert(tokens::plain_name(name));
    }

    /// The state or history called `name`. An unknown name is reported.
    fn node(&mut self, ident: &Ident) -> Option<Node> {
        let name = tokens::plain_name(ident);
        if let Some(&node) = self.nodes.get(&name) {
            return Some(node);
        }
        if self.was_skipped(&name) && self.diagnostics.has_errors() {
            return None;
        }
        let mistake = Diagnostic::error(
            ident,
            format!("there is no state `{name}` in `{}`", self.chart.root().name),
        );
        if !self.diagnostics.can_suggest_among(self.nodes.len()) {
            self.report(mistake);
            return None;
        }
        let states = self.chart.states[1..].iter().map(|state| state.name.as_str());
        let names = states.chain(self.chart.histories.iter().map(|history| history.name.as_str()));
        // The states that were made up to mend a mistake are not in the table.
        let names = names.filter(|name| self.nodes.contains_key(*name));
        let meant = suggest::nearest(&name, names.clone()).map(str::to_owned);
        let help = match &meant {
            _ if name == self.chart.root().name => {
                "the machine itself is never entered again: name its first state".to_owned()
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "declare it with `state {name};`; {}",
                suggest::choices(&name, "states", names)
            ),
        };
        self.report(mistake.help(help));
        self.chart.names_in_mistakes.extend(meant);
        None
    }

    fn duplicate(&mut self, second: &Ident, first: &Ident, kind: &str, help: &str) {
        let mistake = Diagnostic::error(
            second,
            format!("there is already {kind} `{}`", tokens::plain_name(first)),
        );
        self.report(mistake.help(help));
    }
}

/// The last name of a path such as `core::time::Duration`.
fn last_name(path: &[TokenTree]) -> String {
    match tokens::open_fragment(path.to_vec()).last() {
        Some(TokenTree::Ident(name)) => name.to_string(),
        _ => String::new(),
    }
}
