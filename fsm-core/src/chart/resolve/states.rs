//! The first pass: declares every state, history, field and guard.

use proc_macro2::{Group, Ident};
use quote::format_ident;

use super::Resolver;
use super::bodies::Pending;
use crate::chart::{
    Attributes, Code, Condition, Field, FieldId, Guard, GuardId, History, HistoryId, NamedGuard,
    Node, State, StateId, StateKind,
};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::{self, Item, ItemKind};
use crate::tokens::plain_name;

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
            self.error(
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
            initial_attributes: Attributes::default(),
            fields,
            guards,
            rules,
            entry,
            exit,
            tick,
            is_timed: false,
            sub_machine: None,
            pause: None,
            pause_around: None,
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
            self.error(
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
        self.error(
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
        self.note_in_mistake(&free);
        free
    }

    fn declare_item(
        &mut self,
        state: StateId,
        item: Item,
        bodies: &mut Vec<Vec<Pending>>,
    ) -> Option<Pending> {
        let Item { attributes, keyword, kind } = item;
        let fits_final = matches!(
            kind,
            ItemKind::Let(..) | ItemKind::Entry(_) | ItemKind::Exit(_) | ItemKind::Assert(_)
        );
        if self.chart[state].is_final() && !fits_final {
            let name = &self.chart[state].name;
            let mistake = Diagnostic::error(
                &keyword,
                format!("a final state holds only data, `entry` and `exit`, and `{name}` is final"),
            );
            self.report(mistake.help("remove `final`, or move this to the parent, whose `done` rule fires on reaching it"));
            self.chart[state].kind = StateKind::Plain;
        }
        match kind {
            ItemKind::State(inner) => {
                let attributes = if self.has_states_item {
                    self.enum_attributes(&attributes)
                } else {
                    self.attributes(&attributes)
                };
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
            ItemKind::Timer(name, time) => Some(Pending::Timer(
                self.declare_timer(state, name, time.is_some())?,
                time,
                attributes,
            )),
            ItemKind::Use(written) => {
                let (id, arguments, place) =
                    self.declare_sub_machine(state, written, &keyword, &attributes)?;
                Some(Pending::SubMachine(id, arguments, place))
            }
            ItemKind::Header(header) => {
                if state != StateId::ROOT {
                    let help =
                        format!("move it out of `{}`, to the top level", self.chart[state].name);
                    self.error(
                        &keyword,
                        format!("`{keyword}` belongs to the machine, not to a state"),
                        help,
                    );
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
            self.note_in_mistake(&ident);
            let help = "wrap the states to remember in a state, and put the history in that";
            self.error(&ident, "the machine is never left, so it has no history", help);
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

    pub(super) fn declare_field(
        &mut self,
        state: StateId,
        field: tree::Field,
        attributes: &[Group],
        initialiser: Option<Code>,
    ) -> Option<FieldId> {
        let id = FieldId(self.chart.fields.len());
        let name = plain_name(&field.name);
        if let Some(&first) = self.fields.get(&(state, name.clone())) {
            self.duplicate(
                &field.name,
                &self.chart[first].ident.clone(),
                "a field",
                "rename one of them",
            );
            self.note_in_mistake(&self.chart[state].ident.clone());
            return None;
        }
        self.fields.insert((state, name.clone()), id);
        self.field_owners.insert(name.clone(), state);
        let attributes = self.docs_and_lints(attributes);
        let visibility = field.visibility.into_iter().collect();
        self.chart.fields.push(Field {
            ident: field.name,
            name,
            attributes,
            visibility,
            ty: field.ty,
            state,
            initialiser,
            var: None,
        });
        self.chart[state].fields.push(id);
        if field.is_var {
            self.declare_var(id);
        }
        Some(id)
    }

    fn declare_guard(
        &mut self,
        state: StateId,
        ident: Ident,
        attributes: &[Group],
    ) -> Option<GuardId> {
        let id = GuardId(self.chart.guards.len());
        let name = plain_name(&ident);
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
        let name = &state.name;
        let ident = &state.ident;
        let mistake = match (state.children.is_empty(), state.histories.first()) {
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
            self.report(mistake);
        }
        let name = filler.to_string();
        let filler = tree::State {
            kind: StateKind::Plain,
            name: filler,
            parameters: Vec::new(),
            items: Vec::new(),
        };
        self.declare_state(filler, Attributes::default(), Some(id), bodies);
        self.nodes.remove(&name);
    }
}
