//! The outcome of a call so far, and the count of its steps.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::timers;
use crate::emit::rust::{ident, number};
use crate::emit::signatures::Level;
use crate::emit::step::Operations;

pub struct CallOutcome<'a> {
    operations: &'a Operations<'a>,
    keeping: Keeping,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeping {
    /// An `Outcome` in `__outcome`, for a machine that can't loop.
    Plain,
    /// A `CountedOutcome` there.
    Counted,
    /// A `&mut Tally` in `__tally`, for a call that runs through several machines.
    Shared,
}

/// Who a function returns to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    User,
    Generated,
}

impl<'a> CallOutcome<'a> {
    /// For the machine's own calls.
    pub fn new(operations: &'a Operations) -> Self {
        let keeping = match operations.program.step_limit {
            _ if operations.signatures.has_sub_machines() => Keeping::Shared,
            Some(_) => Keeping::Counted,
            None => Keeping::Plain,
        };
        Self { operations, keeping }
    }

    /// For a host's requests.
    pub fn hosted(operations: &'a Operations) -> Self {
        Self { operations, keeping: Keeping::Shared }
    }

    pub fn is_counted(&self) -> bool {
        self.keeping != Keeping::Plain
    }

    /// Whether this is a host's request of a machine that keeps its outcome otherwise on its own.
    pub fn is_foreign(&self) -> bool {
        self.keeping == Keeping::Shared && !self.operations.signatures.has_sub_machines()
    }

    pub fn settle_function(&self) -> Ident {
        ident(if self.is_foreign() { "__settle_for_host" } else { "__settle" })
    }

    fn ty(&self) -> TokenStream {
        let Operations { program, names, signatures, .. } = self.operations;
        let private = &names.private;
        let limit = program.step_limit.map(|limit| number(limit.into()));
        match self.keeping {
            Keeping::Plain => signatures.outcome_type(),
            Keeping::Counted => quote!(#private::CountedOutcome<#limit>),
            Keeping::Shared => quote!(),
        }
    }

    /// Calls a method of what counts the steps.
    fn counter(&self, method: &str, arguments: &TokenStream) -> Option<TokenStream> {
        let private = &self.operations.names.private;
        let is_by_value = matches!(method, "is_stopped" | "outcome" | "overrun");
        let method = ident(method);
        match self.keeping {
            Keeping::Plain => None,
            Keeping::Counted if is_by_value => {
                Some(quote!(#private::CountedOutcome::#method(__outcome, #arguments)))
            }
            Keeping::Counted => {
                Some(quote!(#private::CountedOutcome::#method(&mut __outcome, #arguments)))
            }
            Keeping::Shared => Some(quote!(#private::Tally::#method(__tally, #arguments))),
        }
    }

    /// Declares the outcome of a call, and what else it keeps.
    pub fn begin(&self) -> TokenStream {
        let Operations { names, signatures, .. } = self.operations;
        let private = &names.private;
        let ty = self.ty();
        let outcome = match self.keeping {
            Keeping::Plain => {
                let ignored = signatures.ignored();
                quote!(let mut __outcome = #ignored;)
            }
            Keeping::Counted => quote!(let mut __outcome = <#ty>::NEW;),
            Keeping::Shared => {
                let tally = self.new_tally();
                quote!(let __tally = &mut #tally;)
            }
        };
        let recovery = self.new_recovery().map(|it| quote!(let __recovery = &mut #it;));
        let inner = names
            .inner_marks_type()
            .map(|ty| quote!(let __inner_marks: &mut #ty = &mut { #private::Fresh::NEW };));
        let waiting = self.begin_waiting();
        quote!(#waiting #recovery #inner #outcome)
    }

    /// The same for a request, which is lent `__tally` and `__marks`.
    pub fn begin_hosted(&self) -> TokenStream {
        let Operations { chart, names, signatures, .. } = self.operations;
        let make = if chart.signature.error.is_some() {
            quote!(resume(__marks.words))
        } else {
            quote!(new())
        };
        let recovery =
            signatures.marks_keeper().map(|ty| quote!(let __recovery = &mut <#ty>::#make;));
        let inner =
            names.inner_marks_type().map(|_| quote!(let __inner_marks = &mut __marks.inner;));
        let waiting = self.begin_waiting();
        quote!(#waiting #recovery #inner)
    }

    /// Declares what keeps raised and deferred events.
    fn begin_waiting(&self) -> TokenStream {
        let Operations { program, names, signatures, .. } = self.operations;
        let private = &names.private;
        let queue = program.queue.is_used().then(|| {
            // Spelled out, since a `tick` with nothing to do never uses it.
            let ty = signatures.queue_type(Some("'_"));
            quote!(let __queue: &mut #ty = &mut #private::Queue::new();)
        });
        let deferral = (program.deferred > 0)
            .then(|| quote!(let __deferral = &mut { #private::Deferral::NEW };));
        quote!(#queue #deferral)
    }

    fn new_tally(&self) -> TokenStream {
        let Operations { program, names, .. } = self.operations;
        let private = &names.private;
        let limit = number(program.step_limit.unwrap_or(program.least_step_limit()).into());
        quote!(#private::Tally::new(#limit))
    }

    fn new_recovery(&self) -> Option<TokenStream> {
        let Operations { program, names, signatures, .. } = self.operations;
        let private = &names.private;
        let ty = signatures.marks_keeper()?;
        Some(if program.own_marks().is_some() {
            quote!(<#ty>::new())
        } else {
            quote!(#private::Unmarked)
        })
    }

    /// Forgets all that a call has kept, after an error that it survives.
    pub fn begin_again(&self) -> TokenStream {
        let Operations { program, names, .. } = self.operations;
        let private = &names.private;
        let queue = program.queue.is_used().then(|| quote!(*__queue = #private::Queue::new();));
        let recovery =
            program.own_marks().and(self.new_recovery()).map(|it| quote!(*__recovery = #it;));
        let inner =
            names.inner_marks_type().map(|_| quote!(*__inner_marks = #private::Fresh::NEW;));
        let tally = (self.keeping == Keeping::Shared).then(|| self.new_tally()).into_iter();
        let offer =
            (program.deferred > 0).then(|| quote!(#private::Deferral::end_offer(__deferral);));
        quote!(#queue #recovery #inner #(*__tally = #tally;)* #offer)
    }

    /// The parameter by which a function gets the outcome so far, unless it is lent anyway.
    pub fn parameter(&self) -> TokenStream {
        let private = &self.operations.names.private;
        let ty = self.ty();
        match self.keeping {
            Keeping::Shared if self.is_foreign() => quote!(__tally: &mut #private::Tally,),
            Keeping::Shared => quote!(),
            _ => quote!(mut __outcome: #ty,),
        }
    }

    pub fn argument(&self) -> TokenStream {
        match self.keeping {
            Keeping::Shared if self.is_foreign() => quote!(__tally,),
            Keeping::Shared => quote!(),
            _ => quote!(__outcome,),
        }
    }

    /// What such a function returns.
    fn returned(&self) -> TokenStream {
        let outcome = (self.keeping != Keeping::Shared).then(|| quote!(__outcome));
        self.operations.signatures.ok(outcome.unwrap_or_default())
    }

    /// Takes in what it has returned.
    pub fn take_back(&self, returned: &TokenStream) -> TokenStream {
        if self.keeping == Keeping::Shared {
            quote!(let () = #returned;)
        } else {
            quote!(__outcome = #returned;)
        }
    }

    /// A method for the rare parts of a call. The outcome goes by value, so that the common parts
    /// can keep it in registers.
    pub fn method(&self, name: &Ident, own: &TokenStream, body: &TokenStream) -> TokenStream {
        let parameter = self.parameter();
        let head = self.operations.signatures.method(
            name,
            &quote!(#own #parameter),
            Level::Step,
            &self.ty(),
        );
        let outcome = self.returned();
        quote!(#head { #body #outcome })
    }

    /// Calls such a method.
    pub fn call(&self, name: &Ident, own: &TokenStream) -> TokenStream {
        let argument = self.argument();
        self.take_back(&self.operations.signatures.call(name, &quote!(#own #argument), Level::Step))
    }

    /// Lends a rare `call` copies of what a host keeps, so that the rest can keep that in registers.
    pub fn lending_copies(&self, call: TokenStream) -> TokenStream {
        let Operations { chart, program, signatures, .. } = self.operations;
        if !(program.favours_speed && signatures.has_sub_machines())
            || chart.signature.error.is_some()
        {
            return call;
        }
        // Without errors, no mark outlasts a step.
        let recovery = self.new_recovery().into_iter();
        quote! {
            *__tally = {
                #(let __recovery = &mut #recovery;)*
                let __tally = &mut { *__tally };
                #call
                *__tally
            };
        }
    }

    /// Takes in the outcome of a step or of a due timer.
    pub fn count_step(&self, outcome: &TokenStream) -> TokenStream {
        if self.keeping == Keeping::Shared {
            // The step itself may use the tally.
            let count = self.counter("count", &quote!(__counted));
            return quote!({ let __counted = #outcome; #count; });
        }
        self.counter("count", outcome).map_or_else(|| self.note(outcome), |count| quote!(#count;))
    }

    /// Takes in an outcome that is not a step's.
    pub fn note(&self, outcome: &TokenStream) -> TokenStream {
        let private = &self.operations.names.private;
        let note = self.counter("note", outcome);
        note.map_or_else(
            || quote!(__outcome = #private::merge(__outcome, #outcome);),
            |note| quote!(#note;),
        )
    }

    pub fn note_time(&self, span: &TokenStream) -> Option<TokenStream> {
        let note = self.counter("time_passed", &quote!())?;
        Some(quote!(if #span > 0 { #note; }))
    }

    pub fn note_overflow(&self) -> Option<TokenStream> {
        let Operations { program, names, .. } = self.operations;
        let private = &names.private;
        let note =
            self.counter("queue_overflowed", &quote!()).filter(|_| program.queue.can_overflow)?;
        Some(quote!(if #private::Queue::overflowed(__queue) { #note; }))
    }

    /// The public `Outcome`.
    pub fn result(&self) -> TokenStream {
        let private = &self.operations.names.private;
        let of_steps = self.counter("outcome", &quote!()).unwrap_or_else(|| quote!(__outcome));
        if self.operations.program.deferred == 0 {
            of_steps
        } else {
            quote!(#private::Deferral::outcome(__deferral, #of_steps))
        }
    }

    pub fn if_overrun(&self, code: &TokenStream) -> Option<TokenStream> {
        let is_stopped = self.counter("is_stopped", &quote!())?;
        Some(quote!(if #is_stopped { #code }))
    }

    /// Reports an overrun, and comes to its outcome.
    pub fn report_overrun(&self) -> Option<TokenStream> {
        let due_timer = timers::due_timer(self.operations);
        self.counter(
            "overrun",
            &quote!(self, __observer, ::core::cfg!(debug_assertions), #due_timer),
        )
    }

    pub fn stop_if_overrun(&self, caller: Caller) -> Option<TokenStream> {
        let result = match caller {
            Caller::User => self.operations.signatures.ok(self.report_overrun()?),
            Caller::Generated => self.returned(),
        };
        self.if_overrun(&quote!(return #result;))
    }
}
