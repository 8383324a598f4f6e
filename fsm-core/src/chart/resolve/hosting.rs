//! Resolves `use`, `forward` and `send!`.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{
    Alternative, Attributes, Code, Pattern, Place, Rule, RuleId, StateId, SubMachine, SubMachineId,
    Trigger,
};
use crate::diagnostic::{Diagnostic, Location};
use crate::syntax::tree::{self, Tokens};
use crate::tokens;

impl Resolver<'_> {
    /// Also returns the arguments, to resolve once every name is declared.
    pub(super) fn declare_sub_machine(
        &mut self,
        host: StateId,
        written: tree::Use,
        keyword: &Ident,
        attributes: &[Group],
    ) -> Option<(SubMachineId, Tokens, Option<Tokens>)> {
        let name = written.field.name.clone();
        let state = &self.chart[host].name;
        let misfit = if host == StateId::ROOT {
            let help = "put it in a state: the sub-machine runs while that state is active";
            Some(("`use` belongs to a state, not to the machine".to_owned(), help))
        } else if self.chart[host].sub_machine.is_some() {
            let help = "to run several at once, give each a region of a `parallel state`";
            Some((format!("`{state}` already has a sub-machine"), help))
        } else {
            None
        };
        if let Some((message, help)) = misfit {
            self.note_in_mistake(&name);
            self.error(keyword, message, help);
            return None;
        }
        if self.names_itself(&written.field.ty) {
            self.note_in_mistake(&name);
            let message = format!("`{}` can't use itself", self.chart.root().name);
            let help = "a sub-machine is stored by value, so this would have no end: use another machine, or enter the state again with `reenter`";
            self.error(&written.field.ty[..], message, help);
            return None;
        }
        if written.is_async && !self.chart.signature.is_async {
            let help = format!("write `async machine {}`", self.chart.root().name);
            self.error(keyword, "`use async` needs an async machine", help);
            self.chart.signature.is_async = true;
        }
        let field = self.declare_field(host, written.field, attributes, Some(Code::default()))?;
        let id = SubMachineId(self.chart.sub_machines.len());
        self.chart.sub_machines.push(SubMachine {
            host,
            field,
            rule: RuleId(0),
            is_async: written.is_async,
            place: None,
        });
        self.chart[host].sub_machine = Some(id);
        Some((id, written.arguments, written.place))
    }

    fn names_itself(&self, ty: &[TokenTree]) -> bool {
        let ty = tokens::open_fragment(ty.to_vec());
        let ty = if tokens::is_word(ty.first(), "self") { ty.get(3..) } else { Some(&ty[..]) };
        let Some([TokenTree::Ident(name), rest @ ..]) = ty else { return false };
        (name == "Self" || *name == self.chart.root().ident) && tokens::operator(rest) != "::"
    }

    pub(super) fn define_sub_machine(
        &mut self,
        id: SubMachineId,
        arguments: Tokens,
        place: Option<Tokens>,
    ) {
        let SubMachine { host, field, is_async, .. } = self.chart[id];
        let scope = Scope { before: Some(field), ..Scope::new(host, Role::Initialiser) };
        let mut code = self.code(arguments, &scope);
        // Making it runs its own `let`s.
        code.may_jump = true;
        code.may_await |= is_async;
        self.chart[field].initialiser = Some(code);
        self.chart[id].place = place.and_then(|place| self.place(place));
    }

    /// Ends a host's rules, and refuses the states that it can't have.
    pub(super) fn finish_host(&mut self, host: StateId) {
        let Some(id) = self.chart[host].sub_machine else { return };
        let name = self.chart[self.chart[id].field].ident.clone();
        if !self.chart[host].children.is_empty() {
            let state = &self.chart[host].name;
            let message = format!("`{state}` has states inside it, so it can't have a sub-machine");
            self.error(&name, message, "move the `use` to a state of its own");
        }
        let rule = Rule::new(Attributes::default(), (&name).into(), host, Trigger::Use(id));
        self.chart[id].rule = self.add_rule(rule);
    }

    fn place(&mut self, written: Tokens) -> Option<Place> {
        let tokens = tokens::open_fragment(written);
        let Some(context) = self.context_name.clone() else {
            if !self.was_skipped("context") {
                let message = "`with` names a part of the context, and this machine has none";
                self.error(&tokens[..], message, "add `context name: Type;`, or remove `with`");
            }
            return None;
        };
        let stars = tokens.iter().take_while(|it| tokens::is_punct(Some(it), '*')).count();
        if let [TokenTree::Ident(name), suffix @ ..] = &tokens[stars..]
            && tokens::plain_name(name) == context
            && is_fields_and_indices(suffix)
        {
            let prefix = tokens[..stars].to_vec();
            return Some(Place { prefix, suffix: suffix.to_vec(), tokens });
        }
        let message = "`with` takes the context's name, followed by fields and literal indices";
        let help = format!("write, for example, `with {context}.boss` or `with {context}.arms[0]`");
        self.error(&tokens[..], message, help);
        None
    }

    /// False for a `forward` that has been reported.
    pub(super) fn check_forward(
        &mut self,
        state: StateId,
        pattern: &Pattern,
        at: Location,
    ) -> bool {
        if self.chart[state].sub_machine.is_none() {
            if !(self.was_skipped("use") || self.diagnostics.has_errors()) {
                let name = &self.chart[state].name;
                let message = format!("`{name}` has no sub-machine to forward to");
                self.error(at, message, "write `forward` in the state that has the `use`");
            }
            return false;
        }
        for alternative in &pattern.alternatives {
            if let Alternative::Variant { event, .. } = *alternative
                && self.chart[event].is_internal
            {
                let name = &self.chart[event].name;
                let message = format!("`{name}` is internal, so no other machine has it");
                let help = format!("take it with `on {name}`, and `send!` one of its own events");
                self.error(&pattern.tokens[..], message, help);
                return false;
            }
        }
        true
    }

    /// The event of a `send!` to the state's sub-machine; `None` if it is the user's own macro.
    pub(super) fn sent_event<'t>(
        &mut self,
        name: &Ident,
        arguments: &'t [TokenTree],
        scope: &Scope,
    ) -> Option<&'t [TokenTree]> {
        let (first, event) = tokens::send_arguments(name, arguments)?;
        let chart = &self.chart;
        let written = tokens::plain_name(first);
        let is_named = |it: &&SubMachine| chart[it.field].name == written;
        if chart.sub_machine_of(scope.state).filter(is_named).is_none() {
            let host = &chart[chart.sub_machines.iter().find(is_named)?.host].name;
            let warning = Diagnostic::warning(
                first,
                format!("the sub-machine `{written}` runs only in `{host}`"),
            )
            .note("so this `send!` is taken for your own macro; if it is, call it by a path")
            .help(format!("`raise!` an event here, and send from a rule of `{host}`"));
            self.report(warning);
            return None;
        }
        if !scope.may_send {
            let message = "`send!` can only be used in the host's `tick` block, and in its rules without a target, other than `catch`";
            let help = "elsewhere the sub-machine is not running: give it arguments in `use`, or `raise!` an event whose rule sends";
            self.error(name, message, help);
        } else if scope.bindings.contains(&written) {
            let message = format!("a binding hides the sub-machine `{written}` here");
            self.error(first, message, "rename the binding");
        } else if event.is_empty() {
            self.error(name, "`send!` needs an event", format!("write `send!({first}, event)`"));
        }
        Some(event)
    }
}

fn is_fields_and_indices(mut suffix: &[TokenTree]) -> bool {
    loop {
        suffix = match suffix {
            [] => return true,
            [dot, TokenTree::Ident(_) | TokenTree::Literal(_), rest @ ..]
                if tokens::is_punct(Some(dot), '.') =>
            {
                rest
            }
            [TokenTree::Group(index), rest @ ..]
                if index.delimiter() == Delimiter::Bracket
                    && matches!(
                        tokens::open_fragment(tokens::contents(index))[..],
                        [TokenTree::Literal(_)]
                    ) =>
            {
                rest
            }
            _ => return false,
        };
    }
}
