//! With rust-fsm, which has no nesting: the leaves are its states, and each path is an output.

use super::{Event, Nested, PING};
use crate::workload::{Contender, Log};

::rust_fsm::state_machine! {
    #[state_machine(input(crate::nested::Event))]
    pub tree(S1111)

    S1111 => {
        Swap1 => S2111 [Swap1From1111],
        Swap2 => S1211 [Swap2From1111],
        Swap3 => S1121 [Swap3From1111],
        Swap4 => S1112 [Swap4From1111],
        Ping => S1111 [Ping],
    },
    S1112 => {
        Swap1 => S2111 [Swap1From1112],
        Swap2 => S1211 [Swap2From1112],
        Swap3 => S1121 [Swap3From1112],
        Swap4 => S1111 [Swap4From1112],
        Ping => S1112 [Ping],
    },
    S1121 => {
        Swap1 => S2111 [Swap1From1121],
        Swap2 => S1211 [Swap2From1121],
        Swap3 => S1111 [Swap3From1121],
        Swap4 => S1122 [Swap4From1121],
        Ping => S1121 [Ping],
    },
    S1122 => {
        Swap1 => S2111 [Swap1From1122],
        Swap2 => S1211 [Swap2From1122],
        Swap3 => S1111 [Swap3From1122],
        Swap4 => S1121 [Swap4From1122],
        Ping => S1122 [Ping],
    },
    S1211 => {
        Swap1 => S2111 [Swap1From1211],
        Swap2 => S1111 [Swap2From1211],
        Swap3 => S1221 [Swap3From1211],
        Swap4 => S1212 [Swap4From1211],
        Ping => S1211 [Ping],
    },
    S1212 => {
        Swap1 => S2111 [Swap1From1212],
        Swap2 => S1111 [Swap2From1212],
        Swap3 => S1221 [Swap3From1212],
        Swap4 => S1211 [Swap4From1212],
        Ping => S1212 [Ping],
    },
    S1221 => {
        Swap1 => S2111 [Swap1From1221],
        Swap2 => S1111 [Swap2From1221],
        Swap3 => S1211 [Swap3From1221],
        Swap4 => S1222 [Swap4From1221],
        Ping => S1221 [Ping],
    },
    S1222 => {
        Swap1 => S2111 [Swap1From1222],
        Swap2 => S1111 [Swap2From1222],
        Swap3 => S1211 [Swap3From1222],
        Swap4 => S1221 [Swap4From1222],
        Ping => S1222 [Ping],
    },
    S2111 => {
        Swap1 => S1111 [Swap1From2111],
        Swap2 => S2211 [Swap2From2111],
        Swap3 => S2121 [Swap3From2111],
        Swap4 => S2112 [Swap4From2111],
        Ping => S2111 [Ping],
    },
    S2112 => {
        Swap1 => S1111 [Swap1From2112],
        Swap2 => S2211 [Swap2From2112],
        Swap3 => S2121 [Swap3From2112],
        Swap4 => S2111 [Swap4From2112],
        Ping => S2112 [Ping],
    },
    S2121 => {
        Swap1 => S1111 [Swap1From2121],
        Swap2 => S2211 [Swap2From2121],
        Swap3 => S2111 [Swap3From2121],
        Swap4 => S2122 [Swap4From2121],
        Ping => S2121 [Ping],
    },
    S2122 => {
        Swap1 => S1111 [Swap1From2122],
        Swap2 => S2211 [Swap2From2122],
        Swap3 => S2111 [Swap3From2122],
        Swap4 => S2121 [Swap4From2122],
        Ping => S2122 [Ping],
    },
    S2211 => {
        Swap1 => S1111 [Swap1From2211],
        Swap2 => S2111 [Swap2From2211],
        Swap3 => S2221 [Swap3From2211],
        Swap4 => S2212 [Swap4From2211],
        Ping => S2211 [Ping],
    },
    S2212 => {
        Swap1 => S1111 [Swap1From2212],
        Swap2 => S2111 [Swap2From2212],
        Swap3 => S2221 [Swap3From2212],
        Swap4 => S2211 [Swap4From2212],
        Ping => S2212 [Ping],
    },
    S2221 => {
        Swap1 => S1111 [Swap1From2221],
        Swap2 => S2111 [Swap2From2221],
        Swap3 => S2211 [Swap3From2221],
        Swap4 => S2222 [Swap4From2221],
        Ping => S2221 [Ping],
    },
    S2222 => {
        Swap1 => S1111 [Swap1From2222],
        Swap2 => S2111 [Swap2From2222],
        Swap3 => S2211 [Swap3From2222],
        Swap4 => S2221 [Swap4From2222],
        Ping => S2222 [Ping],
    },
}

pub type Machine = tree::StateMachine;

#[inline(always)]
fn act(output: tree::Output, log: &mut Log) {
    macro_rules! paths {
        ($($name:ident: $($left:literal)* => $($entered:literal)*;)*) => {
            match output {
                tree::Output::Ping => log.act(PING),
                $(tree::Output::$name => {
                    $(log.exit($left);)*
                    $(log.enter($entered);)*
                })*
            }
        };
    }
    paths! {
        Swap1From1111: 1111 111 11 1 => 2 21 211 2111;
        Swap1From1112: 1112 111 11 1 => 2 21 211 2111;
        Swap1From1121: 1121 112 11 1 => 2 21 211 2111;
        Swap1From1122: 1122 112 11 1 => 2 21 211 2111;
        Swap1From1211: 1211 121 12 1 => 2 21 211 2111;
        Swap1From1212: 1212 121 12 1 => 2 21 211 2111;
        Swap1From1221: 1221 122 12 1 => 2 21 211 2111;
        Swap1From1222: 1222 122 12 1 => 2 21 211 2111;
        Swap1From2111: 2111 211 21 2 => 1 11 111 1111;
        Swap1From2112: 2112 211 21 2 => 1 11 111 1111;
        Swap1From2121: 2121 212 21 2 => 1 11 111 1111;
        Swap1From2122: 2122 212 21 2 => 1 11 111 1111;
        Swap1From2211: 2211 221 22 2 => 1 11 111 1111;
        Swap1From2212: 2212 221 22 2 => 1 11 111 1111;
        Swap1From2221: 2221 222 22 2 => 1 11 111 1111;
        Swap1From2222: 2222 222 22 2 => 1 11 111 1111;
        Swap2From1111: 1111 111 11 => 12 121 1211;
        Swap2From1112: 1112 111 11 => 12 121 1211;
        Swap2From1121: 1121 112 11 => 12 121 1211;
        Swap2From1122: 1122 112 11 => 12 121 1211;
        Swap2From1211: 1211 121 12 => 11 111 1111;
        Swap2From1212: 1212 121 12 => 11 111 1111;
        Swap2From1221: 1221 122 12 => 11 111 1111;
        Swap2From1222: 1222 122 12 => 11 111 1111;
        Swap2From2111: 2111 211 21 => 22 221 2211;
        Swap2From2112: 2112 211 21 => 22 221 2211;
        Swap2From2121: 2121 212 21 => 22 221 2211;
        Swap2From2122: 2122 212 21 => 22 221 2211;
        Swap2From2211: 2211 221 22 => 21 211 2111;
        Swap2From2212: 2212 221 22 => 21 211 2111;
        Swap2From2221: 2221 222 22 => 21 211 2111;
        Swap2From2222: 2222 222 22 => 21 211 2111;
        Swap3From1111: 1111 111 => 112 1121;
        Swap3From1112: 1112 111 => 112 1121;
        Swap3From1121: 1121 112 => 111 1111;
        Swap3From1122: 1122 112 => 111 1111;
        Swap3From1211: 1211 121 => 122 1221;
        Swap3From1212: 1212 121 => 122 1221;
        Swap3From1221: 1221 122 => 121 1211;
        Swap3From1222: 1222 122 => 121 1211;
        Swap3From2111: 2111 211 => 212 2121;
        Swap3From2112: 2112 211 => 212 2121;
        Swap3From2121: 2121 212 => 211 2111;
        Swap3From2122: 2122 212 => 211 2111;
        Swap3From2211: 2211 221 => 222 2221;
        Swap3From2212: 2212 221 => 222 2221;
        Swap3From2221: 2221 222 => 221 2211;
        Swap3From2222: 2222 222 => 221 2211;
        Swap4From1111: 1111 => 1112;
        Swap4From1112: 1112 => 1111;
        Swap4From1121: 1121 => 1122;
        Swap4From1122: 1122 => 1121;
        Swap4From1211: 1211 => 1212;
        Swap4From1212: 1212 => 1211;
        Swap4From1221: 1221 => 1222;
        Swap4From1222: 1222 => 1221;
        Swap4From2111: 2111 => 2112;
        Swap4From2112: 2112 => 2111;
        Swap4From2121: 2121 => 2122;
        Swap4From2122: 2122 => 2121;
        Swap4From2211: 2211 => 2212;
        Swap4From2212: 2212 => 2211;
        Swap4From2221: 2221 => 2222;
        Swap4From2222: 2222 => 2221;
    }
}

impl Contender<Nested> for Machine {
    fn begin(log: &mut Log) -> Self {
        log.enter(1);
        log.enter(11);
        log.enter(111);
        log.enter(1111);
        Self::new()
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        if let Ok(Some(output)) = self.consume(&event) {
            act(output, log);
        }
    }
}
