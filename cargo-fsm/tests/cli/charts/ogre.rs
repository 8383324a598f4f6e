//! Sub-machines two deep, one of them used twice, with a pause and both kinds of choice.

use fsm_runtime::{Random, fsm};

use self::moves::Attack;

#[derive(Clone, Copy)]
pub enum Combat {
    Provoke,
    Parry,
    Stun,
}

#[derive(Default)]
pub struct Fighter {
    pub is_near: bool,
    pub is_armoured: bool,
    pub rage: u32,
    pub blows: u32,
}

#[derive(Default)]
pub struct Arena {
    pub ogre: Fighter,
}

impl Random for Arena {
    fn below(&mut self, _: u32) -> u32 {
        0
    }
}

fsm! {
    pub machine Ogre {
        context arena: Arena;
        events: Combat;

        exit { arena.ogre.rage = 0 }

        parallel state Alive {
            state Brain {
                /// A stun keeps the attack where it was.
                pause while active!(Stunned);

                state Idle {
                    on Provoke => choose {
                        arena.ogre.rage if arena.ogre.is_near => Slam,
                        3 if arena.ogre.rage > 0 => Jab,
                    };
                    after 9s => random { 2 if arena.ogre.is_near => Slam, 1 => Jab };
                }
                state Slam {
                    /// Slow and heavy.
                    use attack: Attack(600ms) with arena.ogre;
                    forward Parry;
                    on Provoke => reenter Slam;
                    done => Idle;
                }
                state Jab {
                    use attack: moves::Attack(100ms) with arena.ogre;
                    done => Idle;
                }
            }
            state Body {
                state Fine { on Stun if !arena.ogre.is_armoured => Stunned; }
                state Stunned { after 2s => Fine; }
            }
        }
    }
}

pub mod moves {
    use std::time::Duration;

    use super::{Combat, Fighter};

    fsm_runtime::fsm! {
        pub machine Attack(windup: Duration) {
            context fighter: Fighter;
            events: Combat;

            on Parry if !fighter.is_armoured => Over;

            state Windup { after *windup => Strike; }
            state Strike {
                use swing: Swing;
                done => Over;
            }
            final state Over;
        }

        pub machine Swing {
            context fighter: Fighter;

            state Falling {
                after 100ms if fighter.is_near do fighter.blows += 1;
                after 200ms => Down;
            }
            final state Down;
        }
    }
}
