//! Resolves named timers, and the macros that use them.

use proc_macro2::{Group, Ident, TokenTree};

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{
    Delay, NamedTimer, Rule, RuleId, StateId, Timer, TimerId, TimerKind, TimerUseKind, Trigger,
};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::Tokens;
use crate::{suggest, tokens};

impl Resolver<'_> {
    pub(super) fn declare_timer(
        &mut self,
        state: StateId,
        ident: Ident,
        has_time: bool,
    ) -> Option<TimerId> {
        let id = TimerId(self.chart.timers.len());
        let name = tokens::plain_name(&ident);
        if let Some(&first) = self.timers.get(&(state, name.clone())) {
            self.duplicate(
                &ident,
                &self.chart[first].ident.clone(),
                "a timer",
                "rename one of them",
            );
            return None;
        }
        self.timers.insert((state, name.clone()), id);
        self.chart.timers.push(NamedTimer {
            ident,
            name,
            state,
            rule: RuleId(0),
            has_time,
            has_other_times: false,
            may_start_at_zero: false,
            is_read: false,
            is_read_on_entry: false,
        });
        Some(id)
    }

    pub(super) fn define_timer(&mut self, id: TimerId, time: Option<Tokens>, attributes: &[Group]) {
        let state = self.chart[id].state;
        let delay = time.map_or(Delay::Unset, |time| self.delay(time, false, state));
        let attributes = self.docs_and_lints(attributes);
        let trigger = Trigger::Timer(Timer { kind: TimerKind::Named(id), delay });
        let head = (&self.chart[id].ident).into();
        self.chart[id].rule = self.add_rule(Rule::new(attributes, head, state, trigger));
    }

    /// The innermost timer of this name that `state` can see.
    fn visible_timer(&self, name: &str, state: StateId) -> Option<TimerId> {
        if self.timers.is_empty() {
            return None;
        }
        self.chart.lineage(state).find_map(|it| self.timers.get(&(it, name.to_owned())).copied())
    }

    /// The timer of a `timeout` rule. An unknown name is reported.
    pub(super) fn timeout(&mut self, ident: &Ident, state: StateId) -> Option<TimerId> {
        let name = tokens::plain_name(ident);
        let timer = self.visible_timer(&name, state);
        if timer.is_some() || (self.was_skipped(&name) && self.diagnostics.has_errors()) {
            return timer;
        }
        let chart = &self.chart;
        if let Some(hidden) = chart.timers.iter().find(|timer| timer.name == name) {
            let shared = &chart[chart.common_ancestor(hidden.state, state)].name;
            let message =
                format!("the timer `{name}` exists only inside `{}`", chart[hidden.state].name);
            self.error(ident, message, format!("declare it in `{shared}`"));
            return None;
        }
        let visible = chart.timers.iter().filter(|timer| chart.contains(timer.state, state));
        let help = match suggest::nearest(&name, visible.map(|timer| timer.name.as_str())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "declare it with `timer {name} = 5s;`, or `timer {name};` to start it later"
            ),
        };
        self.error(ident, format!("there is no timer `{name}`"), help);
        None
    }

    /// The macro may be the user's own. If it isn't, rustc would only say that it can't find it.
    fn warn_of_near_timer(&mut self, name: &Ident, written: &Ident, state: StateId) {
        let chart = &self.chart;
        let text = tokens::plain_name(written);
        let visible = chart.timers.iter().filter(|timer| chart.contains(timer.state, state));
        let (message, help) = if let Some(hidden) = chart.timers.iter().find(|it| it.name == text) {
            let shared = &chart[chart.common_ancestor(hidden.state, state)].name;
            let message =
                format!("the timer `{text}` exists only inside `{}`", chart[hidden.state].name);
            (message, format!("declare it in `{shared}`"))
        } else if let Some(meant) = suggest::nearest(&text, visible.map(|it| it.name.as_str())) {
            (format!("there is no timer `{text}`"), format!("did you mean `{meant}`?"))
        } else {
            return;
        };
        let note =
            format!("so this `{name}!` is taken for your own macro; if it is, call it by a path");
        self.report(Diagnostic::warning(written, message).note(note).help(help));
    }

    /// Reports an `after` or `every` that is given a timer for its time.
    pub(super) fn refuse_timer_as_time(&mut self, written: &[TokenTree], state: StateId) {
        let [TokenTree::Ident(ident)] = written else { return };
        let name = tokens::plain_name(ident);
        let is_field = self.field(&name, &Scope::new(state, Role::Delay)).is_some();
        if !is_field && !tokens::is_capitalised(ident) && self.visible_timer(&name, state).is_some()
        {
            let help = format!("for a rule that fires when it is due, write `timeout {name}`");
            self.error(ident, format!("`{name}` is a timer, not a time"), help);
        }
    }

    /// What a macro call does to a timer; `None` if it is the user's own macro.
    pub(super) fn timer_macro(
        &mut self,
        name: &Ident,
        arguments: &[TokenTree],
        after: &[TokenTree],
        scope: &Scope,
    ) -> Option<(TimerId, TimerUseKind)> {
        let (first, time) = tokens::timer_arguments(name, arguments)?;
        let Some(timer) = self.visible_timer(&tokens::plain_name(first), scope.state) else {
            self.warn_of_near_timer(name, first, scope.state);
            return None;
        };
        let kind = match (name.to_string().as_str(), time) {
            ("start", []) => TimerUseKind::Restart,
            ("start", [TokenTree::Literal(literal)]) => {
                TimerUseKind::Start(Some(self.count(literal)))
            }
            ("start", _) => TimerUseKind::Start(None),
            ("stop", _) => TimerUseKind::Stop,
            _ if ["is_some", "is_none"].iter().any(|it| tokens::is_word(after.get(1), it)) => {
                TimerUseKind::IsRunning
            }
            _ => TimerUseKind::Remaining,
        };
        self.chart[timer].is_read |= kind.only_reads();
        self.chart[timer].is_read_on_entry |=
            matches!(scope.role, Role::Initialiser | Role::Delay | Role::Argument);
        if let TimerUseKind::Start(time) = kind {
            self.chart[timer].has_other_times = true;
            self.chart[timer].may_start_at_zero |= matches!(time, None | Some(0));
        }
        if !kind.only_reads() && scope.role != Role::Action {
            let message = format!("`{name}!` can only be used in an action");
            self.error(name, message, "move it to `do`, `entry`, `exit` or `tick`");
        } else if name != "start" && !time.is_empty() {
            let message = format!("`{name}!` takes only the timer's name");
            self.error(time, message, format!("write `{name}!({first})`"));
        } else if kind == TimerUseKind::Restart && !self.chart[timer].has_time {
            let help =
                format!("write `start!({first}, time)`, or declare it as `timer {first} = time;`");
            self.error(first, format!("the timer `{first}` is declared without a time"), help);
        }
        Some((timer, kind))
    }
}
