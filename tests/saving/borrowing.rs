//! A field borrows from the save exactly when its type does.

use std::borrow::Cow;
use std::marker::PhantomData;

use fsm_runtime::fsm;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[test]
fn a_borrow_may_stand_anywhere_in_a_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Badge<'a>(&'a str);
    type Text<'a> = &'a str;
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Greeter<'a, 'b, 'c, 'd, 'e>(
            name: Option<&'a str>,
            title: Option<&'b str>,
            guests: Vec<(u8, &'c str)>,
            badge: Badge<'d>,
            motto: Text<'e>,
        ) {
            final state Waving;
        }
    }

    let greeter = Greeter::start(Some("Ada"), None, vec![(1, "Bo")], Badge("host"), "hello");
    let save = serde_json::to_string(&greeter).unwrap();
    assert_eq!(serde_json::from_str::<Greeter>(&save).unwrap(), greeter);
}

fn reloaded<M: Serialize + DeserializeOwned>(machine: &M) -> M {
    serde_json::from_reader(&serde_json::to_vec(machine).unwrap()[..]).unwrap()
}

#[test]
fn a_lifetime_alone_does_not_tie_a_machine_to_its_save() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Sign<'a>(text: Cow<'a, str>, note: Cow<'static, str>, owner: PhantomData<&'a u8>) {
            final state Shown;
        }
    }

    let sign = Sign::start("open".into(), "daily".into(), PhantomData);
    assert_eq!(reloaded(&sign), sign);
}

#[test]
fn a_machine_with_a_lifetime_may_hold_itself() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Chain<'a>(label: &'a str, next: Option<Box<Chain<'a>>>) {
            final state Linked;
        }
    }

    let chain = Chain::start("first", Some(Box::new(Chain::start("last", None))));
    let save = serde_json::to_string(&chain).unwrap();
    assert_eq!(serde_json::from_str::<Chain>(&save).unwrap(), chain);
}
