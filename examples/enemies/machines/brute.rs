//! The large, slow enemy.

use fsm_runtime::fsm;

use super::{Enemy, Hit};

fsm! {
    /// Plods after the player, and punches them across the room.
    #[derive(Debug, Clone)]
    pub machine Brute {
        context enemy: impl Enemy;
        events: Hit;

        /// How many more hits it takes to kill it.
        let health: u8 = 12;

        /// The player is within 40 px, the length of its arm.
        guard player_in_reach = enemy.player_distance() < 40.0;
        /// It has a line of sight to the player, within 160 px.
        guard sees_player = enemy.player_distance() < 160.0 && enemy.has_line_of_sight();

        on _ if *health > 1 do *health -= 1;
        on _ => Dead;

        /// Stands guard.
        state Idle {
            entry { enemy.stop() }
            when sees_player => Alert;
        }

        /// Has the player in sight.
        state Alert {
            when !sees_player => Idle;

            /// Walks at the player.
            state Plod {
                tick { enemy.go(enemy.player_direction(), 25.0) }
                when player_in_reach => Punch;
            }
            /// Squares up, punches, and needs a second to recover.
            state Punch {
                entry {
                    enemy.go(enemy.player_direction(), 0.0);
                    enemy.punch();
                }
                after 1s => Plod;
            }
        }

        /// Worn down at last.
        final state Dead {
            entry { enemy.remove() }
        }
    }
}
