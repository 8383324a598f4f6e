//! Typed positions in a chart's vectors.

use std::ops::{Index, IndexMut};

use super::{
    Assumption, Chart, Event, Field, History, NamedGuard, NamedTimer, Operation, Rule, State,
    SubMachine, Target, Var,
};

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident: $list:ident of $element:ty, all by $all:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl Index<$id> for Chart {
            type Output = $element;

            fn index(&self, id: $id) -> &$element {
                &self.$list[id.0]
            }
        }

        impl IndexMut<$id> for Chart {
            fn index_mut(&mut self, id: $id) -> &mut $element {
                &mut self.$list[id.0]
            }
        }

        impl Chart {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + Clone + use<> {
                (0..self.$list.len()).map($id)
            }
        }
    )*};
}

ids! {
    /// States are numbered in written order, so a state's descendants follow it without a gap.
    StateId: states of State, all by state_ids;
    HistoryId: histories of History, all by history_ids;
    /// Rules are numbered by state, and in written order within a state.
    RuleId: rules of Rule, all by rule_ids;
    FieldId: fields of Field, all by field_ids;
    VarId: vars of Var, all by var_ids;
    OperationId: operations of Operation, all by operation_ids;
    AssumptionId: assumptions of Assumption, all by assumption_ids;
    GuardId: guards of NamedGuard, all by guard_ids;
    TimerId: timers of NamedTimer, all by timer_ids;
    /// In the order of their hosts.
    SubMachineId: sub_machines of SubMachine, all by sub_machine_ids;
    EventId: events of Event, all by event_ids;
    TargetId: targets of Target, all by target_ids;
}

impl StateId {
    /// The machine itself, which is the outermost state.
    pub const ROOT: Self = Self(0);
}
