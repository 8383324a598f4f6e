//! What rules in parallel regions bind from one event.

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, Token, active};

#[test]
fn one_region_takes_the_payload_while_the_others_only_look() {
    fsm! {
        machine Desk {
            context log: Log;
            events { Parcel(Token) }

            parallel state Open {
                state Bell { on Parcel(_) do log.say("ring"); }
                state Shelf {
                    state Bare { on Parcel(parcel) => Stocked(parcel); }
                    state Stocked(pub parcel: Token);
                }
                state Alarm { on Parcel(parcel) if parcel.name == "ticking" do log.say("alarm"); }
            }
        }
    }

    let mut log = Log::default();
    let mut desk = Desk::start(&mut log);
    desk.step(DeskEvent::Parcel(log.token("ticking")), &mut log);
    assert_eq!((log.take().as_str(), desk.parcel().unwrap().name), ("ring alarm", "ticking"));
    desk.step(DeskEvent::Parcel(log.token("second")), &mut log);
    assert_eq!(log.take(), "ring ~second");
}

#[test]
fn rules_that_cannot_fire_in_one_step_need_no_clone() {
    fsm! {
        machine Desk {
            context log: Log;
            events { Left(Token), Right(Token), Leave(Token), Any }

            parallel state Open {
                on Left(token) do log.say(format_args!("parent:{}", token.name));
                state A {
                    state A1 { on Left(token) if log.level == 0 => A2 do log.say(token.name); }
                    state A2 { on Left(token) => A1 do log.say(token.name); }
                    on Leave(token) if log.level == 0 => Shut(token) do log.say("a");
                    on _ if log.level == 9;
                }
                state B {
                    on Right(token) do log.say(token.name);
                    on Leave(token) => Shut(token) do log.say("b");
                    on Any;
                }
            }
            final state Shut(pub token: Token);
        }
    }

    let mut log = Log::default();
    let mut desk = Desk::start(&mut log);
    desk.step(DeskEvent::Left(log.token("one")), &mut log);
    desk.step(DeskEvent::Left(log.token("two")), &mut log);
    desk.step(DeskEvent::Right(log.token("three")), &mut log);
    assert_eq!(desk.step(DeskEvent::Any, &mut log), Outcome::Handled);
    assert_eq!(log.take(), "one ~one two ~two three ~three");
    log.level = 1;
    desk.step(DeskEvent::Left(log.token("four")), &mut log);
    desk.step(DeskEvent::Leave(log.token("five")), &mut log);
    assert_eq!((log.take().as_str(), desk.token().unwrap().name), ("parent:four ~four b", "five"));
}

#[test]
fn rules_that_fire_together_each_get_their_own_copy() {
    fsm! {
        machine Chat {
            context log: Log;
            #[derive(Clone)]
            events { Said(String) }

            parallel state Open {
                state Loud {
                    state Silent { on Said(mut text) => Shouted(text) do text.push('!'); }
                    state Shouted(pub shout: String);
                }
                state Length { on Said(ref text) do log.say(text.len()); }
                state Edit {
                    on Said(ref mut text) do {
                        text.clear();
                        log.say(text.len())
                    }
                }
                state Quiet {
                    state Waiting { on Said(text) => Noted(text); }
                    state Noted(pub note: String);
                }
            }
        }
    }

    let mut log = Log::default();
    let mut chat = Chat::start(&mut log);
    chat.step(ChatEvent::Said("hi".to_owned()), &mut log);
    assert_eq!((chat.shout().unwrap().as_str(), chat.note().unwrap().as_str()), ("hi!", "hi"));
    assert_eq!(log.take(), "2 0");
}

#[test]
fn a_mutable_payload_reaches_the_one_region_that_binds_it() {
    fsm! {
        machine Poll {
            events<'a> { Ask(&'a mut Vec<&'static str>) }

            parallel state Open {
                state Counter {
                    pub let asked: u8 = 0;
                    on Ask(..) do *asked += 1;
                }
                state Answer { on Ask(answers) if answers.is_empty() do answers.push("yes"); }
            }
        }
    }

    let (mut poll, mut answers) = (Poll::start(), Vec::new());
    poll.step(PollEvent::Ask(&mut answers));
    poll.step(PollEvent::Ask(&mut answers));
    assert_eq!((answers, poll.asked()), (vec!["yes"], Some(&2)));
}

#[test]
fn the_guard_decides_which_alternative_binds() {
    fsm! {
        machine Picker {
            context log: Log;
            #[derive(Clone, Copy)]
            events { Pair(u8, u8) }

            parallel state Open {
                state Even { on Pair(n, _) | Pair(_, n) if n % 2 == 0 do log.say(n); }
                state Odd { on Pair(n, _) | Pair(_, n) if let 1 = n % 2 do log.say(n); }
            }
        }
    }

    let mut log = Log::default();
    let mut picker = Picker::start(&mut log);
    picker.step(PickerEvent::Pair(1, 2), &mut log);
    picker.step(PickerEvent::Pair(4, 3), &mut log);
    assert_eq!(log.take(), "2 1 4 3");
}

#[test]
fn let_guards_in_several_regions_keep_their_own_bindings() {
    fsm! {
        machine Hunt {
            context log: Log;

            parallel state Open {
                state Eyes {
                    state Blind {
                        when let Some(it) = Some(log.token("sight")) => Seen(it)
                            do log.say(it.name);
                    }
                    state Seen(pub sight: Token);
                }
                state Ears {
                    state Deaf {
                        when let Some(it) = Some(log.token("sound")) => Heard(it)
                            do log.say(it.name);
                    }
                    state Heard(pub sound: Token);
                }
            }
        }
    }

    let mut log = Log::default();
    let mut hunt = Hunt::start(&mut log);
    hunt.tick(crate::support::ms(1), &mut log);
    assert_eq!(active(&hunt), "Open Eyes Seen Ears Heard");
    assert_eq!((hunt.sight().unwrap().name, hunt.sound().unwrap().name), ("sight", "sound"));
    assert_eq!(log.take(), "sight sound");
}

#[test]
fn a_binding_that_is_not_kept_drops_once_within_the_call() {
    fsm! {
        machine Alone {
            context log: Log;
            events { Lease(Token) }
            state Idle { on Lease(lease) => Busy do log.say(lease.name); }
            state Busy;
        }

        machine Together {
            context log: Log;
            events { Lease(Token) }
            parallel state Open {
                state Work {
                    state Idle { on Lease(lease) => Busy do log.say(lease.name); }
                    state Busy;
                }
                state Other { on Lease(_); }
            }
        }
    }

    let mut log = Log::default();
    Alone::start(&mut log).step(AloneEvent::Lease(log.token("lease")), &mut log);
    assert_eq!(log.take(), "lease ~lease");
    Together::start(&mut log).step(TogetherEvent::Lease(log.token("lease")), &mut log);
    assert_eq!(log.take(), "lease ~lease");
}

#[test]
fn a_picked_rule_keeps_its_alternative_when_what_its_guard_read_changes() {
    struct Deck(u8);
    impl fsm_runtime::Random for Deck {
        fn below(&mut self, _: u32) -> u32 {
            self.0 += 1;
            0
        }
    }
    fsm! {
        machine Table {
            context top: Deck;
            events { Hand(u8, u8) }

            parallel state Open {
                state Player {
                    state Holding {
                        on Hand(card, _) | Hand(_, card) if card == top.0
                            => random { 1 => Played(card), 1 => Holding };
                    }
                    state Played(pub card: u8);
                }
                state Dealer { on Hand(..); }
            }
        }
    }

    // Asked again after the draw, the guard would prefer the first card, or neither.
    for hand in [TableEvent::Hand(8, 7), TableEvent::Hand(7, 8), TableEvent::Hand(0, 7)] {
        let mut table = Table::start(&mut Deck(0));
        assert_eq!(table.step(hand, &mut Deck(7)), Outcome::Transitioned);
        assert_eq!(table.card(), Some(&7));
    }
}
