//! The lints that deny, and a failed assertion, all in one compile.

use fsm_runtime::fsm;

fsm! {
    machine Lift {
        context called: bool;
        events { Press, Arrive }
        assert never active!(Open) && active!(Moving);

        parallel state Running {
            state Door {
                state Open {
                    after 2s => Shut;
                    after 10s do println!("please step back");
                }
                state Shut {
                    on Press => Open;
                }
                state Jammed;
            }
            state Motor {
                state Still {
                    when *called && active!(Shut) => Moving;
                }
                state Moving {
                    on Arrive => Still;
                }
            }
        }
    }

    machine Blinker {
        state Lit {
            always => Dark;
        }
        state Dark {
            after 0ms => Lit;
        }
    }
}

fn main() {}
