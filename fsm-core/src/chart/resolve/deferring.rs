//! Finds the events that a machine must be able to store.

use proc_macro2::TokenTree;
use quote::ToTokens;

use super::Resolver;
use crate::chart::{Alternative, EventId, EventType, Pattern};
use crate::diagnostic::Location;
use crate::tokens;

impl Resolver<'_> {
    /// Notes what a `defer` with this pattern may store, and refuses what borrows.
    pub(super) fn defer(&mut self, pattern: &Pattern) {
        let at = Location::from(&pattern.tokens[..]);
        for alternative in &pattern.alternatives {
            let named = match *alternative {
                Alternative::Variant { event, .. } => Some(event),
                _ => None,
            };
            if named.is_none_or(|event| self.chart[event].declaration.is_none()) {
                self.defer_existing(at);
            }
            for event in self.chart.event_ids() {
                if named.map_or(!self.chart[event].is_internal, |named| named == event) {
                    self.defer_declared(event, at);
                }
            }
        }
    }

    fn defer_existing(&mut self, at: Location) {
        let Some(EventType::Existing(ty)) = &self.chart.signature.events else { return };
        if self.borrows(ty, true) {
            let message = format!("a `{}` can't be deferred, since it borrows", tokens::print(ty));
            let help = "take the event with `on`, and raise an internal event that owns its data: that can be deferred";
            self.error(at, message, help);
        }
    }

    fn defer_declared(&mut self, event: EventId, at: Location) {
        let Some(variant) = &self.chart[event].declaration else { return };
        if self.chart[event].is_deferred {
            return;
        }
        if self.borrows(&Vec::from_iter(variant.fields.to_token_stream()), false) {
            let message = format!("`{}` can't be deferred, since it borrows", variant.ident);
            self.error(
                at,
                message,
                "a stored event outlives its call: let its payload own its data",
            );
            return;
        }
        self.chart[event].is_deferred = true;
    }

    /// Whether a type has a lifetime that ends with a call. Only an existing enum's type can name the
    /// machine's own lifetimes.
    fn borrows(&self, ty: &[TokenTree], sees_machine: bool) -> bool {
        (0..ty.len()).any(|at| match (&ty[at], ty.get(at + 1)) {
            (TokenTree::Group(group), _) => self.borrows(&tokens::contents(group), sees_machine),
            (tick, Some(TokenTree::Ident(name))) if tokens::is_punct(Some(tick), '\'') => {
                let mut own = self.chart.signature.generics.lifetimes();
                name != "static" && !(sees_machine && own.any(|it| it.lifetime.ident == *name))
            }
            (and, next) => {
                sees_machine && tokens::is_punct(Some(and), '&') && !tokens::is_punct(next, '\'')
            }
        })
    }
}
