//! A constant of an existing enum matches whatever it stands for, wherever its rule is written.

use fsm_runtime::fsm;

use crate::support::Log;

/// Not `Clone`.
#[derive(Debug, PartialEq)]
enum Key {
    Enter,
    Char(char),
}

impl Key {
    const RETURN: Self = Self::Enter;
    const SPACE: Self = Self::Char(' ');
}

#[test]
fn a_child_and_its_parent_may_name_one_event_differently() {
    fsm! {
        machine Form {
            context log: Log;
            events: Key;
            state Shown {
                on Enter do log.say("outer enter");
                on SPACE do log.say("outer space");
                state Field {
                    on RETURN if log.level == 1 do log.say("inner return");
                    on Char(letter) if log.level == 1 do log.say(u32::from(letter));
                }
            }
        }
    }

    let mut log = Log::default();
    let mut form = Form::start(&mut log);
    for level in [0, 1] {
        log.level = level;
        form.step(Key::Enter, &mut log);
        form.step(Key::Char(' '), &mut log);
    }
    assert_eq!(log.take(), "outer enter outer space inner return 32");
}

#[test]
fn regions_that_name_one_event_differently_fire_in_one_step() {
    fsm! {
        machine Form {
            context log: Log;
            events: Key;
            parallel state Shown {
                state Field {
                    on Enter do log.say("enter");
                    on Char(letter) do log.say(u32::from(letter));
                }
                state Bell {
                    on RETURN do log.say("return");
                    on key @ SPACE do log.say(key == Key::SPACE);
                }
            }
        }
    }

    let mut log = Log::default();
    let mut form = Form::start(&mut log);
    for key in [Key::Enter, Key::Char(' '), Key::Char('a')] {
        form.step(key, &mut log);
    }
    assert_eq!(log.take(), "enter return 32 true 97");
}
