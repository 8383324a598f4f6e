//! With hsmc, which owns its context and queues its events.

use core::time::Duration;

use super::{Event, Nested, PING};
use crate::workload::{Contender, Log};

::hsmc::statechart! {
    Tree {
        context: Log;
        events: Event;
        default(S1);
        on(Ping) => ping;

        state S1 {
            default(S11); entry: enter1; exit: exit1; on(Swap1) => S2;
            state S11 {
                default(S111); entry: enter11; exit: exit11; on(Swap2) => S12;
                state S111 {
                    default(S1111); entry: enter111; exit: exit111; on(Swap3) => S112;
                    state S1111 { entry: enter1111; exit: exit1111; on(Swap4) => S1112; }
                    state S1112 { entry: enter1112; exit: exit1112; on(Swap4) => S1111; }
                }
                state S112 {
                    default(S1121); entry: enter112; exit: exit112; on(Swap3) => S111;
                    state S1121 { entry: enter1121; exit: exit1121; on(Swap4) => S1122; }
                    state S1122 { entry: enter1122; exit: exit1122; on(Swap4) => S1121; }
                }
            }
            state S12 {
                default(S121); entry: enter12; exit: exit12; on(Swap2) => S11;
                state S121 {
                    default(S1211); entry: enter121; exit: exit121; on(Swap3) => S122;
                    state S1211 { entry: enter1211; exit: exit1211; on(Swap4) => S1212; }
                    state S1212 { entry: enter1212; exit: exit1212; on(Swap4) => S1211; }
                }
                state S122 {
                    default(S1221); entry: enter122; exit: exit122; on(Swap3) => S121;
                    state S1221 { entry: enter1221; exit: exit1221; on(Swap4) => S1222; }
                    state S1222 { entry: enter1222; exit: exit1222; on(Swap4) => S1221; }
                }
            }
        }
        state S2 {
            default(S21); entry: enter2; exit: exit2; on(Swap1) => S1;
            state S21 {
                default(S211); entry: enter21; exit: exit21; on(Swap2) => S22;
                state S211 {
                    default(S2111); entry: enter211; exit: exit211; on(Swap3) => S212;
                    state S2111 { entry: enter2111; exit: exit2111; on(Swap4) => S2112; }
                    state S2112 { entry: enter2112; exit: exit2112; on(Swap4) => S2111; }
                }
                state S212 {
                    default(S2121); entry: enter212; exit: exit212; on(Swap3) => S211;
                    state S2121 { entry: enter2121; exit: exit2121; on(Swap4) => S2122; }
                    state S2122 { entry: enter2122; exit: exit2122; on(Swap4) => S2121; }
                }
            }
            state S22 {
                default(S221); entry: enter22; exit: exit22; on(Swap2) => S21;
                state S221 {
                    default(S2211); entry: enter221; exit: exit221; on(Swap3) => S222;
                    state S2211 { entry: enter2211; exit: exit2211; on(Swap4) => S2212; }
                    state S2212 { entry: enter2212; exit: exit2212; on(Swap4) => S2211; }
                }
                state S222 {
                    default(S2221); entry: enter222; exit: exit222; on(Swap3) => S221;
                    state S2221 { entry: enter2221; exit: exit2221; on(Swap4) => S2222; }
                    state S2222 { entry: enter2222; exit: exit2222; on(Swap4) => S2221; }
                }
            }
        }
    }
}

pub type Machine = Tree<1>;

macro_rules! actions {
    ($($state:literal: $enter:ident $exit:ident;)*) => {$(
        fn $enter(&mut self) {
            self.enter($state);
        }

        fn $exit(&mut self) {
            self.exit($state);
        }
    )*};
}

impl TreeActions for TreeActionContext<'_> {
    fn ping(&mut self) {
        self.act(PING);
    }

    actions! {
        1: enter1 exit1;
        11: enter11 exit11;
        111: enter111 exit111;
        1111: enter1111 exit1111;
        1112: enter1112 exit1112;
        112: enter112 exit112;
        1121: enter1121 exit1121;
        1122: enter1122 exit1122;
        12: enter12 exit12;
        121: enter121 exit121;
        1211: enter1211 exit1211;
        1212: enter1212 exit1212;
        122: enter122 exit122;
        1221: enter1221 exit1221;
        1222: enter1222 exit1222;
        2: enter2 exit2;
        21: enter21 exit21;
        211: enter211 exit211;
        2111: enter2111 exit2111;
        2112: enter2112 exit2112;
        212: enter212 exit212;
        2121: enter2121 exit2121;
        2122: enter2122 exit2122;
        22: enter22 exit22;
        221: enter221 exit221;
        2211: enter2211 exit2211;
        2212: enter2212 exit2212;
        222: enter222 exit222;
        2221: enter2221 exit2221;
        2222: enter2222 exit2222;
    }
}

impl Contender<Nested> for Machine {
    const BYTES: usize = size_of::<Self>() - size_of::<Log>();

    fn begin(log: &mut Log) -> Self {
        let mut machine = Tree::with_queue_capacity(*log);
        machine.step(Duration::ZERO);
        machine
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, _: &mut Log) {
        let _ = self.send(event);
        self.step(Duration::ZERO);
    }

    fn end(self, log: &mut Log) {
        *log = self.into_context();
    }
}
