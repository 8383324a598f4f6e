//! The parts of a call that a host asks for, as the hidden methods of a sub-machine.

use fsm_core::program::{Call, Request};
use proc_macro2::TokenStream;
use quote::quote;

use super::outcome::Caller;
use super::{Calls, deferring, idle, triggers};
use crate::emit::requests::constant;
use crate::emit::rust::{append, number, some};
use crate::emit::step::{Operations, picked};

/// The bodies of the hidden methods, whose heads are in `api`.
pub struct HostedBodies {
    pub serve: TokenStream,
    pub pick: TokenStream,
    pub is_idle: TokenStream,
}

impl Calls<'_> {
    pub(super) fn hosted(&mut self) -> HostedBodies {
        let program = self.operations.program;
        let pick = picked(self.operations, &mut self.functions);
        let mut is_idle = quote!(false);
        if let Some(tree) = &program.hosted.idle_unless {
            let is_any_stored = (program.deferred > 0)
                .then(|| deferring::is_any_stored(self.operations))
                .into_iter();
            let tests = idle::IdleTest::new(self.operations, tree).without_waiting();
            is_idle = quote!(#(if #is_any_stored { return false; })* #tests true);
        }
        HostedBodies { serve: self.serve(), pick, is_idle }
    }

    /// Comes to a `Result` of the request's own outcome.
    fn serve(&mut self) -> TokenStream {
        let Operations { chart, program, names, signatures, requests, .. } = self.operations;
        let private = &names.private;
        let can_fail = chart.signature.error.is_some();
        let mut arms = TokenStream::new();
        for request in Request::ALL {
            let mut stages = self.stages(program.stages(Call::Hosted(request)), Caller::Generated);
            match request {
                // An observer hears of a start, even if no code runs in it.
                Request::Enter if stages.is_empty() => {
                    stages = quote!(if __input.is_new {
                        __O::started(__observer, self);
                    });
                }
                _ if stages.is_empty() => continue,
                Request::Enter => {
                    let close_all = requests.marks.close_all();
                    stages = quote!(if __input.is_new { #close_all __O::started(__observer, self); } #stages);
                }
                Request::Offer if program.step.is_empty() => continue,
                Request::Offer => {
                    let wrap = (!triggers::is_whole_step(program)).then(|| self.wrap_event());
                    let event = some(quote!(__event));
                    stages = quote!(if let #event = __input.event { #wrap #stages });
                }
                Request::Work => stages = quote!(let __dt = __input.dt; #stages),
                _ => {}
            }
            let request = constant(names, request);
            append(&mut arms, quote!(#request => { #stages }));
        }
        // The closure takes the input whole: a future that only lent it would need it to be `Sync`.
        let ok = signatures.ok(quote!());
        let body = quote!(let __input = { __input }; match __REQUEST { #arms _ => {} } #ok);
        let served = signatures.try_enclosed(&body, &quote!(()), chart.signature.is_async);
        let begin = self.outcome.begin_hosted();
        let allow =
            program.step_limit.filter(|&limit| limit > program.least_step_limit()).map(|limit| {
                let limit = number(limit.into());
                quote!(#private::Tally::allow(__tally, #limit);)
            });
        let mut outcome = quote!(#private::Tally::take_back(__tally, __earlier));
        let mut end = TokenStream::new();
        if program.deferred > 0 {
            outcome = quote!(#private::Deferral::outcome(__deferral, #outcome));
            append(
                &mut end,
                quote!(#private::Tally::note_dropped(__tally, #private::Deferral::has_dropped(__deferral));),
            );
        }
        let mut result = quote!(::core::result::Result::Ok(__outcome));
        if can_fail {
            let spend = self.operations.spend_cancelled();
            append(
                &mut end,
                quote! {
                    __marks.words = __recovery.marks;
                    if ::core::result::Result::is_err(&__served) { #spend #private::Tally::note(__tally, __recovery.written); }
                },
            );
            result = quote!(::core::result::Result::map(__served, |()| __outcome));
        }
        let offer = constant(names, Request::Offer);
        let stop = constant(names, Request::Stop);
        let ignored = signatures.ignored();
        quote! {
            #begin #allow
            let __earlier = if __REQUEST == #offer { #private::Tally::set_aside(__tally) } else { (#ignored, false) };
            let __served = #served;
            if __REQUEST == #stop { __O::stopped(__observer); }
            #end
            let __outcome = #outcome;
            #result
        }
    }
}
