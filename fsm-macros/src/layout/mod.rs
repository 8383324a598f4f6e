//! Decides how a machine is stored.
//!
//! States and their data live in enums, called *slots*. A compound state with no data is *hollow*:
//! its children are variants of the slot that it sits in, so a chart without data or regions is one
//! flat enum. A parallel state is a variant that holds a slot for each of its regions.

mod memory;
mod names;

use std::ops::{Index, Range};

use fsm_core::chart::{Argument, Chart, FieldId, StateId};
use fsm_core::plan::Plan;

pub use self::memory::{Memory, Store};
pub use self::names::Names;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlotId(pub usize);

pub struct Slot {
    /// The compound state whose descendants it tells apart.
    pub owner: StateId,
    pub variants: Vec<StateId>,
    /// Its variants hold nothing, so the public state enum serves as its type.
    pub is_plain: bool,
    /// What stands in it while `move` takes the old value apart.
    pub stand_in: Option<StandIn>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandIn {
    Variant(StateId),
    /// An extra variant, since all the others hold something.
    Vacant,
}

/// A member of the machine's struct, or of a variant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Field(FieldId),
    Slot(SlotId),
}

pub struct Layout<'a> {
    chart: &'a Chart,
    pub slots: Vec<Slot>,
    /// For each compound state, the slot that holds its children and their range of its variants.
    inside: Vec<Option<(SlotId, Range<usize>)>>,
    pub memory: Memory,
    pub names: Names,
}

impl Index<SlotId> for Layout<'_> {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id.0]
    }
}

impl<'a> Layout<'a> {
    pub const ROOT: SlotId = SlotId(0);

    pub fn new(chart: &'a Chart, plan: &Plan) -> Self {
        let (memory, names) = (Memory::new(chart, plan), Names::new(chart));
        let mut layout = Self {
            chart,
            slots: Vec::new(),
            inside: vec![None; chart.states.len()],
            memory,
            names,
        };
        for owner in chart.state_ids() {
            if chart[owner].is_compound() && !layout.is_hollow(owner) {
                layout.add_slot(owner);
            }
        }
        layout.find_stand_ins(plan);
        layout
    }

    fn add_slot(&mut self, owner: StateId) {
        let mut variants = Vec::new();
        self.gather(owner, SlotId(self.slots.len()), &mut variants);
        let chart = self.chart;
        let is_bare = |&variant: &StateId| {
            chart[variant].fields.is_empty() && chart[variant].children.is_empty()
        };
        let is_plain = variants.iter().all(is_bare) && variants.len() == chart.states.len() - 1;
        self.slots.push(Slot { owner, variants, is_plain, stand_in: None });
    }

    fn gather(&mut self, state: StateId, slot: SlotId, variants: &mut Vec<StateId>) {
        let first = variants.len();
        for &child in &self.chart[state].children {
            if self.is_hollow(child) {
                self.gather(child, slot, variants);
            } else {
                variants.push(child);
            }
        }
        self.inside[state.0] = Some((slot, first..variants.len()));
    }

    fn find_stand_ins(&mut self, plan: &Plan) {
        let chart = self.chart;
        for transition in &plan.transitions {
            let Some(change) = &transition.change else { continue };
            let targets = &chart[transition.rule].arms[transition.arm].targets;
            let moves = targets
                .iter()
                .flat_map(|&target| &chart[target].arguments)
                .any(|it| matches!(it, Argument::Move(..)));
            let slot = self.slot_inside(change.domain);
            if moves && self[slot].stand_in.is_none() {
                let empty = self[slot]
                    .variants
                    .iter()
                    .copied()
                    .find(|&variant| self.parts(variant).is_empty());
                self.slots[slot.0].stand_in = Some(empty.map_or(StandIn::Vacant, StandIn::Variant));
            }
        }
    }

    pub fn is_hollow(&self, state: StateId) -> bool {
        let state = &self.chart[state];
        state.is_compound()
            && state.fields.is_empty()
            && state.parent.is_some_and(|parent| !self.chart[parent].is_parallel())
    }

    /// The slot that holds the children of a compound state.
    pub fn slot_inside(&self, compound: StateId) -> SlotId {
        self.inside[compound.0].as_ref().map_or(Self::ROOT, |(slot, _)| *slot)
    }

    /// The variants of its slot that lie inside a compound state.
    pub fn variants_inside(&self, compound: StateId) -> &[StateId] {
        self.inside[compound.0]
            .as_ref()
            .map_or(&[], |(slot, range)| &self[*slot].variants[range.clone()])
    }

    /// What a state stores: what is inside it first, so that inner data drops before outer.
    pub fn parts(&self, state: StateId) -> Vec<Part> {
        let mut parts = self.parts_inside(state);
        parts.extend(self.chart[state].fields.iter().copied().map(Part::Field));
        parts
    }

    /// What the states inside `state` store.
    pub fn parts_inside(&self, state: StateId) -> Vec<Part> {
        if self.chart[state].is_compound() {
            return vec![Part::Slot(self.slot_inside(state))];
        }
        self.chart[state].children.iter().rev().flat_map(|&region| self.parts(region)).collect()
    }

    /// The fields of the states strictly inside `state`.
    pub fn fields_inside(&self, state: StateId) -> impl Iterator<Item = FieldId> {
        self.chart.subtree(state).skip(1).flat_map(|inner| self.chart[inner].fields.iter().copied())
    }
}
