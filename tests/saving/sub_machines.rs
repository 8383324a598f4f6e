//! Saves and derives of machines with sub-machines and pauses. The files must load for good: never rewrite them.

use std::collections::{BTreeSet, HashSet};

use fsm_runtime::{Millis, fsm};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::boss::{Boss, BossState, Combat, drive, stunned};
use crate::chart::Log;

const JSON: &str = include_str!("fixtures/v2-nested.json");
const POSTCARD: &[u8] = include_bytes!("fixtures/v2-nested.postcard");

#[test]
fn the_files_load() {
    assert_eq!(serde_json::from_str::<Boss>(JSON).unwrap(), stunned());
    assert_eq!(postcard::from_bytes::<Boss>(POSTCARD).unwrap(), stunned());
}

#[test]
fn the_files_are_what_is_written() {
    assert!(serde_json::to_string_pretty(&stunned()).unwrap().lines().eq(JSON.lines()));
    assert_eq!(postcard::to_allocvec(&stunned()).unwrap(), POSTCARD);
}

/// Reloads one of two twins at every point of many runs, and compares all that they do.
fn twins_agree(reload: impl Fn(&Boss) -> Boss) -> bool {
    let mut seen = BTreeSet::new();
    for run in 0..8 {
        let mut seeds = [run; 2];
        let mut logs = [Log::new(), Log::new()];
        let mut original = Boss::start(&mut Log::new()).unwrap();
        let mut twin = original;
        for _ in 0..150 {
            twin = reload(&twin);
            seen.insert((twin.is_in(BossState::Stunned), twin.combo().map(|it| it.is_done())));
            let outcome = drive(&mut original, &mut seeds[0], &mut logs[0]);
            let agrees = outcome == drive(&mut twin, &mut seeds[1], &mut logs[1])
                && logs[0] == logs[1]
                && HashSet::from([original, twin]).len() == 1
                && original.next_timeout() == twin.next_timeout();
            if !agrees {
                return false;
            }
        }
    }
    assert_eq!(seen.len(), 6, "paused or not, the sub-machine must be absent, running and done");
    true
}

#[test]
fn a_loaded_machine_goes_on_as_the_saved_one() {
    assert!(twins_agree(|it| serde_json::from_str(&serde_json::to_string(it).unwrap()).unwrap()));
    assert!(twins_agree(|it| serde_json::from_value(serde_json::to_value(it).unwrap()).unwrap()));
    assert!(twins_agree(|it| postcard::from_bytes(&postcard::to_allocvec(it).unwrap()).unwrap()));
    assert!(twins_agree(|it| toml::from_str(&toml::to_string(it).unwrap()).unwrap()));
}

fn swing(save: &mut Value) -> Option<&mut Value> {
    save.pointer_mut("/data/Slam.combo/data/Swinging.swing")
}

#[test]
fn a_save_that_loses_anything_of_the_innermost_machine_is_noticed() {
    for (part, empty) in [("timers", json!({})), ("elapsed", json!({})), ("deferred", json!([]))] {
        assert!(!twins_agree(|boss| {
            let mut save = serde_json::to_value(boss).unwrap();
            if let Some(swing) = swing(&mut save) {
                swing[part] = empty.clone();
            }
            serde_json::from_value(save).unwrap()
        }));
    }
}

#[test]
fn derives_see_inside_and_pass_over_the_time_of_a_pause() {
    let log = &mut Log::new();
    let mut early = Boss::start(log).unwrap();
    early.step(Combat::Attack, log).unwrap();
    let mut late = early;
    late.step(Combat::Stun, log).unwrap();
    late.tick(Millis(300), log).unwrap();
    assert_eq!(HashSet::from([early, late]).len(), 1);

    late.step(Combat::Feint(1), log).unwrap();
    assert_ne!(early, late);
    assert_eq!(
        format!("{late:?}"),
        "Boss { active: [Alive, Brain, Slam, Body, Fine], combo: Combo { active: [Swinging], \
         swings: 1, swing: Swing { active: [Windup], damage: 1, deferred: [Feint(1)] } } }"
    );
}

#[test]
fn an_error_inside_says_where() {
    const INSIDE: &str = "in the sub-machine `Slam.combo`: in the sub-machine `Swinging.swing`: ";
    for (part, value, cause) in [
        ("active", json!(["Recoil"]), "the save has the unknown state `Recoil`: `Swing` has none"),
        ("data", json!({}), "the save lacks the field `damage`"),
        ("data", json!({ "damage": "much" }), "invalid type: string"),
    ] {
        let mut save: Value = JSON.parse().unwrap();
        swing(&mut save).unwrap()[part] = value;
        let error = serde_json::from_str::<Boss>(&save.to_string()).unwrap_err();
        let text = error.to_string();
        assert!(text.starts_with(&format!("{INSIDE}{cause}")), "{text}");
        assert_eq!((error.line(), text.matches("at line").count()), (1, 1), "{text}");
    }
}

#[test]
fn a_cut_off_file_keeps_its_kind_of_error_in_postcard() {
    for at in 0..POSTCARD.len() {
        let error = postcard::from_bytes::<Boss>(&POSTCARD[..at]).unwrap_err();
        assert_eq!(error, postcard::Error::DeserializeUnexpectedEnd);
    }
}

#[test]
fn a_machine_nested_by_hand_or_written_out_can_become_a_sub_machine() {
    fsm! {
        #[derive(Serialize, Deserialize)]
        machine Fuse {
            state Lit { after 5s => Out; }
            final state Out;
        }

        #[derive(Serialize)]
        machine ByHand {
            state Armed {
                let fuse: Fuse = Fuse::start();
                when fuse.is_done() => Gone;
            }
            final state Gone;
        }

        #[derive(Serialize)]
        machine WrittenOut {
            state Armed {
                state Lit { after 5s => Gone; }
            }
            final state Gone;
        }

        #[derive(Debug, Deserialize)]
        machine Bomb {
            state Armed {
                use fuse: Fuse;
                done => Gone;
            }
            final state Gone;
        }
    }
    impl std::fmt::Debug for Fuse {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            self.state().fmt(f)
        }
    }
    let save = postcard::to_allocvec(&ByHand::start()).unwrap();
    let mut bomb: Bomb = postcard::from_bytes(&save).unwrap();
    bomb.tick(std::time::Duration::from_secs(5));
    assert!(bomb.is_done());

    let save = serde_json::to_string(&WrittenOut::start()).unwrap();
    let error = serde_json::from_str::<Bomb>(&save).unwrap_err().to_string();
    assert!(
        error.contains("unknown state `Lit`") && error.contains("such as `Armed.fuse`"),
        "{error}"
    );
}
