//! Derives and saves, for each way in which a machine can have its deferred events.
#![allow(deprecated, reason = "these charts are fragments, so `fsm::dead_end` warns of them")]

use std::fmt::Debug;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use fsm_runtime::{Ticks, fsm};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

struct NoTraits;

fn hash(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// The save's `deferred`, once the machine has come back the same from each format.
#[track_caller]
fn saved_events<M: Serialize + DeserializeOwned + PartialEq + Debug>(machine: &M) -> Value {
    let save = serde_json::to_value(machine).unwrap();
    assert_eq!(serde_json::from_value::<M>(save.clone()).unwrap(), *machine);
    assert_eq!(toml::from_str::<M>(&toml::to_string(machine).unwrap()).unwrap(), *machine);
    let bytes = postcard::to_allocvec(machine).unwrap();
    assert_eq!(postcard::from_bytes::<M>(&bytes).unwrap(), *machine);
    assert_eq!(save["version"], 2);
    save["deferred"].clone()
}

fsm! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    machine Sorter {
        #[allow(dead_code)]
        events<'a> {
            Letter(u8),
            Parcel { grams: u16 },
            Card,
            Note(&'a NoTraits),
            Post,
            Hold,
            Close
        }
        on Close => Closed;
        state Holding {
            defer Letter(_) | Parcel { .. } | Card;
            on Post => Posting;
        }
        state Posting {
            defer Letter(_) | Card;
            on Parcel { .. } | Hold => Holding;
        }
        final state Closed;
    }
}

fn sorter<const N: usize>(events: [SorterEvent; N]) -> Sorter {
    let mut sorter = Sorter::start();
    for event in events {
        sorter.step(event);
    }
    sorter
}

#[test]
fn the_same_events_in_the_same_order_are_equal_and_hash_alike() {
    use SorterEvent::*;
    let packed = sorter([Letter(1), Card]);
    let with_gap = sorter([Letter(1), Parcel { grams: 9 }, Card, Post]);
    assert_eq!((packed, hash(&packed)), (with_gap, hash(&with_gap)));
    assert_eq!(Clone::clone(&with_gap), packed);
    for other in [
        sorter([Card, Letter(1)]),
        sorter([Letter(2), Card]),
        sorter([Letter(1), Parcel { grams: 0 }]),
        sorter([Letter(1), Note(&NoTraits)]),
        sorter([Letter(1), Card, Card]),
    ] {
        assert_ne!(packed, other);
        assert_ne!(hash(&packed), hash(&other));
    }
    assert_eq!(sorter([Card, Close]), sorter([Post, Hold, Close]));
}

#[test]
fn debug_shows_the_stored_events() {
    use SorterEvent::*;
    assert_eq!(
        format!("{:?}", sorter([Letter(1), Parcel { grams: 9 }, Card])),
        "Sorter { active: [Holding], deferred: [Letter(1), Parcel { grams: 9 }, Card] }"
    );
}

#[test]
fn a_stopped_timer_has_no_time_to_compare() {
    fsm! {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        machine Egg {
            time: Ticks;
            events { Start(u32), Stop }
            timer boil;
            state On {
                on Start(time) do start!(boil, Ticks(time));
                on Stop do stop!(boil);
                timeout boil => Off;
            }
            final state Off;
        }
    }
    let fresh = Egg::start();
    let (mut short, mut long) = (fresh, fresh);
    short.step(EggEvent::Start(3));
    long.step(EggEvent::Start(9));
    assert!(short != long && short != fresh && hash(&short) != hash(&long));
    assert_eq!(saved_events(&long), json!([]));
    long.step(EggEvent::Stop);
    assert_eq!((long, hash(&long)), (fresh, hash(&fresh)));

    let mut save = serde_json::to_value(fresh).unwrap();
    save["deferred"] = json!([{ "Stop": {} }]);
    let error = serde_json::from_value::<Egg>(save).unwrap_err().to_string();
    assert!(error.contains("`Egg` has room for 0"), "{error}");
}

#[test]
fn without_derives_a_payload_needs_no_traits() {
    fsm! {
        machine Bare {
            events { Take(NoTraits), Go }
            state Busy {
                defer Take(_);
                on Go => Ready;
            }
            state Ready { on Take(_) => Full; }
            final state Full;
        }
    }
    let mut bare = Bare::start();
    bare.step(BareEvent::Take(NoTraits));
    bare.step(BareEvent::Go);
    assert!(bare.is_done());
}

#[test]
fn only_the_parameters_that_are_stored_need_traits() {
    fsm! {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        machine Inbox<Kept, Seen> {
            events<Kept, Seen> { Keep(Option<Kept>), See(Seen) }
            state Busy {
                defer Keep(_);
                on See(_) => Ready;
            }
            state Ready { on Keep(_) => Busy; }
        }
    }
    let mut inbox = Inbox::<String, NoTraits>::start();
    inbox.step(InboxEvent::Keep(Some("a".to_owned())));
    assert_eq!(saved_events(&inbox.clone()), json!([{ "Keep": { "0": "a" } }]));
    inbox.step(InboxEvent::See(NoTraits));
    assert_eq!(hash(&inbox), hash(&Inbox::<String, NoTraits>::start()));
    static_assertions::assert_impl_all!(Inbox<u8, NoTraits>: Copy, Eq);
    static_assertions::assert_not_impl_any!(Inbox<NoTraits, u8>: Clone, PartialEq, Debug, Serialize);
    static_assertions::assert_not_impl_any!(Inbox<f32, u8>: Eq, Hash);
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Command<T> {
    Open,
    Write(T),
    Sync,
}

#[test]
fn an_existing_enum_is_saved_in_its_own_form() {
    fsm! {
        #[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
        machine File<T> {
            events: Command<T>;
            state Shut {
                on Open => Ready;
                defer _;
            }
            state Ready { on Write(_) | Sync => Shut; }
        }
    }
    let mut file = File::start();
    file.step(Command::Sync);
    file.step(Command::Write(4_u8));
    assert_eq!(saved_events(&file.clone()), json!(["sync", { "write": 4 }]));
    assert_eq!(format!("{file:?}"), "File { active: [Shut], deferred: [Sync, Write(4)] }");

    let mut save = serde_json::to_value(&file).unwrap();
    save["deferred"][0] = json!("seek");
    let error = serde_json::from_value::<File<u8>>(save).unwrap_err().to_string();
    assert!(error.contains("unknown variant `seek`"), "{error}");
}

#[test]
fn an_existing_enum_is_told_from_internal_events() {
    fsm! {
        #[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
        machine File {
            events: Command<u8>;
            internal events { Check { r#type: u8 } }
            state Shut {
                on Open => Ready;
                on Sync do raise!(Check { r#type: 2 });
                defer Write(_) | Check { .. };
            }
            state Ready { on Write(_) | Check { .. } => Shut; }
        }
    }
    let mut file = File::start();
    file.step(Command::Write(4));
    file.step(Command::Sync);
    assert_eq!(
        saved_events(&file.clone()),
        json!([{ "public event": { "0": { "write": 4 } } }, { "Check": { "type": 2 } }])
    );
}

#[test]
fn a_stored_event_may_borrow_from_the_save() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine File<'a>(name: &'a str) {
            events: Command<&'a str>;
            state Shut {
                on Open => Ready;
                defer _;
            }
            state Ready { on Write(_) => Shut; }
        }
    }
    let mut file = File::start("notes");
    file.step(Command::Write("text"));
    let save = serde_json::to_string(&file).unwrap();
    assert_eq!(serde_json::from_str::<File>(&save).unwrap(), file);
}

#[test]
fn a_part_of_a_payload_may_be_switched_off() {
    fsm! {
        #[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
        machine Radio {
            events {
                Tune {
                    #[cfg(not(test))]
                    band: Missing,
                    #[cfg(test)]
                    channel: u8
                },
                Warm
            }
            state Cold {
                defer Tune { .. };
                on Warm => Hot;
            }
            state Hot { on Tune { .. } => Cold; }
        }
    }
    let mut radio = Radio::start();
    radio.step(RadioEvent::Tune { channel: 3 });
    assert_eq!(saved_events(&radio.clone()), json!([{ "Tune": { "channel": 3 } }]));
    radio.step(RadioEvent::Warm);
    assert_eq!(radio, Radio::start());
}
