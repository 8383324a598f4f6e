//! Drones whose machines are Bevy components.

mod drone;
mod markers;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;

use drone::Body;
pub use drone::{Drone, DroneEvent, DroneState};
use markers::Markers;
pub use markers::{Chasing, Patrolling};

/// A place along the level, in metres.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Position(pub f32);

#[derive(Component)]
pub struct Player;

/// Spawn this with a [`Position`], and the entity gets a [`Drone`] on the next frame.
#[derive(Component)]
pub struct Route {
    pub left: f32,
    pub right: f32,
}

/// A bullet hit this entity.
#[derive(Message)]
pub struct Hit(pub Entity);

/// A drone exploded.
#[derive(Message)]
pub struct Blast {
    pub at: Position,
}

/// Runs the drones. It needs Bevy's `TimePlugin`, and stops them while virtual time is paused.
pub fn plugin(app: &mut App) {
    let systems = (start, take_hits, tick.run_if(is_unpaused), clear_wrecks);
    app.add_message::<Hit>().add_message::<Blast>().add_systems(Update, systems.chain());
}

type PlayerPosition<'w, 's> =
    Option<Single<'w, 's, &'static Position, (With<Player>, Without<Route>)>>;

/// `start` runs entry actions, so it needs the context, and so a system.
fn start(
    mut newcomers: Query<(Entity, &Route, &mut Position), Without<Drone>>,
    player: PlayerPosition,
    mut blasts: MessageWriter<Blast>,
    mut commands: Commands,
) {
    let player = player.map(|position| **position);
    for (entity, route, position) in &mut newcomers {
        let mut body = Body { position, player, blasts: &mut blasts };
        let mut markers = Markers(commands.entity(entity));
        let drone = Drone::start_with(route.right, route.left, &mut body, &mut markers);
        commands.entity(entity).try_insert(drone);
    }
}

fn take_hits(
    mut hits: MessageReader<Hit>,
    mut drones: Query<(&mut Drone, &mut Position), With<Route>>,
    player: PlayerPosition,
    mut blasts: MessageWriter<Blast>,
    mut commands: Commands,
) {
    let player = player.map(|position| **position);
    for &Hit(entity) in hits.read() {
        if let Ok((mut drone, position)) = drones.get_mut(entity) {
            let mut body = Body { position, player, blasts: &mut blasts };
            drone.step_with(DroneEvent::Shot, &mut body, &mut Markers(commands.entity(entity)));
        }
    }
}

fn tick(
    time: Res<Time>,
    mut drones: Query<(Entity, &mut Drone, &mut Position), With<Route>>,
    player: PlayerPosition,
    mut blasts: MessageWriter<Blast>,
    mut commands: Commands,
) {
    let player = player.map(|position| **position);
    for (entity, mut drone, position) in &mut drones {
        let mut body = Body { position, player, blasts: &mut blasts };
        drone.tick_with(time.delta(), &mut body, &mut Markers(commands.entity(entity)));
    }
}

/// A paused frame has a `dt` of zero, which stops timers but would still ask `when` rules.
fn is_unpaused(time: Res<Time<Virtual>>) -> bool {
    !time.was_paused()
}

fn clear_wrecks(drones: Query<(Entity, &Drone)>, mut commands: Commands) {
    for (entity, drone) in &drones {
        if drone.is_done() {
            commands.entity(entity).try_despawn();
        }
    }
}
