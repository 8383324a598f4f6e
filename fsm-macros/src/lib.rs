//! The procedural macro behind `fsm_runtime::fsm!`.

/// Expands the machines that follow the path of the runtime crate.
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    input
}
