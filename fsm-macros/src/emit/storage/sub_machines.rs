//! Reaches the sub-machines in a machine's data, and names their types.
//!
//! Everything that can fail to fit is placed at the type in the `use`, and written the same way
//! each time, so that rustc reports it once.

use fsm_core::chart::SubMachineId;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Storage;
use crate::emit::generics;
use crate::emit::rust::{append, near, none};
use crate::layout::Part;

impl Storage<'_> {
    pub fn sub_machine_type(&self, id: SubMachineId) -> TokenStream {
        self.part_type(Part::Field(self.chart[id].field))
    }

    pub fn span_of_use(&self, id: SubMachineId) -> Span {
        // An editor would offer all that is placed there as definitions of the type.
        if crate::editor::is_rust_analyzer() {
            return Span::call_site();
        }
        let field = &self.chart[self.chart[id].field];
        near(field.ty.first().map_or(field.ident.span(), |token| token.span()))
    }

    /// A trait or type of the runtime, placed at the `use`.
    pub fn private_at_use(&self, id: SubMachineId, name: &str) -> TokenStream {
        let span = self.span_of_use(id);
        let private = self.names.private_at(span);
        let name = Ident::new(name, span);
        quote_spanned!(span=> #private::#name)
    }

    /// `<Attack as SubMachine>`
    pub fn as_sub_machine(&self, id: SubMachineId) -> TokenStream {
        let ty = self.sub_machine_type(id);
        let name = self.private_at_use(id, "SubMachine");
        quote_spanned!(self.span_of_use(id)=> <#ty as #name>)
    }

    /// The path to its functions that take the outer machine's time.
    pub fn sub_machine_clock(&self, id: SubMachineId) -> TokenStream {
        let span = self.span_of_use(id);
        let sub_machine = self.as_sub_machine(id);
        let fits = self.private_at_use(id, "CountsLike");
        let time = self.names.time_type_at(span);
        let ty = self.sub_machine_type(id);
        quote_spanned!(span=> <#sub_machine::Counts as #fits<#time, #ty>>)
    }

    /// Matches the top slot while the host is active, and binds `__inner`.
    pub fn sub_machine_pattern(&self, id: SubMachineId) -> TokenStream {
        let field = Part::Field(self.chart[id].field);
        self.pattern(self.chart[id].host, &[(field, format_ident!("__inner"))])
    }

    /// Comes to `value`, with the sub-machine lent as `__inner`, or else to `otherwise`.
    pub fn with_sub_machine(
        &self,
        id: SubMachineId,
        value: &TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let pattern = self.sub_machine_pattern(id);
        quote!((match &self.__state { #pattern => #value, _ => #otherwise }))
    }

    /// The same, and `otherwise` while the host is paused too.
    pub fn with_running_sub_machine(
        &self,
        id: SubMachineId,
        value: &TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let pattern = self.sub_machine_pattern(id);
        let is_paused = self.is_paused(self.chart[id].host).into_iter();
        quote!((match &self.__state { #pattern #(if !#is_paused)* => #value, _ => #otherwise }))
    }

    /// The query of this name, which every machine has, for `__inner`.
    pub fn ask_statechart(&self, id: SubMachineId, method: &str) -> TokenStream {
        let span = self.span_of_use(id);
        let ty = self.sub_machine_type(id);
        let method = Ident::new(method, span);
        quote_spanned!(span=> <#ty>::#method(__inner))
    }

    pub fn is_sub_machine_done(&self, id: SubMachineId) -> TokenStream {
        self.ask_statechart(id, "is_done")
    }

    /// The time left on its earliest timer, if it is running, as an `Option` of the raw time.
    pub fn sub_machine_due(&self, id: SubMachineId) -> TokenStream {
        let clock = self.sub_machine_clock(id);
        self.with_running_sub_machine(id, &quote!(#clock::due(__inner)), &none())
    }

    /// Lets `span` pass in those of these sub-machines that are running.
    pub fn pass_inside(&self, ids: &[SubMachineId], span: &TokenStream) -> TokenStream {
        let mut code = TokenStream::new();
        for ids in ids.chunk_by(|&a, &b| self.are_alike(a, b)) {
            let clock = self.sub_machine_clock(ids[0]);
            let pass = quote!(#clock::pass(__inner, #span););
            append(&mut code, self.if_any_runs(ids, &quote!(&mut), &pass));
        }
        code
    }

    /// Whether they are the same machine in sibling states, of which one at most is active. Such share their code.
    pub fn are_alike(&self, a: SubMachineId, b: SubMachineId) -> bool {
        let chart = self.chart;
        let [one, other] = [a, b].map(|id| chart[id].host);
        chart[one].parent == chart[other].parent
            && chart[one].parent.is_some_and(|it| !chart[it].is_parallel())
            && chart.pause_around(one) == chart.pause_around(other)
            && self.sub_machine_type(a).to_string() == self.sub_machine_type(b).to_string()
    }

    /// Runs `code` if one of these sub-machines, which are alike, is running. It is lent as `__inner`.
    pub fn if_any_runs(
        &self,
        ids: &[SubMachineId],
        borrow: &TokenStream,
        code: &TokenStream,
    ) -> TokenStream {
        let patterns = ids.iter().map(|&id| self.sub_machine_pattern(id));
        let code = quote!(if let #(#patterns)|* = #borrow self.__state { #code });
        self.unless_paused(self.chart[ids[0]].host, code)
    }

    pub fn inner_marks_member(&self, id: SubMachineId) -> Ident {
        self.member(Part::Field(self.chart[id].field))
    }

    /// The struct of the sub-machines' marks. It hides their types, which may be more private than the machine.
    pub fn inner_marks_struct(&self) -> Vec<TokenStream> {
        let chart = self.chart;
        let Some(ty) = self.names.inner_marks_type() else { return Vec::new() };
        let private = &self.names.private;
        let name = self.names.inner_marks_name();
        let visibility = &chart.signature.visibility;
        let generics = &chart.signature.generics;
        let where_clause = &generics.where_clause;
        let members: Vec<_> =
            chart.sub_machine_ids().map(|it| self.inner_marks_member(it)).collect();
        let types = chart.sub_machine_ids().map(|id| self.as_sub_machine(id));
        let phantom =
            generics::phantom(chart).unwrap_or_else(|| quote!(::core::marker::PhantomData<()>));
        let header = generics::impl_header(chart, &[], &quote!(#private::Fresh), &ty, &[]);
        vec![
            quote! {
                #[doc(hidden)]
                #visibility struct #name #generics #where_clause { #(#members: #types::Marks,)* __generics: #phantom }
            },
            quote! {
                #header {
                    const NEW: Self = Self { #(#members: #private::Fresh::NEW,)* __generics: ::core::marker::PhantomData };
                }
            },
        ]
    }
}
