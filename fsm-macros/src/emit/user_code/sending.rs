//! Shows an action its state's sub-machine, and lets it `send!`.

use fsm_core::chart::{Code, StateId, SubMachineId};
use proc_macro2::TokenStream;
use quote::quote;

use super::UserCode;

#[derive(Default)]
pub struct Sending {
    /// Statements for before the fields are lent, and for after.
    pub before: TokenStream,
    pub after: TokenStream,
}

impl UserCode<'_> {
    /// For code that is lent its fields as `&mut`.
    pub(super) fn sending(&self, code: &Code, state: StateId) -> Sending {
        let chart = self.chart;
        let is_used = |&id: &SubMachineId| code.fields.iter().any(|it| it.0 == chart[id].field);
        let Some(id) = chart[state].sub_machine.filter(is_used) else {
            return Sending::default();
        };
        let name = &chart[chart[id].field].ident;
        if code.sends.is_empty() {
            return Sending { after: quote!(let #name = &*#name;), ..Sending::default() };
        }
        let private = &self.names.private;
        let inner = quote!(#private::ReadOnly::to_send(&mut *#name));
        let send = self.requests.send(id, &inner, &quote!($event), self.context_variable(code));
        // A macro's names keep their meaning, whatever variables the action declares later.
        let after = quote! {
            let #name = &mut #private::ReadOnly::new(#name);
            macro_rules! __send { ($event:expr) => { #send } }
        };
        Sending { before: self.requests.look_around(id), after }
    }
}
