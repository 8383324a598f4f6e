//! The procedural macro behind `fsm_runtime::fsm!`. Depend on `fsm-runtime`, not on this crate.

mod bindings;
mod cap;
mod codegen;
mod docs;
mod editor;
mod export;
#[cfg(test)]
mod fuzz;
mod layout;
mod report;
#[cfg(test)]
mod snapshot;
mod workspace;

use proc_macro2::TokenStream;
use quote::quote;

/// Expands the machines that follow the path of the runtime crate.
#[doc(hidden)]
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).into()
}

fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let runtime: TokenStream = input.next().into_iter().collect();
    let input: TokenStream = input.collect();
    let trees = editor::is_asking().then(|| fsm_core::syntax::parse(input.clone()));
    let mut trees = trees.into_iter().flatten().filter_map(|(tree, _)| tree);
    let compilation = fsm_core::compile_capped(input, cap::level());
    let mut output = TokenStream::new();
    for machine in &compilation.machines {
        let cfgs = &machine.chart.signature.cfgs;
        let failed_write = export::write(machine);
        let reports = machine.diagnostics.iter().chain(&failed_write).map(report::item);
        let conditional = &machine.chart.signature.conditional_reports;
        let reports = reports.chain(conditional.iter().map(report::conditional_item));
        let reports =
            reports.chain(machine.provisos.iter().map(|it| bindings::report_if(false, it)));
        let tree = trees.find(|tree| tree.root.name == machine.chart.root().ident);
        let outline = tree.map(|tree| codegen::outline(machine, &tree.root, &runtime));
        let items = outline.into_iter().chain(reports).chain(codegen::items(machine, &runtime));
        output.extend(items.map(|item| if cfgs.is_empty() { item } else { quote!(#cfgs #item) }));
    }
    output.extend(compilation.diagnostics.iter().map(report::item));
    output.extend(export::dependency());
    output
}
