//! A player runs past 5,000 drones, with no window.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_drones::{Chasing, Patrolling, Player, Position, Route};
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

const DRONES: u16 = 5_000;
const FRAMES_A_SECOND: u32 = 50;

fn main() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, bevy_drones::plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / FRAMES_A_SECOND,
        ))
        .add_systems(Startup, spawn)
        .add_systems(PreUpdate, run);

    for second in 1..=10 {
        (0..FRAMES_A_SECOND).for_each(|_| app.update());
        let (patrolling, chasing) = (count::<Patrolling>(&mut app), count::<Chasing>(&mut app));
        let exploded = usize::from(DRONES) - patrolling - chasing;
        println!(
            "{second:2} s: {patrolling:4} patrolling, {chasing:4} chasing, {exploded:4} exploded"
        );
    }
}

fn spawn(mut commands: Commands) {
    commands.spawn((Player, Position(-10.0)));
    commands.spawn_batch((0..DRONES).map(|index| {
        let left = f32::from(index) * 0.02;
        (Route { left, right: left + 3.0 }, Position(left))
    }));
}

fn run(time: Res<Time>, mut player: Single<&mut Position, With<Player>>) {
    player.0 += 8.0 * time.delta_secs();
}

fn count<Marker: Component>(app: &mut App) -> usize {
    app.world_mut().query::<&Marker>().iter(app.world()).count()
}
