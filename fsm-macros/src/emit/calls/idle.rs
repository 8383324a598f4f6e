//! Tells, in one walk down the active states, that no rule is about to fire.

use fsm_core::chart::{Chart, RuleId, StateId, SubMachineId, Trigger};
use fsm_core::hash::insert_sorted;
use fsm_core::program::{Branch, Node, Precedence, Program, Settle, Stage, Task, rules_of};
use proc_macro2::TokenStream;
use quote::quote;

use super::deferring;
use super::timers::{if_active_sharing, only_use};
use crate::emit::rust::{any, append, number};
use crate::emit::step::Operations;
use crate::layout::Store;

/// Testing up to this many timers costs less than finding out which of them are running.
const FEW_PLACES: usize = 2;

/// By rule: whether a test here asks its guard, as well as the step in which it fires.
pub fn guards_asked_twice(chart: &Chart, program: &Program) -> Vec<bool> {
    let mut rules = Vec::new();
    if tests_always(program) {
        rules = rules_of(&program.on_always);
    }
    for stage in &program.tick {
        if let Task::SkipIfIdle { rules: tree, .. } = &stage.task {
            rules.append(&mut rules_of(tree));
        }
    }
    rules.extend(program.hosted.idle_unless.iter().flat_map(|tree| rules_of(tree)));
    let mut is_asked = vec![false; chart.rules.len()];
    for rule in rules {
        is_asked[rule.0] = chart[rule].timer().is_none() && can_be_tested(chart, rule);
    }
    is_asked
}

/// A guard that binds or chooses is asked only where what it finds can be used.
fn can_be_tested(chart: &Chart, rule: RuleId) -> bool {
    chart.used_let_bindings(rule).is_empty() && !chart[rule].may_lack_arm()
}

fn tests_always(program: &Program) -> bool {
    let tests = |stage: &Stage| matches!(stage.settle, Settle::If { always_enabled: true, .. });
    let own = [&program.start, &program.step, &program.tick];
    own.into_iter().chain(&program.hosted.stages).any(|stages| stages.iter().any(tests))
}

/// Whether no `always` can fire. It errs toward no.
pub fn is_settled(operations: &Operations) -> TokenStream {
    let context = &operations.names.context;
    quote!(Self::__is_settled(self, #context))
}

pub fn is_settled_function(operations: &Operations) -> Option<TokenStream> {
    let Operations { chart, program, signatures, .. } = operations;
    tests_always(program).then(|| {
        let tree = Precedence::OuterFirst.tree(chart, StateId::ROOT, &rules_of(&program.on_always));
        let tests = tests(operations, StateId::ROOT, &tree, false);
        let context = signatures.context_to_read();
        quote! {
            #[inline(always)]
            fn __is_settled(&self, #context) -> ::core::primitive::bool { #tests true }
        }
    })
}

/// The code for a machine that counts down only to its earliest deadline.
pub struct Countdown {
    /// Takes `__span` from the countdown and is true, if that doesn't use it up.
    pub count: TokenStream,
    pub catch_up: TokenStream,
    pub restart: TokenStream,
}

/// Takes `__span` from the running timers and is true, unless a rule may fire in that time.
pub struct IdleTest<'a> {
    operations: &'a Operations<'a>,
    tree: &'a [Node],
    /// Only a few timers and the sub-machines can end the idling. The timers are counted down without
    /// asking which are running: a stopped one that comes due costs one cold call, and wraps round.
    counts_all_down: bool,
    /// What is then left of the tree: its sub-machines.
    uses: Vec<Node>,
}

impl<'a> IdleTest<'a> {
    pub fn new(operations: &'a Operations, tree: &'a [Node]) -> Self {
        let Operations { chart, program, storage, .. } = operations;
        let (uses, own): (Vec<_>, Vec<_>) = rules_of(tree)
            .into_iter()
            .partition(|&it| matches!(chart[it].trigger, Trigger::Use(_)));
        let counts_all_down = program.deferred == 0
            && !chart.has_pause()
            && storage.layout.memory.len(Store::Timers) <= FEW_PLACES
            && own.iter().all(|&rule| chart[rule].timer().is_some());
        let uses = Precedence::OuterFirst.tree(chart, StateId::ROOT, &uses);
        Self { operations, tree, counts_all_down, uses }
    }

    pub fn call(&self) -> TokenStream {
        let context = &self.operations.names.context;
        let is_any_stored = (self.operations.program.deferred > 0)
            .then(|| deferring::is_any_stored(self.operations))
            .into_iter();
        quote!(#(!(#is_any_stored) &&)* Self::__wait_if_idle(self, __span, #context))
    }

    pub fn function(&self) -> TokenStream {
        let Operations { names, storage, signatures, .. } = self.operations;
        let body = if self.counts_all_down {
            let places = storage.all_places(Store::Timers);
            let is_due = self.is_any_place_due();
            let count_down = storage.count_down(&places, &quote!(__span));
            let own = quote! {
                let __is_due = #is_due;
                #count_down
                if __is_due { return false; }
            };
            match self.host_arms() {
                Some(arms) if self.hosts_have_no_timers() => {
                    quote!(match &mut self.__state { #arms _ => { #own } })
                }
                Some(arms) => quote!(#own match &mut self.__state { #arms _ => {} }),
                None => {
                    let inside = tests(self.operations, StateId::ROOT, &self.uses, true);
                    quote!(#own #inside)
                }
            }
        } else {
            tests(self.operations, StateId::ROOT, self.tree, true)
        };
        let raw = names.raw_time();
        let context = signatures.context_to_read();
        quote! {
            #[inline]
            fn __wait_if_idle(&mut self, __span: #raw, #context) -> ::core::primitive::bool { #body true }
        }
    }

    /// Where one sub-machine runs at a time, the hosts of the same machine share an arm.
    fn host_arms(&self) -> Option<TokenStream> {
        let Operations { storage, requests, .. } = self.operations;
        let [Node::IfActive(branches)] = &self.uses[..] else { return None };
        let mut arms: Vec<(String, Vec<SubMachineId>)> = Vec::new();
        for branch in branches {
            let id = only_use(storage, branch)?;
            let wait = requests.is_inner_idle(id).to_string();
            match arms.iter_mut().find(|arm| arm.0 == wait) {
                Some(arm) => arm.1.push(id),
                None => arms.push((wait, vec![id])),
            }
        }
        let mut code = TokenStream::new();
        for (_, ids) in &arms {
            let patterns = ids.iter().map(|&id| storage.sub_machine_pattern(id));
            let is_idle = requests.is_inner_idle(ids[0]);
            let clock = storage.sub_machine_clock(ids[0]);
            let wait = quote!(if !#is_idle { return false; } #clock::pass(__inner, __span););
            append(&mut code, quote!(#(#patterns)|* => { #wait }));
        }
        Some(code)
    }

    /// Whether none of the machine's own timers can run while a sub-machine does.
    fn hosts_have_no_timers(&self) -> bool {
        let chart = self.operations.chart;
        let may_have_timer = |state: StateId| {
            let is_timer = |&rule: &RuleId| chart[rule].timer().is_some();
            chart[state].is_parallel() || chart[state].rules.iter().any(is_timer)
        };
        chart.sub_machines.iter().all(|it| !chart.lineage(it.host).any(may_have_timer))
    }

    pub fn countdown(&self) -> Option<Countdown> {
        let Operations { names, storage, .. } = self.operations;
        let (private, raw) = (&names.private, names.raw_time());
        Some(Countdown {
            catch_up: storage.catch_up()?,
            count: quote!(#private::count_down(&mut self.__countdown[0], __span)),
            restart: quote! {
                let __earliest = #private::least(Self::__running(self));
                self.__countdown = [::core::option::Option::unwrap_or(__earliest, #raw::MAX); 2];
            },
        })
    }

    fn is_any_place_due(&self) -> TokenStream {
        let places = self.operations.storage.all_places(Store::Timers).into_iter().map(number);
        any(&Vec::from_iter(places.map(|place| quote!(self.__timers[#place] <= __span))))
    }

    /// Returns `false` if a rule may fire within `__span`. A host then lets the time pass.
    pub fn without_waiting(&self) -> TokenStream {
        if !self.counts_all_down {
            return tests(self.operations, StateId::ROOT, self.tree, false);
        }
        let is_due = self.is_any_place_due();
        let inside = tests(self.operations, StateId::ROOT, &self.uses, false);
        quote!(if #is_due { return false; } #inside)
    }

    /// Gives back what the test has taken from the timers, in a tick that is not idle.
    pub fn undo(&self) -> Option<TokenStream> {
        let storage = self.operations.storage;
        self.counts_all_down.then(|| {
            let places = storage.all_places(Store::Timers);
            storage.update(Store::Timers, &places, &quote!(wrapping_add), &quote!(__span))
        })
    }
}

/// Returns `false` if one of these rules may fire. A timer is counted down only once every test has
/// passed, so those in regions wait for the end of their outermost parallel state.
fn tests(operations: &Operations, state: StateId, tree: &[Node], counts_down: bool) -> TokenStream {
    let storage = operations.storage;
    let mut code = TokenStream::new();
    let mut counted = Vec::new();
    for node in tree {
        match node {
            Node::Rules(rules) => {
                append(&mut code, storage.unless_done(state, own_tests(operations, rules)));
                counted.extend_from_slice(rules);
            }
            Node::IfActive(branches) => {
                let inner = |it: &Branch<Node>| tests(operations, it.state, &it.body, counts_down);
                append(&mut code, if_active_sharing(storage, state, branches, &inner));
            }
            Node::Regions(regions) => {
                for region in regions {
                    append(&mut code, tests(operations, region.state, &region.body, false));
                }
                if counts_down {
                    counted.append(&mut rules_of(std::slice::from_ref(node)));
                }
            }
            Node::IfEvent(_) | Node::IfFailedIn(_) | Node::Gather(_) => {}
        }
    }
    if counts_down {
        let mut places = Vec::new();
        let mut sub_machines = Vec::new();
        for rule in counted {
            if let Some(place) = storage.layout.memory.timers.of(rule) {
                insert_sorted(&mut places, place);
            } else if let Trigger::Use(id) = storage.chart[rule].trigger {
                sub_machines.push(id);
            }
        }
        append(&mut code, storage.pass_inside(&sub_machines, &quote!(__span)));
        append(&mut code, storage.count_down(&places, &quote!(__span)));
    }
    code
}

fn own_tests(operations: &Operations, rules: &[RuleId]) -> TokenStream {
    let mut due = TokenStream::new();
    let mut always = Vec::new();
    let mut when = Vec::new();
    for &rule in rules {
        match operations.chart[rule].trigger {
            Trigger::Always => always.push(test(operations, rule)),
            Trigger::When => when.push(test(operations, rule)),
            Trigger::Use(id) => {
                let is_idle = operations.requests.is_idle(id);
                append(&mut due, quote!(if !#is_idle { return false; }));
            }
            _ => {
                let is_due = operations.storage.is_due_within(rule, &quote!(__span));
                append(&mut due, quote!(if #is_due { return false; }));
            }
        }
    }
    quote!(#due #(#always)else* #(#when)else*)
}

fn test(operations: &Operations, rule: RuleId) -> TokenStream {
    if !can_be_tested(operations.chart, rule) {
        return quote!(if true {
            return false;
        });
    }
    let guard = operations.code.guard(rule).unwrap_or_else(|| quote!(true));
    let is_running = operations.is_running(rule).into_iter();
    let guard = quote!(#(#is_running &&)* #guard);
    match operations.holds(rule) {
        Some(holds) => quote!(if #guard { if !(#holds) { return false; } }),
        None => quote!(if #guard { return false; }),
    }
}
