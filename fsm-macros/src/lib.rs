//! The procedural macro behind `fsm_runtime::fsm!`. Depend on `fsm-runtime`, not on this crate.

mod bindings;
mod conditional;
mod docs;
mod editor;
mod emit;
mod export;
mod flags;
#[cfg(test)]
mod fuzz;
mod layout;
mod report;
#[cfg(test)]
mod snapshot;
mod workspace;

use fsm_core::program::passes;
use fsm_core::{Compilation, tokens};
use proc_macro2::{Delimiter, TokenStream};
use quote::quote;

/// Expands the machines that follow the path of the runtime crate.
#[doc(hidden)]
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).into()
}

fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter().peekable();
    let runtime: TokenStream = input.next().into_iter().collect();
    let mut option = |name| {
        input.next_if(|token| tokens::is_word(Some(token), name))?;
        Some(tokens::as_group(input.next().as_ref(), Delimiter::Parenthesis)?.stream())
    };
    let call = Call { runtime, skipped_passes: option("__skip_passes").unwrap_or_default() };
    let mut output = match option("__cfg") {
        Some(progress) => return conditional::resume(&call, progress, input.collect()),
        None => conditional::begin(&call, input.collect()),
    };
    output.extend(export::dependency());
    output
}

fn compile(input: TokenStream) -> Compilation {
    fsm_core::compile_capped(input, flags::lint_cap())
}

/// What a call of the macro holds before its machines.
struct Call {
    runtime: TokenStream,
    /// Tests switch passes off with `__skip_passes(name, …)`.
    skipped_passes: TokenStream,
}

impl Call {
    /// The same call with another input.
    fn again(&self, input: TokenStream) -> TokenStream {
        let Self { runtime, skipped_passes } = self;
        quote!(#runtime::__private::fsm! { #runtime __skip_passes(#skipped_passes) #input })
    }

    /// The items and reports for `input`, of which `compilation` was made.
    fn generate(&self, input: TokenStream, mut compilation: Compilation) -> TokenStream {
        let mut skipped_passes = Vec::new();
        tokens::each_name(self.skipped_passes.clone(), &mut |name| {
            skipped_passes.push(name.to_string())
        });
        skipped_passes.extend(flags::optimises_for_size().then(|| "favour_speed".to_owned()));
        // It completes an event's name where that is written.
        skipped_passes.extend(editor::is_rust_analyzer().then(|| "narrow_queue".to_owned()));
        let trees = editor::is_rust_analyzer().then(|| fsm_core::syntax::parse(input));
        let mut trees = trees.into_iter().flatten().filter_map(|(tree, _)| tree);
        let mut output = TokenStream::new();
        for machine in &mut compilation.machines {
            passes::optimise(&machine.chart, &mut machine.program, &skipped_passes);
            let machine = &*machine;
            let cfgs = &machine.chart.signature.cfgs;
            let failed_write = export::write(machine);
            let reports = machine.diagnostics.iter().chain(&failed_write).map(report::item);
            let conditional = &machine.chart.signature.conditional_reports;
            let reports = reports.chain(conditional.iter().map(report::conditional_item));
            let reports =
                reports.chain(machine.provisos.iter().map(|it| bindings::report_if(false, it)));
            let tree = trees.find(|tree| tree.root.name == machine.chart.root().ident);
            let mut items =
                emit::items(machine, tree.as_ref().map(|tree| &tree.root), &self.runtime);
            // The outline must stay first.
            let first = usize::from(tree.is_some());
            items.splice(first..first, reports);
            output.extend(
                items
                    .into_iter()
                    .map(|item| if cfgs.is_empty() { item } else { quote!(#cfgs #item) }),
            );
        }
        output.extend(compilation.diagnostics.iter().map(report::item));
        output
    }
}
