//! Resolves rules.

use proc_macro2::Group;

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{Arm, ChoiceKind, Guard, Response, Rule, RuleId, StateId, TimerKind, Trigger};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::{self, Destination};

impl Resolver<'_> {
    pub(super) fn rule(&mut self, source: StateId, written: tree::Rule, attributes: &[Group]) {
        let attributes = self.docs_and_lints(attributes);
        let mut response = Response::Fire;
        let mut trigger = match written.trigger {
            tree::Trigger::On(pattern, written) => {
                response = written;
                self.pattern(pattern).map(Trigger::On)
            }
            tree::Trigger::Catch(pattern) => self.error_pattern(pattern).map(Trigger::Catch),
            tree::Trigger::Timeout(name) => self.timeout(&name, source).map(Trigger::Timeout),
            tree::Trigger::After(time, is_optional) => {
                Some(self.timer(TimerKind::After, time, is_optional, source))
            }
            tree::Trigger::Every(time, is_optional) => {
                Some(self.timer(TimerKind::Every, time, is_optional, source))
            }
            tree::Trigger::When => Some(Trigger::When),
            tree::Trigger::Always => Some(Trigger::Always),
            tree::Trigger::Done => Some(Trigger::Done),
        };
        if let (Response::Forward, Some(Trigger::On(pattern))) = (response, &trigger)
            && !self.check_forward(source, pattern, written.head)
        {
            trigger = None;
        }
        let mut bindings = Vec::new();
        if let Some(Trigger::On(pattern) | Trigger::Catch(pattern)) = &trigger {
            if response == Response::Defer {
                self.defer(pattern);
            }
            self.check_bindings_against_vars(&pattern.bindings, source);
            bindings.extend(pattern.bindings.iter().map(|binding| binding.name.clone()));
        }
        let guard = written.guard.map(|guard| self.guard(guard, source, Some(&bindings)));
        bindings.extend(
            guard.iter().flat_map(|guard| &guard.bindings).map(|binding| binding.name.clone()),
        );
        let scope = |role| Scope { bindings: &bindings, ..Scope::new(source, role) };

        let mut reenter = written.reenter.is_some();
        if let (Some(keyword), StateId::ROOT) = (written.reenter, source) {
            let mistake = Diagnostic::error(
                keyword,
                "the machine is never left, so its rules can't `reenter`",
            );
            self.report(mistake.help("remove `reenter`, or wrap the states in one state and put the rule on that").harmless_to_code());
            reenter = false;
        }
        if matches!((&trigger, &written.destination), (Some(Trigger::When), Destination::Stay)) {
            let mistake = Diagnostic::error(written.head, "a `when` needs a target");
            self.report(
                mistake
                    .help("add `=> Target`; to act on every frame, write `tick { if … { … } }`")
                    .harmless_to_code(),
            );
        }
        let may_send = matches!(written.destination, Destination::Stay | Destination::Unfinished)
            && !matches!(trigger, Some(Trigger::Catch(_)));
        let only = |targets| vec![tree::Arm { weight: None, guard: None, targets }];
        let (choice, arms) = match written.destination {
            Destination::Stay | Destination::Unfinished => (None, only(Vec::new())),
            Destination::Targets(targets) => (None, only(targets)),
            Destination::Choice(choice, arms) => (Some(choice), arms),
        };
        let random = choice.filter(|it| it.kind == ChoiceKind::Random).map(|it| it.keyword);
        if let (Some(keyword), None, false) =
            (random, &self.chart.signature.context, self.was_skipped("context"))
        {
            self.error(
                keyword,
                "`random` draws from the context, and this machine has none",
                "add `context name: Type;`, with a type that implements `Random`",
            );
        }
        if trigger.is_none() {
            arms.iter()
                .flat_map(|arm| &arm.targets)
                .for_each(|target| self.note_in_mistake(&target.name));
        }
        let arm = |tree::Arm { weight, guard, targets }| Arm {
            weight: weight.map(|weight| self.code(weight, &scope(Role::Weight))),
            guard: guard.map(|guard| self.arm_guard(guard, source, &bindings)),
            targets: self.targets(targets, &scope(Role::Argument), true),
        };
        let arms = arms.into_iter().map(arm).collect();
        let action = written
            .action
            .map(|action| self.code(action, &Scope { may_send, ..scope(Role::Action) }));
        if let Some(trigger) = trigger {
            let rule = Rule::new(attributes, written.head, source, trigger);
            self.add_rule(Rule { response, guard, reenter, arms, choice, action, ..rule });
        }
    }

    fn arm_guard(&mut self, tokens: tree::Tokens, source: StateId, bindings: &[String]) -> Guard {
        let guard = self.guard(tokens, source, Some(bindings));
        if !guard.bindings.is_empty() {
            let help = "put the `let` in the rule's own guard, or test with `matches!`";
            self.error(&guard.tokens[..], "an arm's guard can't bind names", help);
        }
        guard
    }

    pub(super) fn add_rule(&mut self, rule: Rule) -> RuleId {
        let id = RuleId(self.chart.rules.len());
        self.chart[rule.source].rules.push(id);
        self.chart.rules.push(rule);
        id
    }
}
