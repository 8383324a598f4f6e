//! The second pass: resolves the code and the rules, which may name anything that is declared.

use proc_macro2::{Group, Ident};

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{FieldId, GuardId, HistoryId, Hook, StateId, SubMachineId, TimerId};
use crate::syntax::tree::{self, Item, ItemKind, Tokens};
use crate::tokens::plain_name;

/// What is left of a state's items once its names are declared.
pub enum Pending {
    Initialiser(FieldId, Tokens),
    Guard(GuardId, Tokens),
    Default(HistoryId, Vec<tree::Target>),
    Timer(TimerId, Option<Tokens>, Vec<Group>),
    /// With its arguments, and what follows `with`.
    SubMachine(SubMachineId, Tokens, Option<Tokens>),
    Item(Item),
}

impl Resolver<'_> {
    pub(super) fn define(&mut self, bodies: Vec<Vec<Pending>>) {
        let mut assertions = Vec::new();
        let mut pauses = Vec::new();
        for (state, body) in self.chart.state_ids().zip(bodies) {
            for pending in body {
                match pending {
                    Pending::Initialiser(field, value) => {
                        let scope =
                            Scope { before: Some(field), ..Scope::new(state, Role::Initialiser) };
                        let mut code = self.code(value, &scope);
                        if let Some(var) = self.chart[field].var.filter(|_| !code.may_fail()) {
                            code.value =
                                Some(self.expression(&code.tokens, self.chart[var].ty, &scope));
                        }
                        self.chart[field].initialiser = Some(code);
                    }
                    Pending::Guard(id, condition) => {
                        self.chart[id].guard = self.guard(condition, state, None)
                    }
                    Pending::Timer(id, time, attributes) => {
                        self.define_timer(id, time, &attributes)
                    }
                    Pending::Default(history, targets) => self.history_default(history, targets),
                    Pending::Item(Item {
                        kind: ItemKind::Assert(written),
                        attributes,
                        keyword,
                    }) => {
                        assertions.push((state, written, attributes, keyword));
                    }
                    Pending::Item(Item { kind: ItemKind::Pause(formula), attributes, keyword }) => {
                        pauses.push((state, formula, attributes, keyword));
                    }
                    Pending::SubMachine(id, arguments, place) => {
                        self.define_sub_machine(id, arguments, place)
                    }
                    Pending::Item(item) => self.define_item(state, item),
                }
            }
            self.finish_host(state);
        }
        self.check_guard_depths();
        self.check_initial_histories();
        for (state, formula, attributes, keyword) in pauses {
            self.pause(state, formula, &attributes, &keyword);
        }
        self.finish_pauses();
        for (state, written, attributes, keyword) in assertions {
            self.assertion(state, written, &attributes, &keyword);
        }
    }

    fn define_item(&mut self, state: StateId, Item { attributes, keyword, kind }: Item) {
        match kind {
            ItemKind::Initial(targets) => {
                self.chart[state].initial_attributes = self.docs_and_lints(&attributes);
                self.initial(state, targets, &keyword);
            }
            ItemKind::Rule(rule) => self.rule(state, rule, &attributes),
            ItemKind::Entry(code) => {
                let hook = self.hook(&Scope::new(state, Role::Action), None, code, &attributes);
                self.chart[state].entry.push(hook);
            }
            ItemKind::Exit(code) => {
                let hook = self.hook(&Scope::new(state, Role::Action), None, code, &attributes);
                self.chart[state].exit.push(hook);
            }
            ItemKind::Tick(parameter, code) => {
                let scope = Scope { may_send: true, ..Scope::new(state, Role::Action) };
                let hook = self.hook(&scope, parameter, code, &attributes);
                self.chart[state].tick.push(hook);
            }
            // The first pass has taken these.
            ItemKind::Header(_)
            | ItemKind::State(_)
            | ItemKind::History { .. }
            | ItemKind::Timer(..)
            | ItemKind::Let(..)
            | ItemKind::Use(_)
            | ItemKind::Pause(_)
            | ItemKind::Assert(_)
            | ItemKind::Guard(..) => {}
        }
    }

    fn hook(
        &mut self,
        scope: &Scope,
        parameter: Option<Ident>,
        code: Tokens,
        attributes: &[Group],
    ) -> Hook {
        parameter.iter().for_each(|name| self.check_name_against_vars(name, scope.state));
        let bindings: Vec<_> = parameter.iter().map(plain_name).collect();
        let code = self.code(code, &Scope { bindings: &bindings, ..*scope });
        Hook { attributes: self.attributes(attributes), parameter, code }
    }
}
