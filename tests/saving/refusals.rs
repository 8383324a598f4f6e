//! A bad save is an error that names its cause, never a panic or an illegal machine.

use serde_json::{Value, json};

use crate::chart::{Log, Washer, drive};
use crate::format::{JSON, POSTCARD};

#[track_caller]
fn assert_refused(edit: impl FnOnce(&mut Value), cause: &str) {
    let mut save: Value = JSON.parse().unwrap();
    edit(&mut save);
    let error = serde_json::from_value::<Washer>(save).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

fn remove(map: &mut Value, key: &str) {
    map.as_object_mut().unwrap().remove(key).unwrap();
}

#[test]
fn a_newer_version() {
    assert_refused(|save| save["version"] = json!(2), "format version 2");
    assert_refused(|save| *save = json!({ "added": [1], "version": 2 }), "format version 2");
}

#[test]
fn unknown_names() {
    assert_refused(|save| save["active"][2] = json!("Tumble"), "unknown state `Tumble`");
    assert_refused(|save| save["data"]["Spin.heat"] = json!(1), "unknown field `Spin.heat`");
    assert_refused(|save| save["timers"]["Spin.after"] = json!(1), "unknown timer `Spin.after`");
    assert_refused(|save| save["history"]["Lately"] = json!([]), "unknown history `Lately`");
    assert_refused(|save| save["unit"] = json!("ms"), "counts time in `ms`");
}

#[test]
fn impossible_configurations() {
    assert_refused(|save| save["active"] = json!([]), "no active state");
    assert_refused(
        |save| save["active"] = json!(["Idle", "Spin"]),
        "can't be in `Idle` and `Spin` at once",
    );
    assert_refused(|save| save["active"] = json!(["Spin"]), "`Running` without its region `Water`");
    assert_refused(
        |save| save["active"] = json!(["Wash", "Full"]),
        "`Wash` without any of the states inside it",
    );
    assert_refused(
        |save| save["data"]["Paused.note"] = json!(""),
        "`Paused.note`, whose state is not running",
    );
    assert_refused(|save| save["timers"]["Filling.after"] = json!(1), "`Filling.after` twice");
}

#[test]
fn impossible_histories() {
    assert_refused(
        |save| save["history"]["Direction"] = json!(["Full"]),
        "`Direction` can't remember `Full`",
    );
    assert_refused(
        |save| save["history"]["Afresh"] = json!(["Spin"]),
        "`Afresh` can't remember `Spin`",
    );
    assert_refused(|save| save["history"]["Direction"] = json!(["Left", "Right"]), "at once");
    assert_refused(
        |save| save["history"]["Exactly"] = json!(["Left"]),
        "without its region `Water`",
    );
}

#[test]
fn missing_parts() {
    assert_refused(|save| remove(save, "timers"), "missing field `timers`");
    assert_refused(|save| remove(&mut save["data"], "Spin.speed"), "lacks the field `Spin.speed`");
    assert_refused(
        |save| remove(&mut save["timers"], "Spin.every"),
        "lacks the timer `Spin.every`",
    );
}

#[test]
fn a_file_cut_off_anywhere() {
    for len in 0..JSON.trim_end().len() {
        assert!(serde_json::from_slice::<Washer>(&JSON.as_bytes()[..len]).unwrap_err().is_eof());
    }
    for len in 0..POSTCARD.len() {
        assert_eq!(
            postcard::from_bytes::<Washer>(&POSTCARD[..len]).unwrap_err(),
            postcard::Error::DeserializeUnexpectedEnd
        );
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_machine_that_saves_and_runs() {
    let mut loaded = 0;
    for (at, bit) in (0..POSTCARD.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut bytes = POSTCARD.to_vec();
        bytes[at] ^= 1 << bit;
        let Ok(mut washer) = postcard::from_bytes::<Washer>(&bytes) else { continue };
        assert_eq!(
            postcard::from_bytes::<Washer>(&postcard::to_allocvec(&washer).unwrap()).unwrap(),
            washer
        );
        drive(&mut washer, &mut (at as u64), &mut Log::new());
        loaded += 1;
    }
    assert!(loaded > 0, "a flipped bit in a number still makes a save");
}
