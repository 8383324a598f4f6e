//! A loaded machine behaves exactly as the one that was saved.

use std::collections::BTreeSet;

use fsm_runtime::{Millis, fsm};
use serde::{Deserialize, Serialize};

use crate::chart::{Log, Washer, WasherState, drive};

/// Reloads one of two twins at every point of many runs, and compares all that they do.
fn twins_agree(reload: impl Fn(&Washer) -> Washer) -> bool {
    let mut saved_in = BTreeSet::new();
    for run in 0..16 {
        let (mut seeds, mut logs) = ([run; 2], [Log::new(), Log::new()]);
        let mut original = Washer::start("Ada".to_owned(), &mut logs[0]);
        let mut twin = original.clone();
        for _ in 0..120 {
            twin = reload(&twin);
            saved_in.extend(twin.active());
            let outcome = drive(&mut original, &mut seeds[0], &mut logs[0]);
            let agrees = outcome == drive(&mut twin, &mut seeds[1], &mut logs[1])
                && (logs[0] == logs[1]
                    && original == twin
                    && original.next_timeout() == twin.next_timeout());
            if !agrees {
                return false;
            }
        }
    }
    assert_eq!(Vec::from_iter(saved_in), WasherState::ALL, "the runs must reach every state");
    true
}

#[test]
fn in_json() {
    assert!(twins_agree(
        |washer| serde_json::from_str(&serde_json::to_string(washer).unwrap()).unwrap()
    ));
}

#[test]
fn in_json_with_its_keys_sorted() {
    assert!(twins_agree(
        |washer| serde_json::from_value(serde_json::to_value(washer).unwrap()).unwrap()
    ));
}

#[test]
fn in_postcard() {
    assert!(twins_agree(
        |washer| postcard::from_bytes(&postcard::to_allocvec(washer).unwrap()).unwrap()
    ));
}

#[test]
fn in_toml() {
    assert!(twins_agree(|washer| toml::from_str(&toml::to_string(washer).unwrap()).unwrap()));
}

#[test]
fn in_cbor_with_numbers_for_keys() {
    assert!(twins_agree(|washer| {
        serde_cbor::from_slice(&serde_cbor::ser::to_vec_packed(washer).unwrap()).unwrap()
    }));
}

#[test]
fn a_save_that_drops_any_section_is_noticed() {
    for (section, empty) in
        [("timers", "{}"), ("spent", "[]"), ("elapsed", "{}"), ("history", "{}")]
    {
        assert!(!twins_agree(|washer| {
            let mut save = serde_json::to_value(washer).unwrap();
            save[section] = empty.parse().unwrap();
            serde_json::from_value(save).unwrap_or_else(|_| washer.clone())
        }));
    }
}

#[test]
fn generic_and_borrowed_data_load_and_the_context_needs_no_traits() {
    fsm! {
        #[cfg_attr(test, derive(Serialize, Deserialize))]
        machine Holder<'a, T, C>(pub label: &'a str, pub item: T) {
            context _world: C;
            time: Millis;
            state Holding {
                pub let patience: Millis = Millis(70);
                after *patience => Dropped;
            }
            final state Dropped;
        }
    }
    struct World;

    let mut holder = Holder::start("crate", [1_u8, 2], &mut World);
    holder.tick(Millis(30), &mut World);
    let save = serde_json::to_string(&holder).unwrap();
    let loaded: Holder<'_, [u8; 2], World> = serde_json::from_str(&save).unwrap();
    assert_eq!(
        (*loaded.label(), *loaded.item(), loaded.patience()),
        ("crate", [1, 2], Some(&Millis(70)))
    );
    assert_eq!(loaded.next_timeout(), Some(Millis(40)));
}
