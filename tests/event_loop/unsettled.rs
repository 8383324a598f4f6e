//! What an uncaught error leaves ready is seen to, though no timer runs and no event comes.

use fsm_runtime::fsm;

use crate::world::{MINUTE, World};

#[derive(Clone, Copy)]
enum Traffic {
    Up,
    Send(&'static str),
}

fsm! {
    #[allow(fsm::dead_end)]
    machine Link {
        context world: &'_ World;
        events: Traffic;
        error: ();

        state Down {
            defer Send(_);
            on Up => Ready;
        }
        state Ready {
            on Send(text) do {
                world.note(text);
                (text != "bad").then_some(()).ok_or(())?
            }
        }
    }

    #[allow(fsm::dead_end)]
    machine Modem {
        context world: &'_ World;
        events: Traffic;
        error: ();

        state Online {
            use link: Link;
            forward _;
        }
    }
}

fn traffic(texts: &[&'static str]) -> Vec<(u64, Traffic)> {
    texts.iter().map(|text| (0, Traffic::Send(text))).chain([(100, Traffic::Up)]).collect()
}

#[test]
fn stored_events_behind_one_that_fails_come_back() {
    let events = traffic(&["bad", "a", "bad", "bad", "b"]);
    let expected = [(100, "bad"), (100, "a"), (100, "bad"), (120, "bad"), (120, "b")];
    let world = World::default();
    world.drive(&mut Link::start(&mut &world).unwrap(), events.clone(), MINUTE);
    assert_eq!(world.log(), expected);

    let world = World::default();
    world.drive(&mut Modem::start(&mut &world).unwrap(), events, MINUTE);
    assert_eq!(world.log(), expected);
}

#[test]
fn so_do_those_that_were_ready_before_the_loop_began() {
    let world = World::default();
    let mut link = Link::start(&mut &world).unwrap();
    let results =
        traffic(&["bad", "a"]).into_iter().map(|(_, event)| link.step(event, &mut &world));
    assert_eq!(results.filter(Result::is_err).count(), 1);
    world.drive(&mut link, [], MINUTE);
    assert_eq!(world.log(), [(0, "bad"), (0, "a")]);
}

#[test]
fn stored_events_that_are_not_ready_cost_no_wake_up() {
    let world = World::default();
    let mut link = Link::start(&mut &world).unwrap();
    world.drive(&mut link, [(100, Traffic::Send("a"))], MINUTE);
    assert_eq!((link.deferred(), world.wake_ups.get()), (1, 1));
}

fsm! {
    #[allow(fsm::dead_end)]
    machine Relay(is_broken: bool) {
        context world: &'_ World;
        events { Close }
        error: ();

        state Open { on Close => Closing; }
        state Closing {
            entry { Err(())? }
            always => Closed do {
                world.note("closing");
                (!*is_broken).then_some(()).ok_or(())?
            }
        }
        state Closed;
    }
}

#[test]
fn an_always_that_an_error_left_enabled_is_tried_once() {
    for (is_broken, end) in [(false, RelayState::Closed), (true, RelayState::Closing)] {
        let world = World::default();
        let mut relay = Relay::start(is_broken, &mut &world).unwrap();
        world.drive(&mut relay, [(100, RelayEvent::Close)], MINUTE);
        assert_eq!((relay.state(), world.log()), (end, vec![(100, "closing")]));
    }
}

#[test]
fn rules_that_fail_in_a_ring_do_not_make_the_loop_spin() {
    fsm! {
        machine Ring {
            context world: &'_ World;
            events { Go }
            error: ();

            state Still { on Go => Ping; }
            state Ping {
                entry {
                    world.note("ping");
                    Err(())?
                }
                always if world.millis() > 0 => Pong;
            }
            state Pong {
                entry {
                    world.note("pong");
                    Err(())?
                }
                always if world.millis() > 0 => Ping;
            }
        }
    }
    let world = World::default();
    world.drive(&mut Ring::start(&mut &world).unwrap(), [(100, RingEvent::Go)], 145);
    let expected = [100, 120, 140].map(|at| [(at, "ping"), (at, "pong")]);
    assert_eq!(world.log(), expected.concat());
}
