//! Lets time pass, and fires the timers that come due.

use fsm_core::chart::{RuleId, StateId, SubMachineId, Trigger};
use fsm_core::hash::Map;
use fsm_core::program::{Branch, Node, Op, Precedence, Request, Timer, rules_of};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::outcome::CallOutcome;
use super::{sub_machines, triggers};
use crate::emit::rust::{append, ident, match_some, none, number, some};
use crate::emit::signatures::Body;
use crate::emit::step::{Arm, Builder, Operations, Picker};
use crate::emit::storage::Storage;
use crate::layout::Store;

const ON_TIMER: &str = "__on_timer";

/// All that the passing of `span` does, besides counting the timers down.
pub fn waited(operations: &Operations, outcome: &CallOutcome, span: &TokenStream) -> TokenStream {
    let ages = operations.storage.grow_older(span);
    let note = outcome.note_time(span);
    quote!(#ages __O::waited(__observer, #span); #note)
}

/// Goes from deadline to deadline through `__span`. `then` follows each time that anything happens.
pub fn stage(
    operations: &Operations,
    outcome: &CallOutcome,
    settles_after_waiting: bool,
    then: &TokenStream,
) -> TokenStream {
    let Operations { chart, names, storage, .. } = operations;
    let pass = |span: &TokenStream| {
        let count_down = storage.count_down(&storage.all_places(Store::Timers), span);
        let inside = storage.pass_inside(&Vec::from_iter(chart.sub_machine_ids()), span);
        let waited = waited(operations, outcome, span);
        quote!(#count_down #inside #waited)
    };
    let pass_rest = pass(&quote!(__span));
    let Some(search) = search(operations) else {
        let then = settles_after_waiting.then_some(then);
        return quote!(#pass_rest #then);
    };
    let raw = names.raw_time();
    let pass_wait = pass(&quote!(__wait));
    let wait = quote!(__span = #raw::wrapping_sub(__span, __wait); #pass_wait);
    let slot = some(quote!(__slot));
    let unless_due = quote!(let #slot = __due else { break };);
    let fire = fire_slot(operations, outcome);
    if settles_after_waiting && !chart.sub_machines.is_empty() {
        // Where nothing could settle after the wait, what was found is still the first timer.
        let can_settle = operations.requests.can_any_settle();
        quote!(loop {
            #search
            let __has_waited = __wait > 0;
            if __has_waited { #wait }
            if !(__has_waited && (#can_settle)) { #unless_due #fire }
            #then
        })
    } else if settles_after_waiting {
        quote!(loop { #search if __wait > 0 { #wait } else { #unless_due #fire } #then })
    } else {
        quote!(loop { #search #unless_due #wait #fire #then } #pass_rest)
    }
}

/// Fires the first timer that is due, for a host.
pub fn fire_due(operations: &Operations, outcome: &CallOutcome) -> TokenStream {
    let Some(search) = search(operations) else { return TokenStream::new() };
    let raw = operations.names.raw_time();
    let slot = some(quote!(__slot));
    let fire = fire_slot(operations, outcome);
    quote!(let __span: #raw = 0; #search if let #slot = __due { #fire })
}

/// Declares the first deadline within `__span`: `__wait` until it, and its slot as `__due`. The slots are
/// the timers' places, and then one for each sub-machine.
fn search(Operations { chart, program, storage, .. }: &Operations) -> Option<TokenStream> {
    let deadlines = program.deadlines(chart);
    let tree = Precedence::OuterFirst.tree(chart, StateId::ROOT, &deadlines);
    let search = find_due(storage, StateId::ROOT, &tree);
    let none = none();
    (!deadlines.is_empty()).then(|| quote!(let (mut __due, mut __wait) = (#none, __span); #search))
}

fn slot_of(storage: &Storage, id: SubMachineId) -> Literal {
    number(storage.layout.memory.len(Store::Timers) + id.0)
}

fn fire_slot(operations: &Operations, outcome: &CallOutcome) -> TokenStream {
    let Operations { chart, storage, .. } = operations;
    let own = storage
        .has_timers()
        .then(|| outcome.count_step(&triggers::take_step(operations, ON_TIMER, &quote!(__slot,))));
    if chart.sub_machines.is_empty() {
        return own.unwrap_or_default();
    }
    let mut arms = TokenStream::new();
    for ids in Vec::from_iter(chart.sub_machine_ids()).chunk_by(|&a, &b| storage.are_alike(a, b)) {
        let ask = |id| sub_machines::ask(operations, outcome, id, Request::Timer);
        let ask = match *ids {
            [only] => ask(only),
            _ => {
                let arms = ids.iter().map(|&id| storage.state_arm(&[chart[id].host], &ask(id)));
                match_some(&quote!(self.__state), arms.collect())
            }
        };
        let slots = ids.iter().map(|&id| slot_of(storage, id));
        append(&mut arms, quote!(#(#slots)|* => { #ask }));
    }
    quote!(match __slot { #arms _ => { #own } })
}

/// Lowers `__wait` to the first deadline. The timers are asked backwards, so the first wins a tie.
fn find_due(storage: &Storage, state: StateId, tree: &[Node]) -> TokenStream {
    let mut code = TokenStream::new();
    for node in tree.iter().rev() {
        match node {
            Node::Rules(rules) => {
                let mut own = TokenStream::new();
                for &rule in rules.iter().rev() {
                    if let Trigger::Use(id) = storage.chart[rule].trigger {
                        append(&mut own, find_due_inside(storage, &[id]));
                        continue;
                    }
                    let place = storage.layout.memory.timers.of(rule).map(number);
                    let is_due = storage.is_due_within(rule, &quote!(__wait));
                    let due = some(&place);
                    append(
                        &mut own,
                        quote!(if #is_due { __due = #due; __wait = self.__timers[#place]; }),
                    );
                }
                append(&mut code, storage.unless_done(state, own));
            }
            Node::IfActive(branches) => {
                let hosted: Vec<_> =
                    branches.iter().filter_map(|it| only_use(storage, it)).collect();
                let others = branches.iter().filter(|it| only_use(storage, it).is_none());
                let inner = |it: &Branch<Node>| find_due(storage, it.state, &it.body);
                append(&mut code, if_active_sharing(storage, state, others, &inner));
                for ids in hosted.chunk_by(|&a, &b| storage.are_alike(a, b)) {
                    append(&mut code, find_due_inside(storage, ids));
                }
            }
            Node::Regions(regions) => {
                for region in regions.iter().rev() {
                    append(&mut code, find_due(storage, region.state, &region.body));
                }
            }
            Node::IfEvent(_) | Node::IfFailedIn(_) | Node::Gather(_) => {}
        }
    }
    code
}

/// The same for sub-machines that are alike. The slot of one stands for all.
fn find_due_inside(storage: &Storage, ids: &[SubMachineId]) -> TokenStream {
    let clock = storage.sub_machine_clock(ids[0]);
    let left = some(quote!(__left));
    let due = some(slot_of(storage, ids[0]));
    let find = quote! {
        match #clock::due(__inner) { #left if __left <= __wait => { __due = #due; __wait = __left; } _ => {} }
    };
    storage.if_any_runs(ids, &quote!(&), &find)
}

/// The branch's sub-machine, if it has nothing else.
pub fn only_use(storage: &Storage, branch: &Branch<Node>) -> Option<SubMachineId> {
    let [Node::Rules(rules)] = &branch.body[..] else { return None };
    let [only] = rules[..] else { return None };
    let Trigger::Use(id) = storage.chart[only].trigger else { return None };
    Some(id)
}

/// Runs the branch whose state is active. Those with only timers, in the same places, share an arm.
pub fn if_active_sharing<'b>(
    storage: &Storage,
    parent: StateId,
    branches: impl IntoIterator<Item = &'b Branch<Node>>,
    code: &dyn Fn(&Branch<Node>) -> TokenStream,
) -> TokenStream {
    let chart = storage.chart;
    let memory = &storage.layout.memory;
    let mut arms: Vec<(Vec<StateId>, TokenStream)> = Vec::new();
    let mut arm_of = Map::default();
    for branch in branches {
        let places = |&rule: &RuleId| Some((memory.timers.of(rule)?, memory.spent.of(rule)));
        let shared: Option<Vec<_>> = match &branch.body[..] {
            [Node::Rules(rules)] => rules.iter().map(places).collect(),
            _ => None,
        };
        let key = shared.map(|places| (places, chart.pause_around(branch.state)));
        let arm = key.map_or(arms.len(), |key| *arm_of.entry(key).or_insert(arms.len()));
        if arm == arms.len() {
            arms.push((Vec::new(), code(branch)));
        }
        arms[arm].0.push(branch.state);
    }
    if let [(states, code)] = &arms[..]
        && *states == chart[parent].children
    {
        return code.clone();
    }
    let mut printed = TokenStream::new();
    for (states, code) in &arms {
        append(&mut printed, storage.state_arm(states, code));
    }
    match_some(&quote!(self.__state), printed)
}

pub fn functions(operations: &Operations) -> TokenStream {
    let Operations { chart, program, storage, signatures, .. } = operations;
    if program.timers.is_empty() {
        return TokenStream::new();
    }
    let mut picker = Picker::new(operations, ON_TIMER, false);
    let mut places = TokenStream::new();
    for (place, users) in storage.layout.memory.timers.users.iter().enumerate() {
        let mut arms = Vec::new();
        for timer in users.iter().filter_map(|&rule| program.timer(rule)) {
            let state = chart[timer.rule].source;
            arms.push(Arm { state, rules: 1, code: fire(&mut picker, timer) });
        }
        let fire = if let [only] = &arms[..] { only.code.clone() } else { picker.if_active(arms) };
        let place = number(place);
        append(&mut places, quote!(#place => { #fire }));
    }
    let fire = match_some(&quote!(__slot), places);
    let ignored = signatures.ok(signatures.ignored());
    let own = quote!(__slot: ::core::primitive::usize,);
    let on_timer = signatures.step_method(&ident(ON_TIMER), &own, &quote!(#fire #ignored));
    let parts = picker.parts;
    let due_timer = due_timer_function(operations);
    quote!(#on_timer #(#parts)* #due_timer)
}

fn fire(picker: &mut Picker, timer: &Timer) -> TokenStream {
    let operations = picker.operations;
    let at_once = |ops: &[Op]| {
        let mut builder = Builder::new(operations, Body::Step);
        builder.age = operations.storage.layout.memory.ages.of(operations.chart[timer.rule].source);
        builder.add(ops);
        let statements = builder.with_fields_lent();
        let assignments = builder.assign_to(&quote!(self));
        quote!(#statements #assignments)
    };
    let when_due = at_once(&timer.when_due);
    let step = match &timer.on_timeout {
        Some(tree) => picker.tree(tree),
        None => picker.fire_first(&[timer.rule]),
    };
    let if_refused = at_once(&timer.if_refused);
    quote!(#when_due #step #if_refused)
}

/// A function of the machine, for the report of an overrun: the position of a timer's transition,
/// if it is due though no time has passed.
pub fn due_timer(Operations { chart, program, .. }: &Operations) -> TokenStream {
    if program.timers.iter().any(|timer| chart.may_be_zero(timer.rule)) {
        return quote!(Self::__due_timer);
    }
    let none = none();
    quote!(|_| #none)
}

fn due_timer_function(Operations { chart, program, storage, .. }: &Operations) -> TokenStream {
    let mut tests = TokenStream::new();
    for timer in program.timers.iter().filter(|timer| chart.may_be_zero(timer.rule)) {
        let is_running = storage.is_any_running(&[chart[timer.rule].source]);
        let is_due = storage.is_due_within(timer.rule, &quote!(0));
        let named = timer.on_timeout.as_deref().map(rules_of);
        let Some(&rule) = named.as_ref().map_or(Some(&timer.rule), |rules| rules.first()) else {
            continue;
        };
        let found = some(number(program.arms(rule).start));
        append(&mut tests, quote!(if #is_running && #is_due { return #found; }));
    }
    if !program.timers.iter().any(|timer| chart.may_be_zero(timer.rule)) {
        return tests;
    }
    let none = none();
    quote! {
        #[inline]
        fn __due_timer(&self) -> ::core::option::Option<::core::primitive::usize> { #tests #none }
    }
}
