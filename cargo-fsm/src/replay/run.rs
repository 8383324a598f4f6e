//! A recorded run, as the page's script reads it.

use fsm_core::chart::{Chart, Response, Rule, TimeKind};
use fsm_core::diagram::Expansion;
use fsm_core::plan::Transition;
use serde::Serialize;

/// States and transitions have the numbers of the picture. Those that only the trace tells of follow.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub states: Vec<State>,
    pub transitions: Vec<Arm>,
    pub steps: Vec<Step>,
    /// Nanoseconds or ticks since the start.
    pub end: u64,
    pub in_ticks: bool,
    pub is_partial: bool,
}

/// A state, or a machine.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub name: String,
    /// `Slam/Windup`, and `Slam/` for the sub-machine itself.
    pub path: String,
    pub doc: String,
    /// For a sub-machine, its host.
    pub parent: Option<usize>,
    pub is_machine: bool,
    /// The step that entered it, the step that left it, and so on in turn.
    pub stays: Vec<usize>,
    /// The same for its `pause`.
    pub pauses: Vec<usize>,
}

#[derive(Serialize)]
pub struct Arm {
    pub source: usize,
    pub text: String,
    /// For the first arm of a rule, by which a refusal names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
}

#[derive(Serialize)]
pub struct Refusal {
    text: String,
    why: String,
    arms: usize,
}

/// A step of one machine, or else the rules that it refused, an ignored event or an overrun.
#[derive(Default, Serialize)]
pub struct Step {
    pub at: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fired: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The sub-machine that the remark is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inside: Option<usize>,
    /// A call has returned an error.
    #[serde(rename = "isFailure", skip_serializing_if = "std::ops::Not::not")]
    pub is_failure: bool,
    /// In the simulator, the call that begins with this step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

impl Run {
    /// With no steps yet.
    pub fn new(expansion: &Expansion) -> Self {
        let parts = expansion.parts();
        let mut states = Vec::new();
        let mut transitions = Vec::new();
        for part in parts {
            let chart = &part.machine.chart;
            let host = part.host.map(|(outer, host)| parts[outer].first_state + host.0);
            states.extend(chart.states.iter().map(|state| {
                let is_sub_machine = state.parent.is_none() && host.is_some();
                State {
                    name: state.name.clone(),
                    path: part.prefix.clone() + if is_sub_machine { "" } else { &state.name },
                    doc: state.attributes.summary(),
                    parent: state.parent.map(|parent| part.first_state + parent.0).or(host),
                    is_machine: state.parent.is_none(),
                    ..State::default()
                }
            }));
            transitions.extend(part.machine.plan.transitions.iter().map(|it| Arm {
                source: part.first_state + chart[it.rule].source.0,
                text: chart.arm_text(it.rule, it.arm),
                refusal: (it.arm == 0).then(|| refusal(chart, it)),
            }));
        }
        let in_ticks = parts[0].machine.chart.signature.time == TimeKind::Ticks;
        Self { states, transitions, steps: Vec::new(), end: 0, in_ticks, is_partial: false }
    }
}

fn refusal(chart: &Chart, first: &Transition) -> Refusal {
    let rule = &chart[first.rule];
    let text = match rule.choice {
        Some(choice) => {
            format!("{} => {} {{ … }}", chart.trigger_text(first.rule), choice.kind.word())
        }
        None => chart.arm_text(first.rule, first.arm),
    };
    Refusal { text, why: reasons(rule).join(", or "), arms: rule.arms.len() }
}

/// A trace doesn't say which of them it was.
fn reasons(rule: &Rule) -> Vec<&'static str> {
    let reasons = [
        (rule.guard.is_some(), "its guard was false"),
        (rule.may_lack_arm(), "no arm could be taken"),
        (rule.response == Response::Forward, "the sub-machine had no rule for the event"),
    ];
    reasons.into_iter().filter_map(|(applies, reason)| applies.then_some(reason)).collect()
}
