//! The enemy that is best shot from afar.

use fsm_runtime::fsm;

use super::{Enemy, Hit};

/// How far its blast reaches.
pub const BLAST_RADIUS: f32 = 60.0;

fsm! {
    /// Chases the player, and explodes when close or when shot.
    #[derive(Debug, Clone)]
    pub machine Bomber {
        context enemy: impl Enemy;
        events: Hit;

        /// The player is within 30 px, well inside the blast.
        guard player_close = enemy.player_distance() < 30.0;
        /// It has a line of sight to the player, within 180 px.
        guard sees_player = enemy.player_distance() < 180.0 && enemy.has_line_of_sight();

        /// Any hit sets it off, the blast of another Bomber too.
        on _ => Exploded;
        when player_close => Exploded;

        /// Lies in wait.
        state Idle {
            entry { enemy.stop() }
            when sees_player => Chase;
        }
        /// Runs straight at the player.
        state Chase {
            tick { enemy.go(enemy.player_direction(), 70.0) }
            when !sees_player => Idle;
        }
        /// Hurts whoever is near, friend or foe.
        final state Exploded {
            entry {
                enemy.explode(BLAST_RADIUS);
                enemy.remove();
            }
        }
    }
}
