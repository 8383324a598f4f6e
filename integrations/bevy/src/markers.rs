//! Components that mirror a drone's states, so that other systems can filter on them.

use bevy_ecs::prelude::*;

use crate::DroneState;

/// On a drone in `Patrol`, walking or turning.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Patrolling;

/// On a drone in `Chase`.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Chasing;

/// Keeps one drone's markers in step with its machine.
pub struct Markers<'a>(pub EntityCommands<'a>);

// By its path, since Bevy's prelude has an `Observer` too.
impl fsm_runtime::Observer<DroneState> for Markers<'_> {
    fn entered(&mut self, state: DroneState) {
        match state {
            DroneState::Patrol => self.0.try_insert(Patrolling),
            DroneState::Chase => self.0.try_insert(Chasing),
            _ => return,
        };
    }

    fn exited(&mut self, state: DroneState) {
        match state {
            DroneState::Patrol => self.0.try_remove::<Patrolling>(),
            DroneState::Chase => self.0.try_remove::<Chasing>(),
            _ => return,
        };
    }
}
