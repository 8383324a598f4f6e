//! `move` hands data from a state that is left to one that is entered.

use fsm_runtime::{Random, fsm};

use crate::support::{Log, Token, active};

#[test]
fn moved_data_is_never_dropped_and_the_rest_drops_before_the_entries() {
    fsm! {
        machine Link {
            context log: Log;
            events { Open, Close }

            state Dialling {
                let socket: Token = log.token("socket");
                let attempt: Token = log.token("attempt");
                exit { log.say(format_args!("exit:{}", socket.name)) }
                on Open => Online(move socket) do log.say(format_args!("do:{}", socket.name));
            }
            state Online(pub socket: Token) {
                let copy: &'static str = log.pass("let", socket.name);
                entry { log.say(format_args!("entry:{copy}")) }
                on Close => Dialling;
            }
        }
    }

    let mut log = Log::default();
    let mut link = Link::start(&mut log);
    link.step(LinkEvent::Open, &mut log);
    assert_eq!(log.take(), "exit:socket do:socket let ~attempt entry:socket");
    link.step(LinkEvent::Close, &mut log);
    assert_eq!(log.take(), "~socket");
}

#[test]
fn a_state_moves_data_to_itself() {
    fsm! {
        machine Juggler(log: Log) {
            events { Swap, Replace }
            initial Holding(log.token("a"), log.token("b"), 0);

            state Holding(pub left: Token, pub right: Token, pub throws: u8) {
                on Swap => Holding(move right, move left, *throws + 1);
                on Replace => Holding(log.token(right.name), move right, 0);
            }
        }
    }

    let log = Log::default();
    let mut juggler = Juggler::start(log.clone());
    juggler.step(JugglerEvent::Swap);
    let names = |it: &Juggler| (it.left().unwrap().name, it.right().unwrap().name);
    assert_eq!((names(&juggler), juggler.throws()), (("b", "a"), Some(&1)));
    assert_eq!(log.take(), "");
    juggler.step(JugglerEvent::Replace);
    assert_eq!((names(&juggler), log.take().as_str()), (("a", "a"), "~b"));
}

#[test]
fn data_moves_out_of_several_levels_into_several_targets() {
    fsm! {
        machine Shuffle {
            context log: Log;
            events { Go }

            state From {
                let outer: Token = log.token("outer");
                let spare: Token = log.token("spare");
                parallel state Both {
                    state Left {
                        let inner: Token = log.token("inner");
                        on Go => To(move inner) + Deep(move outer);
                    }
                    state Right { let other: Token = log.token("other"); }
                }
            }
            state To(pub first: Token) {
                on Go => From;
                state Deep(pub second: Token) {
                    pub let both: String = format!("{} {}", first.name, second.name);
                }
            }
        }
    }

    let mut log = Log::default();
    let mut shuffle = Shuffle::start(&mut log);
    shuffle.step(ShuffleEvent::Go, &mut log);
    assert_eq!(log.take(), "~other ~spare");
    assert_eq!((shuffle.first().unwrap().name, shuffle.second().unwrap().name), ("inner", "outer"));
    assert_eq!(shuffle.both().unwrap(), "inner outer");
}

#[test]
fn regions_move_in_one_step_and_all_old_data_drops_before_any_entry() {
    fsm! {
        machine Pair {
            context log: Log;
            events { Go }

            parallel state Both {
                state Left {
                    state L1 {
                        let kept: Token = log.token("left");
                        let lost: Token = log.token("l1");
                        on Go => L2(move kept);
                    }
                    state L2(pub left: Token) { entry { log.say("L2") } }
                }
                state Right {
                    state R1 {
                        let kept: Token = log.token("right");
                        let lost: Token = log.token("r1");
                        on Go => R2(move kept);
                    }
                    state R2(pub right: Token) { entry { log.say("R2") } }
                }
            }
        }
    }

    let mut log = Log::default();
    let mut pair = Pair::start(&mut log);
    pair.step(PairEvent::Go, &mut log);
    assert_eq!(log.take(), "~r1 ~l1 L2 R2");
    assert_eq!((pair.left().unwrap().name, pair.right().unwrap().name), ("left", "right"));
}

#[test]
fn only_the_arm_that_is_drawn_moves() {
    struct Fixed(u32);
    impl Random for Fixed {
        fn below(&mut self, _: u32) -> u32 {
            self.0
        }
    }
    fsm! {
        machine Gamble(log: Log) {
            context dice: Fixed;
            state Betting {
                let stake: Token = log.token("stake");
                always => random { 1 => Won(move stake), 1 => Lost };
            }
            final state Won(stake: Token);
            final state Lost;
        }
    }

    for (draw, state, dropped) in [(0, "Won", ""), (1, "Lost", "~stake")] {
        let log = Log::default();
        let gamble = Gamble::start(log.clone(), &mut Fixed(draw));
        assert_eq!((active(&gamble).as_str(), log.take().as_str()), (state, dropped));
    }
}

#[test]
fn moved_data_coerces_and_reaches_the_arguments_of_an_initial() {
    fsm! {
        machine Pipeline {
            events { Go }
            state Raw {
                let items: Box<[u8; 2]> = Box::new([1, 2]);
                on Go => Washed(move items);
            }
            state Washed(items: Box<[u8]>) { always => Cooked(move items); }
            state Cooked(pub items: Box<[u8]>) {
                initial Serving(std::mem::take(&mut items[1]));
                on Go => Raw;
                state Serving(pub item: u8);
            }
        }
    }

    let mut pipeline = Pipeline::start();
    pipeline.step(PipelineEvent::Go);
    assert_eq!((&pipeline.items().unwrap()[..], pipeline.item()), (&[1, 0][..], Some(&2)));
}
