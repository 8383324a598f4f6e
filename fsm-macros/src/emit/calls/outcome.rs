//! The outcome of a call so far, in `__outcome`. A machine with a step limit counts its steps there too.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::timers;
use crate::emit::rust::number;
use crate::emit::signatures::Level;
use crate::emit::step::Operations;

pub struct CallOutcome<'a> {
    operations: &'a Operations<'a>,
    /// The runtime's `CountedOutcome`, if the steps are counted.
    counted: Option<TokenStream>,
}

/// Who a function returns to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    User,
    Generated,
}

impl<'a> CallOutcome<'a> {
    pub fn new(operations: &'a Operations) -> Self {
        let private = &operations.names.private;
        let counted = operations.program.step_limit.map(|_| quote!(#private::CountedOutcome));
        Self { operations, counted }
    }

    pub fn ty(&self) -> TokenStream {
        let Some(counted) = &self.counted else { return self.operations.signatures.outcome_type() };
        let limit = self.operations.program.step_limit.map(|limit| number(limit.into()));
        quote!(#counted<#limit>)
    }

    /// Declares the outcome of a call, and what else it keeps.
    pub fn begin(&self) -> TokenStream {
        let Operations { program, names, signatures, .. } = self.operations;
        let private = &names.private;
        let queue = program.queue.is_used().then(|| {
            // Spelled out, since a `tick` with nothing to do never uses it.
            let ty = signatures.queue_type(&signatures.events.ty_for("'_"));
            quote!(let __queue: &mut #ty = &mut #private::Queue::new();)
        });
        let ty = self.ty();
        let nothing =
            if self.counted.is_some() { quote!(<#ty>::NEW) } else { signatures.ignored() };
        let recovery =
            signatures.recovery_type().map(|ty| quote!(let __recovery = &mut <#ty>::new();));
        let deferral = (program.deferred > 0)
            .then(|| quote!(let __deferral = &mut { #private::Deferral::NEW };));
        quote!(#queue #recovery #deferral let mut __outcome = #nothing;)
    }

    /// A method for the rare parts of a call. The outcome goes by value, so that the common parts
    /// can keep it in registers.
    pub fn method(&self, name: &Ident, own: &TokenStream, body: &TokenStream) -> TokenStream {
        let signatures = self.operations.signatures;
        let ty = self.ty();
        let head = signatures.method(name, &quote!(#own mut __outcome: #ty,), Level::Step, &ty);
        let outcome = signatures.ok(quote!(__outcome));
        quote!(#head { #body #outcome })
    }

    /// Calls such a method.
    pub fn call(&self, name: &Ident, own: &TokenStream) -> TokenStream {
        let call = self.operations.signatures.call(name, &quote!(#own __outcome,), Level::Step);
        quote!(__outcome = #call;)
    }

    /// Takes in the outcome of a step or of a due timer.
    pub fn count_step(&self, outcome: &TokenStream) -> TokenStream {
        match &self.counted {
            Some(counted) => quote!(#counted::count(&mut __outcome, #outcome);),
            None => self.note(outcome),
        }
    }

    /// Takes in an outcome that is not a step's.
    pub fn note(&self, outcome: &TokenStream) -> TokenStream {
        let private = &self.operations.names.private;
        match &self.counted {
            Some(counted) => quote!(#counted::note(&mut __outcome, #outcome);),
            None => quote!(__outcome = #private::merge(__outcome, #outcome);),
        }
    }

    pub fn note_time(&self, span: &TokenStream) -> Option<TokenStream> {
        let counted = self.counted.as_ref()?;
        Some(quote!(if #span > 0 { #counted::time_passed(&mut __outcome); }))
    }

    pub fn note_overflow(&self) -> Option<TokenStream> {
        let Operations { program, names, .. } = self.operations;
        let private = &names.private;
        let counted = self.counted.as_ref().filter(|_| program.queue.events > 0)?;
        Some(
            quote!(if #private::Queue::overflowed(__queue) { #counted::queue_overflowed(&mut __outcome); }),
        )
    }

    /// The public `Outcome`.
    pub fn result(&self) -> TokenStream {
        let private = &self.operations.names.private;
        let of_steps = self
            .counted
            .as_ref()
            .map_or_else(|| quote!(__outcome), |counted| quote!(#counted::outcome(__outcome)));
        if self.operations.program.deferred == 0 {
            of_steps
        } else {
            quote!(#private::Deferral::outcome(__deferral, #of_steps))
        }
    }

    pub fn if_overrun(&self, code: &TokenStream) -> Option<TokenStream> {
        let counted = self.counted.as_ref()?;
        Some(quote!(if #counted::is_stopped(__outcome) { #code }))
    }

    /// Reports an overrun, and comes to its outcome.
    pub fn report_overrun(&self) -> TokenStream {
        let counted = &self.counted;
        let due_timer = timers::due_timer(self.operations);
        quote!(#counted::overrun(__outcome, self, __observer, ::core::cfg!(debug_assertions), #due_timer))
    }

    pub fn stop_if_overrun(&self, caller: Caller) -> Option<TokenStream> {
        self.counted.as_ref()?;
        let value = if caller == Caller::User { self.report_overrun() } else { quote!(__outcome) };
        let result = self.operations.signatures.ok(value);
        self.if_overrun(&quote!(return #result;))
    }
}
