//! With smlang, which has no nesting: the leaves are its states, and each path is an action.

use super::{Event, Nested, PING};
use crate::workload::{Contender, Log};

::smlang::statemachine! {
    temporary_context: &mut Log,
    transitions: {
        *S1111 + Swap1 / swap1_1111 = S2111,
        S1112 + Swap1 / swap1_1112 = S2111,
        S1121 + Swap1 / swap1_1121 = S2111,
        S1122 + Swap1 / swap1_1122 = S2111,
        S1211 + Swap1 / swap1_1211 = S2111,
        S1212 + Swap1 / swap1_1212 = S2111,
        S1221 + Swap1 / swap1_1221 = S2111,
        S1222 + Swap1 / swap1_1222 = S2111,
        S2111 + Swap1 / swap1_2111 = S1111,
        S2112 + Swap1 / swap1_2112 = S1111,
        S2121 + Swap1 / swap1_2121 = S1111,
        S2122 + Swap1 / swap1_2122 = S1111,
        S2211 + Swap1 / swap1_2211 = S1111,
        S2212 + Swap1 / swap1_2212 = S1111,
        S2221 + Swap1 / swap1_2221 = S1111,
        S2222 + Swap1 / swap1_2222 = S1111,
        S1111 + Swap2 / swap2_1111 = S1211,
        S1112 + Swap2 / swap2_1112 = S1211,
        S1121 + Swap2 / swap2_1121 = S1211,
        S1122 + Swap2 / swap2_1122 = S1211,
        S1211 + Swap2 / swap2_1211 = S1111,
        S1212 + Swap2 / swap2_1212 = S1111,
        S1221 + Swap2 / swap2_1221 = S1111,
        S1222 + Swap2 / swap2_1222 = S1111,
        S2111 + Swap2 / swap2_2111 = S2211,
        S2112 + Swap2 / swap2_2112 = S2211,
        S2121 + Swap2 / swap2_2121 = S2211,
        S2122 + Swap2 / swap2_2122 = S2211,
        S2211 + Swap2 / swap2_2211 = S2111,
        S2212 + Swap2 / swap2_2212 = S2111,
        S2221 + Swap2 / swap2_2221 = S2111,
        S2222 + Swap2 / swap2_2222 = S2111,
        S1111 + Swap3 / swap3_1111 = S1121,
        S1112 + Swap3 / swap3_1112 = S1121,
        S1121 + Swap3 / swap3_1121 = S1111,
        S1122 + Swap3 / swap3_1122 = S1111,
        S1211 + Swap3 / swap3_1211 = S1221,
        S1212 + Swap3 / swap3_1212 = S1221,
        S1221 + Swap3 / swap3_1221 = S1211,
        S1222 + Swap3 / swap3_1222 = S1211,
        S2111 + Swap3 / swap3_2111 = S2121,
        S2112 + Swap3 / swap3_2112 = S2121,
        S2121 + Swap3 / swap3_2121 = S2111,
        S2122 + Swap3 / swap3_2122 = S2111,
        S2211 + Swap3 / swap3_2211 = S2221,
        S2212 + Swap3 / swap3_2212 = S2221,
        S2221 + Swap3 / swap3_2221 = S2211,
        S2222 + Swap3 / swap3_2222 = S2211,
        S1111 + Swap4 / swap4_1111 = S1112,
        S1112 + Swap4 / swap4_1112 = S1111,
        S1121 + Swap4 / swap4_1121 = S1122,
        S1122 + Swap4 / swap4_1122 = S1121,
        S1211 + Swap4 / swap4_1211 = S1212,
        S1212 + Swap4 / swap4_1212 = S1211,
        S1221 + Swap4 / swap4_1221 = S1222,
        S1222 + Swap4 / swap4_1222 = S1221,
        S2111 + Swap4 / swap4_2111 = S2112,
        S2112 + Swap4 / swap4_2112 = S2111,
        S2121 + Swap4 / swap4_2121 = S2122,
        S2122 + Swap4 / swap4_2122 = S2121,
        S2211 + Swap4 / swap4_2211 = S2212,
        S2212 + Swap4 / swap4_2212 = S2211,
        S2221 + Swap4 / swap4_2221 = S2222,
        S2222 + Swap4 / swap4_2222 = S2221,
        _ + Ping / ping,
    }
}

pub type Machine = StateMachine<Actions>;

pub struct Actions;

macro_rules! paths {
    ($($name:ident: $($left:literal)* => $($entered:literal)*;)*) => {$(
        fn $name(&mut self, log: &mut Log) -> Result<(), ()> {
            $(log.exit($left);)*
            $(log.enter($entered);)*
            Ok(())
        }
    )*};
}

impl StateMachineContext for Actions {
    fn ping(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(PING);
        Ok(())
    }

    paths! {
        swap1_1111: 1111 111 11 1 => 2 21 211 2111;
        swap1_1112: 1112 111 11 1 => 2 21 211 2111;
        swap1_1121: 1121 112 11 1 => 2 21 211 2111;
        swap1_1122: 1122 112 11 1 => 2 21 211 2111;
        swap1_1211: 1211 121 12 1 => 2 21 211 2111;
        swap1_1212: 1212 121 12 1 => 2 21 211 2111;
        swap1_1221: 1221 122 12 1 => 2 21 211 2111;
        swap1_1222: 1222 122 12 1 => 2 21 211 2111;
        swap1_2111: 2111 211 21 2 => 1 11 111 1111;
        swap1_2112: 2112 211 21 2 => 1 11 111 1111;
        swap1_2121: 2121 212 21 2 => 1 11 111 1111;
        swap1_2122: 2122 212 21 2 => 1 11 111 1111;
        swap1_2211: 2211 221 22 2 => 1 11 111 1111;
        swap1_2212: 2212 221 22 2 => 1 11 111 1111;
        swap1_2221: 2221 222 22 2 => 1 11 111 1111;
        swap1_2222: 2222 222 22 2 => 1 11 111 1111;
        swap2_1111: 1111 111 11 => 12 121 1211;
        swap2_1112: 1112 111 11 => 12 121 1211;
        swap2_1121: 1121 112 11 => 12 121 1211;
        swap2_1122: 1122 112 11 => 12 121 1211;
        swap2_1211: 1211 121 12 => 11 111 1111;
        swap2_1212: 1212 121 12 => 11 111 1111;
        swap2_1221: 1221 122 12 => 11 111 1111;
        swap2_1222: 1222 122 12 => 11 111 1111;
        swap2_2111: 2111 211 21 => 22 221 2211;
        swap2_2112: 2112 211 21 => 22 221 2211;
        swap2_2121: 2121 212 21 => 22 221 2211;
        swap2_2122: 2122 212 21 => 22 221 2211;
        swap2_2211: 2211 221 22 => 21 211 2111;
        swap2_2212: 2212 221 22 => 21 211 2111;
        swap2_2221: 2221 222 22 => 21 211 2111;
        swap2_2222: 2222 222 22 => 21 211 2111;
        swap3_1111: 1111 111 => 112 1121;
        swap3_1112: 1112 111 => 112 1121;
        swap3_1121: 1121 112 => 111 1111;
        swap3_1122: 1122 112 => 111 1111;
        swap3_1211: 1211 121 => 122 1221;
        swap3_1212: 1212 121 => 122 1221;
        swap3_1221: 1221 122 => 121 1211;
        swap3_1222: 1222 122 => 121 1211;
        swap3_2111: 2111 211 => 212 2121;
        swap3_2112: 2112 211 => 212 2121;
        swap3_2121: 2121 212 => 211 2111;
        swap3_2122: 2122 212 => 211 2111;
        swap3_2211: 2211 221 => 222 2221;
        swap3_2212: 2212 221 => 222 2221;
        swap3_2221: 2221 222 => 221 2211;
        swap3_2222: 2222 222 => 221 2211;
        swap4_1111: 1111 => 1112;
        swap4_1112: 1112 => 1111;
        swap4_1121: 1121 => 1122;
        swap4_1122: 1122 => 1121;
        swap4_1211: 1211 => 1212;
        swap4_1212: 1212 => 1211;
        swap4_1221: 1221 => 1222;
        swap4_1222: 1222 => 1221;
        swap4_2111: 2111 => 2112;
        swap4_2112: 2112 => 2111;
        swap4_2121: 2121 => 2122;
        swap4_2122: 2122 => 2121;
        swap4_2211: 2211 => 2212;
        swap4_2212: 2212 => 2211;
        swap4_2221: 2221 => 2222;
        swap4_2222: 2222 => 2221;
    }
}

impl Contender<Nested> for Machine {
    fn begin(log: &mut Log) -> Self {
        log.enter(1);
        log.enter(11);
        log.enter(111);
        log.enter(1111);
        Self::new(Actions)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        let event = match event {
            Event::Swap1 => Events::Swap1,
            Event::Swap2 => Events::Swap2,
            Event::Swap3 => Events::Swap3,
            Event::Swap4 => Events::Swap4,
            Event::Ping => Events::Ping,
        };
        let _ = self.process_event(log, event);
    }
}
