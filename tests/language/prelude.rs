//! Asking and steering a machine from outside.

use std::time::Duration;

use fsm_runtime::prelude::*;
use fsm_runtime::{Millis, Observer, Outcome, Rule, State, fsm};
use serde::{Deserialize, Serialize};

use crate::support::{Log, active, block_on, later, ms};

#[test]
fn can_follows_overriding_regions_and_ignore() {
    fsm! {
        machine Desk {
            context is_open: bool;
            events { Ask, Pay, Wait, Shout, Leave }
            internal events { Nudge }

            on Shout | Nudge do {}
            on Leave => Gone;
            parallel state Serving {
                state Front {
                    entry { raise!(Nudge) }
                    ignore Shout | Pay;
                    on Ask if *is_open do {}
                }
                state Back {
                    on Pay do {}
                    defer Wait;
                }
            }
            final state Gone;
        }
    }

    use DeskEvent::*;
    let mut desk = Desk::start(&mut true);
    let answers = |desk: &Desk, is_open| [Ask, Pay, Wait, Shout].map(|it| desk.can(&it, &is_open));
    assert_eq!(answers(&desk, true), [true, true, true, false]);
    assert_eq!(answers(&desk, false), [false, true, true, false]);
    desk.step(Leave, &mut true);
    assert_eq!(answers(&desk, true), [false; 4]);
}

#[test]
fn can_shows_guards_their_bindings_as_the_rules_do() {
    struct Frame<'a> {
        kind: String,
        body: &'a mut [u8],
    }

    fsm! {
        machine Port {
            events<'a> {
                Owned(String),
                Edit(String),
                Pair(u8, u8),
                Lent(&'a mut Option<u8>),
                Deep(Option<Frame<'a>>),
            }

            state Open {
                on Owned(mut text) if text == "yes" do text.clear();
                on Edit(ref mut text) if text.is_empty() do text.push('!');
                on Pair(n, _) | Pair(_, n) if n == 3 do {}
                on Lent(Some(n)) if *n > 1 do *n = 0;
                on Deep(Some(Frame { kind, body: [first, ..] })) if kind == "data" && *first == 1
                    do {
                        *first = 2;
                        drop(kind);
                    }
                on Deep(Some(Frame { ref kind, .. })) if let Ok(n) = kind.parse::<u8>()
                    do assert!(n > 0);
            }
        }
    }

    use PortEvent::*;
    let mut port = Port::start();
    let mut agrees = |event: PortEvent| {
        let can = port.can(&event, &());
        assert_eq!(can, port.step(event) == Outcome::Handled);
        can
    };
    let deep = |kind: &str, body| Deep(Some(Frame { kind: kind.into(), body }));
    let [one, two, three] = &mut [[1], [5], [5]];
    assert!(agrees(Owned("yes".into())) && !agrees(Owned("no".into())));
    assert!(agrees(Edit(String::new())) && !agrees(Edit("full".into())));
    assert!(agrees(Pair(1, 3)) && !agrees(Pair(1, 2)));
    assert!(agrees(Lent(&mut Some(2))) && !agrees(Lent(&mut Some(1))) && !agrees(Lent(&mut None)));
    assert!(agrees(deep("data", one)) && !agrees(deep("data", two)) && agrees(deep("4", three)));
}

#[test]
fn timers_lists_those_that_run() {
    fsm! {
        machine Oven {
            events { Mute }
            time: Millis;
            timer alarm = 9s;
            timeout alarm do {}
            on Mute do stop!(alarm);

            state Heating {
                every 2s do {}
                after 5s => Cooling;
            }
            state Cooling { after 1s + 1s => Heating; }
        }
    }

    let mut oven = Oven::start();
    oven.tick(Millis(500));
    let all = [("alarm", Millis(8_500)), ("every 2s", Millis(1_500)), ("after 5s", Millis(4_500))];
    assert!(oven.timers().eq(all));
    oven.step(OvenEvent::Mute);
    oven.tick(Millis(5_000));
    assert!(oven.timers().eq([("after 1s + 1s", Millis(1_500))]));
}

#[test]
fn shut_down_runs_every_exit_and_returns_the_first_error() {
    fsm! {
        machine Valve {
            context log: Log;
            error: u8;
            exit { log.say("valve") }
            state Open {
                exit {
                    log.say("open");
                    Err(1)?
                }
            }
        }

        machine Plant {
            context log: Log;
            events { Alarm }
            error: u8;
            exit { log.say("plant") }
            on Alarm do log.say("alarm");
            catch _ do log.say("caught");

            parallel state Running {
                exit {
                    log.say("running");
                    raise!(Alarm);
                    Err(2)?
                }
                state Left {
                    use valve: Valve;
                    exit { log.say("left") }
                }
                state Right { exit { log.say("right") } }
            }
        }

        async machine Short {
            context log: Log;
            exit { log.say(later("machine").await) }
            final state Over { exit { log.say("over") } }
        }
    }

    let log = &mut Log::default();
    assert_eq!(Plant::start(log).unwrap().shut_down(log), Err(1));
    assert_eq!(log.take(), "right open valve left running plant");
    block_on(async { Short::start(log).await.shut_down(log).await });
    assert_eq!(log.take(), "over machine");
}

#[test]
fn states_takes_attributes_and_names_lead_back() {
    fsm! {
        machine Door {
            #[derive(Debug, Serialize, Deserialize)]
            #[serde(rename_all = "snake_case")]
            states;

            state WideOpen { after 1s => Shut; }
            #[serde(rename = "closed")]
            final state Shut;
        }
    }

    assert_eq!(serde_json::to_string(&DoorState::ALL).unwrap(), r#"["wide_open","closed"]"#);
    assert_eq!(serde_json::from_str(r#""closed""#).ok(), Some(DoorState::Shut));
    assert_eq!(DoorState::from_name("WideOpen"), Some(DoorState::WideOpen));
    assert_eq!(DoorState::from_name("wideopen"), None);
}

#[test]
fn start_in_starts_as_initial_would() {
    fsm! {
        #[fsm(start_in)]
        machine Level(name: &'static str) {
            context log: Log;
            events { Hit }
            error: ();
            entry { log.say(name) }

            state Menu { on Hit => Playing; }
            parallel state Playing {
                entry { log.say("playing") }
                state Body {
                    state Fine { on Hit => Hurt; }
                    state Hurt {
                        entry { log.say("hurt") }
                        after 2s => Fine;
                        on Hit => Dead(3);
                    }
                }
                state Legs {
                    state Landing { always => Still; }
                    state Still;
                }
            }
            state Dead(lives: u8) { state Fading; }
        }
    }

    let log = &mut Log::default();
    let level = Level::start_in(LevelState::Hurt, "cave", log).unwrap().unwrap();
    assert_eq!(active(&level), "Playing Body Hurt Legs Still");
    assert_eq!(level.next_timeout(), Some(ms(2_000)));
    assert_eq!(log.take(), "cave playing hurt");
    assert!(level.can(&LevelEvent::Hit, log));
    for state in [LevelState::Dead, LevelState::Fading] {
        assert!(Level::start_in(state, "cave", log).unwrap().is_none());
    }
    assert_eq!(log.take(), "");
}

#[test]
fn one_vec_holds_machines_that_lack_a_context_events_or_time() {
    enum Hit<'a> {
        With(&'a str),
    }

    fsm! {
        machine Knight {
            context log: Log;
            events: Hit<'_>;
            state Standing {
                on With(weapon) => Fallen do log.say(weapon);
                after 3s => Fallen;
            }
            final state Fallen;
        }

        machine Rock { state Lying; }
    }

    let log = &mut Log::default();
    let weapon = "axe".to_owned();
    let mut all: Vec<Box<dyn DynMachine<Log, Hit>>> =
        vec![Box::new(Knight::start(log)), Box::new(Rock::start())];
    let ticked = all.iter_mut().map(|it| (it.tick(ms(1_000), log), it.next_timeout()));
    assert!(
        ticked.eq([(Outcome::Ignored, Some(Duration::from_secs(2))), (Outcome::Ignored, None)])
    );
    let hit = all.iter_mut().map(|it| (it.step(Hit::With(&weapon), log), it.state_name()));
    assert!(hit.eq([(Outcome::Transitioned, "Fallen"), (Outcome::Ignored, "Lying")]));
    assert!(all[0].is_done() && log.take() == "axe");
}

#[test]
fn an_observer_hears_each_refusal_once() {
    struct Refusals(Vec<&'static str>);

    impl<S: State> Observer<S> for Refusals {
        fn refused(&mut self, rule: Rule<S>) {
            self.0.push(rule.text());
        }
    }

    fsm! {
        machine Gate {
            context level: u8;
            events { Pair(u8, u8) }

            state Shut {
                on Pair(n, _) | Pair(_, n) if n == *level do {}
                on Pair(..) if *level > 5 do {}
                after 1s if *level > 5 do {}
                when *level > 5 => Open;
            }
            final state Open;
        }
    }

    let heard = &mut Refusals(Vec::new());
    let mut gate = Gate::start(&mut 2);
    gate.step_with(GateEvent::Pair(1, 2), &mut 2, heard);
    assert!(heard.0.is_empty());
    gate.step_with(GateEvent::Pair(1, 1), &mut 2, heard);
    gate.tick_with(ms(1_000), &mut 2, heard);
    let texts = ["on Pair(n, _) | Pair(_, n) if n == *level", "on Pair(..) if *level > 5"];
    assert_eq!(heard.0, [texts[0], texts[1], "after 1s if *level > 5"]);
}

#[test]
fn can_gives_a_let_the_type_that_the_rest_of_its_rule_does() {
    fsm! {
        async machine Pump {
            context log: Vec<u8>;
            error: ();
            events<'a> { Dose(&'a str), Note(String), Limit(&'a str), Wide(u16), Again(&'a str) }

            state Idle {
                let limit: i8 = 0;
                on Dose(text) if let Ok(n) = text.parse() => Dosing(n);
                on Note(mut text) if let Ok(n) = text.parse() do {
                    text.clear();
                    log.push(later(Ok::<_, ()>(n)).await?);
                }
                on Limit(text) if let Ok(mut n) = text.parse() do { std::mem::swap(limit, &mut n) }
                on Again(text) if let Ok(n) = text.parse() do raise!(Wide(n));
                on Wide(_) if *limit < 0 do log.clear();
            }
            state Dosing(left: u32) { on Wide(n) if *left > u32::from(n) => Idle; }
        }
    }

    use PumpEvent::*;
    let mut log = Vec::new();
    let mut pump = block_on(Pump::start(&mut log)).unwrap();
    let answers = |text: &str| {
        [Dose(text), Note(text.into()), Limit(text), Again(text)].map(|it| pump.can(&it, &log))
    };
    assert_eq!(answers("-1"), [false, false, true, false]);
    assert_eq!(answers("200"), [true, true, false, true]);
    assert_eq!(answers("300"), [true, false, false, true]);
    assert_eq!(answers("70000"), [true, false, false, false]);
    block_on(pump.step(Note("200".into()), &mut log)).unwrap();
    assert_eq!(log, [200]);
}
