//! Makes the queue of raised events no larger than the chart needs.

use proc_macro2::TokenTree;

use crate::chart::{Alternative, Chart, Code, EventId, Statement, Trigger};
use crate::program::{Program, Queueing};
use crate::tokens;

/// Keeps only what tells the raised events apart, so that a large variant that is never raised takes no room.
pub fn narrow(chart: &Chart, program: &mut Program) {
    let mut events = Vec::new();
    let mut has_payload = false;
    for raise in chart.actions().flat_map(|action| &action.raises) {
        let Some(event) = raise.event else { return };
        has_payload |= !matches!(tokens::contents(&raise.arguments)[..], [TokenTree::Ident(_)]);
        if !events.contains(&event) {
            events.push(event);
        }
    }
    // A queue of `done`s alone then has no room for any event.
    if !program.queue.is_used() {
        return;
    }
    if !has_payload && events.len() <= usize::from(u8::MAX) {
        program.queueing = Queueing::Numbers(events);
    } else if events.iter().all(|&event| chart[event].is_internal) {
        program.queueing = Queueing::Internal;
    }
}

/// Where no raised event can lead to another, the queue needs room only for what one step raises.
pub fn shorten(chart: &Chart, program: &mut Program) {
    let raises = |code: &Code| !code.raises.is_empty();
    let mut raised: Vec<EventId> = Vec::new();
    for raise in chart.actions().flat_map(|action| &action.raises) {
        match raise.event.filter(|&it| !chart.may_be_constant(it)) {
            Some(event) => raised.push(event),
            None => return,
        }
    }
    let are_internal = raised.iter().all(|&event| chart[event].is_internal);
    // By lane: only one of its rules fires in a step.
    let mut most = vec![0; chart.lanes.len()];
    let mut in_work = 0;
    for state in &chart.states {
        if state.entry.iter().chain(&state.exit).any(|hook| raises(&hook.code)) {
            return;
        }
        for hook in &state.tick {
            let Some(count) = count_raises(&hook.code) else { return };
            in_work += count;
        }
    }
    for rule in &chart.rules {
        let Some(action) = rule.action.as_ref().filter(|it| raises(it)) else { continue };
        let follows_settling = match &rule.trigger {
            Trigger::On(pattern) => pattern.alternatives.iter().all(|it| match *it {
                Alternative::Variant { event, .. } if !chart.may_be_constant(event) => {
                    !raised.contains(&event)
                }
                _ => are_internal,
            }),
            Trigger::Timer(_) | Trigger::Timeout(_) | Trigger::When => true,
            _ => false,
        };
        let Some(count) = count_raises(action).filter(|_| follows_settling) else { return };
        let lane = &mut most[chart[rule.source].lane];
        *lane = count.max(*lane);
    }
    let room = in_work.max(most.iter().sum());
    if (1..=program.queue.events).contains(&room) {
        program.queue.events = room;
        program.queue.can_overflow = false;
    }
}

/// `None` if one may run many times.
fn count_raises(code: &Code) -> Option<usize> {
    let is_raise = |it: &Statement| matches!(it, Statement::Raise(_));
    let mut repeats = false;
    let mut count = 0;
    Statement::each(&code.statements, &mut |statement| {
        count += usize::from(is_raise(statement));
        if let Statement::Repeat(bodies, _) = statement {
            repeats |= bodies.iter().any(|body| Statement::any(body, is_raise));
        }
    });
    (!repeats && count == code.raises.len()).then_some(count)
}
