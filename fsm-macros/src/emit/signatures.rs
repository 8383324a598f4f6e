//! How generated functions are declared and called.
//!
//! `async` and `error` change only what is here, which is why one emitter serves all machines.

use fsm_core::chart::{Chart, StateId};
use fsm_core::program::{Program, Queueing};
use fsm_core::tokens;
use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::quote;

use super::events::Events;
use super::marks;
use super::names::{Names, position};
use super::rust::{ident, number};

/// What a function is lent. Each level has all that the one before it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The context.
    Context,
    /// And the queue.
    Action,
    /// And the marks. In a machine with sub-machines, all that those are lent: the observer too.
    Routine,
    /// And the observer, and what `defer` has done.
    Step,
}

pub struct Signatures<'a> {
    pub chart: &'a Chart,
    pub names: &'a Names<'a>,
    pub events: &'a Events<'a>,
    pub program: &'a Program,
}

impl<'a> Signatures<'a> {
    pub fn new(names: &'a Names, events: &'a Events, program: &'a Program) -> Self {
        Self { chart: names.chart, names, events, program }
    }

    /// The context's type, fit to follow a `&`.
    pub fn written_context_type(&self) -> TokenStream {
        let context = self.chart.signature.context.as_ref();
        let ty = context.map(|it| tokens::open_fragment(it.ty.clone())).unwrap_or_default();
        let has_sum = ty.iter().any(|token| {
            tokens::is_punct(Some(token), '+')
                || tokens::as_group(Some(token), Delimiter::None).is_some()
        });
        if has_sum { quote!((#(#ty)*)) } else { quote!(#(#ty)*) }
    }

    /// `ty`, to follow a `&` in a private signature. Clippy would ask the user for `&[T]` in place
    /// of our `&Vec<T>`, and so on, but it does not look through an alias.
    pub fn borrowed(&self, ty: TokenStream) -> TokenStream {
        let private = &self.names.private;
        let written = tokens::open_fragment(ty.clone().into_iter().collect());
        let name = written.iter().take_while(|token| !tokens::is_punct(Some(token), '<')).last();
        let is_remarked = ["Cow", "Option", "PathBuf", "String", "Vec"]
            .iter()
            .any(|it| tokens::is_word(name, it));
        if is_remarked { quote!(#private::Same<#ty>) } else { ty }
    }

    /// `name: &mut Context,` if there is a context.
    pub fn context_parameter(&self, name: Option<&Ident>) -> Option<TokenStream> {
        let name = name.or(self.names.context.as_ref())?;
        let ty = self.borrowed(self.written_context_type());
        Some(quote!(#name: &mut #ty,))
    }

    /// `name: &Context`, if there is a context.
    pub fn context_to_read(&self) -> Option<TokenStream> {
        let name = self.names.context.as_ref()?;
        let ty = self.borrowed(self.written_context_type());
        Some(quote!(#name: &#ty))
    }

    /// With no `lifetime`, it is for a function that declares those of the events.
    pub fn queue_type(&self, lifetime: Option<&str>) -> TokenStream {
        let private = &self.names.private;
        let mut event = match self.program.queueing {
            Queueing::Whole => self.events.ty(),
            Queueing::Internal => self.events.internal_type(),
            Queueing::Numbers(_) => quote!(::core::primitive::u8),
        };
        if let Some(lifetime) = lifetime {
            event = self.events.with_lifetime(event, lifetime);
        }
        let events = number(self.program.queue.events);
        let room = number(self.program.queue.events + self.program.queue.dones);
        quote!(#private::Queue<#event, #events, #room>)
    }

    /// The generic parameter that is the type of `__observer`.
    pub fn observer_type(&self) -> TokenStream {
        let private = &self.names.private;
        quote!(__O: #private::ObserverAdapter<Self>)
    }

    /// The parameters after the context's.
    pub fn lent_parameters(&self, level: Level) -> TokenStream {
        let queue = (level >= Level::Action && self.program.queue.is_used()).then(|| {
            let ty = self.queue_type(None);
            quote!(__queue: &mut #ty,)
        });
        let observer = self.has_observer(level).then(|| quote!(__observer: &mut __O,));
        let (names, types): (Vec<_>, Vec<_>) = self.records(level).into_iter().unzip();
        let records = match names.len() {
            0 => None,
            1 => Some(quote!(#(#names: &mut #types,)*)),
            _ => Some(quote!((#(#names),*): (#(&mut #types),*),)),
        };
        quote!(#queue #records #observer)
    }

    pub fn has_sub_machines(&self) -> bool {
        !self.program.hosts.is_empty()
    }

    pub fn has_observer(&self, level: Level) -> bool {
        level >= if self.has_sub_machines() { Level::Routine } else { Level::Step }
    }

    /// The name and type of each thing that a call keeps for errors, `defer` and sub-machines. They go
    /// as a tuple, since clippy reports an eighth parameter.
    fn records(&self, level: Level) -> Vec<(Ident, TokenStream)> {
        let private = &self.names.private;
        let mut records = Vec::new();
        if level >= Level::Routine {
            records.extend(self.recovery_type().map(|ty| (ident("__recovery"), ty)));
            records.extend(
                self.has_sub_machines().then(|| (ident("__tally"), quote!(#private::Tally))),
            );
            records.extend(self.names.inner_marks_type().map(|ty| (ident("__inner_marks"), ty)));
        }
        if level >= Level::Step && self.program.deferred > 0 {
            records.push((ident("__deferral"), quote!(#private::Deferral)));
        }
        records
    }

    /// The type that keeps marks, in a machine that has any.
    pub fn marks_keeper(&self) -> Option<TokenStream> {
        self.program.marks.as_ref()?;
        let private = &self.names.private;
        let error = self.error_type();
        let words = marks::words(self.program);
        Some(match self.chart.signature.error {
            Some(_) => quote!(#private::Recovery<#error, #words>),
            None => quote!(#private::OnlyMarks<#words>),
        })
    }

    /// The type of `__recovery` as a parameter, which may also be one that keeps none.
    pub fn recovery_type(&self) -> Option<TokenStream> {
        if self.program.marks.as_ref()?.are_always_kept {
            return self.marks_keeper();
        }
        let private = &self.names.private;
        let error = self.error_type();
        Some(quote!(impl #private::Recover<#error>))
    }

    pub fn error_type(&self) -> TokenStream {
        let error = self.chart.signature.error.as_ref();
        error.map_or_else(|| quote!(::core::convert::Infallible), |ty| quote!(#(#ty)*))
    }

    pub fn arguments(&self, level: Level) -> TokenStream {
        let context = self.names.context.iter();
        let queue =
            (level >= Level::Action && self.program.queue.is_used()).then(|| quote!(__queue,));
        let observer = self.has_observer(level).then(|| quote!(__observer,));
        let names: Vec<_> = self.records(level).into_iter().map(|(name, _)| name).collect();
        let records = match names.len() {
            0 => None,
            1 => Some(quote!(#(#names,)*)),
            _ => Some(quote!((#(&mut *#names),*),)),
        };
        quote!(#(#context,)* #queue #records #observer)
    }

    /// The head of a method that runs actions: it takes `own`, then what `level` lends.
    pub fn method(
        &self,
        name: &Ident,
        own: &TokenStream,
        level: Level,
        returns: &TokenStream,
    ) -> TokenStream {
        self.generic_method(name, &quote!(), own, level, returns)
    }

    /// The same, with `generics` before the observer's type.
    pub fn generic_method(
        &self,
        name: &Ident,
        generics: &TokenStream,
        own: &TokenStream,
        level: Level,
        returns: &TokenStream,
    ) -> TokenStream {
        let asyncness = self.asyncness();
        let lifetimes = self.events.lifetimes();
        let observer = self.has_observer(level).then(|| self.observer_type());
        let context = self.context_parameter(None);
        let lent = self.lent_parameters(level);
        let returns = self.returns(returns);
        quote!(#asyncness fn #name<#(#lifetimes,)* #generics #observer>(&mut self, #own #context #lent) #returns)
    }

    /// A method that takes one step, and returns its outcome.
    pub fn step_method(&self, name: &Ident, own: &TokenStream, body: &TokenStream) -> TokenStream {
        let head = self.method(name, own, Level::Step, &self.outcome_type());
        let inline = self.inline_hint();
        quote!(#inline #head { #body })
    }

    /// Queues the `done` of a state.
    pub fn queue_done(&self, state: StateId) -> TokenStream {
        let (private, position) = (&self.names.private, position(state));
        let finish = ident(if self.program.favours_speed { "finish_inline" } else { "finish" });
        quote!(#private::Queue::#finish(__queue, #position);)
    }

    /// Not in a debug build, where the copies would share no stack.
    pub fn inline_always(&self) -> Option<TokenStream> {
        let attribute = quote!(#[cfg_attr(not(debug_assertions), inline(always))]);
        self.program.favours_speed.then_some(attribute)
    }

    /// For a function that may be large. Even in a build for size, LLVM would take the hint and copy it.
    pub fn inline_hint(&self) -> Option<TokenStream> {
        self.program.favours_speed.then(|| quote!(#[inline]))
    }

    /// Calls such a method, and hands an error on.
    pub fn call(&self, name: &Ident, own: &TokenStream, level: Level) -> TokenStream {
        let arguments = self.arguments(level);
        let finish = self.finish_call(true);
        quote!(Self::#name(self, #own #arguments) #finish)
    }

    /// The same, but it comes to the `Result`.
    pub fn try_call(&self, name: &Ident, own: &TokenStream) -> TokenStream {
        let arguments = self.arguments(Level::Step);
        let awaiting = self.awaiting();
        quote!(Self::#name(self, #own #arguments) #awaiting)
    }

    pub fn asyncness(&self) -> Option<TokenStream> {
        self.chart.signature.is_async.then(|| quote!(async))
    }

    pub fn awaiting(&self) -> Option<TokenStream> {
        self.chart.signature.is_async.then(|| quote!(.await))
    }

    /// `.await?`, as far as the machine has either.
    pub fn finish_call(&self, may_await: bool) -> TokenStream {
        let awaiting = self.awaiting().filter(|_| may_await);
        let question = self.chart.signature.error.as_ref().map(|_| quote!(?));
        quote!(#awaiting #question)
    }

    /// Runs `body` as a function's body, with a frame and a `return` of its own, and hands an
    /// error on.
    pub fn enclosed(&self, body: &TokenStream, returns: &TokenStream, awaits: bool) -> TokenStream {
        let result = self.try_enclosed(body, returns, awaits);
        let finish = self.finish_call(false);
        quote!(#result #finish)
    }

    /// The same, but it comes to the `Result`.
    pub fn try_enclosed(
        &self,
        body: &TokenStream,
        returns: &TokenStream,
        awaits: bool,
    ) -> TokenStream {
        let private = &self.names.private;
        let returns = self.result_type(returns);
        if awaits {
            quote!(#private::returning::<#returns, _>(async { #body }).await)
        } else {
            quote!(#private::scoped(|| -> #returns { #body }))
        }
    }

    /// `ty`, in a `Result` if the machine can fail. An empty `ty` is `()`.
    pub fn result_type(&self, ty: &TokenStream) -> TokenStream {
        match &self.chart.signature.error {
            Some(error) if ty.is_empty() => quote!(::core::result::Result<(), #(#error)*>),
            Some(error) => quote!(::core::result::Result<#ty, #(#error)*>),
            None => ty.clone(),
        }
    }

    pub fn returns(&self, ty: &TokenStream) -> Option<TokenStream> {
        let ty = self.result_type(ty);
        (!ty.is_empty()).then(|| quote!(-> #ty))
    }

    /// `value` as a function's result. An empty `value` is `()`.
    pub fn ok(&self, value: TokenStream) -> TokenStream {
        match self.chart.signature.error {
            Some(_) if value.is_empty() => quote!(::core::result::Result::Ok(())),
            Some(_) => quote!(::core::result::Result::Ok(#value)),
            None => value,
        }
    }

    pub fn outcome_type(&self) -> TokenStream {
        let runtime = self.names.runtime;
        quote!(#runtime::Outcome)
    }

    pub fn ignored(&self) -> TokenStream {
        let runtime = self.names.runtime;
        quote!(#runtime::Outcome::Ignored)
    }

    /// The outcome of a step that has, or has not, changed states.
    pub fn stepped(&self, has_target: bool) -> TokenStream {
        let runtime = self.names.runtime;
        if has_target {
            quote!(#runtime::Outcome::Transitioned)
        } else {
            quote!(#runtime::Outcome::Handled)
        }
    }

    /// Leaves the body that it stands in, from a branch that can't be taken. It is no panic, so
    /// none is linked in.
    pub fn unreachable(&self, body: Body) -> TokenStream {
        let value = match body {
            Body::Step => self.ok(self.ignored()),
            Body::Fallible => self.ok(TokenStream::new()),
            Body::Infallible => TokenStream::new(),
        };
        quote!(return #value)
    }
}

/// What the function or closure around some code returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Body {
    /// An outcome.
    Step,
    /// `()`, in a `Result` if the machine can fail.
    Fallible,
    Infallible,
}
