//! How generated functions are declared and called.
//!
//! `async` and `error` change only what is here, which is why one generator serves all machines.

use fsm_core::tokens;
use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::quote;

use super::{Generator, number};

/// What a function is lent. Each level has all that the one before it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The context.
    Context,
    /// And the queue.
    Action,
    /// And the observer.
    Step,
}

impl Generator<'_> {
    /// Whether anything can happen by itself after a step.
    pub(super) fn settles(&self) -> bool {
        self.has_always || self.has_queue
    }

    /// The context's type, for a private function.
    pub(super) fn context_type(&self) -> TokenStream {
        self.borrowed(self.written_context_type())
    }

    /// The context's type, fit to follow a `&`.
    pub(super) fn written_context_type(&self) -> TokenStream {
        let ty = self
            .chart
            .signature
            .context
            .as_ref()
            .map(|context| tokens::open_fragment(context.ty.clone()))
            .unwrap_or_default();
        let has_sum = ty.iter().any(|token| {
            tokens::is_punct(Some(token), '+')
                || tokens::as_group(Some(token), Delimiter::None).is_some()
        });
        if has_sum { quote!((#(#ty)*)) } else { quote!(#(#ty)*) }
    }

    /// `name: &mut Context,` if there is a context.
    pub(super) fn context_parameter(&self, name: Option<&Ident>) -> Option<TokenStream> {
        let (name, ty) = (name.or(self.context.as_ref())?, self.context_type());
        Some(quote!(#name: &mut #ty,))
    }

    pub(super) fn queue_type(&self, event: &TokenStream) -> TokenStream {
        let raises = self.chart.actions().any(|code| !code.raises.is_empty());
        let events = if raises { self.chart.signature.queue } else { 0 };
        let notices = self
            .chart
            .state_ids()
            .filter(|&state| super::entering::awaits_done(self.chart, state))
            .count();
        let (private, room, events) = (&self.private, number(events + notices), number(events));
        quote!(#private::Queue<#event, #events, #room>)
    }

    /// The parameters after the context's.
    pub(super) fn lent_parameters(&self, level: Level) -> TokenStream {
        let private = &self.private;
        let queue = (level >= Level::Action && self.has_queue).then(|| {
            let ty = self.queue_type.get_or_init(|| self.queue_type(&self.event_type()));
            quote!(__queue: &mut #ty,)
        });
        let observer =
            (level >= Level::Step).then(|| quote!(__observer: &mut impl #private::Audience<Self>,));
        quote!(#queue #observer)
    }

    pub(super) fn arguments(&self, level: Level) -> TokenStream {
        let context = self.context.iter();
        let queue = (level >= Level::Action && self.has_queue).then(|| quote!(__queue,));
        let observer = (level >= Level::Step).then(|| quote!(__observer,));
        quote!(#(#context,)* #queue #observer)
    }

    /// The head of a method that runs actions: it takes `own`, then what `level` lends.
    pub(super) fn method(
        &self,
        name: &Ident,
        own: &TokenStream,
        level: Level,
        returns: &TokenStream,
    ) -> TokenStream {
        let (asyncness, lifetimes) = (self.asyncness(), self.event_lifetimes());
        let (context, lent, returns) =
            (self.context_parameter(None), self.lent_parameters(level), self.returns(returns));
        quote!(#asyncness fn #name #lifetimes(&mut self, #own #context #lent) #returns)
    }

    /// Calls such a method, and hands an error on.
    pub(super) fn call(&self, name: &Ident, own: &TokenStream, level: Level) -> TokenStream {
        let (arguments, finish) = (self.arguments(level), self.finish_call(true));
        quote!(self.#name(#own #arguments) #finish)
    }

    pub(super) fn asyncness(&self) -> Option<TokenStream> {
        self.chart.signature.is_async.then(|| quote!(async))
    }

    pub(super) fn awaiting(&self) -> Option<TokenStream> {
        self.chart.signature.is_async.then(|| quote!(.await))
    }

    /// `.await?`, as far as the machine has either.
    pub(super) fn finish_call(&self, may_await: bool) -> TokenStream {
        let awaiting = self.awaiting().filter(|_| may_await);
        let question = self.chart.signature.error.as_ref().map(|_| quote!(?));
        quote!(#awaiting #question)
    }

    /// `ty`, in a `Result` if the machine can fail. An empty `ty` is `()`.
    pub(super) fn result_type(&self, ty: &TokenStream) -> TokenStream {
        match &self.chart.signature.error {
            Some(error) if ty.is_empty() => quote!(::core::result::Result<(), #(#error)*>),
            Some(error) => quote!(::core::result::Result<#ty, #(#error)*>),
            None => ty.clone(),
        }
    }

    pub(super) fn returns(&self, ty: &TokenStream) -> Option<TokenStream> {
        let ty = self.result_type(ty);
        (!ty.is_empty()).then(|| quote!(-> #ty))
    }

    /// `value` as a function's result. An empty `value` is `()`.
    pub(super) fn ok(&self, value: TokenStream) -> TokenStream {
        match self.chart.signature.error {
            Some(_) if value.is_empty() => quote!(::core::result::Result::Ok(())),
            Some(_) => quote!(::core::result::Result::Ok(#value)),
            None => value,
        }
    }

    pub(super) fn outcome_type(&self) -> TokenStream {
        let runtime = self.runtime;
        quote!(#runtime::Outcome)
    }

    pub(super) fn ignored(&self) -> TokenStream {
        let runtime = self.runtime;
        quote!(#runtime::Outcome::Ignored)
    }

    /// The outcome of a step that has, or has not, changed states.
    pub(super) fn stepped(&self, has_target: bool) -> TokenStream {
        let runtime = self.runtime;
        if has_target {
            quote!(#runtime::Outcome::Transitioned)
        } else {
            quote!(#runtime::Outcome::Handled)
        }
    }

    /// Leaves a step from a branch that can't be taken. It is no panic, so none is linked in.
    pub(super) fn impossible(&self) -> TokenStream {
        let ignored = self.ok(self.ignored());
        quote!(return #ignored)
    }
}
