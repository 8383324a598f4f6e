//! Resolves the targets of rules, of `initial` and of histories.

use proc_macro2::Ident;

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{Argument, HistoryId, Node, StateId, Target, TargetId};
use crate::diagnostic::Diagnostic;
use crate::hash::{Map, insert_sorted};
use crate::syntax::tree;
use crate::{suggest, tokens};

impl Resolver<'_> {
    /// Targets that can be entered together. After a mistake there are none.
    pub(super) fn targets(
        &mut self,
        written: Vec<tree::Target>,
        scope: &Scope,
        allows_move: bool,
    ) -> Vec<TargetId> {
        let names: Vec<_> = written.iter().map(|target| target.name.clone()).collect();
        let resolved: Vec<_> =
            written.into_iter().map(|target| self.target(target, scope, allows_move)).collect();
        let targets: Option<Vec<_>> = resolved.into_iter().collect();
        let Some(targets) = targets.filter(|targets| self.fit_together(targets)) else {
            names.iter().for_each(|name| self.note_known_in_mistake(name));
            return Vec::new();
        };
        let first = self.chart.targets.len();
        self.chart.targets.extend(targets);
        (first..self.chart.targets.len()).map(TargetId).collect()
    }

    fn note_known_in_mistake(&mut self, name: &Ident) {
        if self.nodes.contains_key(&tokens::plain_name(name)) {
            self.note_in_mistake(name);
        }
    }

    fn target(
        &mut self,
        written: tree::Target,
        scope: &Scope,
        allows_move: bool,
    ) -> Option<Target> {
        let node = self.node(&written.name);
        let given = written.arguments.unwrap_or_default();
        let arguments: Vec<_> =
            given.into_iter().map(|argument| self.argument(argument, scope, allows_move)).collect();
        let node = node?;
        let arguments = arguments.into_iter().collect::<Option<Vec<_>>>()?;
        if let (Node::State(state), true) = (node, allows_move) {
            self.check_lent_fields(state, &arguments)?;
        }
        let name = self.chart.name_of(node);
        let parameters: Vec<_> = match node {
            Node::State(state) => {
                self.chart.parameters(state).map(|field| self.chart[field].name.as_str()).collect()
            }
            Node::History(_) => Vec::new(),
        };
        if arguments.is_empty() || arguments.len() == parameters.len() {
            return Some(Target { ident: written.name, node, arguments, scope: scope.state });
        }
        if !(self.was_skipped(name) && self.diagnostics.has_errors()) {
            let count = |count| {
                if count == 1 { "1 argument".to_owned() } else { format!("{count} arguments") }
            };
            let message = format!(
                "`{name}` takes {}, and is given {}",
                count(parameters.len()),
                arguments.len()
            );
            let help = match (node, parameters.is_empty()) {
                (Node::History(_), _) => format!("write `{name}` alone"),
                (_, true) => {
                    format!("write `{name}` alone, or declare its data: `state {name}(name: Type)`")
                }
                (_, false) => format!("write `{name}({})`", parameters.join(", ")),
            };
            self.error(&written.name, message, help);
        }
        None
    }

    fn argument(
        &mut self,
        written: tree::Argument,
        scope: &Scope,
        allows_move: bool,
    ) -> Option<Argument> {
        let ident = match written {
            tree::Argument::Value(tokens) => {
                return Some(Argument::Value(self.code(tokens, scope)));
            }
            tree::Argument::Move(ident) => ident,
        };
        let name = tokens::plain_name(&ident);
        let (message, help) = match self.field(&name, scope) {
            _ if scope.bindings.contains(&name) => (
                format!("`{name}` is a binding, which moves without `move`"),
                format!("write `{name}` alone"),
            ),
            _ if !allows_move => (
                "only a rule can `move`, since only a rule leaves a state".to_owned(),
                format!("write `{name}.clone()`"),
            ),
            Some(field) if self.chart.sub_machine_in(field).is_some() => (
                format!("`{name}` is a sub-machine, which ends with its state"),
                format!("pass on what is needed of it, such as `{name}.state()`"),
            ),
            Some(field) if self.chart[field].var.is_some() => (
                format!("`{name}` is a `var`, which can't be moved"),
                format!("write `*{name}` to copy it"),
            ),
            Some(field) => return Some(Argument::Move(field, ident.span())),
            None if self.was_skipped(&name) || self.diagnostics.is_full() => return None,
            None => {
                let visible: Vec<_> = self
                    .chart
                    .lineage(scope.state)
                    .flat_map(|state| &self.chart[state].fields)
                    .collect();
                let help = suggest::choices(
                    &name,
                    "fields here",
                    visible.iter().map(|&&field| self.chart[field].name.as_str()),
                );
                (format!("`{}` has no field `{name}` to move", self.chart[scope.state].name), help)
            }
        };
        self.error(&ident, message, help);
        None
    }

    /// Checks that the targets can all be active at once.
    fn fit_together(&mut self, targets: &[Target]) -> bool {
        if targets.len() < 2 {
            return true;
        }
        let mut named = Vec::new();
        // What each state on the way down must have inside it, and the target that says so.
        let mut inside: Map<StateId, (Node, &Target)> = Map::default();
        for target in targets {
            let name = &target.ident;
            if !insert_sorted(&mut named, target.node) {
                self.error(name, format!("`{name}` is named twice"), "remove one of them");
                return false;
            }
            let mut node = target.node;
            while let Some(parent) = self.chart.parent_of(node) {
                let (other_node, other) = *inside.entry(parent).or_insert((node, target));
                let has_history =
                    matches!(node, Node::History(_)) || matches!(other_node, Node::History(_));
                if other_node != node && (has_history || !self.chart[parent].is_parallel()) {
                    let other = &other.ident;
                    let parent = &self.chart[parent].name;
                    let mistake = Diagnostic::error(
                        name,
                        format!("`{other}` and `{name}` can't be entered together"),
                    );
                    self.report(if has_history {
                        mistake.note(format!("a history decides everything inside `{parent}`")).help("keep one of them")
                    } else {
                        mistake
                            .note(format!("`{parent}` is in one child at a time"))
                            .help("targets joined by `+` lie in different regions of a parallel state, or one inside the other")
                    });
                    return false;
                }
                node = Node::State(parent);
            }
        }
        true
    }

    /// Targets that lie inside `state`; `what` names their owner.
    fn targets_inside(
        &mut self,
        state: StateId,
        written: Vec<tree::Target>,
        what: &str,
    ) -> Vec<TargetId> {
        let targets = self.targets(written, &Scope::new(state, Role::Argument), false);
        let is_outside =
            |&&target: &&TargetId| !self.chart.is_inside(self.chart[target].node, state);
        let Some(&outside) = targets.iter().find(is_outside) else { return targets };
        let ident = self.chart[outside].ident.clone();
        let parent = &self.chart[state].name;
        let children =
            self.chart[state].children.iter().map(|&child| self.chart[child].name.as_str());
        let help = suggest::choices("", &format!("states directly inside `{parent}`"), children);
        self.error(
            &ident,
            format!("{what} must lie inside `{parent}`, and `{ident}` does not"),
            help,
        );
        Vec::new()
    }

    pub(super) fn initial(&mut self, state: StateId, written: Vec<tree::Target>, keyword: &Ident) {
        let name = self.chart[state].name.clone();
        if self.chart[state].is_parallel() {
            written.iter().for_each(|target| self.note_in_mistake(&target.name));
            self.error(
                keyword,
                format!("all regions of `{name}` start together, so it has no `initial`"),
                "put `initial` inside a region",
            );
        } else if !self.chart[state].initial.is_empty() {
            written.iter().for_each(|target| self.note_in_mistake(&target.name));
            self.error(
                keyword,
                format!("`{name}` has an `initial` already"),
                "keep one; to start in several regions, write `initial A + B;`",
            );
        } else {
            self.chart[state].initial = self.targets_inside(state, written, "an initial state");
        }
    }

    pub(super) fn history_default(&mut self, history: HistoryId, written: Vec<tree::Target>) {
        let parent = self.chart[history].parent;
        let targets = self.targets_inside(parent, written, "a history's default");
        let is_sibling = |&&target: &&TargetId| matches!(self.chart[target].node, Node::History(other) if self.chart[other].parent == parent);
        if let Some(&sibling) = targets.iter().find(is_sibling) {
            let message = format!(
                "a default is used before `{}` has been left, when this history is empty too",
                self.chart[parent].name
            );
            self.error(&self.chart[sibling].ident.clone(), message, "name a state");
        } else {
            self.chart[history].default = targets;
        }
    }

    /// An `initial` that leads to an empty history with no default would lead back to itself.
    pub(super) fn check_initial_histories(&mut self) {
        for state in self.chart.state_ids() {
            let lacks_default = |&&target: &&TargetId| matches!(self.chart[target].node, Node::History(history) if self.chart[history].default.is_empty());
            if let Some(&target) = self.chart[state].initial.iter().find(lacks_default) {
                let ident = self.chart[target].ident.clone();
                let help =
                    format!("say where to start the first time: `history {ident} => State;`");
                self.error(
                    &ident,
                    format!("`initial` can name the history `{ident}` only if it has a default"),
                    help,
                );
                self.chart[state].initial.clear();
            }
        }
    }
}
