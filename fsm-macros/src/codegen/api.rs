//! The machine's public methods.

use fsm_core::diagram;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::calls::Level;
use super::{Generator, number};

/// One of `start`, `step` and `tick`.
struct Call {
    name: &'static str,
    docs: &'static str,
    parameters: TokenStream,
    arguments: TokenStream,
    returns: TokenStream,
    /// The configuration that an observer starts from.
    leaves: TokenStream,
}

impl Generator<'_> {
    pub(super) fn api(&self) -> TokenStream {
        let (private, state, event) = (&self.private, &self.state_enum, self.event_type_for("'_"));
        let time = self.time_type();
        let ((parameters, arguments), lanes) =
            (self.start_parameters(), number(self.chart.lanes.len()));
        let start = Call {
            name: "start",
            docs: " Enters the initial states.",
            parameters,
            arguments,
            returns: quote!(Self),
            leaves: quote!([::core::option::Option::None; #lanes]),
        };
        let later = |name, docs, parameter: TokenStream, ty: &TokenStream| Call {
            name,
            docs,
            parameters: quote!(&mut self, #parameter: #ty,),
            arguments: quote!(self, #parameter,),
            returns: self.outcome_type(),
            leaves: quote!(<Self as #private::Lanes<#state>>::leaves(self)),
        };
        let step = self
            .events
            .as_ref()
            .map(|_| later("step", " Handles one event. No time passes.", quote!(__event), &event));
        let tick = later(
            "tick",
            " Lets time pass: fires due timers, then `when` rules, then runs `tick` blocks.",
            quote!(__dt),
            &time,
        );
        let calls = [Some(start), step, Some(tick)]
            .into_iter()
            .flatten()
            .map(|call| self.plain_and_observed(&call));
        let (queries, accessors) = (self.queries(), self.accessors());
        let (dot, mermaid) = diagram::dot_and_mermaid(self.machine);
        quote! {
            /// The chart, for Graphviz.
            pub const DOT: &'static ::core::primitive::str = #dot;
            /// The chart, for Mermaid.
            pub const MERMAID: &'static ::core::primitive::str = #mermaid;
            #(#calls)*
            #queries
            #accessors
        }
    }

    fn plain_and_observed(&self, call: &Call) -> TokenStream {
        let Call { name, docs, parameters, arguments, returns, leaves } = call;
        let (plain, observed, private_twin) =
            (format_ident!("{name}"), format_ident!("{name}_with"), format_ident!("__{name}"));
        let (runtime, private, state) = (self.runtime, &self.private, &self.state_enum);
        let (asyncness, awaiting, returns) =
            (self.asyncness(), self.awaiting(), self.returns(returns));
        let (ty, lent) = (self.written_context_type(), self.arguments(Level::Context));
        let context = self.context.as_ref().map(|name| quote!(#name: &mut #ty,));
        let (unobserved, watched) = if self.has_workings() {
            (
                quote!(Self::#private_twin(#arguments #lent &mut #private::Nobody) #awaiting),
                quote! {
                    let __observer = &mut #private::Watch::new(__observer, #leaves);
                    Self::#private_twin(#arguments #lent __observer) #awaiting
                },
            )
        } else {
            (quote!(loop {}), quote!(loop {}))
        };
        let observed_docs =
            format!(" `{name}`, with an observer that hears of each exit, rule and entry.");
        quote! {
            #[doc = #docs]
            #[inline(always)]
            pub #asyncness fn #plain(#parameters #context) #returns { #unobserved }

            #[doc = #observed_docs]
            pub #asyncness fn #observed(
                #parameters #context __observer: &mut (impl #runtime::Observer<#state> + ?::core::marker::Sized)
            ) #returns { #watched }
        }
    }
}
