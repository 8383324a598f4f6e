//! A name in a pattern means what it does to rustc, and the checks raise no false alarm about it.
#![deny(warnings)]
#![expect(non_upper_case_globals)]

use fsm_runtime::fsm;

#[test]
fn a_lower_case_constant_hides_no_later_rule() {
    const secret: &str = "sesame";
    fsm! {
        machine Cave {
            events { Say(&'static str) }
            state Shut {
                on Say(secret) => Open;
                on Say(_) => Barred;
            }
            final state Open;
            final state Barred;
        }
    }
    for (word, end) in [(secret, CaveState::Open), ("barley", CaveState::Barred)] {
        let mut cave = Cave::start();
        cave.step(CaveEvent::Say(word));
        assert_eq!(cave.state(), end);
    }
}

#[test]
fn a_variant_with_no_case_hides_no_later_rule() {
    enum 方向 {
        上,
        下,
    }
    use 方向::{上, 下};
    fsm! {
        machine Lift {
            events { Go(方向) }
            state Still {
                on Go(上) => Rising;
                on Go(下) => Falling;
            }
            final state Rising;
            final state Falling;
        }
    }
    for (way, end) in [(上, LiftState::Rising), (下, LiftState::Falling)] {
        let mut lift = Lift::start();
        lift.step(LiftEvent::Go(way));
        assert_eq!(lift.state(), end);
    }
}

#[test]
fn a_proof_that_needs_a_binding_draws_no_warning() {
    fsm! {
        machine Safe {
            events { Code(u8) }
            assert never active!(Open) && active!(Armed);
            parallel state Running {
                state Alarm {
                    state Armed { on Code(r#type) => Disarmed(r#type); }
                    final state Disarmed(pub code: u8);
                }
                state Door {
                    state Shut { on Code(_) => Open; }
                    final state Open;
                }
            }
        }
    }
    let mut safe = Safe::start();
    safe.step(SafeEvent::Code(7));
    assert!(safe.is_in(SafeState::Open) && safe.code() == Some(&7));
}
