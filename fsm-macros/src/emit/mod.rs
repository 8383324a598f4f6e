//! Prints a machine as Rust: its types from the chart and the layout, and its functions from the
//! program. Nothing here decides in which order things happen.
//!
//! Each piece of the user's code is written once, as the user's own tokens. Everything around it
//! has the macro's hygiene, a name that starts with `__` and absolute paths. Functions are called
//! by path, since any trait in scope could capture a method call.

mod api;
mod calls;
mod events;
mod generics;
mod marks;
mod names;
mod requests;
mod rust;
mod signatures;
mod step;
mod storage;
mod user_code;

use fsm_core::Machine;
use fsm_core::syntax::tree;
use proc_macro2::TokenStream;
use quote::quote;

use self::events::Events;
use self::names::Names;
use self::requests::Requests;
use self::signatures::Signatures;
use self::step::Operations;
use self::storage::Storage;
use self::user_code::UserCode;
use crate::editor;

/// The top-level items of one machine. Given its syntax tree, an outline for the editor comes first.
pub fn items(
    machine: &Machine,
    tree: Option<&tree::State>,
    runtime: &TokenStream,
) -> Vec<TokenStream> {
    let Machine { chart, program, .. } = machine;
    let names = Names::new(chart, runtime);
    let events = Events::new(&names);
    let storage = Storage::new(&names, program);
    let signatures = Signatures::new(&names, &events, program);
    let requests = Requests::new(program, &storage, &signatures);
    let has_bodies = machine.can_be_generated() && !editor::is_rust_analyzer();

    let mut items = Vec::new();
    items.extend(tree.map(|root| user_code::outline(&signatures, root)));
    items.extend(storage.types(machine));
    items.extend(api::event_enums(chart));
    items.extend(storage.stored_enum(&events));
    items.extend(storage.inner_marks_struct());
    items.extend(api::state_enum(&names, &machine.plan));
    let public = api::calls(machine, &storage, &signatures, has_bodies);
    let queries = api::queries(&storage, program);
    items.push(generics::inherent_impl(chart, quote!(#public #queries)));
    let mut functions = TokenStream::new();
    let mut hosted = None;
    if has_bodies {
        let is_asked_twice = calls::guards_asked_twice(chart, program);
        let code = UserCode::new(&storage, &signatures, &requests, is_asked_twice);
        let (operations, routines) = Operations::new(program, &code);
        let (calls, bodies) = calls::functions(&operations);
        let user_functions = code.functions();
        functions = quote!(#calls #routines #user_functions);
        hosted = Some(bodies);
    }
    let hidden = api::hidden_methods(&storage, &signatures, hosted);
    items.push(generics::inherent_impl(chart, quote!(#functions #hidden)));
    items.extend(api::sub_machine_traits(&storage, &requests));
    items.extend(api::prelude_traits(program, &signatures));
    items.extend(api::runtime_traits(machine, &storage, &signatures));
    items.extend(api::derives(&storage));
    items
}
