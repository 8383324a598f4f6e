//! `defer` and `internal events` with each way to declare events.

use std::time::Duration;

use fsm_runtime::{Machine, Outcome, fsm};

use crate::support::{give_up_after, later};

#[test]
fn internal_events_stand_alone() {
    fsm! {
        machine Kettle {
            internal events { Boiled { degrees: u8 } }
            state Heating {
                after 1s do raise!(Boiled { degrees: 99 });
                on Boiled { degrees } => Off(degrees);
            }
            final state Off(pub degrees: u8);
        }
    }
    let mut kettle = Kettle::start();
    kettle.tick(Duration::from_secs(1));
    assert_eq!(kettle.degrees(), Some(&99));
}

#[test]
fn an_existing_enum_and_internal_events_share_a_pattern_and_the_store() {
    enum Wire {
        Data(String),
        Poke,
        Open,
    }
    fsm! {
        machine Port {
            context heard: Vec<String>;
            events: Wire;
            internal events { Echo(String) }
            state Shut {
                defer Data(_) | Echo(_);
                on Poke do raise!(Echo("echo".into()));
                on Open => Listening;
            }
            state Listening { on Data(text) | Echo(text) do heard.push(text); }
        }
    }
    let mut heard = Vec::new();
    let mut port = Port::start(&mut heard);
    for event in [Wire::Poke, Wire::Data("data".into()), Wire::Open] {
        Machine::step(&mut port, event, &mut heard);
    }
    assert_eq!(heard, ["echo", "data"]);
}

#[test]
fn a_variant_that_owns_its_data_is_stored_beside_one_that_borrows() {
    fsm! {
        machine Shelf<T>(pub items: Vec<T>) {
            events<'a, T> { Put { item: T, copies: u8 }, Key(&'a str) }
            state Locked {
                defer Put { copies, .. } if copies > 0;
                on Key("sesame") => Unlocked;
            }
            state Unlocked { on Put { item, .. } do items.push(item); }
        }
    }
    let mut shelf = Shelf::start(Vec::new());
    assert_eq!(shelf.step(ShelfEvent::Put { item: 'a', copies: 0 }), Outcome::Ignored);
    assert_eq!(shelf.step(ShelfEvent::Put { item: 'b', copies: 1 }), Outcome::Deferred);
    shelf.step(ShelfEvent::Key(&String::from("sesame")));
    assert_eq!(shelf.items(), &['b']);
}

#[test]
fn a_guard_looks_at_a_payload_that_is_not_clone_and_leaves_it_stored() {
    struct Job(u8);
    fsm! {
        async machine Worker(pub finished: Vec<u8>) {
            context urgency: u8;
            events { Do(Job) }
            state Working {
                defer Do(job) if job.0 < *urgency;
                on Do(job) do finished.push(later(job.0).await);
            }
        }
    }
    fn send<F: Future + Send>(future: F) -> F::Output {
        give_up_after(9, future).unwrap()
    }
    let mut worker = send(Worker::start(Vec::new(), &mut 9));
    for job in [1, 5, 3] {
        send(worker.step(WorkerEvent::Do(Job(job)), &mut 9));
    }
    send(worker.tick(Duration::ZERO, &mut 2));
    assert_eq!((worker.finished().as_slice(), worker.deferred()), (&[5, 3][..], 1));
}

#[test]
fn a_wildcard_defers_every_public_event() {
    fsm! {
        machine Boot(pub sum: u8) {
            events { Add(u8), Double }
            state Starting {
                defer _;
                after 1s => Up;
            }
            state Up {
                on Add(more) do *sum += more;
                on Double do *sum *= 2;
            }
        }
    }
    let mut boot = Boot::start(0);
    for event in [BootEvent::Add(2), BootEvent::Double, BootEvent::Add(1)] {
        boot.step(event);
    }
    boot.tick(Duration::from_secs(1));
    assert_eq!(boot.sum(), &5);
}

#[test]
fn without_a_defer_the_name_and_the_room_are_the_users() {
    fsm! {
        #[fsm(deferred = 100)]
        machine Plain {
            events { Flip }
            state Off { on Flip => On; }
            state On { on Flip => Off; }
        }
    }
    impl Plain {
        fn deferred(&self) -> usize {
            size_of_val(self)
        }
    }
    let mut plain = Plain::start();
    plain.step(PlainEvent::Flip);
    assert_eq!(plain.deferred(), 1);
}
