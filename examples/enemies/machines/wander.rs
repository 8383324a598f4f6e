//! A way of moving that several states share.

use fsm_runtime::fsm;

use super::Enemy;

fsm! {
    /// Sets off in a random direction, at `speed` px/s. Its host says for how long.
    #[derive(Debug, Clone)]
    pub machine Wander(speed: u8) {
        context enemy: impl Enemy;

        #[allow(fsm::dead_end, reason = "its host ends it")]
        state Walking {
            entry {
                let direction = enemy.random_direction();
                enemy.go(direction, f32::from(*speed));
            }
        }
    }
}
