//! A chart's parts as text, for messages, observers and diagrams.

use super::{
    Alternative, Argument, Chart, Delay, Node, RuleId, TargetId, Timer, TimerKind, Trigger,
};
use crate::tokens::{plain_name, print};

impl Delay {
    /// The time as written, if there is one.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Literal { text, .. } => Some(text.clone()),
            _ => self.code().map(|code| print(&code.tokens)),
        }
    }
}

impl Chart {
    /// `on Shot { damage } if damage > 2`, `when near`, `after 5s`.
    pub fn trigger_text(&self, rule: RuleId) -> String {
        let rule = &self[rule];
        let guard = rule.guard.as_ref().map(|guard| print(&guard.tokens));
        let trigger = match &rule.trigger {
            Trigger::When => return format!("when {}", guard.unwrap_or_default()),
            Trigger::On(pattern) => format!("{} {}", rule.response.word(), print(&pattern.tokens)),
            Trigger::Catch(pattern) => format!("catch {}", print(&pattern.tokens)),
            Trigger::Timeout(timer) => format!("timeout {}", self[*timer].name),
            Trigger::Timer(timer) => self.timer_text(timer),
            Trigger::Always => "always".to_owned(),
            Trigger::Done => "done".to_owned(),
            Trigger::Use(id) => {
                let field = &self[self[*id].field];
                format!("use {}: {}", field.name, print(&field.ty))
            }
        };
        guard.map_or_else(|| trigger.clone(), |guard| format!("{trigger} if {guard}"))
    }

    fn timer_text(&self, Timer { kind, delay }: &Timer) -> String {
        let time = delay.text().unwrap_or_default();
        let mark = if matches!(delay, Delay::Optional(_)) { "?" } else { "" };
        match *kind {
            TimerKind::After => format!("after{mark} {time}"),
            TimerKind::Every => format!("every{mark} {time}"),
            TimerKind::Named(timer) if time.is_empty() => format!("timer {}", self[timer].name),
            TimerKind::Named(timer) => format!("timer {} = {time}", self[timer].name),
        }
    }

    /// `hold` for a named timer, and `after 5s` for another.
    pub fn timer_name(&self, rule: RuleId) -> Option<String> {
        let named = self[rule].declared_timer().map(|timer| self[timer].name.clone());
        named.or_else(|| Some(self.timer_text(self[rule].timer()?)))
    }

    /// `(internal)` for a rule of internal events, and `(internal: Retry)` if it has public ones too.
    pub fn internal_note(&self, rule: RuleId) -> Option<String> {
        self.signature.internal_events.as_ref()?;
        let alternatives = &self[rule].pattern()?.alternatives;
        let internal_name = |alternative: &Alternative| match *alternative {
            Alternative::Variant { event, .. } if self[event].is_internal => {
                Some(plain_name(&self[event].name))
            }
            _ => None,
        };
        let mut names: Vec<_> = alternatives.iter().filter_map(internal_name).collect();
        if names.len() == alternatives.len() {
            return Some("(internal)".to_owned());
        }
        names.dedup();
        (!names.is_empty()).then(|| format!("(internal: {})", names.join(", ")))
    }

    /// `Combat(at) + Crush`.
    pub fn targets_text(&self, targets: &[TargetId]) -> String {
        let target = |&target: &TargetId| {
            let target = &self[target];
            let name = self.name_of(target.node);
            let argument = |argument: &Argument| match argument {
                Argument::Value(code) => print(&code.tokens),
                Argument::Move(field, _) => format!("move {}", self[*field].name),
            };
            let arguments: Vec<_> = target.arguments.iter().map(argument).collect();
            if arguments.is_empty() {
                name.to_owned()
            } else {
                format!("{name}({})", arguments.join(", "))
            }
        };
        targets.iter().map(target).collect::<Vec<_>>().join(" + ")
    }

    /// The trigger and the targets of one arm: `after 5s => Explode`.
    pub fn arm_text(&self, rule: RuleId, arm: usize) -> String {
        let trigger = self.trigger_text(rule);
        let targets = &self[rule].arms[arm].targets;
        let reenter = if self[rule].reenter { "reenter " } else { "" };
        if targets.is_empty() {
            trigger
        } else {
            format!("{trigger} => {reenter}{}", self.targets_text(targets))
        }
    }

    pub fn name_of(&self, node: Node) -> &str {
        match node {
            Node::State(state) => &self[state].name,
            Node::History(history) => &self[history].name,
        }
    }
}
