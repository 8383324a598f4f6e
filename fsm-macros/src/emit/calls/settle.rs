//! The settling that follows a stage.

use fsm_core::program::{Queueing, Request, Settle, Source};
use fsm_core::tokens;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::{Calls, deferring, idle, triggers};
use crate::emit::rust::{any, append, number, some};
use crate::emit::step::Operations;

const SMALL_QUEUE: usize = 4;

impl Calls<'_> {
    pub(super) fn settle(&self, settle: Settle) -> TokenStream {
        self.settle_then(settle, None)
    }

    /// `then` runs only if the machine has settled.
    pub(super) fn settle_then(&self, settle: Settle, then: Option<TokenStream>) -> TokenStream {
        let mut call = self.outcome.call(&self.outcome.settle_function(), &quote!());
        if matches!(settle, Settle::If { .. }) {
            call = self.outcome.lending_copies(call);
        }
        let Operations { program, names, .. } = self.operations;
        let private = &names.private;
        let is_small = program.favours_speed
            && !matches!(program.queueing, Queueing::Whole)
            && (program.queue.events == 0
                || program.queue.events + program.queue.dones <= SMALL_QUEUE);
        if is_small && matches!(settle, Settle::If { .. }) {
            // Only the copy needs an address, so a call that raises nothing never sets a queue up.
            let copy =
                quote!(let __queue = &mut ::core::mem::replace(__queue, #private::Queue::new()););
            return self.if_needed(settle, quote!({ #copy #call } #then));
        }
        self.if_needed(settle, quote!(#call #then))
    }

    pub(super) fn if_needed(&self, settle: Settle, code: TokenStream) -> TokenStream {
        let Settle::If { queued, stored, always_enabled, sub_machines } = settle else {
            return if settle == Settle::Yes { code } else { TokenStream::new() };
        };
        let private = &self.operations.names.private;
        let mut tests = Vec::new();
        if sub_machines {
            let Operations { chart, requests, .. } = self.operations;
            tests.extend(chart.sub_machine_ids().map(|id| requests.can_settle(id)));
        }
        if queued {
            tests.push(quote!(#private::Queue::is_waiting(__queue)));
        }
        if stored {
            tests.push(deferring::is_any_stored(self.operations));
        }
        if always_enabled {
            let is_settled = idle::is_settled(self.operations);
            tests.push(quote!(!#is_settled));
        }
        let is_needed = any(&tests);
        quote!(if #is_needed { #code })
    }

    pub(super) fn add_settle(&mut self) {
        let Operations { chart, program, names, signatures, .. } = self.operations;
        let Some((&last, earlier)) = program.settling.split_last() else { return };
        let ignored = signatures.ignored();
        let mut next = self.step_from(last, &quote!(break));
        let mut if_ignored = quote!({});
        if last == Source::Always {
            // The outer `match` can tell that none was enabled.
            next = triggers::on_always(self.operations);
            if_ignored = quote!({ break });
        }
        for &source in earlier.iter().rev() {
            next = self.step_from(source, &next);
        }
        let overflow = self.outcome.note_overflow();
        let stop = self.outcome.if_overrun(&quote!(break;));
        let private = &names.private;
        let can_end = last != Source::Always && chart.endings().next().is_some();
        let drop_stored = (program.deferred > 0)
            .then(|| quote!(#private::Deferred::clear(&mut self.__deferred);));
        let stop_if_done = can_end.then(|| quote!(if Self::is_done(self) { #drop_stored break; }));
        let count = self.outcome.count_step(&quote!(__stepped));
        let mut round = quote!(match #next { #ignored => #if_ignored __stepped => { #count } });
        if last == Source::SubMachines {
            // They count their own steps.
            round = next;
        }
        let method = self.outcome.method(
            &self.outcome.settle_function(),
            &quote!(),
            &quote! {
                loop {
                    #overflow #stop #stop_if_done
                    #round
                }
            },
        );
        let inline = signatures.inline_hint().unwrap_or_else(|| quote!(#[inline(never)]));
        append(&mut self.functions, quote!(#inline #method));
    }

    /// The event for what the queue has kept as `__event`, unless that is all of it.
    fn unpack_event(&self) -> Option<TokenStream> {
        let Operations { chart, program, signatures, .. } = self.operations;
        let events = signatures.events;
        let raised = match &program.queueing {
            Queueing::Whole => return None,
            Queueing::Internal => return Some(events.wrap(quote!(__event), true)),
            Queueing::Numbers(raised) => raised,
        };
        // With the name as its first `raise!` has it, an error points there.
        let mut names = vec![None; raised.len()];
        for raise in chart.actions().flat_map(|action| &action.raises) {
            if let Some(at) = raised.iter().position(|&it| Some(it) == raise.event) {
                names[at].get_or_insert_with(|| tokens::contents(&raise.arguments));
            }
        }
        let mut arms = TokenStream::new();
        for (at, name) in names.iter().enumerate() {
            let Some([TokenTree::Ident(name)]) = name.as_deref() else { continue };
            let pattern =
                if at + 1 == names.len() { quote!(_) } else { number(at).into_token_stream() };
            let event = events.wrap(events.variant_path(name), events.is_internal(name));
            append(&mut arms, quote!(#pattern => #event,));
        }
        Some(quote!(match __event { #arms }))
    }

    /// Comes to the outcome of the source's next step, or to `otherwise` if it has none.
    fn step_from(&self, source: Source, otherwise: &TokenStream) -> TokenStream {
        let Operations { program, names, signatures, .. } = self.operations;
        match source {
            Source::Queue => {}
            Source::SubMachines => {
                let private = &names.private;
                let settle = self.ask_each_running(Request::Settle);
                return quote!({
                    let __steps = #private::Tally::steps(__tally);
                    #settle
                    if #private::Tally::has_moved_on(__tally, __steps) { continue; }
                    #otherwise
                });
            }
            Source::Deferred => return deferring::release(self.operations, otherwise),
            Source::Always => {
                let step = triggers::on_always(self.operations);
                let ignored = signatures.ignored();
                return quote!(match #step { #ignored => #otherwise, __stepped => __stepped });
            }
        }
        let private = &names.private;
        let event = (program.queue.events > 0).then(|| {
            let pattern = some(quote!(#private::Queued::Event(__event)));
            let step = triggers::on_event(self.operations);
            match self.unpack_event() {
                Some(event) => quote!(#pattern => { let __event = #event; #step }),
                None => quote!(#pattern => #step,),
            }
        });
        let done = (program.queue.dones > 0).then(|| {
            let pattern = some(quote!(#private::Queued::Done(__finished)));
            let step = triggers::on_done(self.operations);
            quote!(#pattern => #step,)
        });
        quote!(match #private::Queue::pop(__queue) { #event #done _ => #otherwise })
    }
}
