//! It lights the fuse, and forgets to switch to `Chase`.

use fsm_runtime::fsm;

trait Body {
    fn player_is_near(&self) -> bool;
    fn is_past_bound(&self) -> bool;
    fn light_fuse(&mut self);
    fn explode(&mut self);
}

fsm! {
    machine Drone {
        context body: impl Body;

        state Move {
            tick {
                if body.player_is_near() {
                    body.light_fuse();
                }
            }
            when body.is_past_bound() => Turn;
        }
        state Turn {
            after 400ms => Move;
        }
        state Chase {
            after 5s => Explode;
        }
        final state Explode {
            entry { body.explode() }
        }
    }
}

fn main() {}
