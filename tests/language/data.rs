//! The parameters and `let`s of states: their life, their scope and their accessors.

use fsm_runtime::fsm;

use crate::support::{Log, Token, active, ms};

#[test]
fn lets_run_outermost_first_in_written_order_and_before_any_entry() {
    fsm! {
        machine Nest(base: u32) {
            context log: Log;
            entry { log.say("machine") }
            let a: u32 = log.pass("a", base + 1);

            state Outer {
                entry { log.say("outer") }
                state Inner {
                    let d: u32 = log.pass("d", a + b + c);
                    after log.pass("timer", ms((*d).into())) => Outer;
                    entry { log.say(d) }
                }
                let b: u32 = log.pass("b", a * 10);
                let c: u32 = log.pass("c", b * 10);
            }
        }
    }

    let mut log = Log::default();
    let mut nest = Nest::start(1, &mut log);
    assert_eq!(log.take(), "a b c d timer machine outer 222");
    nest.tick(ms(222), &mut log);
    assert_eq!(log.take(), "b c d timer outer 222");
}

#[test]
fn data_lives_while_its_state_is_active_and_inner_data_drops_first() {
    fsm! {
        machine Nest {
            context log: Log;
            events { Next, Leave }
            let own: Token = log.token("machine");

            state Outer {
                let outer: Token = log.token("outer");
                on Leave => Away do log.say("do");
                exit { log.say(outer.name) }

                state First {
                    let first: Token = log.token("first");
                    on Next => Second;
                }
                parallel state Second {
                    state Left { let left: Token = log.token("left"); }
                    state Right { let right: Token = log.token("right"); }
                }
            }
            state Away {
                let away: Token = log.pass("let", log.token("away"));
                entry { log.say("entry") }
                on Next => Outer;
            }
        }
    }

    let mut log = Log::default();
    let mut nest = Nest::start(&mut log);
    nest.step(NestEvent::Next, &mut log);
    assert_eq!(log.take(), "~first");
    nest.step(NestEvent::Leave, &mut log);
    assert_eq!(log.take(), "outer do let ~right ~left ~outer entry");
    drop(nest);
    assert_eq!(log.take(), "~away ~machine");
}

#[test]
fn guards_initialisers_and_durations_read_while_actions_and_arguments_write() {
    fn kind<T>(_: &T) -> &'static str {
        std::any::type_name::<T>()
    }
    fsm! {
        machine Probe(own: u8) {
            context log: Log;

            state Outer {
                let outer: u8 = 0;
                state First {
                    let seen: () = log.say(format_args!("let {} {};", kind(&own), kind(&outer)));
                    after log.pass(&format!("after {};", kind(&outer)), ms(0))
                        if kind(&outer) == "&u8"
                        => Second(log.say(format_args!("argument {};", kind(&outer))))
                        do log.say(format_args!("do {} {};", kind(&own), kind(&outer)));
                }
                state Second(given: ()) {
                    entry { log.say(format_args!("entry {}", kind(&outer))) }
                }
                after 1s => Outer;
            }
        }
    }

    let mut log = Log::default();
    Probe::start(0, &mut log).tick(ms(0), &mut log);
    assert_eq!(
        log.take(),
        "let &u8 &u8; after &u8; do &mut u8 &mut u8; argument &mut u8; entry &mut u8"
    );
}

#[test]
fn bindings_shadow_inner_fields_which_shadow_outer_ones() {
    fsm! {
        machine Shadows(name: &'static str) {
            context log: Log;
            events { Ask, Bind(&'static str), Guard, Up }
            on Up do log.say(name);

            state Outer {
                let before: String = name.to_string();
                let name: String = format!("{name}/outer");
                guard is_outer = name.ends_with("outer");

                state Inner {
                    let name: String = format!("{name}/inner");
                    on Ask if is_outer do log.say(format_args!("{before} {name}"));
                    on Bind(name) if name != "hidden" do log.say(name);
                    on Bind(name) if let name = name.len() do log.say(name);
                    on Guard if let Some(name) = name.rfind('/') && name > 0 do log.say(name);
                }
            }
        }
    }

    let mut log = Log::default();
    let mut shadows = Shadows::start("top", &mut log);
    use ShadowsEvent::*;
    for event in [Ask, Bind("bound"), Bind("hidden"), Guard, Up] {
        shadows.step(event, &mut log);
    }
    assert_eq!(log.take(), "top top/outer/inner bound 6 9 top");
}

#[test]
fn a_field_a_binding_or_dt_may_hide_other_names() {
    fsm! {
        machine Hiding(log: u8) {
            context seen: Vec<u128>;
            events { Set(u8) }

            state Only {
                let dt: u8 = 9;
                on Set(seen) do *log = seen;
                tick(dt) { seen.push(dt.as_millis()) }
                tick { seen.extend([u128::from(*dt), u128::from(*log)]) }
            }
        }
    }

    let mut seen = Vec::new();
    let mut hiding = Hiding::start(1, &mut seen);
    hiding.step(HidingEvent::Set(2), &mut seen);
    hiding.tick(ms(5), &mut seen);
    assert_eq!(seen, [5, 9, 2]);
}

#[test]
fn fields_are_found_wherever_rust_finds_a_variable() {
    #[derive(Debug)]
    struct Report<'a> {
        #[expect(dead_code)]
        width: &'a mut usize,
    }
    fsm! {
        machine Writer {
            context log: Log;
            let width: usize = 3;
            let r#type: char = 'x';

            state Only {
                let limit: usize = 2;
                entry { log.say(format!("{limit:>width$}")) }
                entry { log.say(format!(r#"{{{type}}}"#)) }
                entry { log.say(format!("{:?}", Report { width })) }
                entry { log.say((0..*limit).map(|n| n * *width).sum::<usize>()) }
                entry {
                    let limit: usize = *limit + 1;
                    log.say(limit)
                }
                tick {}
            }
        }
    }

    let mut log = Log::default();
    Writer::start(&mut log);
    assert_eq!(log.take(), "  2 {x} Report { width: 3 } 3 3");
}

mod visible {
    fsm_runtime::fsm! {
        pub machine Account(pub owner: String, secret: u8) {
            events { Open }
            pub(super) let visits: u8 = *secret;

            state Closed { on Open => Opened(100); }
            state Opened(pub(crate) balance: u32) {
                always if *balance == 0 => Closed;
                parallel state Services {
                    state Cards { pub let cards: u8 = 1; }
                    state Loans;
                }
            }
        }
    }
}

#[test]
fn accessors_give_the_machines_own_fields_plainly_and_a_states_as_options() {
    let mut account = visible::Account::start("Ada".to_owned(), 7);
    account.owner_mut().push('!');
    *account.visits_mut() += 1;
    assert_eq!((account.owner().as_str(), account.visits()), ("Ada!", &8));
    assert_eq!((account.balance(), account.cards()), (None, None));
    assert_eq!(account.balance_mut(), None);

    account.step(visible::AccountEvent::Open);
    *account.cards_mut().unwrap() += 1;
    assert_eq!((account.balance(), account.cards()), (Some(&100), Some(&2)));
    *account.balance_mut().unwrap() = 0;
    account.tick(ms(0));
    assert_eq!(account.balance(), None);
}

#[test]
fn initial_and_a_historys_default_take_arguments() {
    fsm! {
        machine Game(lives: u8) {
            context log: Log;
            events { Quit, Again, Back }
            initial Level(*lives + 1) + Wave(log.pass("wave", 5));

            state Menu {
                on Again => Level(9);
                on Back => Visited;
            }
            state Level(pub number: u8) {
                initial Wave(*number * 2);
                on Quit => Menu;
                state Wave(pub enemies: u8);
            }
            state Shop {
                history Visited => Queue + Counter(*lives);
                on Quit => Menu;
                state Queue {
                    initial Counter(0);
                    state Counter(pub coins: u8);
                }
            }
        }
    }

    let mut log = Log::default();
    let mut game = Game::start(3, &mut log);
    assert_eq!((game.number(), game.enemies(), log.take().as_str()), (Some(&4), Some(&5), "wave"));
    game.step(GameEvent::Quit, &mut log);
    game.step(GameEvent::Again, &mut log);
    assert_eq!((game.number(), game.enemies()), (Some(&9), Some(&18)));
    game.step(GameEvent::Quit, &mut log);
    game.step(GameEvent::Back, &mut log);
    assert_eq!((active(&game).as_str(), game.coins()), ("Shop Queue Counter", Some(&3)));
}

#[test]
fn values_coerce_to_the_declared_type() {
    fsm! {
        machine Coerced {
            events { Go }
            state First {
                let bytes: &'static [u8] = b"ab";
                let double: fn(usize) -> usize = |n| n * 2;
                on Go => Second(Box::new(double(bytes.len())), Default::default(),);
            }
            final state Second(
                pub shown: Box<dyn std::fmt::Display>,
                pub rest: Vec<(u8, u8)>,
            );
        }
    }

    let mut machine = Coerced::start();
    machine.step(CoercedEvent::Go);
    assert_eq!((machine.shown().unwrap().to_string(), machine.rest()), ("4".into(), Some(&vec![])));
}

#[test]
#[expect(non_camel_case_types)]
fn a_struct_literal_may_name_a_type_of_any_case() {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct timespec {
        seconds: u32,
    }
    struct _pair(u32, u32);
    struct 空 {}

    macro_rules! alarm {
        ($path:path) => {
            fsm! {
                machine Alarm(given: u32) {
                    events { Ring }
                    pub let timespec: timespec = timespec { seconds: 1 };
                    pub let based: timespec = timespec { ..Default::default() };
                    pub let passed: timespec = $path { seconds: 3 };
                    pub let sum: u32 = _pair { 0: 1, 1: 2 }.0 + _pair { 1: 4, 0: 3 }.1;
                    let _empty: 空 = 空 {};
                    state Set {
                        let seconds: u32 = 2;
                        entry { *given += *seconds }
                        on Ring if *based != timespec { seconds: 9 }
                            => Rung(timespec { seconds: *given })
                            do for timespec { seconds } in [*passed] {
                                *sum += seconds
                            };
                    }
                    final state Rung(pub at: timespec);
                }
            }
        };
    }
    alarm!(timespec);

    let mut alarm = Alarm::start(5);
    alarm.step(AlarmEvent::Ring);
    let times = [alarm.timespec(), alarm.based(), alarm.passed(), alarm.at().unwrap()];
    assert_eq!((times.map(|time| time.seconds), *alarm.sum()), ([1, 0, 3, 7], 8));
}
