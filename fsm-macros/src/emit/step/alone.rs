//! The step of a rule that fires alone.

use fsm_core::chart::{Response, RuleId};
use fsm_core::program::{Phase, Transition};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Operations;
use super::write::{Old, Prepared, take_drafts, write_drafts};
use crate::emit::rust::{append, number};
use crate::emit::signatures::Body;

/// The whole step of a rule that has been picked. It ends in `return`.
pub fn fire(operations: &Operations, rule: RuleId) -> TokenStream {
    let Operations { program, code, signatures, .. } = operations;
    let positions = program.arms(rule);
    let transitions = &program.transitions[positions.clone()];
    if transitions[0].response == Response::Defer {
        let position = number(positions.start);
        return defer(operations, &quote!(#position));
    }
    let mut step = code.unpack_lets(rule).unwrap_or_default();
    if let Some(draw) = code.draw(rule) {
        append(&mut step, quote!(let __arm = #draw;));
    }
    // The code of each arm since the last part that all of them share.
    let mut arms = vec![TokenStream::new(); transitions.len()];
    for phase in Phase::ORDER {
        if phase == Phase::Act {
            if !transitions[0].phases[phase].is_empty() {
                append(&mut step, by_arm(&mut arms));
                append(&mut step, operations.print(&transitions[0].phases[phase]));
            }
            continue;
        }
        for (at, transition) in transitions.iter().enumerate() {
            add_phase(operations, transition, positions.start + at, phase, &mut arms[at]);
        }
    }
    let rest = by_arm(&mut arms);
    let has_target = transitions.iter().any(|transition| transition.domain.is_some());
    let is_ignored = transitions[0].response == Response::Ignore;
    let outcome = signatures.ok(if is_ignored {
        signatures.ignored()
    } else {
        signatures.stepped(has_target)
    });
    quote!(#step #rest return #outcome;)
}

/// Stores `__event`, for which these transitions were picked. It ends in `return`.
pub fn defer(Operations { signatures, .. }: &Operations, picks: &TokenStream) -> TokenStream {
    let ignored = signatures.ok(signatures.ignored());
    quote!(Self::__defer(self, __event, &[#picks], __deferral, __observer); return #ignored;)
}

/// Takes the code of the arms, to run that of the one that was drawn.
fn by_arm(arms: &mut [TokenStream]) -> TokenStream {
    if arms.len() == 1 || arms.iter().all(TokenStream::is_empty) {
        return std::mem::take(&mut arms[0]);
    }
    let mut code = TokenStream::new();
    let last = arms.len() - 1;
    for (at, arm) in arms.iter_mut().enumerate() {
        let index = number(at);
        let pattern = if at == last { quote!(_) } else { quote!(#index) };
        let body = std::mem::take(arm);
        append(&mut code, quote!(#pattern => { #body }));
    }
    quote!(match __arm { #code })
}

fn add_phase(
    operations: &Operations,
    transition: &Transition,
    position: usize,
    phase: Phase,
    code: &mut TokenStream,
) {
    match phase {
        // It is printed with the write, which uses its values.
        Phase::Prepare => return,
        Phase::Write => append(code, prepare_and_write(operations, transition, position)),
        _ => {}
    }
    for op in &transition.phases[phase] {
        append(code, operations.print_one(op));
    }
    if phase == Phase::Enter {
        for &parallel in &transition.may_finish {
            append(code, operations.queue_done(parallel));
        }
    }
}

fn prepare_and_write(
    operations: &Operations,
    transition: &Transition,
    position: usize,
) -> TokenStream {
    let prepared = Prepared::new(operations, transition);
    let drafts = &prepared.builder.needs.drafts;
    let old = prepared.leaves_data.then(|| format_ident!("__left"));
    let body = if prepared.needs_own_frame { Body::Fallible } else { Body::Step };
    let mut write = write_drafts(drafts);
    append(&mut write, prepared.write(&quote!(self), old.as_ref().map(Old::Unset), body));
    let position = number(position);
    append(&mut write, quote!(__O::fired(__observer, self, #position);));
    if let Some(old) = old {
        write = quote!({ let #old; #write });
    }
    prepared.prepare_then(&take_drafts(drafts), &write)
}
