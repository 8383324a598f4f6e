//! `async machine`: where it may wait, and when its futures are `Send`.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

use fsm_runtime::{Outcome, Random, fsm};

use crate::support::{Log, Token, active, block_on, later, ms};

/// Runs a future that the compiler has found to be `Send`.
fn run<F: Future + Send>(future: F) -> F::Output {
    block_on(future)
}

#[test]
fn actions_initialisers_and_arguments_may_wait() {
    fsm! {
        async machine Slow {
            context log: Log;
            events<'a> { Go(&'a str), Echo(&'a str) }
            initial First(later(1).await);

            state First(given: u8) {
                let socket: Token = later(log.token("socket")).await;
                exit { log.say(later(*given).await) }
                on Go(text) => Second(move socket, later(text.len()).await) do {
                    log.say(later("do").await);
                    raise!(Echo(later(text).await));
                    if log.level == 0 {
                        return
                    }
                    log.say("never");
                }
            }
            state Second(socket: Token, length: usize) {
                entry { log.say(later(socket.name).await) }
                on Echo(text) do log.say(later(text).await);
                after 1ms do log.say(later(*length).await);
                tick(dt) { log.say(later(dt).await.as_millis()) }
            }
        }
    }

    let mut log = Log::default();
    let mut slow = run(Slow::start(&mut log));
    assert_eq!(run(slow.step(SlowEvent::Go(&String::from("hi")), &mut log)), Outcome::Transitioned);
    assert_eq!(run(slow.tick(ms(5), &mut log)), Outcome::Handled);
    assert_eq!(log.take(), "1 do socket hi 2 5");
}

#[test]
fn nothing_happens_until_the_future_is_polled() {
    fsm! {
        async machine Switch {
            events { Flip }
            state Off { on Flip => On; }
            state On { on Flip => Off; }
        }
    }

    let mut switch = run(Switch::start());
    drop(switch.step(SwitchEvent::Flip));
    let mut log = Log::default();
    run(switch.step_with(SwitchEvent::Flip, &mut log));
    assert_eq!(log.take(), "-Off +On");
}

#[test]
fn futures_are_send_though_context_data_and_events_are_not_sync() {
    struct World(Cell<u32>);
    impl Random for World {
        fn below(&mut self, _: u32) -> u32 {
            0
        }
    }
    fsm! {
        async machine Alone(own: Cell<u32>) {
            context world: World;
            events { Go(Cell<u32>), Both(Cell<u32>), Resume }
            error: String;
            guard ready = world.0.get() >= own.get();

            state Outer {
                let outer: Cell<u32> = Cell::new(1);
                on Resume => Away;

                state First {
                    let copies: Vec<u32> = vec![outer.get(), own.get()];
                    let waited: u32 = {
                        let n = outer.get();
                        later(n).await
                    };
                    on Go(cell) if ready && cell.get() > 0 && let Some(found) = Some(outer.clone())
                        => random { outer.get() => Second(cell), 0 => First } do {
                            let sum =
                                world.0.get() + own.get() + outer.get() + cell.get() + found.get();
                            later(sum).await.checked_sub(1).ok_or("nothing")?;
                        }
                }
                parallel state Second(kept: Cell<u32>) {
                    entry {
                        let n = kept.get();
                        later(n).await;
                    }
                    every ms(kept.get().into()) if ready do assert!(world.0.get() > 0);
                    state Left { on Both(cell) do assert_eq!(cell.get(), kept.get()); }
                    state Right {
                        state Before {
                            on Both(_) => After({
                                if kept.get() == 0 {
                                    return Ok(0)
                                }
                                later(7).await
                            });
                        }
                        state After(pub last: u32);
                    }
                }
            }
            state Away { on Resume => First; }
        }
    }

    let world = &mut World(Cell::new(1));
    let mut alone = run(Alone::start(Cell::new(1), world)).unwrap();
    run(alone.step(AloneEvent::Go(Cell::new(2)), world)).unwrap();
    run(alone.step_with(AloneEvent::Both(Cell::new(2)), world, &mut Log::default())).unwrap();
    assert_eq!(run(alone.tick(ms(2), world)), Ok(Outcome::Handled));
    assert_eq!(alone.last(), Some(&7));
    assert_eq!(run(alone.step(AloneEvent::Resume, world)), Ok(Outcome::Transitioned));
}

#[test]
fn a_machine_that_is_not_send_still_runs() {
    fsm! {
        async machine Local(shared: Rc<Cell<u8>>) {
            state Counting { tick { shared.set(later(shared.get()).await + 1) } }
        }
    }

    let shared = Rc::new(Cell::new(0));
    block_on(block_on(Local::start(shared.clone())).tick(ms(1)));
    assert_eq!(shared.get(), 1);
}

#[test]
fn the_context_may_be_generic_or_a_trait_object() {
    trait Link: Send {
        fn send<'a>(&'a mut self, text: &'a str) -> Pin<Box<dyn Future<Output = ()> + Send + 'a>>;
    }
    impl Link for Log {
        fn send<'a>(&'a mut self, text: &'a str) -> Pin<Box<dyn Future<Output = ()> + Send + 'a>> {
            Box::pin(async move { self.say(later(text).await) })
        }
    }
    fsm! {
        async machine Opaque {
            context link: impl Link;
            state Open { tick { link.send("impl").await } }
        }

        async machine Object {
            context link: dyn Link;
            state Open { always => Shut do link.send("dyn").await; }
            final state Shut;
        }

        async machine Generic<'a, L: Link + ?Sized>(greeting: &'a str) {
            context link: L;
            events<'e> { Say(&'e str) }
            state Open {
                entry { raise!(Say("first")) }
                on Say(text) do link.send(&format!("{greeting}{text}")).await;
            }
        }
    }

    let mut log = Log::default();
    run(async {
        Opaque::start(&mut log).await.tick(ms(1), &mut log).await;
        assert_eq!(active(&Object::start(&mut log).await), "Shut");
        let (greeting, text) = (String::from("+"), String::from("second"));
        let mut generic = Generic::start(&greeting, &mut log).await;
        generic.step(GenericEvent::Say(&text), &mut log).await;
    });
    assert_eq!(log.take(), "impl dyn +first +second");
}
