//! A function for each of the program's routines.

use fsm_core::chart::{HistoryId, StateId};
use fsm_core::program::{Op, Routine, RoutineKind};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Operations;
use super::prepare::{Builder, Needs};
use crate::emit::rust::{append, match_some, number, some, tuple};
use crate::emit::signatures::Level;
use crate::emit::storage::{Storage, store_name};
use crate::layout::{Part, Store};

pub fn name(storage: &Storage, routine: &Routine) -> Ident {
    let verb = match routine.kind {
        RoutineKind::Exits => "exits_in",
        RoutineKind::Entries => "entries_in",
        RoutineKind::DefaultEntries => "first_entries_in",
        RoutineKind::OpenExits => "open_exits_in",
        RoutineKind::MissingEntries => "missing_entries_in",
        RoutineKind::UnopenedEntries => "unopened_entries_in",
        RoutineKind::RememberInside => "remember_inside",
        RoutineKind::RememberAll => "remember_all",
        RoutineKind::MakeDefault => "default",
        RoutineKind::Restore(history) => {
            return format_ident!("__restore_{}", storage.layout.stems.histories[history.0]);
        }
    };
    format_ident!("__{verb}_{}", storage.stem(routine.state))
}

/// Also finds what each routine needs to be lent, before any that calls it is printed.
pub fn functions(operations: &mut Operations) -> TokenStream {
    let mut functions = TokenStream::new();
    for routine in &operations.program.routines {
        let mut needs = Needs::default();
        if !routine.body.is_empty() {
            append(&mut functions, function(operations, routine, &mut needs));
        }
        operations.needs.push(needs);
    }
    functions
}

fn function(operations: &Operations, routine: &Routine, needs: &mut Needs) -> TokenStream {
    let Operations { storage, signatures, .. } = operations;
    let name = name(storage, routine);
    match routine.kind {
        RoutineKind::Exits
        | RoutineKind::Entries
        | RoutineKind::DefaultEntries
        | RoutineKind::OpenExits
        | RoutineKind::MissingEntries
        | RoutineKind::UnopenedEntries => {
            let head = signatures.method(&name, &quote!(), Level::Routine, &quote!());
            let body = operations.print(&routine.body);
            let ok = signatures.ok(quote!());
            let inline = signatures.inline_hint();
            quote!(#inline #head { #body #ok })
        }
        RoutineKind::RememberInside | RoutineKind::RememberAll => {
            let mut records = TokenStream::new();
            for op in &routine.body {
                if let Op::Remember(history) = *op {
                    append(&mut records, record(storage, history));
                }
            }
            let ty = storage.store_type(Store::History);
            quote!(#[inline] fn #name(&self, __history: &mut #ty) { #records })
        }
        RoutineKind::MakeDefault | RoutineKind::Restore(_) => {
            let mut builder = Builder::without_machine(operations);
            let body = signatures.ok(builder.block(routine.state, &routine.body));
            *needs = builder.needs;
            constructor(operations, &name, routine.state, needs, &body)
        }
    }
}

/// A function that comes to the parts inside `state`.
fn constructor(
    Operations { storage, signatures, code, .. }: &Operations,
    name: &Ident,
    state: StateId,
    needs: &Needs,
    body: &TokenStream,
) -> TokenStream {
    let mut parameters = signatures.context_parameter(None).unwrap_or_default();
    for &field in &needs.fields {
        let name = storage.old_field(field);
        let ty = storage.part_type(Part::Field(field));
        append(&mut parameters, quote!(#name: &mut #ty,));
    }
    for &reading in &needs.readings {
        let parameter = code.reading_parameter(reading);
        append(&mut parameters, quote!(#parameter,));
    }
    for &store in &needs.drafts {
        let name = store_name(store);
        let ty = storage.store_type(store);
        append(&mut parameters, quote!(#name: &mut #ty,));
    }
    let mut types = Vec::new();
    for part in storage.layout.parts_inside(state) {
        types.push(storage.part_type(part));
    }
    let returns = signatures.returns(&if types.is_empty() { quote!() } else { tuple(&types) });
    let asyncness = signatures.asyncness().filter(|_| needs.awaits);
    quote!(#[inline] #asyncness fn #name(#parameters) #returns { #body })
}

/// Brings one history up to date in the draft `__history`.
fn record(storage: &Storage, history: HistoryId) -> TokenStream {
    let chart = storage.chart;
    let parent = chart[history].parent;
    let (first, lanes) = &storage.layout.memory.histories[history.0];
    let mut code = TokenStream::new();
    if chart[parent].is_compound() && !chart[history].deep {
        let place = number(*first);
        for &child in &chart[parent].children {
            let pattern = storage.pattern(child, &[]);
            let child = some(storage.names.state_path(child));
            append(&mut code, quote!(#pattern => __history[#place] = #child,));
        }
        return match_some(&quote!(self.__state), code);
    }
    for (at, &lane) in lanes.iter().enumerate() {
        let place = number(first + at);
        let leaf = storage.lane_leaf(lane);
        append(&mut code, quote!(__history[#place] = #leaf;));
    }
    let is_active = storage.is_any_active(&[parent]);
    quote!(if #is_active { #code })
}
