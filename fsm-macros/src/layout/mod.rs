//! Decides how a machine is stored.
//!
//! States and their data live in enums, called *slots*. A compound state with no data is *hollow*:
//! its children are variants of the slot that it sits in, so a chart without data or regions is one
//! flat enum. A parallel state is a variant that holds a slot for each of its regions.

mod memory;
mod stems;

use std::ops::{Index, Range};

use fsm_core::chart::{Argument, Chart, FieldId, StateId};
use fsm_core::program::{CodeId, Op, Phase, Program};

pub use self::memory::{Memory, Store};
pub use self::stems::Stems;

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

/// rustc's time for one pattern grows with the square of its variant's members. So a variant with
/// more parts than this is *wide*, and keeps them in short tuples, one inside another.
const NAMED_PARTS: usize = 32;

/// Which of a wide variant's parts this is.
#[derive(Clone, Copy)]
pub struct Place {
    pub at: usize,
    pub of: usize,
}

pub struct Layout<'a> {
    chart: &'a Chart,
    pub slots: Vec<Slot>,
    /// For each compound state, the slot that holds its children and their range of its variants.
    inside: Vec<Option<(SlotId, Range<usize>)>>,
    /// The states that have fields, in order.
    with_data: Vec<StateId>,
    /// For each field, and then for each slot. Empty if no variant is wide.
    places: Vec<Option<Place>>,
    pub memory: Memory,
    pub stems: Stems,
}

impl Index<SlotId> for Layout<'_> {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id.0]
    }
}

impl<'a> Layout<'a> {
    pub const ROOT: SlotId = SlotId(0);

    pub fn new(chart: &'a Chart, program: &Program) -> Self {
        let memory = Memory::new(chart, program);
        let stems = Stems::new(chart);
        let mut layout = Self {
            chart,
            slots: Vec::new(),
            inside: vec![None; chart.states.len()],
            places: Vec::new(),
            memory,
            stems,
            with_data: chart.state_ids().filter(|&state| !chart[state].fields.is_empty()).collect(),
        };
        for owner in chart.state_ids() {
            if chart[owner].is_compound() && !layout.is_hollow(owner) {
                layout.add_slot(owner);
            }
        }
        layout.find_stand_ins(program);
        layout.find_wide_variants();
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

    fn find_stand_ins(&mut self, program: &Program) {
        let chart = self.chart;
        let is_move = |op: &Op| match *op {
            Op::Run(CodeId::Argument(target, field)) => {
                matches!(chart.argument(target, field), Argument::Move(..))
            }
            _ => false,
        };
        for transition in &program.transitions {
            let Some(domain) = transition.domain else { continue };
            let moves = transition.phases[Phase::Prepare].iter().any(is_move);
            let slot = self.slot_inside(domain);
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

    fn find_wide_variants(&mut self) {
        let mut places = Vec::new();
        for &variant in self.slots.iter().flat_map(|slot| &slot.variants) {
            let parts = self.parts(variant);
            if parts.len() > NAMED_PARTS {
                places.resize(self.chart.fields.len() + self.slots.len(), None);
                for (at, &part) in parts.iter().enumerate() {
                    places[self.number_of(part)] = Some(Place { at, of: parts.len() });
                }
            }
        }
        self.places = places;
    }

    fn number_of(&self, part: Part) -> usize {
        match part {
            Part::Field(field) => field.0,
            Part::Slot(slot) => self.chart.fields.len() + slot.0,
        }
    }

    pub fn place_in_wide_variant(&self, part: Part) -> Option<Place> {
        *self.places.get(self.number_of(part))?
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

    /// Whether any state strictly inside `state` has a field.
    pub fn has_data_inside(&self, state: StateId) -> bool {
        let next = self.with_data.get(self.with_data.partition_point(|it| it.0 <= state.0));
        next.is_some_and(|&inner| self.chart.contains(state, inner))
    }

    /// The fields of the states strictly inside `state`.
    pub fn fields_inside(&self, state: StateId) -> impl Iterator<Item = FieldId> {
        self.chart.subtree(state).skip(1).flat_map(|inner| self.chart[inner].fields.iter().copied())
    }
}
