//! A function for each trigger but the timers. It takes one step, and returns its outcome.

use fsm_core::program::{Node, Program, Queueing};
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::names::position;
use crate::emit::rust::{append, ident, match_some};
use crate::emit::signatures::Level;
use crate::emit::step::{Operations, Picker};

const ON_EVENT: &str = "__on_event";
const ON_ALWAYS: &str = "__on_always";
const ON_WHEN: &str = "__on_when";
const ON_ERROR: &str = "__on_error";
const ON_DONE: &str = "__on_done";

/// Whether a `step` is one step for its event and no more, and so needs no function for that.
pub fn is_whole_step(program: &Program) -> bool {
    program.settling.is_empty() && program.marks.is_none()
}

fn has_events(program: &Program) -> bool {
    !program.step.is_empty() || program.queue.events + program.deferred > 0
}

/// Calls a function that takes a step, and offers its error to the `catch` rules.
pub fn take_step(operations: &Operations, name: &str, own: &TokenStream) -> TokenStream {
    let signatures = operations.signatures;
    if !operations.program.has_catch() {
        return signatures.call(&ident(name), own, Level::Step);
    }
    let result = signatures.try_call(&ident(name), own);
    let caught = on_error(operations);
    quote!(match #result {
        ::core::result::Result::Ok(__stepped) => __stepped,
        ::core::result::Result::Err(__error) => #caught,
    })
}

/// Catches `__error`, or hands it on. The outcome covers the step that failed, if that has written.
pub fn on_error(Operations { names, signatures, .. }: &Operations) -> TokenStream {
    let private = &names.private;
    let call = signatures.call(&ident(ON_ERROR), &quote!(__error,), Level::Step);
    quote!({ let __caught = #call; #private::merge(__recovery.written, __caught) })
}

pub fn on_event(operations: &Operations) -> TokenStream {
    let Operations { program, signatures, .. } = operations;
    if !has_events(program) {
        return signatures.ignored();
    }
    if is_whole_step(program) {
        return signatures.call(&ident("__step"), &quote!(__event,), Level::Step);
    }
    take_step(operations, ON_EVENT, &quote!(__event,))
}

pub fn on_always(operations: &Operations) -> TokenStream {
    take_step(operations, ON_ALWAYS, &quote!())
}

pub fn on_when(operations: &Operations) -> TokenStream {
    take_step(operations, ON_WHEN, &quote!())
}

/// For the state at the position `__finished`.
pub fn on_done(operations: &Operations) -> TokenStream {
    take_step(operations, ON_DONE, &quote!(__finished,))
}

pub fn functions(operations: &Operations) -> TokenStream {
    let Operations { program, signatures, .. } = operations;
    let mut functions = TokenStream::new();
    let ignored = signatures.ok(signatures.ignored());
    if let (true, Some(error)) = (program.has_catch(), &operations.chart.signature.error) {
        let picks = picks(operations, ON_ERROR, &program.on_error, &mut functions);
        let body = quote!(#picks ::core::result::Result::Err(__error));
        let head = signatures.method(
            &ident(ON_ERROR),
            &quote!(mut __error: #(#error)*,),
            Level::Step,
            &signatures.outcome_type(),
        );
        append(&mut functions, quote!(#[cold] #head { #body }));
    }
    if has_events(program) && !is_whole_step(program) {
        let ty = signatures.events.ty();
        let body = event_body(operations, &mut functions);
        let own = quote!(mut __event: #ty,);
        // Inlined where a raised event is taken, it keeps only the rules for those.
        let is_narrowed = !matches!(program.queueing, Queueing::Whole) && program.deferred == 0;
        let inline =
            if is_narrowed { signatures.inline_always() } else { signatures.inline_hint() };
        let head =
            signatures.method(&ident(ON_EVENT), &own, Level::Step, &signatures.outcome_type());
        append(&mut functions, quote!(#inline #head { #body }));
    }
    for (name, tree) in [(ON_ALWAYS, &program.on_always), (ON_WHEN, &program.on_when)] {
        if !tree.is_empty() {
            let picks = picks(operations, name, tree, &mut functions);
            let body = quote!(#picks #ignored);
            append(&mut functions, signatures.step_method(&ident(name), &quote!(), &body));
        }
    }
    if !program.on_done.is_empty() {
        let mut arms = TokenStream::new();
        for branch in &program.on_done {
            let position = position(branch.state);
            let has_finished = operations.requests.marks.has_finished(branch.state);
            let picks = picks(operations, ON_DONE, &branch.body, &mut functions);
            append(&mut arms, quote!(#position if #has_finished => { #picks }));
        }
        let picks = match_some(&quote!(__finished), arms);
        let own = quote!(__finished: ::core::primitive::u16,);
        let body = quote!(#picks #ignored);
        append(&mut functions, signatures.step_method(&ident(ON_DONE), &own, &body));
    }
    functions
}

/// Takes a step for `__event`. The functions that it is split among are added to `parts`.
pub fn event_body(operations: &Operations, parts: &mut TokenStream) -> TokenStream {
    let Operations { program, signatures, .. } = operations;
    let picks = picks(operations, ON_EVENT, &program.on_event, parts);
    let name = signatures.events.name_of_event();
    let ignored = signatures.ok(signatures.ignored());
    quote!(#picks __O::ignored(__observer, || #name); #ignored)
}

fn picks(
    operations: &Operations,
    name: &str,
    tree: &[Node],
    parts: &mut TokenStream,
) -> TokenStream {
    let mut picker = Picker::new(operations, name, name == ON_EVENT);
    let picks = picker.tree(tree);
    for part in picker.parts {
        append(parts, part);
    }
    picks
}
