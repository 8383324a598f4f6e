//! The procedural macro behind `fsm_runtime::fsm!`. Depend on `fsm-runtime`, not on this crate.

mod codegen;
mod export;
mod layout;
mod report;
#[cfg(test)]
mod snapshot;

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
    let compilation = fsm_core::compile(input.collect());
    let mut output: TokenStream = compilation.diagnostics.iter().map(report::item).collect();
    output.extend(export::dependency());
    for machine in &compilation.machines {
        let cfgs = &machine.chart.signature.cfgs;
        let failed_write = export::write(machine);
        let reports = machine.diagnostics.iter().chain(&failed_write).map(report::item);
        let items = reports.chain(codegen::items(machine, &runtime));
        output.extend(items.map(|item| if cfgs.is_empty() { item } else { quote!(#cfgs #item) }));
    }
    output
}
