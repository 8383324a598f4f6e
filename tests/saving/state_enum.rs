//! Serde's own derives on the enum of states.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use serde_json::{from_value, json, to_value};

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Door {
        events { Push }

        #[serde(rename = "closed", alias = "shut")]
        state Shut {
            let pushes: u8 = 0;
            on Push if *pushes == 0 => WideOpen;
        }
        final state WideOpen;

        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        states;
    }
}

#[test]
fn the_enum_goes_by_its_attributes() {
    assert_eq!(to_value(DoorState::ALL).unwrap(), json!(["closed", "wide-open"]));
    assert_eq!(from_value::<DoorState>(json!("shut")).unwrap(), DoorState::Shut);
    assert!(from_value::<DoorState>(json!("Shut")).is_err());
}

#[test]
fn a_save_keeps_the_written_names() {
    let save = to_value(Door::start()).unwrap();
    assert_eq!(save["active"], json!(["Shut"]));
    let mut door: Door = from_value(save).unwrap();
    door.step(DoorEvent::Push);
    assert!(door.is_done());
}
