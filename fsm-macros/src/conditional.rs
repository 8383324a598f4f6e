//! Asks the compiler about the `cfg` options that a machine tests, since a macro can't see them.
//!
//! The machine expands to two calls of the macro, under `#[cfg(option)]` and `#[cfg(not(option))]`.
//! The compiler drops one unexpanded, so each option costs one call. The calls carry
//! `__cfg(answers… (options still to ask)…)` before the machine.

use fsm_core::syntax::conditional;
use fsm_core::tokens;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::{Call, report};

/// Generates the machines that test no option, and starts asking for each of the others.
pub fn begin(call: &Call, input: TokenStream) -> TokenStream {
    let Some(machines) = conditional::machines(&input) else { return plain(call, input) };
    let mut output = TokenStream::new();
    for machine in machines {
        let whole = conditional::everything(&machine);
        output.extend(if !whole.is_conditional {
            plain(call, machine)
        } else if let Some(refusal) = &whole.refusal {
            report::item(refusal)
        } else {
            let options = whole.switches.iter().map(|switch| &switch.tokens);
            resume(call, quote!(#((#options))*), machine)
        });
    }
    output
}

/// Asks about the next option, or generates the machine once all are answered.
pub fn resume(call: &Call, progress: TokenStream, machine: TokenStream) -> TokenStream {
    let mut answers = Vec::new();
    let mut rest = progress.into_iter();
    while let Some(token) = rest.next() {
        if let TokenTree::Group(group) = token {
            let option = group.stream();
            let later: TokenStream = rest.collect();
            let if_on = call.again(quote!(__cfg(#(#answers)* on #later) #machine));
            let if_off = call.again(quote!(__cfg(#(#answers)* off #later) #machine));
            return quote!(#[cfg(#option)] #if_on #[cfg(not(#option))] #if_off);
        }
        answers.push(token);
    }
    let whole = conditional::everything(&machine);
    let mut on = Vec::new();
    for (switch, answer) in whole.switches.iter().zip(&answers) {
        if tokens::is_word(Some(answer), "on") {
            on.push(switch.name.clone());
        }
    }
    let build = conditional::configure(&machine, on);
    if build.tokens.is_empty() {
        return TokenStream::new();
    }
    let mut compilation = crate::compile(build.tokens.clone());
    build.revise(&whole, &mut compilation);
    call.generate(build.tokens, compilation)
}

fn plain(call: &Call, input: TokenStream) -> TokenStream {
    call.generate(input.clone(), crate::compile(input))
}
