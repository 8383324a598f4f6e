//! The common enemy: quick, erratic and frail.

use fsm_runtime::fsm;

use super::wander::Wander;
use super::{Enemy, Hit};
use crate::geometry::Vec2;

fn left_of(direction: Vec2) -> Vec2 {
    Vec2 { x: -direction.y, y: direction.x }
}

fsm! {
    /// Weaves toward the player, then darts about until it touches them.
    #[derive(Debug, Clone)]
    pub machine Normal {
        context enemy: impl Enemy;
        events: Hit;

        /// The player is within 90 px, seen or not.
        guard player_close = enemy.player_distance() < 90.0;
        /// It has a line of sight to the player, within 150 px.
        guard sees_player = enemy.player_distance() < 150.0 && enemy.has_line_of_sight();

        /// Any hit kills it.
        on _ => Dead;

        // The first true condition picks the state, and one that is already active carries on.
        when player_close => Attack;
        when sees_player => Alert;
        when !sees_player => Idle;

        /// Rests and roams by turns.
        state Idle {
            /// Stands still.
            state Rest {
                entry { enemy.stop() }
                after 1s => Roam;
            }
            /// Walks in a random direction.
            state Roam {
                use walk: Wander(50);
                after 1s => Rest;
            }
        }

        /// Picks a new move five times a second.
        state Alert {
            every 0.2s => random { 2 => Run, 1 => DodgeLeft, 1 => DodgeRight };

            /// Runs at the player.
            state Run {
                entry { enemy.go(enemy.player_direction(), 50.0) }
            }
            /// Sidesteps to its left.
            state DodgeLeft {
                entry { enemy.go(left_of(enemy.player_direction()), 100.0) }
            }
            /// Sidesteps to its right.
            state DodgeRight {
                entry { enemy.go(-left_of(enemy.player_direction()), 100.0) }
            }
        }

        /// Darts in one random direction after another.
        state Attack {
            use dart: Wander(75);
            after 0.5s => Attack;
            when enemy.touches_player() => Dead do enemy.hurt_player(1);
        }

        /// Shot, or spent on the player.
        final state Dead {
            entry { enemy.remove() }
        }
    }
}
