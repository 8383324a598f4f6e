//! The enemy that bullets bounce off.

use fsm_runtime::fsm;

use super::wander::Wander;
use super::{Enemy, Hit};

fsm! {
    /// Shoots from behind a shield that only lightning takes down.
    #[derive(Debug, Clone)]
    pub machine Shield {
        context enemy: impl Enemy;
        events: Hit;

        /// It has a line of sight to the player, within 200 px.
        guard sees_player = enemy.player_distance() < 200.0 && enemy.has_line_of_sight();

        /// What it does and what protects it change independently.
        parallel state Alive {
            /// What it is doing.
            state Conduct {
                /// Ambles about.
                state Idle {
                    use amble: Wander(20);
                    after 2s => Idle;
                    when sees_player => Alert;
                }
                /// Stands still and shoots.
                state Alert {
                    entry { enemy.stop() }
                    every 1s if sees_player do enemy.shoot(enemy.player_direction());
                    when !sees_player => Idle;
                }
            }

            /// What a hit does to it.
            state Defence {
                /// Nothing hurts it.
                state ShieldUp {
                    on Bullet do enemy.deflect_bullet();
                    on Lightning => ShieldDown;
                }
                /// Three bullets or blasts kill it.
                state ShieldDown {
                    let health: u8 = 3;
                    on Bullet | Blast if *health > 1 do *health -= 1;
                    on Bullet | Blast => Dead;
                }
            }
        }

        /// Shot with its shield down.
        final state Dead {
            entry { enemy.remove() }
        }
    }
}
