//! A save loads from whatever a struct that derives `Deserialize` loads from.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use serde_cbor::Value as Cbor;
use serde_json::{Value, json};

use crate::chart::{Washer, mid_cycle};
use crate::format::JSON;

#[test]
fn an_option_that_is_left_out_is_none() {
    type Mark = Option<char>;
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Hunter<T>(pub prize: T) {
            state Looking {
                let target: Option<u32> = None;
                let last_seen: Option<u32> = Some(4);
                let mark: Mark = None;
                let boxed: Box<Option<u8>> = Box::new(None);
                after 5s => Gone;
            }
            final state Gone;
        }
    }

    let hunter = Hunter::start(None::<u8>);
    let save = toml::to_string(&hunter).unwrap();
    assert!(!save.contains("target"), "{save}");
    assert_eq!(toml::from_str::<Hunter<Option<u8>>>(&save).unwrap(), hunter);

    let error = toml::from_str::<Hunter<u8>>(&save).unwrap_err().to_string();
    assert!(error.contains("lacks the field `prize`"), "{error}");
}

#[test]
fn keys_that_a_database_adds_are_ignored() {
    let mut save: Value = JSON.parse().unwrap();
    save["_id"] = json!({ "$oid": "65f0" });
    save["zone"] = json!(["a", 1]);
    assert_eq!(serde_json::from_value::<Washer>(save).unwrap(), mid_cycle());
}

fn from_cbor(save: &Cbor) -> Result<Washer, serde_cbor::Error> {
    serde_cbor::from_slice(&serde_cbor::to_vec(save).unwrap())
}

#[test]
fn a_numbered_key_past_the_last_is_ignored() {
    let packed = serde_cbor::ser::to_vec_packed(&mid_cycle()).unwrap();
    let Cbor::Map(mut save) = serde_cbor::from_slice(&packed).unwrap() else { panic!("no map") };
    assert_eq!(save[&Cbor::Integer(0)], Cbor::Integer(1), "the version is the first part");
    save.insert(Cbor::Integer(8), Cbor::Null);
    save.insert(Cbor::Integer(u64::MAX.into()), Cbor::Null);
    assert_eq!(from_cbor(&Cbor::Map(save)).unwrap(), mid_cycle());
}

fn with_bytes_for_text(value: Cbor) -> Cbor {
    match value {
        Cbor::Text(text) => Cbor::Bytes(text.into_bytes()),
        Cbor::Array(list) => Cbor::Array(list.into_iter().map(with_bytes_for_text).collect()),
        Cbor::Map(map) => {
            let entry = |(key, value)| (with_bytes_for_text(key), with_bytes_for_text(value));
            Cbor::Map(map.into_iter().map(entry).collect())
        }
        other => other,
    }
}

#[test]
fn keys_and_names_may_be_bytes() {
    let save = with_bytes_for_text(serde_cbor::value::to_value(mid_cycle()).unwrap());
    assert_eq!(from_cbor(&save).unwrap(), mid_cycle());

    let Cbor::Map(mut save) = save else { panic!("no map") };
    save.insert(Cbor::Bytes(b"unit".to_vec()), Cbor::Bytes(vec![0xff]));
    let error = from_cbor(&Cbor::Map(save)).unwrap_err().to_string();
    assert!(error.contains("expected a name"), "{error}");
}
