//! Names that could be taken for something else.

use crate::{Millis, Outcome, fsm};

/// Tests a ring of states, as a machine with no data and as one with data in each state.
macro_rules! ring {
    ($test:ident: $($state:ident => $next:ident),* $(,)?) => {
        #[test]
        fn $test() {
            fsm! {
                #[derive(Debug, Clone, PartialEq, Hash, serde::Serialize, serde::Deserialize)]
                machine Plain {
                    #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
                    events { $($state),* }
                    $(state $state { on $state => $next; })*
                }

                #[derive(Debug, Clone, PartialEq, Hash, serde::Serialize, serde::Deserialize)]
                machine Laden {
                    context laps: u8;
                    events: PlainEvent;
                    $(state $state {
                        let load: u8 = *laps;
                        exit { *laps = *load + 1 }
                        on $state if active!($state) => $next;
                    })*
                }
            }

            let mut laps = 0;
            let (mut plain, mut laden) = (Plain::start(), Laden::start(&mut laps));
            $(
                let name = stringify!($state).trim_start_matches("r#");
                assert_eq!((plain.state(), laden.state()), (PlainState::$state, LadenState::$state));
                assert_eq!((plain.state().name(), laden.state().to_string().as_str()), (name, name));
                assert!(laden.active().eq([LadenState::$state]));
                plain.step(PlainEvent::$state);
                laden.step(PlainEvent::$state, &mut laps);
            )*
            assert_eq!(usize::from(laps), PlainState::ALL.len());
        }
    };
}

ring!(states_named_like_keywords: Move => Loop, Loop => Error, Error => State, State => Move);
ring! {
    states_named_like_the_preludes_items:
    None => Some, Some => Ok, Ok => Err, Err => Option, Option => Default, Default => None,
}
ring! {
    states_named_like_generated_items:
    Plain => Laden, Laden => Top, Top => Event, Event => Output, Output => Time, Time => Leaves,
    Leaves => Vacant, Vacant => NAMES, NAMES => STATES, STATES => MACHINE, MACHINE => Plain,
}
ring! {
    states_named_like_methods:
    leaf => name, name => parent, parent => position, position => clone, clone => leaf,
}
ring!(states_that_differ_only_in_case: OnOff => Onoff, Onoff => On_Off, On_Off => on_off, on_off => OnOff);
ring!(raw_names: r#move => r#type, r#type => r#async, r#async => r#Idle, r#Idle => r#gen, r#gen => r#move);
ring!(names_outside_ascii: Öffnen => Straße, Straße => STRASSE, STRASSE => 待機, 待機 => Öffnen);

#[test]
fn everything_may_have_a_raw_name_or_one_outside_ascii() {
    fsm! {
        #[derive(Debug, Clone)]
        machine r#Tür(pub(self) r#in: u8) {
            context r#box: u8;
            events { r#Klopfen { r#type: u8 } }
            time: Millis;
            guard r#if = *r#box > 0;
            guard größer = r#in > r#box;

            state r#loop {
                pub(self) let höhe: u8 = *r#in;
                history r#return;
                on Klopfen { r#type } if r#if && größer => r#match(r#type + *höhe);
                parallel state r#while {
                    state r#for { tick(r#do) { *höhe += u8::from(r#do.0 > 0) } }
                }
            }
            state r#match(pub(self) r#ref: u8) { after 1ms => r#return; }
        }
    }

    let mut door = Tür::start(2, &mut 1);
    door.tick(Millis(1), &mut 1);
    *door.höhe_mut().unwrap() += 1;
    *door.in_mut() += 1;
    door.step(TürEvent::Klopfen { r#type: 10 }, &mut 1);
    assert_eq!((door.r#ref(), *door.r#in()), (Some(&14), 3));
    door.tick(Millis(1), &mut 1);
    assert_eq!(door.state(), TürState::r#while);
}

#[test]
fn the_languages_own_words_are_ordinary_names() {
    fsm! {
        machine Machine(time: u8) {
            context context: u8;
            events { On(u8), After }
            let state: u8 = *time;
            guard done = context < state;
            guard when = done;

            state Initial {
                on On(event) if when => Final(event + *state);
                on After => Random;
            }
            state Random { always => Initial; }
            final state Final(entry: u8) { entry { *context = *entry } }
        }
    }

    let mut context = 0;
    let mut machine = Machine::start(1, &mut context);
    assert_eq!(machine.step(MachineEvent::After, &mut context), Outcome::Transitioned);
    machine.step(MachineEvent::On(2), &mut context);
    assert_eq!(context, 3);
}

#[test]
fn the_users_items_are_not_hidden_by_generated_variables() {
    macro_rules! functions {
        ($($name:ident)*) => { $(fn $name() -> u8 { 1 })* };
    }
    functions!(event dt observer queue value outcome state);
    fsm! {
        #[allow(fsm::dead_end)]
        machine Adder {
            context sum: u8;
            events { Add, Again }
            time: Millis;
            let base: u8 = value();
            state Adding {
                on Add do {
                    *sum += *base + event() + observer() + queue();
                    raise!(Again)
                }
                on Again do *sum += outcome() + state();
                tick { *sum += dt() }
            }
        }
    }

    let mut sum = 0;
    let mut adder = Adder::start(&mut sum);
    adder.step(AdderEvent::Add, &mut sum);
    adder.tick(Millis(5), &mut sum);
    assert_eq!(sum, 7);
}

#[test]
fn machines_whose_names_run_together_keep_their_private_types_apart() {
    fsm! {
        machine Log {
            parallel state All {
                state InForm {
                    final state A { let data: u8 = 1; }
                }
            }
        }
        machine LogIn {
            parallel state All {
                state Form {
                    final state A { let data: u8 = 1; }
                }
            }
        }
    }

    assert!(Log::start().is_in(LogState::A) && LogIn::start().is_in(LogInState::A));
}

#[test]
fn keywords_are_plain_names_inside_an_item() {
    use crate::Millis;

    fn catch(timer: Millis) -> Millis {
        timer
    }
    crate::fsm! {
        machine Relay(pub timeout: Millis, pub deferred: bool, ignore: bool) {
            context timer: Millis;
            events { Set { internal: bool } }
            time: Millis;
            guard defer = *deferred;

            state Open {
                after *timeout => Shut;
                on Set { internal } if internal && !defer && !*ignore => Shut;
            }
            state Shut {
                after if *ignore { *timer } else { catch(*timer) } => Open do *timer = *timeout;
            }
        }
    }

    let timer = &mut Millis(5);
    let mut relay = Relay::start(Millis(9), false, false, timer);
    relay.step(RelayEvent::Set { internal: true }, timer);
    relay.tick(Millis(5), timer);
    assert_eq!((relay.state(), *timer, relay.deferred()), (RelayState::Open, Millis(9), &false));
}
