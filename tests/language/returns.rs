//! `return` ends only the block it stands in, and an action's value is discarded.

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, ms};

#[test]
fn return_in_an_action_skips_nothing_of_the_step() {
    macro_rules! leave_if {
        ($condition:expr) => {
            if $condition {
                return;
            }
        };
    }
    fsm! {
        machine Early {
            context log: Log;
            events { Go }

            parallel state Both {
                state Left {
                    state A {
                        exit {
                            log.say("exit");
                            leave_if!(log.level == 0);
                            log.say("never")
                        }
                        on Go => B do {
                            log.say("do");
                            if log.level == 0 {
                                return
                            }
                            log.say("never")
                        }
                    }
                    state B {
                        entry {
                            log.say("entry");
                            if log.level == 0 {
                                return
                            }
                            log.say("never")
                        }
                        entry { log.say("again") }
                        tick {
                            leave_if!(log.level == 0);
                            log.say("never")
                        }
                        after 1ms do leave_if!(log.level == 0);
                    }
                }
                state Right {
                    on Go do {
                        leave_if!(log.level == 0);
                        log.say("never")
                    }
                    tick { log.say("tick") }
                }
            }
        }
    }

    let mut log = Log::default();
    let mut early = Early::start(&mut log);
    assert_eq!(early.step(EarlyEvent::Go, &mut log), Outcome::Transitioned);
    early.tick(ms(1), &mut log);
    assert_eq!(log.take(), "exit do entry again tick");
}

#[test]
fn return_in_an_expression_gives_its_value() {
    fsm! {
        machine Early {
            context level: u8;
            events { Go }
            guard is_low = {
                if *level < 5 {
                    return true
                }
                false
            };

            state A {
                on Go
                    if is_low && {
                        if *level == 1 {
                            return true
                        }
                        false
                    }
                    => B({
                        if *level == 1 {
                            return 10
                        }
                        0
                    });
            }
            state B(given: u64) {
                let made: u64 = {
                    if *level == 1 {
                        return given + 10
                    }
                    0
                };
                after {
                    if *level == 1 {
                        return ms(made + 10)
                    }
                    ms(1)
                } => A;
            }
        }
    }

    let mut early = Early::start(&mut 1);
    early.step(EarlyEvent::Go, &mut 1);
    assert_eq!(early.next_timeout(), Some(ms(30)));
}

#[test]
fn an_actions_value_is_discarded() {
    fsm! {
        machine Stack {
            context items: Vec<u8>;
            events { Pop, Sort }
            state Working {
                entry { items.pop() }
                on Pop do items.pop();
                on Sort do if items.is_empty() { 0 } else { items.remove(0) };
                tick {
                    match items.pop() {
                        Some(item) => item + 1,
                        None => 0
                    }
                }
            }
        }
    }

    let mut items = vec![1, 2, 3, 4, 5];
    let mut stack = Stack::start(&mut items);
    stack.step(StackEvent::Pop, &mut items);
    stack.step(StackEvent::Sort, &mut items);
    stack.tick(ms(1), &mut items);
    assert_eq!(items, [2]);
}

#[test]
fn an_action_may_hold_loops_labels_and_items() {
    fsm! {
        machine Busy {
            context total: u32;
            state Working {
                after 1ms => Finished do {
                    struct Twice(u32);
                    impl Twice {
                        fn get(&self) -> Option<u32> {
                            Some(self.0.checked_mul(2)? + 1)
                        }
                    }
                    'outer: for n in 1.. {
                        for lap in 0.. {
                            if n > 2 {
                                break 'outer
                            }
                            if lap > 0 {
                                continue 'outer
                            }
                            *total += Twice(n).get().unwrap();
                        }
                    }
                }
            }
            final state Finished;
        }
    }

    let mut total = 0;
    let mut busy = Busy::start(&mut total);
    busy.tick(ms(1), &mut total);
    assert_eq!((total, busy.is_done()), (8, true));
}
