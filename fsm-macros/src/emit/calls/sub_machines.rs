//! Makes a request of each running sub-machine.

use fsm_core::chart::SubMachineId;
use fsm_core::program::{Op, Request};
use proc_macro2::TokenStream;
use quote::quote;

use super::outcome::CallOutcome;
use super::{Calls, triggers};
use crate::emit::rust::append;
use crate::emit::step::Operations;

impl Calls<'_> {
    pub(super) fn ask_each_running(&self, request: Request) -> TokenStream {
        let Operations { chart, storage, requests, .. } = self.operations;
        let mut code = TokenStream::new();
        for id in chart.sub_machine_ids() {
            let ask = ask(self.operations, &self.outcome, id, request);
            let mut ask = storage.unless_paused(chart[id].host, ask);
            if request == Request::Settle {
                let can_settle = requests.can_settle(id);
                ask = quote!(if #can_settle { #ask });
            }
            append(&mut code, ask);
        }
        code
    }
}

/// Makes a request outside a step, and offers its error to the `catch` rules.
pub fn ask(
    operations: &Operations,
    outcome: &CallOutcome,
    id: SubMachineId,
    request: Request,
) -> TokenStream {
    let result = operations.requests.ask(id, request);
    if !operations.program.has_catch() {
        let question = operations.signatures.finish_call(false);
        return quote!(#result #question;);
    }
    let blame = operations.print_one(&Op::Blame(operations.chart[id].host));
    let count = outcome.count_step(&triggers::on_error(operations));
    quote!(if let ::core::result::Result::Err(__error) = #result { #blame #count })
}
