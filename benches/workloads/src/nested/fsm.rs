//! With `fsm!`.

use super::{Event, Nested, PING};
use crate::workload::{Contender, Log};

fsm_runtime::fsm! {
    pub machine Machine {
        context log: Log;
        events: Event;

        on Ping do log.act(PING);

        state S1 {
            entry { log.enter(1) }
            exit { log.exit(1) }
            on Swap1 => S2;
            state S11 {
                entry { log.enter(11) }
                exit { log.exit(11) }
                on Swap2 => S12;
                state S111 {
                    entry { log.enter(111) }
                    exit { log.exit(111) }
                    on Swap3 => S112;
                    state S1111 {
                        entry { log.enter(1111) }
                        exit { log.exit(1111) }
                        on Swap4 => S1112;
                    }
                    state S1112 {
                        entry { log.enter(1112) }
                        exit { log.exit(1112) }
                        on Swap4 => S1111;
                    }
                }
                state S112 {
                    entry { log.enter(112) }
                    exit { log.exit(112) }
                    on Swap3 => S111;
                    state S1121 {
                        entry { log.enter(1121) }
                        exit { log.exit(1121) }
                        on Swap4 => S1122;
                    }
                    state S1122 {
                        entry { log.enter(1122) }
                        exit { log.exit(1122) }
                        on Swap4 => S1121;
                    }
                }
            }
            state S12 {
                entry { log.enter(12) }
                exit { log.exit(12) }
                on Swap2 => S11;
                state S121 {
                    entry { log.enter(121) }
                    exit { log.exit(121) }
                    on Swap3 => S122;
                    state S1211 {
                        entry { log.enter(1211) }
                        exit { log.exit(1211) }
                        on Swap4 => S1212;
                    }
                    state S1212 {
                        entry { log.enter(1212) }
                        exit { log.exit(1212) }
                        on Swap4 => S1211;
                    }
                }
                state S122 {
                    entry { log.enter(122) }
                    exit { log.exit(122) }
                    on Swap3 => S121;
                    state S1221 {
                        entry { log.enter(1221) }
                        exit { log.exit(1221) }
                        on Swap4 => S1222;
                    }
                    state S1222 {
                        entry { log.enter(1222) }
                        exit { log.exit(1222) }
                        on Swap4 => S1221;
                    }
                }
            }
        }
        state S2 {
            entry { log.enter(2) }
            exit { log.exit(2) }
            on Swap1 => S1;
            state S21 {
                entry { log.enter(21) }
                exit { log.exit(21) }
                on Swap2 => S22;
                state S211 {
                    entry { log.enter(211) }
                    exit { log.exit(211) }
                    on Swap3 => S212;
                    state S2111 {
                        entry { log.enter(2111) }
                        exit { log.exit(2111) }
                        on Swap4 => S2112;
                    }
                    state S2112 {
                        entry { log.enter(2112) }
                        exit { log.exit(2112) }
                        on Swap4 => S2111;
                    }
                }
                state S212 {
                    entry { log.enter(212) }
                    exit { log.exit(212) }
                    on Swap3 => S211;
                    state S2121 {
                        entry { log.enter(2121) }
                        exit { log.exit(2121) }
                        on Swap4 => S2122;
                    }
                    state S2122 {
                        entry { log.enter(2122) }
                        exit { log.exit(2122) }
                        on Swap4 => S2121;
                    }
                }
            }
            state S22 {
                entry { log.enter(22) }
                exit { log.exit(22) }
                on Swap2 => S21;
                state S221 {
                    entry { log.enter(221) }
                    exit { log.exit(221) }
                    on Swap3 => S222;
                    state S2211 {
                        entry { log.enter(2211) }
                        exit { log.exit(2211) }
                        on Swap4 => S2212;
                    }
                    state S2212 {
                        entry { log.enter(2212) }
                        exit { log.exit(2212) }
                        on Swap4 => S2211;
                    }
                }
                state S222 {
                    entry { log.enter(222) }
                    exit { log.exit(222) }
                    on Swap3 => S221;
                    state S2221 {
                        entry { log.enter(2221) }
                        exit { log.exit(2221) }
                        on Swap4 => S2222;
                    }
                    state S2222 {
                        entry { log.enter(2222) }
                        exit { log.exit(2222) }
                        on Swap4 => S2221;
                    }
                }
            }
        }
    }
}

impl Contender<Nested> for Machine {
    fn begin(log: &mut Log) -> Self {
        Self::start(log)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.step(event, log);
    }
}
