//! Stores deferred events, and offers them again.

use proc_macro2::TokenStream;
use quote::quote;

use super::triggers;
use crate::emit::rust::{none, some};
use crate::emit::step::Operations;

/// `fn __defer`, which stores an event for which these rules were picked.
pub fn function(
    Operations { program, names, storage, signatures, .. }: &Operations,
) -> Option<TokenStream> {
    if program.deferred == 0 {
        return None;
    }
    let runtime = names.runtime;
    let private = &names.private;
    let lifetimes = signatures.events.lifetimes();
    let observer = signatures.observer_type();
    let event = signatures.events.ty();
    let stored = storage.stored_type();
    let found = some(quote!(__stored));
    Some(quote! {
        fn __defer<#(#lifetimes,)* #observer>(
            &mut self,
            __event: #event,
            __picks: &[::core::primitive::u32],
            __deferral: &mut #private::Deferral,
            __observer: &mut __O,
        ) {
            let #found = <#stored>::from_event(__event) else { return };
            match #private::Deferral::store(__deferral, &mut self.__deferred, __stored) {
                #private::Stored::New => __O::fired_together(__observer, self, __picks),
                #private::Stored::Again => __O::upheld(__observer, __picks),
                #private::Stored::Dropped => __O::overran(__observer, #runtime::Overrun::DeferredFull),
            }
        }
    })
}

pub fn is_any_stored(operations: &Operations) -> TokenStream {
    let private = &operations.names.private;
    quote!(#private::Deferred::count(&self.__deferred) > 0)
}

/// Comes to the outcome of the oldest stored event that is not deferred again, or else to `otherwise`.
pub fn release(operations: &Operations, otherwise: &TokenStream) -> TokenStream {
    let private = &operations.names.private;
    let stored = operations.storage.stored_type();
    let found = some(quote!(__stored));
    let released = some(quote!(__stepped));
    let none = none();
    let step = triggers::on_event(operations);
    quote!({
        let mut __place = 0;
        let __released = loop {
            let #found = #private::Deferred::take_from(&mut self.__deferred, &mut __place) else { break #none };
            let __event = <#stored>::into_event(__stored);
            #private::Deferral::begin_offer(__deferral, __place);
            let __stepped = #step;
            if #private::Deferral::end_offer(__deferral) { break #released; }
            __place = ::core::primitive::usize::wrapping_add(__place, 1);
        };
        match __released { #released => __stepped, #none => #otherwise }
    })
}
