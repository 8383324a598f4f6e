//! Prints the stages of `start`, `step` and `tick`, as the private functions behind the public ones.

mod deferring;
mod hosted;
mod idle;
mod outcome;
mod settle;
mod start;
mod sub_machines;
mod timers;
mod triggers;
mod work;

use fsm_core::program::{Node, Request, Stage, Task};
use proc_macro2::TokenStream;
use quote::quote;

pub use self::hosted::HostedBodies;
use self::idle::Countdown;
pub use self::idle::guards_asked_twice;
use self::outcome::{CallOutcome, Caller};
use super::rust::{append, ident, none, some};
use super::signatures::Level;
use super::step::Operations;

struct Calls<'a> {
    operations: &'a Operations<'a>,
    outcome: CallOutcome<'a>,
    /// The functions printed so far.
    functions: TokenStream,
    /// What follows each deadline, in the stages being printed.
    after_deadline: Option<TokenStream>,
}

pub fn functions(operations: &Operations) -> (TokenStream, HostedBodies) {
    let outcome = CallOutcome::new(operations);
    let mut calls =
        Calls { operations, outcome, functions: TokenStream::new(), after_deadline: None };
    calls.add_start();
    calls.add_step();
    calls.add_tick();
    calls.add_settle();
    calls.add_work();
    calls.outcome = CallOutcome::hosted(operations);
    if calls.outcome.is_foreign() {
        calls.add_settle();
    }
    calls.add_start_in();
    let hosted = calls.hosted();
    let triggers = triggers::functions(operations);
    let timers = timers::functions(operations);
    let settled = idle::is_settled_function(operations);
    let own = calls.functions;
    let defer = deferring::function(operations);
    (quote!(#own #triggers #timers #settled #defer), hosted)
}

impl Calls<'_> {
    /// The head of the private twin of a public call, which takes any observer.
    fn head(&self, name: &str, own: &TokenStream, returns: &TokenStream) -> TokenStream {
        let head = self.plain_head(name, own, returns);
        quote!(#[inline] #head)
    }

    fn plain_head(&self, name: &str, own: &TokenStream, returns: &TokenStream) -> TokenStream {
        let signatures = self.operations.signatures;
        let name = ident(name);
        let asyncness = signatures.asyncness();
        let context = signatures.context_parameter(None);
        let observer = signatures.observer_type();
        let returns = signatures.returns(returns);
        quote!(#asyncness fn #name<#observer>(#own #context __observer: &mut __O) #returns)
    }

    fn add_step(&mut self) {
        let Operations { program, signatures, .. } = self.operations;
        if program.step.is_empty() {
            return;
        }
        let event = signatures.events.public_type_for("'_");
        let own = quote!(&mut self, mut __event: #event,);
        let head = self.head("__step", &own, &signatures.outcome_type());
        let body = if triggers::is_whole_step(program) {
            triggers::event_body(self.operations, &mut self.functions)
        } else {
            let begin = self.outcome.begin();
            let stages = self.stages_to_the_end(&program.step);
            quote!(#begin #stages)
        };
        let wrap = self.wrap_event();
        let catch_up = self.operations.storage.catch_up();
        append(&mut self.functions, quote!(#head { #catch_up #wrap #body }));
    }

    /// Turns a public `__event` into the type that has the internal events too.
    fn wrap_event(&self) -> Option<TokenStream> {
        let events = self.operations.signatures.events;
        self.operations.chart.signature.internal_events.as_ref()?;
        let wrapped = events.wrap(quote!(__event), false);
        let ty = events.ty_for("'_");
        Some(quote!(let mut __event: #ty = #wrapped;))
    }

    fn add_tick(&mut self) {
        let Operations { program, names, signatures, .. } = self.operations;
        let time = names.time_type();
        let private = &names.private;
        let own = quote!(&mut self, __dt: #time,);
        let head = self.head("__tick", &own, &signatures.outcome_type());
        let begin = self.outcome.begin();
        let span = quote!(let mut __span = #private::Count::to_raw(__dt););
        // Setting up what a call keeps would be most of an idle tick. So the cold function makes its own, and
        // runs the later stages too. Only for a host is that worth a second copy of those.
        if let [Stage { task: Task::SkipIfIdle { rules, stages }, .. }, later @ ..] =
            &program.tick[..]
            && (signatures.has_sub_machines() || program.has_countdown || *stages == later.len())
        {
            let idle = idle::IdleTest::new(self.operations, rules);
            let (test, is_idle, undo) = (idle.function(), idle.call(), idle.undo());
            let busy_head = self.plain_head("__busy_tick", &own, &signatures.outcome_type());
            let waited = timers::waited(self.operations, &self.outcome, &quote!(__span));
            // The test costs less than a search of the sub-machines for the next deadline.
            self.after_deadline = signatures
                .has_sub_machines()
                .then(|| quote!(if __span > 0 { if #is_idle { #waited break; } #undo }));
            let all = self.stages_to_the_end(later);
            self.after_deadline = None;
            let rest = self.stages_to_the_end(&later[*stages..]);
            let when_idle = quote!(#begin #waited #rest);
            let lent = signatures.arguments(Level::Context);
            let awaiting = signatures.awaiting();
            let busy = quote!(Self::__busy_tick(self, __dt, #lent __observer) #awaiting);
            let mut busy_body = quote!(#begin #undo #all);
            let mut is_idle_at_once = is_idle.clone();
            if let Some(Countdown { count, catch_up, restart }) = idle.countdown() {
                busy_body =
                    quote!(#catch_up if #is_idle { #restart #when_idle } else { #busy_body });
                is_idle_at_once = count;
            }
            return append(
                &mut self.functions,
                quote! {
                    #test
                    #[cold] #busy_head { #span #busy_body }
                    #head { #span if #is_idle_at_once { #when_idle } else { #busy } }
                },
            );
        }
        let stages = self.stages_to_the_end(&program.tick);
        append(&mut self.functions, quote!(#head { #begin #span #stages }));
    }

    /// The stages, and then the call's result.
    fn stages_to_the_end(&mut self, stages: &[Stage]) -> TokenStream {
        if let [first @ Stage { survives_error: true, .. }, later @ ..] = stages {
            return self.surviving_error(first, later);
        }
        let stages = self.stages(stages, Caller::User);
        let result = self.operations.signatures.ok(self.outcome.result());
        quote!(#stages #result)
    }

    /// Settles, and goes on to the `later` stages of a `step` even after an error.
    fn surviving_error(&mut self, first: &Stage, later: &[Stage]) -> TokenStream {
        let signatures = self.operations.signatures;
        let name = ident("__offer");
        let event = signatures.events.ty();
        let outcome = self.outcome.parameter();
        let own = quote!(__event: #event, #outcome);
        let head = signatures.method(&name, &own, Level::Step, &signatures.outcome_type());
        let body = self.stages_to_the_end(later);
        append(&mut self.functions, quote!(#[inline] #head { #body }));

        let outcome = self.outcome.argument();
        let attempt = signatures.try_call(&self.outcome.settle_function(), &outcome);
        let take_back = self.outcome.take_back(&quote!(__settled));
        let stop = self.outcome.stop_if_overrun(Caller::User);
        let failed = some(quote!(__error));
        let begin_again = self.outcome.begin_again();
        let settle = self.if_needed(first.settle, quote! {
            match #attempt {
                ::core::result::Result::Ok(__settled) => { #take_back #stop }
                ::core::result::Result::Err(__error) => { __first_error = #failed; #begin_again }
            }
        });
        let rest = signatures.try_call(&name, &quote!(__event, #outcome));
        let none = none();
        quote! {
            let mut __first_error = #none;
            #settle
            let __result = #rest;
            match __first_error { #failed => ::core::result::Result::Err(__error), #none => __result }
        }
    }

    fn stages(&mut self, mut stages: &[Stage], caller: Caller) -> TokenStream {
        let mut code = TokenStream::new();
        while let [stage, later @ ..] = stages {
            stages = later;
            // Whoever called looks for an overrun once the last stage has returned.
            let is_checked_later = caller == Caller::Generated && later.is_empty();
            let stop = self.outcome.stop_if_overrun(caller);
            append(
                &mut code,
                match stage.task {
                    Task::Begin | Task::Start => self.settle_then(stage.settle, stop),
                    Task::Event => self.step(stage, &triggers::on_event(self.operations), stop),
                    Task::Conditions => {
                        let stop = stop.filter(|_| !is_checked_later);
                        self.step(stage, &triggers::on_when(self.operations), stop)
                    }
                    Task::Timers { settles_after_waiting } => {
                        let settle = self.settle(stage.settle);
                        let after_deadline = &self.after_deadline;
                        let then = quote!(#settle #stop #after_deadline);
                        timers::stage(self.operations, &self.outcome, settles_after_waiting, &then)
                    }
                    Task::SubMachineConditions => {
                        let ask = self.ask_each_running(Request::Conditions);
                        let settle = self.settle(stage.settle);
                        quote!(#ask #settle #stop)
                    }
                    Task::Enter => self.catching(&self.operations.program.hosted.enter),
                    Task::Stop => self.operations.print(&self.operations.program.hosted.stop),
                    Task::DueTimer => timers::fire_due(self.operations, &self.outcome),
                    Task::Work => self.work(stage, stop),
                    Task::SkipIfIdle { ref rules, stages: count } => {
                        let skipped;
                        (skipped, stages) = later.split_at(count);
                        self.skip_if_idle(rules, skipped, stop)
                    }
                },
            );
        }
        code
    }

    /// Takes a step, and settles if it did anything.
    fn step(&self, stage: &Stage, step: &TokenStream, stop: Option<TokenStream>) -> TokenStream {
        let signatures = self.operations.signatures;
        let settle = self.settle(stage.settle);
        if settle.is_empty() && !self.outcome.is_counted() {
            return self.outcome.count_step(step);
        }
        let ignored = signatures.ignored();
        let count = self.outcome.count_step(&quote!(__stepped));
        quote!(match #step { #ignored => {} __stepped => { #count #settle #stop } })
    }

    fn skip_if_idle(
        &mut self,
        rules: &[Node],
        skipped: &[Stage],
        stop: Option<TokenStream>,
    ) -> TokenStream {
        let names = self.operations.names;
        let idle = idle::IdleTest::new(self.operations, rules);
        append(&mut self.functions, idle.function());
        let name = ident("__busy_tick");
        let raw = names.raw_time();
        let undo = idle.undo();
        let busy = self.stages(skipped, Caller::Generated);
        let method = self.outcome.method(&name, &quote!(mut __span: #raw,), &quote!(#undo #busy));
        append(&mut self.functions, quote!(#[cold] #method));

        let is_idle = idle.call();
        let waited = timers::waited(self.operations, &self.outcome, &quote!(__span));
        let busy = self.outcome.call(&name, &quote!(__span,));
        quote!(if #is_idle { #waited } else { #busy #stop })
    }
}
