//! Declares every state, field and guard, and then resolves the code that may name any of them.

use std::collections::HashMap;

use proc_macro2::{Group, Ident};
use quote::format_ident;

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{
    Attributes, Code, Condition, Field, FieldId, Guard, GuardId, History, HistoryId, Hook,
    NamedGuard, Node, State, StateId, StateKind,
};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::{self, Header, Item, ItemKind, Tokens};
use crate::tokens::plain_name;

/// What is left of a state's items once its names are declared.
pub enum Pending {
    Initialiser(FieldId, Tokens),
    Guard(GuardId, Tokens),
    Default(HistoryId, Vec<tree::Target>),
    Item(Item),
}

impl Resolver<'_> {
    pub(super) fn declare_state(
        &mut self,
        written: tree::State,
        attributes: Attributes,
        parent: Option<StateId>,
        bodies: &mut Vec<Vec<Pending>>,
    ) {
        let id = StateId(self.chart.states.len());
        let ident = if parent.is_some() {
            self.declare_node(written.name, Node::State(id))
        } else {
            written.name
        };
        let is_region = parent.is_some_and(|parent| self.chart[parent].is_parallel());
        let lane = match parent {
            Some(parent) if !is_region => self.chart[parent].lane,
            _ => {
                self.chart.lanes.push(id);
                self.chart.lanes.len() - 1
            }
        };
        let mut kind = written.kind;
        if is_region && kind == StateKind::Final {
            let help =
                format!("put it inside a region: `state Region {{ … final state {ident}; }}`");
            self.fault(
                &ident,
                format!("the final state `{ident}` can't be a region of a parallel state"),
                help,
            );
            kind = StateKind::Plain;
        }
        if let Some(parent) = parent {
            self.chart[parent].children.push(id);
        }
        let (children, histories, initial, fields, guards, rules, entry, exit, tick) =
            Default::default();
        let name = plain_name(&ident);
        self.chart.states.push(State {
            ident,
            name,
            kind,
            attributes,
            parent,
            children,
            end: id,
            lane,
            histories,
            initial,
            fields,
            guards,
            rules,
            entry,
            exit,
            tick,
            is_timed: false,
        });
        bodies.push(Vec::new());
        for (attributes, parameter) in written.parameters {
            self.declare_field(id, parameter, &attributes, None);
        }
        for item in written.items {
            let pending = self.declare_item(id, item, bodies);
            bodies[id.0].extend(pending);
        }
        self.check_children(id, bodies);
        self.chart[id].end = StateId(self.chart.states.len());
    }

    /// Enters a name in the table. A taken one is reported, and replaced by one that is free.
    fn declare_node(&mut self, ident: Ident, node: Node) -> Ident {
        let name = plain_name(&ident);
        if name == "ALL" {
            self.fault(
                &ident,
                "a state can't be called `ALL`, which is the list of all states",
                "choose another name",
            );
        }
        let Some(&first) = self.nodes.get(&name) else {
            self.nodes.insert(name, node);
            return ident;
        };
        let (kind, parent) = match first {
            Node::State(state) => ("a state", self.chart[state].parent.unwrap_or(StateId::ROOT)),
            Node::History(history) => ("a history", self.chart[history].parent),
        };
        let message = format!("there is already {kind} `{name}`, in `{}`", self.chart[parent].name);
        self.fault(
            &ident,
            message,
            "state names are unique in the whole machine, so rename one of them",
        );
        let free = format_ident!(
            "{}__{}",
            name,
            self.chart.states.len() + self.chart.histories.len(),
            span = ident.span()
        );
        self.excuse(&free);
        free
    }

    fn declare_item(
        &mut self,
        state: StateId,
        item: Item,
        bodies: &mut Vec<Vec<Pending>>,
    ) -> Option<Pending> {
        let Item { attributes, keyword, kind } = item;
        let fits_final = matches!(kind, ItemKind::Let(..) | ItemKind::Entry(_) | ItemKind::Exit(_));
        if self.chart[state].is_final() && !fits_final {
            let name = &self.chart[state].name;
            let fault = Diagnostic::error(
                &keyword,
                format!("a final state holds only data, `entry` and `exit`, and `{name}` is final"),
            );
            self.report(fault.help("remove `final`, or move this to the parent, whose `done` rule fires on reaching it"));
            self.chart[state].kind = StateKind::Plain;
        }
        match kind {
            ItemKind::State(inner) => {
                let attributes = self.attributes(&attributes);
                self.declare_state(inner, attributes, Some(state), bodies);
                None
            }
            ItemKind::History { deep, name, default } => {
                let id = self.declare_history(state, name, deep, &attributes)?;
                Some(Pending::Default(id, default))
            }
            ItemKind::Let(field, value) => {
                let id = self.declare_field(state, field, &attributes, Some(Code::default()))?;
                Some(Pending::Initialiser(id, value))
            }
            ItemKind::Guard(name, condition) => {
                Some(Pending::Guard(self.declare_guard(state, name, &attributes)?, condition))
            }
            ItemKind::Header(header) => {
                if state != StateId::ROOT {
                    let help =
                        format!("move it out of `{}`, to the top level", self.chart[state].name);
                    self.fault(
                        &keyword,
                        format!("`{keyword}` belongs to the machine, not to a state"),
                        help,
                    );
                }
                if matches!(header, Header::Assert(..)) {
                    return Some(Pending::Item(Item {
                        attributes,
                        keyword,
                        kind: ItemKind::Header(header),
                    }));
                }
                self.header(header, &keyword, &attributes);
                None
            }
            kind => Some(Pending::Item(Item { attributes, keyword, kind })),
        }
    }

    fn declare_history(
        &mut self,
        parent: StateId,
        ident: Ident,
        deep: bool,
        attributes: &[Group],
    ) -> Option<HistoryId> {
        if parent == StateId::ROOT {
            self.excuse(&ident);
            let help = "wrap the states to remember in a state, and put the history in that";
            self.fault(&ident, "the machine is never left, so it has no history", help);
            return None;
        }
        let id = HistoryId(self.chart.histories.len());
        let ident = self.declare_node(ident, Node::History(id));
        let attributes = self.docs_and_lints(attributes);
        self.chart.histories.push(History {
            name: plain_name(&ident),
            ident,
            attributes,
            parent,
            deep,
            default: Vec::new(),
        });
        self.chart[parent].histories.push(id);
        Some(id)
    }

    fn declare_field(
        &mut self,
        state: StateId,
        field: tree::Field,
        attributes: &[Group],
        initialiser: Option<Code>,
    ) -> Option<FieldId> {
        let (id, name) = (FieldId(self.chart.fields.len()), plain_name(&field.name));
        if let Some(&first) = self.fields.get(&(state, name.clone())) {
            self.duplicate(
                &field.name,
                &self.chart[first].ident.clone(),
                "a field",
                "rename one of them",
            );
            self.excuse(&self.chart[state].ident.clone());
            return None;
        }
        self.fields.insert((state, name.clone()), id);
        let (attributes, visibility) =
            (self.docs_and_lints(attributes), field.visibility.into_iter().collect());
        self.chart.fields.push(Field {
            ident: field.name,
            name,
            attributes,
            visibility,
            ty: field.ty,
            state,
            initialiser,
        });
        self.chart[state].fields.push(id);
        Some(id)
    }

    fn declare_guard(
        &mut self,
        state: StateId,
        ident: Ident,
        attributes: &[Group],
    ) -> Option<GuardId> {
        let (id, name) = (GuardId(self.chart.guards.len()), plain_name(&ident));
        if let Some(&first) = self.guards.get(&(state, name.clone())) {
            self.duplicate(
                &ident,
                &self.chart[first].ident.clone(),
                "a guard",
                "rename one of them",
            );
            return None;
        }
        self.guards.insert((state, name.clone()), id);
        let guard = Guard {
            tokens: Vec::new(),
            condition: Condition::Constant(true),
            bindings: Vec::new(),
        };
        let attributes = self.attributes(attributes);
        self.chart.guards.push(NamedGuard { ident, name, attributes, state, guard });
        self.chart[state].guards.push(id);
        Some(id)
    }

    /// A state that needs children and has none is reported, and given one.
    fn check_children(&mut self, id: StateId, bodies: &mut Vec<Vec<Pending>>) {
        let state = &self.chart[id];
        let (name, ident) = (&state.name, &state.ident);
        let fault = match (state.children.is_empty(), state.histories.first()) {
            (true, _) if id == StateId::ROOT => {
                Diagnostic::error(ident, format!("`{name}` has no states"))
                    .help("add one: `state Idle;`")
            }
            (true, _) if state.is_parallel() => {
                Diagnostic::error(ident, format!("the parallel state `{name}` has no regions"))
                    .help(
                        "each state directly inside it is a region: add some, or remove `parallel`",
                    )
            }
            (true, Some(&history)) => Diagnostic::error(
                &self.chart[history].ident,
                format!("`{name}` has no states inside it to remember"),
            )
            .help("put the history in the state whose children it should remember"),
            _ => return,
        };
        let filler = format_ident!("Empty__{}", id.0, span = ident.span());
        if !(self.was_skipped("state") && self.diagnostics.has_errors()) {
            self.report(fault);
        }
        let filler = tree::State {
            kind: StateKind::Plain,
            name: filler,
            parameters: Vec::new(),
            items: Vec::new(),
        };
        self.declare_state(filler, Attributes::default(), Some(id), bodies);
    }

    pub(super) fn check_accessors(&mut self) {
        const METHODS: [&str; 14] = [
            "start",
            "start_with",
            "step",
            "step_with",
            "tick",
            "tick_with",
            "state",
            "is_in",
            "active",
            "is_done",
            "next_timeout",
            "is_polling",
            "DOT",
            "MERMAID",
        ];
        let mut owners: HashMap<String, FieldId> = HashMap::new();
        for id in self.chart.field_ids() {
            let field = &self.chart[id];
            if field.visibility.is_empty() {
                continue;
            }
            let methods = [field.name.clone(), format!("{}_mut", field.name)];
            let clash = methods.iter().find_map(|method| match owners.get(method) {
                Some(&other) => {
                    let other = &self.chart[other];
                    Some(format!(
                        "`{method}()` is already an accessor of `{}` in `{}`",
                        other.name, self.chart[other.state].name
                    ))
                }
                None => METHODS
                    .contains(&method.as_str())
                    .then(|| format!("every machine already has `{method}`")),
            });
            if let Some(clash) = clash {
                let fault = Diagnostic::error(
                    &field.ident,
                    format!("`{}` can't have accessors: {clash}", field.name),
                );
                self.report(
                    fault.help("rename the field, or remove its visibility").harmless_to_code(),
                );
                self.chart[id].visibility = Default::default();
            } else {
                owners.extend(methods.map(|method| (method, id)));
            }
        }
    }

    pub(super) fn define(&mut self, bodies: Vec<Vec<Pending>>) {
        let mut assertions = Vec::new();
        for (state, body) in self.chart.state_ids().zip(bodies) {
            for pending in body {
                match pending {
                    Pending::Initialiser(field, value) => {
                        let scope =
                            Scope { before: Some(field), ..Scope::new(state, Role::Initialiser) };
                        self.chart[field].initialiser = Some(self.code(value, &scope));
                    }
                    Pending::Guard(id, condition) => {
                        self.chart[id].guard = self.guard(condition, state, &[])
                    }
                    Pending::Default(history, targets) => self.history_default(history, targets),
                    Pending::Item(Item {
                        kind: ItemKind::Header(Header::Assert(kind, formula)),
                        attributes,
                        keyword,
                    }) => {
                        assertions.push((kind, formula, attributes, keyword));
                    }
                    Pending::Item(item) => self.define_item(state, item),
                }
            }
        }
        self.check_guard_depths();
        self.check_initial_histories();
        for (kind, formula, attributes, keyword) in assertions {
            self.assertion(kind, formula, &attributes, &keyword);
        }
    }

    fn define_item(&mut self, state: StateId, Item { attributes, keyword, kind }: Item) {
        match kind {
            ItemKind::Initial(targets) => {
                self.docs_and_lints(&attributes);
                self.initial(state, targets, &keyword);
            }
            ItemKind::Rule(rule) => self.rule(state, rule, &attributes),
            ItemKind::Entry(code) => {
                let hook = self.hook(state, None, code, &attributes);
                self.chart[state].entry.push(hook);
            }
            ItemKind::Exit(_) if state == StateId::ROOT => {
                let help = "put this in the `entry` of a top-level final state, or in the `Drop` of a field";
                self.fault(
                    &keyword,
                    "the machine is never left, so its `exit` would never run",
                    help,
                );
            }
            ItemKind::Exit(code) => {
                let hook = self.hook(state, None, code, &attributes);
                self.chart[state].exit.push(hook);
            }
            ItemKind::Tick(parameter, code) => {
                let hook = self.hook(state, parameter, code, &attributes);
                self.chart[state].tick.push(hook);
            }
            // The first pass has taken these.
            ItemKind::Header(_)
            | ItemKind::State(_)
            | ItemKind::History { .. }
            | ItemKind::Let(..)
            | ItemKind::Guard(..) => {}
        }
    }

    fn hook(
        &mut self,
        state: StateId,
        parameter: Option<Ident>,
        code: Tokens,
        attributes: &[Group],
    ) -> Hook {
        let bindings: Vec<_> = parameter.iter().map(plain_name).collect();
        let code =
            self.code(code, &Scope { bindings: &bindings, ..Scope::new(state, Role::Action) });
        Hook { attributes: self.attributes(attributes), parameter, code }
    }
}
