//! The plugin in a headless app, at 10 frames a second.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_drones::{Blast, Chasing, Drone, DroneState, Hit, Patrolling, Player, Position, Route};
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

#[derive(Resource, Default)]
struct Blasts(Vec<Position>);

struct Game {
    app: App,
    player: Entity,
}

impl Game {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, bevy_drones::plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .init_resource::<Blasts>()
            .add_systems(PostUpdate, |mut heard: MessageReader<Blast>, mut all: ResMut<Blasts>| {
                all.0.extend(heard.read().map(|blast| blast.at));
            });
        let player = app.world_mut().spawn((Player, Position(-1000.0))).id();
        // Bevy's first frame takes no time.
        app.update();
        Self { app, player }
    }

    fn spawn(&mut self, left: f32) -> Entity {
        self.app.world_mut().spawn((Route { left, right: left + 1.0 }, Position(left))).id()
    }

    fn put_player(&mut self, at: f32) {
        self.app.world_mut().entity_mut(self.player).insert(Position(at));
    }

    fn play(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    fn time(&mut self) -> Mut<'_, Time<Virtual>> {
        self.app.world_mut().resource_mut()
    }

    fn state(&self, drone: Entity) -> Option<DroneState> {
        self.app.world().get::<Drone>(drone).map(Drone::state)
    }

    fn position(&self, drone: Entity) -> f32 {
        self.app.world().get::<Position>(drone).unwrap().0
    }

    fn blasts(&self) -> &[Position] {
        &self.app.world().resource::<Blasts>().0
    }
}

#[test]
fn a_drone_spawned_in_mid_game_walks_its_route_and_turns_back() {
    let mut game = Game::new();
    game.play(30);
    let drone = game.spawn(0.0);
    game.play(6);
    assert_eq!((game.state(drone), game.position(drone)), (Some(DroneState::Turn), 1.0));
    game.play(4);
    assert_eq!((game.state(drone), game.position(drone)), (Some(DroneState::Walk), 0.8));
}

#[test]
fn markers_match_the_states_of_thousands_of_drones_on_every_frame() {
    let mut game = Game::new();
    for index in 0..3_000_u16 {
        game.spawn(f32::from(index) * 0.04);
    }
    let mut drones = game.app.world_mut().query::<(&Drone, Has<Patrolling>, Has<Chasing>)>();
    let mut most_chasing = 0;
    for frame in 0..120_u8 {
        game.put_player(f32::from(frame) * 2.0 - 10.0);
        game.play(1);
        let (mut alive, mut now_chasing) = (0, 0);
        for (drone, patrolling, chasing) in drones.iter(game.app.world()) {
            assert_eq!(patrolling, drone.is_in(DroneState::Patrol));
            assert_eq!(chasing, drone.is_in(DroneState::Chase));
            alive += 1;
            now_chasing += usize::from(chasing);
        }
        assert_eq!(alive + game.blasts().len(), 3_000);
        most_chasing = most_chasing.max(now_chasing);
    }
    assert!(most_chasing > 1_000, "{most_chasing}");
    assert_eq!(game.blasts().len(), 3_000);
}

#[test]
fn a_pause_holds_the_fuse() {
    let mut game = Game::new();
    let drone = game.spawn(0.0);
    game.put_player(5.0);
    game.play(1);
    game.put_player(1000.0);
    game.play(20);

    game.time().pause();
    let stood_at = game.position(drone);
    game.play(100);
    assert_eq!(game.position(drone), stood_at);

    game.time().unpause();
    game.play(29);
    assert_eq!(game.state(drone), Some(DroneState::Chase));
    game.play(1);
    assert_eq!((game.state(drone), game.blasts().len()), (None, 1));
}

#[test]
fn a_paused_drone_notices_nothing() {
    let mut game = Game::new();
    let drone = game.spawn(0.0);
    game.time().pause();
    game.put_player(5.0);
    game.play(3);
    assert_eq!(game.state(drone), Some(DroneState::Walk));
    game.time().unpause();
    game.play(1);
    assert_eq!(game.state(drone), Some(DroneState::Chase));
}

#[test]
fn two_hits_in_a_frame_make_one_blast_and_spare_the_other_drone() {
    let mut game = Game::new();
    let (target, bystander) = (game.spawn(7.0), game.spawn(9.0));
    game.app.world_mut().write_message_batch([Hit(target), Hit(target), Hit(game.player)]);
    game.play(3);
    assert_eq!(game.blasts(), [Position(7.0)]);
    assert!(game.app.world().get_entity(target).is_err());
    assert_eq!(game.state(bystander), Some(DroneState::Walk));
}

#[test]
fn drones_patrol_on_without_a_player() {
    let mut game = Game::new();
    let drone = game.spawn(0.0);
    game.app.world_mut().despawn(game.player);
    game.play(6);
    assert_eq!(game.state(drone), Some(DroneState::Turn));
}
