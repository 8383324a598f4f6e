//! Prints the operations that make the states being entered, without changing the machine.

use fsm_core::chart::{Argument, Delay, FieldId, HistoryId, RuleId, StateId, TargetId, Timer};
use fsm_core::hash::{Map, insert_sorted};
use fsm_core::program::{Branch, CodeId, Op, RoutineId, RoutineKind};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Operations;
use crate::emit::rust::{append, near, none, number, some, tuple};
use crate::emit::signatures::{Body, Level};
use crate::emit::storage::{Access, store_name};
use crate::emit::user_code::{Reading, Value};
use crate::layout::{Part, Store};

/// The value of each part of a state.
pub type Parts = Vec<(Part, TokenStream)>;

/// What making takes from outside.
#[derive(Default)]
pub struct Needs {
    /// Fields of the machine as it stands, to be lent as `&mut` under `Storage::old_field`'s names.
    pub fields: Vec<FieldId>,
    /// Stores of which a draft is to be lent, under the store's own name.
    pub drafts: Vec<Store>,
    /// What is to be looked up in the machine as it stands, into variables.
    pub readings: Vec<Reading>,
    pub awaits: bool,
}

/// A change to one place of a store, to be made with the write.
pub struct Assignment {
    pub store: Store,
    pub place: usize,
    pub value: TokenStream,
}

pub struct Builder<'a> {
    operations: &'a Operations<'a>,
    /// Statements that read the machine. They come before its fields are lent.
    pub reading: TokenStream,
    /// The rest of what can fail.
    pub statements: TokenStream,
    /// `None` where there is no machine, so that assignments go to drafts straight away.
    pub assignments: Option<Vec<Assignment>>,
    /// The variables that the parts and the assignments use.
    pub variables: Vec<Ident>,
    pub needs: Needs,
    /// The old fields that `move` takes.
    pub moved: Vec<FieldId>,
    /// The new fields so far: `None` for one in a variable, else the old field that moves into it.
    fields: Map<FieldId, Option<(FieldId, Span)>>,
    /// The variables of a rule's own arguments.
    pub arguments: Vec<Ident>,
    /// What the statements stand in, and what those arguments do.
    body: Body,
    pub around_arguments: Body,
    /// The place of what `elapsed!()` reads; `None` for a state that is being made.
    pub age: Option<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(operations: &'a Operations, body: Body) -> Self {
        Self {
            assignments: Some(Vec::new()),
            body,
            around_arguments: body,
            ..Self::without_machine(operations)
        }
    }

    pub fn without_machine(operations: &'a Operations) -> Self {
        Self {
            operations,
            reading: TokenStream::new(),
            statements: TokenStream::new(),
            assignments: None,
            variables: Vec::new(),
            needs: Needs::default(),
            moved: Vec::new(),
            fields: Map::default(),
            arguments: Vec::new(),
            body: Body::Fallible,
            around_arguments: Body::Fallible,
            age: None,
        }
    }

    /// Returns the parts that the operations make.
    pub fn add(&mut self, ops: &[Op]) -> Parts {
        let mut parts = Vec::new();
        for op in ops {
            self.add_one(op, &mut parts);
        }
        parts
    }

    fn add_one(&mut self, op: &Op, parts: &mut Parts) {
        let Operations { chart, code, storage, .. } = *self.operations;
        match *op {
            Op::Run(CodeId::Argument(target, field)) => self.argument(target, field),
            Op::Run(CodeId::DefaultArgument(target, field)) => {
                let value = code.default_argument(target, field).map(|it| self.compute(&it));
                self.define(field, &value.unwrap_or_default());
            }
            Op::Run(CodeId::Let(field)) => {
                let literal = || chart[field].initialiser.as_ref().map(|it| code.rewritten(it));
                let value = code.initialiser(field).map(|it| self.compute(&it)).or_else(literal);
                self.define(field, &value.unwrap_or_default());
            }
            Op::StartTimer(rule) => self.start_timer(rule),
            Op::StopTimer(rule) | Op::MakeStopped(rule) => {
                self.assign(Store::Spent, storage.layout.memory.spent.of(rule), quote!(true));
            }
            Op::ResetElapsed(state) => {
                self.assign(Store::Ages, storage.layout.memory.ages.of(state), quote!(0));
            }
            Op::Make(state, ref body) => {
                for &rule in chart[state].rules.iter().filter(|_| !chart.timers.is_empty()) {
                    self.tell_values(rule, &none());
                }
                let inside = self.add(body);
                parts.append(&mut self.assemble(state, inside));
            }
            Op::Call(routine) => parts.append(&mut self.call(routine)),
            Op::Restore { history, ref if_empty, ref otherwise } => {
                let parent = chart[history].parent;
                insert_sorted(&mut self.needs.drafts, Store::History);
                let first = number(storage.layout.memory.histories[history.0].0);
                let none = none();
                let default = self.block(parent, if_empty);
                let remembered = self.block(parent, otherwise);
                let value = quote!(match __history[#first] { #none => #default, _ => #remembered });
                parts.append(&mut self.bind(parent, &value));
            }
            Op::IfRemembered { history, parent, ref children } => {
                parts.append(&mut self.remembered(history, parent, children));
            }
            Op::IfStartingIn(ref branches) => parts.append(&mut self.starting_in(branches)),
            Op::Blame(_) => append(&mut self.reading, self.operations.print_one(op)),
            // The others work on the machine as it stands, and `Operations` prints them.
            _ => {}
        }
    }

    /// The variable for a part that is being made.
    fn variable(&self, part: Part) -> Ident {
        format_ident!("__new{}", self.operations.storage.member(part).to_string()[1..])
    }

    pub fn define(&mut self, field: FieldId, value: &TokenStream) {
        let name = self.variable(Part::Field(field));
        let ty = self.operations.storage.part_type(Part::Field(field));
        append(&mut self.statements, quote!(let mut #name: #ty = #value;));
        self.variables.push(name);
        self.fields.insert(field, None);
    }

    fn argument(&mut self, target: TargetId, field: FieldId) {
        let Operations { chart, code, .. } = *self.operations;
        match *chart.argument(target, field) {
            Argument::Value(ref value) => {
                self.needs.awaits |= code.awaits(value);
                self.define(
                    field,
                    &code.argument(value, chart[target].scope, field, self.around_arguments),
                );
                self.arguments.push(self.variable(Part::Field(field)));
                append(&mut self.reading, std::mem::take(&mut self.statements));
            }
            Argument::Move(from, written) => {
                self.fields.insert(field, Some((from, written)));
                self.moved.push(from);
            }
        }
    }

    fn lend(&mut self, field: FieldId, access: Access) -> TokenStream {
        let (old, span) = match self.fields.get(&field) {
            Some(None) => {
                let borrow = access.borrow();
                let name = self.variable(Part::Field(field));
                return quote!(#borrow #name);
            }
            Some(&Some((from, written))) => (from, near(written)),
            None => (field, Span::call_site()),
        };
        insert_sorted(&mut self.needs.fields, old);
        let mut name = self.operations.storage.old_field(old);
        name.set_span(span);
        match access {
            Access::Read => quote_spanned!(span=> &*#name),
            Access::Write => quote_spanned!(span=> &mut *#name),
        }
    }

    /// Calls a function of the user's code.
    fn compute(&mut self, value: &Value) -> TokenStream {
        let signatures = self.operations.signatures;
        let mut arguments = signatures.arguments(Level::Context);
        for &(field, _) in &value.code.fields {
            let lent = self.lend(field, value.lent_as());
            append(&mut arguments, quote!(#lent,));
        }
        append(&mut arguments, self.readings(&Reading::all_of(value.code)));
        if value.code.uses_elapsed {
            let place = self.age.map(number);
            append(&mut arguments, place.map_or_else(|| quote!(0), |it| quote!(self.__ages[#it])));
        }
        self.needs.awaits |= value.awaits;
        let name = &value.name;
        let finish = value.can_fail.then(|| signatures.finish_call(value.awaits));
        quote!(Self::#name(#arguments) #finish)
    }

    /// The variables of these readings, as arguments.
    fn readings(&mut self, readings: &[Reading]) -> TokenStream {
        let mut arguments = TokenStream::new();
        for &reading in readings {
            insert_sorted(&mut self.needs.readings, reading);
            let variable = reading.variable();
            append(&mut arguments, quote!(#variable,));
        }
        arguments
    }

    /// What `remaining!` says of a named timer in the values that are computed from here on.
    fn tell_values(&mut self, rule: RuleId, remaining: &TokenStream) {
        let Operations { chart, code, .. } = self.operations;
        if let Some(timer) = chart[rule].declared_timer().filter(|&it| chart[it].is_read_on_entry) {
            let variable = code.reading_parameter(Reading::Remaining(timer));
            append(&mut self.statements, quote!(let #variable = #remaining;));
        }
    }

    fn assign(&mut self, store: Store, place: Option<usize>, value: TokenStream) {
        let Some(place) = place else { return };
        if let Some(assignments) = &mut self.assignments {
            return assignments.push(Assignment { store, place, value });
        }
        insert_sorted(&mut self.needs.drafts, store);
        let draft = store_name(store);
        let place = number(place);
        append(&mut self.statements, quote!(#draft[#place] = #value;));
    }

    fn start_timer(&mut self, rule: RuleId) {
        let Operations { chart, code, names, storage, .. } = *self.operations;
        let Some(Timer { delay, .. }) = chart[rule].timer() else { return };
        let private = &names.private;
        let name = format_ident!("__time_{}", rule.0);
        let mut time = name.to_token_stream();
        let mut is_stopped = quote!(false);
        if let Some(value) = code.delay(rule) {
            let value = self.compute(&value);
            let mut raw = quote!(#private::Count::to_raw(#value));
            if let Delay::Optional(_) = delay {
                let ty = names.raw_time();
                raw = quote!(::core::option::Option::map(#value, #private::Count::to_raw));
                time = quote!(::core::option::Option::unwrap_or(#name, #ty::MAX));
                is_stopped = quote!(::core::option::Option::is_none(&#name));
            }
            append(&mut self.statements, quote!(let #name = #raw;));
            self.variables.push(name);
        } else {
            time = Literal::u64_unsuffixed(delay.literal().unwrap_or(0)).into_token_stream();
        }
        if !chart.timers.is_empty() {
            self.tell_values(rule, &some(code.as_time(&time)));
        }
        let memory = &storage.layout.memory;
        self.assign(Store::Timers, memory.timers.of(rule), time);
        self.assign(Store::Spent, memory.spent.of(rule), is_stopped);
    }

    /// What `state` adds to its parent's parts: a variant, unless it is hollow or a region.
    fn assemble(&self, state: StateId, mut inside: Parts) -> Parts {
        let Operations { chart, storage, .. } = *self.operations;
        let mut parts = Vec::new();
        for &field in &chart[state].fields {
            let name = match self.fields.get(&field) {
                Some(&Some((from, written))) => {
                    let mut old = storage.old_field(from);
                    old.set_span(near(written));
                    old
                }
                _ => self.variable(Part::Field(field)),
            };
            parts.push((Part::Field(field), name.into_token_stream()));
        }
        parts.append(&mut inside);
        match chart[state].parent {
            Some(parent) if chart[parent].is_compound() && !storage.layout.is_hollow(state) => {
                let slot = storage.layout.slot_inside(parent);
                let members = (!parts.is_empty()).then(|| storage.members(&parts));
                vec![(Part::Slot(slot), storage.variant(slot, state, members))]
            }
            _ => parts,
        }
    }

    /// A block of its own, which comes to a tuple of the parts inside `state`.
    pub fn block(&mut self, state: StateId, ops: &[Op]) -> TokenStream {
        let outer = std::mem::take(&mut self.statements);
        let made = self.add(ops);
        let statements = std::mem::replace(&mut self.statements, outer);
        let mut values = Vec::new();
        for part in self.operations.storage.layout.parts_inside(state) {
            values.push(
                made.iter()
                    .find(|made| made.0 == part)
                    .map(|made| made.1.clone())
                    .unwrap_or_default(),
            );
        }
        let values = (!values.is_empty()).then(|| tuple(&values));
        quote!({ #statements #values })
    }

    /// Puts the tuple of the parts inside `state` in variables.
    fn bind(&mut self, state: StateId, value: &TokenStream) -> Parts {
        let mut parts = Vec::new();
        let mut names = Vec::new();
        for part in self.operations.storage.layout.parts_inside(state) {
            let name = self.variable(part);
            names.push(name.to_token_stream());
            parts.push((part, name.to_token_stream()));
            self.variables.push(name);
        }
        let pattern = tuple(&names);
        append(&mut self.statements, quote!(let #pattern = #value;));
        parts
    }

    fn call(&mut self, id: RoutineId) -> Parts {
        let Operations { program, storage, signatures, needs, .. } = self.operations;
        let routine = &program[id];
        let name = super::routines::name(storage, routine);
        if matches!(routine.kind, RoutineKind::RememberInside | RoutineKind::RememberAll) {
            insert_sorted(&mut self.needs.drafts, Store::History);
            append(&mut self.reading, std::mem::take(&mut self.statements));
            append(&mut self.reading, quote!(Self::#name(self, __history);));
            return Vec::new();
        }
        let needs = &needs[id.0];
        let mut arguments = signatures.arguments(Level::Context);
        for &field in &needs.fields {
            let lent = self.lend(field, Access::Write);
            append(&mut arguments, quote!(#lent,));
        }
        append(&mut arguments, self.readings(&needs.readings));
        for &store in &needs.drafts {
            let draft = store_name(store);
            append(&mut arguments, quote!(#draft,));
            insert_sorted(&mut self.needs.drafts, store);
        }
        self.needs.awaits |= needs.awaits;
        let finish = signatures.finish_call(needs.awaits);
        self.bind(routine.state, &quote!(Self::#name(#arguments) #finish))
    }

    fn remembered(
        &mut self,
        history: HistoryId,
        parent: StateId,
        children: &[Branch<Op>],
    ) -> Parts {
        let Operations { chart, names, storage, .. } = *self.operations;
        let mut arms = TokenStream::new();
        for (at, Branch { state: child, body }) in children.iter().enumerate() {
            // A deep history records the innermost state of each lane.
            let is_recorded = |&inner: &StateId| {
                if chart[history].deep {
                    chart[inner].lane == chart[*child].lane && !chart[inner].is_compound()
                } else {
                    inner == *child
                }
            };
            let recorded = chart.subtree(*child).filter(is_recorded).map(|it| names.state_path(it));
            let pattern =
                if at + 1 == children.len() { quote!(_) } else { some(quote!(#(#recorded)|*)) };
            let value = self.block(parent, body);
            append(&mut arms, quote!(#pattern => #value,));
        }
        let (first, lanes) = &storage.layout.memory.histories[history.0];
        let place = number(first + lanes.partition_point(|&lane| lane < chart[parent].lane));
        self.bind(parent, &quote!(match __history[#place] { #arms }))
    }

    /// `__state` is the state of one of the branches.
    fn starting_in(&mut self, branches: &[Branch<Op>]) -> Parts {
        let mut arms = TokenStream::new();
        for (at, Branch { state, body }) in branches.iter().enumerate() {
            let is_last = at + 1 == branches.len();
            let pattern =
                if is_last { quote!(_) } else { self.operations.names.state_path(*state) };
            let value = self.block(StateId::ROOT, body);
            append(&mut arms, quote!(#pattern => #value,));
        }
        self.bind(StateId::ROOT, &quote!(match __state { #arms }))
    }

    /// All that comes before the write, but for what is in `reading`.
    pub fn with_fields_lent(&self) -> TokenStream {
        let Operations { storage, signatures, .. } = self.operations;
        if self.needs.fields.is_empty() && self.needs.readings.is_empty() {
            return self.statements.clone();
        }
        let mut code = TokenStream::new();
        for &reading in &self.needs.readings {
            let variable = reading.variable();
            let read = self.operations.code.read(reading);
            append(&mut code, quote!(let #variable = #read;));
        }
        let mut opened = Vec::new();
        for &field in &self.needs.fields {
            let name = storage.old_field(field);
            if storage.is_machine_field(field) {
                let member = storage.member(Part::Field(field));
                append(&mut code, quote!(let #name = &mut self.#member;));
            } else {
                opened.push((Part::Field(field), name));
            }
        }
        if !opened.is_empty() {
            let pattern = storage.opening(StateId::ROOT, &opened);
            let unreachable = signatures.unreachable(self.body);
            append(&mut code, quote!(let #pattern = &mut self.__state else { #unreachable };));
        }
        append(&mut code, self.statements.clone());
        code
    }
}
