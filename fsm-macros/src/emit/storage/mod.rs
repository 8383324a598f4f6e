//! How a machine is stored: its private types, and the code that reaches into them.

mod deferred;
mod members;
mod patterns;
mod pauses;
mod payloads;
mod sub_machines;
mod timers;
mod types;

use fsm_core::chart::{Chart, StateId};
use fsm_core::program::Program;
use proc_macro2::TokenStream;
use quote::quote;

pub use self::patterns::store_name;
pub use self::payloads::{PayloadField, StoredVariant};
use super::names::Names;
use crate::layout::Layout;

pub struct Storage<'a> {
    pub chart: &'a Chart,
    pub names: &'a Names<'a>,
    pub layout: Layout<'a>,
    pub has_defer: bool,
}

/// How a piece of code sees the context and the fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl Access {
    pub fn borrow(self) -> TokenStream {
        if self == Self::Write { quote!(&mut) } else { quote!(&) }
    }
}

impl<'a> Storage<'a> {
    pub fn new(names: &'a Names, program: &Program) -> Self {
        Self {
            chart: names.chart,
            names,
            layout: Layout::new(names.chart, program),
            has_defer: program.deferred > 0,
        }
    }

    pub fn stem(&self, state: StateId) -> &str {
        &self.layout.stems.states[state.0]
    }
}
