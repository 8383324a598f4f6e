//! What generated code calls the runtime, the states, the context and time.

use fsm_core::chart::{Chart, StateId, TimeKind};
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::rust::{generated, near, number};

pub struct Names<'a> {
    pub chart: &'a Chart,
    pub runtime: &'a TokenStream,
    /// `runtime::__private`.
    pub private: TokenStream,
    pub state_enum: Ident,
    /// Each state's name, for use as a variant.
    pub variants: Vec<Ident>,
    /// The variable that holds the context, named as the user names it but hidden from their code.
    pub context: Option<Ident>,
}

impl<'a> Names<'a> {
    pub fn new(chart: &'a Chart, runtime: &'a TokenStream) -> Self {
        Self {
            chart,
            runtime,
            private: quote!(#runtime::__private),
            state_enum: named_after(chart, "State"),
            variants: chart.states.iter().map(|state| generated(&state.ident)).collect(),
            context: chart.signature.context.as_ref().map(|context| generated(&context.name)),
        }
    }

    /// `DroneState::Patrol`
    pub fn state_path(&self, state: StateId) -> TokenStream {
        let name = &self.state_enum;
        let variant = &self.variants[state.0];
        quote!(#name::#variant)
    }

    pub fn time_type(&self) -> TokenStream {
        let runtime = self.runtime;
        match self.chart.signature.time {
            TimeKind::Duration => quote!(::core::time::Duration),
            TimeKind::Millis => quote!(#runtime::Millis),
            TimeKind::Ticks => quote!(#runtime::Ticks),
        }
    }

    /// The same, for a mismatch to point at `span` and not at the whole machine.
    pub fn time_type_at(&self, span: Span) -> TokenStream {
        located_at(self.time_type(), span)
    }

    pub fn private_at(&self, span: Span) -> TokenStream {
        located_at(self.private.clone(), span)
    }

    pub fn inner_marks_name(&self) -> Ident {
        format_ident!("__{}InnerMarks", self.chart.root().name)
    }

    /// The struct that holds the marks of its sub-machines, if it has any that may fail.
    pub fn inner_marks_type(&self) -> Option<TokenStream> {
        let signature = &self.chart.signature;
        let name = self.inner_marks_name();
        let (_, arguments, _) = signature.generics.split_for_impl();
        (signature.error.is_some() && !self.chart.sub_machines.is_empty())
            .then(|| quote!(#name #arguments))
    }

    /// The integer that time is stored as.
    pub fn raw_time(&self) -> TokenStream {
        match self.chart.signature.time {
            TimeKind::Duration => quote!(::core::primitive::u64),
            TimeKind::Millis | TimeKind::Ticks => quote!(::core::primitive::u32),
        }
    }
}

fn located_at(path: TokenStream, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    path.into_iter().map(locate).collect()
}

/// `DroneState` for `Drone`.
pub fn named_after(chart: &Chart, suffix: &str) -> Ident {
    format_ident!("{}{suffix}", chart.root().name, span = near(chart.root().ident.span()))
}

/// A state's position in the public enum, which leaves out the machine: that is `u16::MAX`.
pub fn position(state: StateId) -> Literal {
    number(state.0.checked_sub(1).unwrap_or(u16::MAX.into()))
}
