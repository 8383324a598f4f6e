//! The marks that a call keeps in `__recovery`, and which states have finished by them.
//!
//! The bits are, in order: the states that are not open, the sub-machines that are not, the rules that
//! are cancelled, and the sub-machines that have been made anew.

use std::ops::Range;

use fsm_core::chart::{Chart, RuleId, StateId, SubMachineId};
use fsm_core::program::Program;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::rust::{any, append, number};
use super::signatures::Signatures;
use super::storage::Storage;

const BITS: usize = u32::BITS as usize;

pub struct Marks<'a> {
    chart: &'a Chart,
    program: &'a Program,
    storage: &'a Storage<'a>,
    states: &'a [StateId],
    rules: &'a [RuleId],
}

/// The length of the array that holds a program's marks.
pub fn words(program: &Program) -> Literal {
    let own = program.marks.as_ref().map_or(0, |it| it.states.len() + it.rules.len());
    number((own + 2 * program.hosts.len()).div_ceil(BITS))
}

impl<'a> Marks<'a> {
    pub fn new(program: &'a Program, storage: &'a Storage) -> Self {
        let marks = program.marks.as_ref();
        let states = marks.map_or(&[][..], |it| &it.states);
        let rules = marks.map_or(&[][..], |it| &it.rules);
        Self { chart: storage.chart, program, storage, states, rules }
    }

    pub fn of_state(&self, state: StateId) -> Range<usize> {
        self.of_states(state.0..state.0 + 1)
    }

    pub fn of_sub_machine(&self, id: SubMachineId) -> Range<usize> {
        self.states.len() + id.0..self.states.len() + id.0 + 1
    }

    pub fn of_rule(&self, rule: RuleId) -> Range<usize> {
        self.of_rules(&|rule| rule.0, rule.0..rule.0 + 1)
    }

    pub fn of_new_sub_machine(&self, id: SubMachineId) -> Range<usize> {
        self.as_new(self.of_sub_machine(id))
    }

    fn of_states(&self, states: Range<usize>) -> Range<usize> {
        let before = |state| self.states.partition_point(|it| it.0 < state);
        before(states.start)..before(states.end)
    }

    fn of_sub_machines(&self, hosts: Range<usize>) -> Range<usize> {
        let before =
            |state| self.states.len() + self.program.hosts.partition_point(|it| it.state.0 < state);
        before(hosts.start)..before(hosts.end)
    }

    fn of_rules(&self, key: &dyn Fn(RuleId) -> usize, keys: Range<usize>) -> Range<usize> {
        let first = self.states.len() + self.program.hosts.len();
        let before = |end| first + self.rules.partition_point(|&it| key(it) < end);
        before(keys.start)..before(keys.end)
    }

    fn as_new(&self, sub_machines: Range<usize>) -> Range<usize> {
        let distance = self.program.hosts.len() + self.rules.len();
        sub_machines.start + distance..sub_machines.end + distance
    }

    pub fn close_all(&self) -> TokenStream {
        self.set(0..self.states.len() + self.program.hosts.len(), true)
    }

    /// The states inside `domain` are new.
    pub fn renew(&self, domain: StateId) -> TokenStream {
        let chart = self.chart;
        let inside = domain.0 + 1..chart[domain].end.0;
        let sub_machines = self.of_sub_machines(inside.clone());
        let mut code = self.set(self.of_states(inside.clone()), true);
        append(&mut code, self.set(sub_machines.clone(), true));
        if chart.signature.error.is_some() {
            let private = &self.storage.names.private;
            append(&mut code, self.set(self.of_rules(&|it| chart[it].source.0, inside), false));
            append(&mut code, self.set(self.as_new(sub_machines), true));
            append(&mut code, quote!(#private::Marker::note_written(__recovery);));
        }
        code
    }

    pub fn set(&self, mut marks: Range<usize>, is_set: bool) -> TokenStream {
        let private = &self.storage.names.private;
        let mut code = TokenStream::new();
        while !marks.is_empty() {
            let count = marks.len().min(BITS - marks.start % BITS);
            let word = number(marks.start / BITS);
            let mask = Literal::u32_unsuffixed(u32::MAX >> (BITS - count) << (marks.start % BITS));
            append(&mut code, quote!(#private::Marker::mark(__recovery, #word, #mask, #is_set);));
            marks.start += count;
        }
        code
    }

    /// `None` for what is never marked.
    pub fn is_set(&self, mark: Range<usize>) -> Option<TokenStream> {
        if mark.is_empty() {
            return None;
        }
        let private = &self.storage.names.private;
        let word = number(mark.start / BITS);
        let mask = Literal::u32_unsuffixed(1 << (mark.start % BITS));
        Some(quote!(#private::Marker::is_marked(__recovery, #word, #mask)))
    }

    pub fn has_finished(&self, state: StateId) -> TokenStream {
        let Self { chart, storage, .. } = self;
        if chart[state].is_parallel() {
            let function = self.has_finished_function(state);
            let recovery = self.program.marks.as_ref().map(|_| quote!(__recovery));
            return quote!(Self::#function(self, #recovery));
        }
        if let Some(id) = chart[state].sub_machine {
            let is_closed = self.is_set(self.of_sub_machine(id));
            let is_done =
                storage.with_sub_machine(id, &storage.is_sub_machine_done(id), &quote!(false));
            return quote!((!#is_closed && #is_done));
        }
        let mut finals = chart[state].children.clone();
        finals.retain(|&child| chart[child].is_final());
        if self.program.marks.is_none() {
            return storage.is_any_active(&finals);
        }
        let mut tests = Vec::new();
        for state in finals {
            let is_active = storage.is_any_active(&[state]);
            let is_closed = self.is_set(self.of_state(state));
            tests.push(quote!(#is_active && !#is_closed));
        }
        let has_finished = any(&tests);
        quote!((#has_finished))
    }

    fn has_finished_function(&self, parallel: StateId) -> Ident {
        format_ident!("__has_finished_{}", self.storage.stem(parallel))
    }

    /// The functions that tell whether parallel states have finished.
    pub fn functions(&self, signatures: &Signatures) -> TokenStream {
        let mut functions = TokenStream::new();
        let mut is_written = vec![false; self.chart.states.len()];
        let recovery = signatures.recovery_type().map(|ty| quote!(__recovery: &#ty));
        for branch in &self.program.on_done {
            self.add_has_finished(branch.state, &recovery, &mut is_written, &mut functions);
        }
        functions
    }

    fn add_has_finished(
        &self,
        state: StateId,
        recovery: &Option<TokenStream>,
        is_written: &mut [bool],
        to: &mut TokenStream,
    ) {
        if !self.chart[state].is_parallel() || std::mem::replace(&mut is_written[state.0], true) {
            return;
        }
        let mut regions = Vec::new();
        for &region in &self.chart[state].children {
            self.add_has_finished(region, recovery, is_written, to);
            regions.push(self.has_finished(region));
        }
        let name = self.has_finished_function(state);
        append(
            to,
            quote!(#[inline] fn #name(&self, #recovery) -> ::core::primitive::bool { #(#regions)&&* }),
        );
    }
}
