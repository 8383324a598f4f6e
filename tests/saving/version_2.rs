//! Saves of machines with named timers and `defer`. The files must load for good: never rewrite them.

use std::collections::BTreeSet;

use fsm_runtime::Millis;
use serde_json::{Value, json};

use crate::chart::Log;
use crate::link::{Link, LinkState, dialling, drive};

pub const JSON: &str = include_str!("fixtures/v2.json");
pub const POSTCARD: &[u8] = include_bytes!("fixtures/v2.postcard");

#[test]
fn version_2_loads() {
    assert_eq!(serde_json::from_str::<Link>(JSON).unwrap(), dialling());
    assert_eq!(postcard::from_bytes::<Link>(POSTCARD).unwrap(), dialling());
}

#[test]
fn version_2_is_what_is_written() {
    assert!(serde_json::to_string_pretty(&dialling()).unwrap().lines().eq(JSON.lines()));
    assert_eq!(postcard::to_allocvec(&dialling()).unwrap(), POSTCARD);
}

/// Reloads one of two twins at every point of many runs, and compares all that they do.
fn twins_agree(reload: impl Fn(&Link) -> Link) -> bool {
    let (mut states, mut counts) = (BTreeSet::new(), BTreeSet::new());
    for run in 0..12 {
        let (mut seeds, mut logs) = ([run; 2], [Log::new(), Log::new()]);
        let patience = (run % 2 == 0).then_some(Millis(1_500));
        let mut original = Link::start(patience, &mut logs[0]).unwrap();
        let mut twin = original.clone();
        for _ in 0..150 {
            twin = reload(&twin);
            states.insert(twin.state());
            counts.insert(twin.deferred());
            let outcome = drive(&mut original, &mut seeds[0], &mut logs[0]);
            let agrees = outcome == drive(&mut twin, &mut seeds[1], &mut logs[1])
                && logs[0] == logs[1]
                && original == twin
                && original.next_timeout() == twin.next_timeout();
            if !agrees {
                return false;
            }
        }
    }
    assert_eq!(Vec::from_iter(states), LinkState::ALL, "the runs must reach every state");
    assert!(counts.into_iter().eq(0..=5), "the runs must fill the store");
    true
}

#[test]
fn a_loaded_machine_goes_on_as_the_saved_one() {
    assert!(twins_agree(|it| serde_json::from_str(&serde_json::to_string(it).unwrap()).unwrap()));
    assert!(twins_agree(|it| serde_json::from_value(serde_json::to_value(it).unwrap()).unwrap()));
    assert!(twins_agree(|it| postcard::from_bytes(&postcard::to_allocvec(it).unwrap()).unwrap()));
    assert!(twins_agree(|it| toml::from_str(&toml::to_string(it).unwrap()).unwrap()));
    assert!(twins_agree(|it| {
        serde_cbor::from_slice(&serde_cbor::ser::to_vec_packed(it).unwrap()).unwrap()
    }));
}

#[test]
fn a_save_that_loses_anything_is_noticed() {
    let edits: [fn(&mut Value); 4] = [
        |save| save["timers"] = json!({}),
        |save| save["spent"] = json!([]),
        |save| save["deferred"] = json!([]),
        |save| save["deferred"].as_array_mut().unwrap().reverse(),
    ];
    for edit in edits {
        assert!(!twins_agree(|link| {
            let mut save = serde_json::to_value(link).unwrap();
            edit(&mut save);
            serde_json::from_value(save).unwrap_or_else(|_| link.clone())
        }));
    }
}

#[track_caller]
fn assert_refused(edit: impl FnOnce(&mut Value), cause: &str) {
    let mut save: Value = JSON.parse().unwrap();
    edit(&mut save);
    let error = serde_json::from_value::<Link>(save).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn bad_events_are_refused() {
    for (event, cause) in [
        (json!({ "Jump": {} }), "unknown deferred event `Jump`: `Link` defers none"),
        (json!({ "Dial": {} }), "unknown deferred event `Dial`"),
        (json!({ "Flush": { "0": 1 } }), "unknown field `Flush.0`"),
        (json!({ "Route": { "to": "a" } }), "lacks the field `Route.hops`"),
        (json!({ "Flush": {}, "Send": { "0": 1 } }), "expected a deferred event"),
        (json!({}), "expected a deferred event"),
    ] {
        assert_refused(|save| save["deferred"][0] = event, cause);
    }
    assert_refused(
        |save| save["deferred"] = json!(vec![json!({ "Flush": {} }); 6]),
        "too many deferred events: `Link` has room for 5",
    );
    let twice = JSON.replacen("\"0\": 1,", "\"0\": 1, \"0\": 1,", 1);
    let error = serde_json::from_str::<Link>(&twice).unwrap_err().to_string();
    assert!(error.contains("`Send.0` twice"), "{error}");
}

#[test]
fn other_bad_saves_are_refused() {
    assert_refused(|save| save["version"] = json!(3), "format version 3");
    assert_refused(|save| save["version"] = json!(0), "format version 0");
    assert_refused(
        |save| _ = save.as_object_mut().unwrap().remove("deferred"),
        "missing field `deferred`",
    );
    assert_refused(
        |save| save["timers"] = json!({ "timer lease": 5 }),
        "unknown timer `timer lease`",
    );
    assert_refused(|save| save["timers"]["Dialling.timer retry"] = json!(5), "twice");
    assert_refused(
        |save| {
            (save["active"], save["timers"], save["spent"]) =
                (json!(["Closed"]), json!({}), json!([]))
        },
        "deferred events, though `Link` is done",
    );
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_machine_that_runs() {
    let mut loaded = 0;
    for at in 0..POSTCARD.len() {
        assert!(postcard::from_bytes::<Link>(&POSTCARD[..at]).is_err());
        for bit in 0..8 {
            let mut bytes = POSTCARD.to_vec();
            bytes[at] ^= 1 << bit;
            let Ok(mut link) = postcard::from_bytes::<Link>(&bytes) else { continue };
            drive(&mut link, &mut (at as u64), &mut Log::new()).unwrap();
            loaded += 1;
        }
    }
    assert!(loaded > 0, "a flipped bit in a number still makes a save");
}
