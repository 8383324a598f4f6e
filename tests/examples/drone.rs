use std::time::Duration;

use fsm_runtime::Coverage;

use crate::assert_near;
use crate::examples::drone::machine::DroneState::{self, Chase, Move, Turn};
use crate::examples::drone::machine::{BLAST_DAMAGE, CHASE_SPEED, EARSHOT, WALK_SPEED};
use crate::examples::drone::world::{Chassis, Level};
use crate::shared::dice::Dice;
use crate::shared::physics::vec2;
use crate::shared::{FRAME, frames};

/// One drone that walks from 0 to 4, with the player far away.
fn patrol() -> Level<'static> {
    let mut level = Level::new(vec2(100.0, 0.0));
    level.place("drone", 0.0..=4.0, 0.0, None);
    level
}

/// A drone whose fuse has just been lit, by a player 5 m ahead.
fn chase() -> Level<'static> {
    let mut level = patrol();
    level.scene.player.x = 5.0;
    level.frame();
    level
}

fn state(level: &Level<'_>) -> DroneState {
    level.drones[0].machine.state()
}

fn chassis<'a>(level: &'a Level<'_>) -> &'a Chassis {
    &level.drones[0].chassis
}

fn run_until(level: &mut Level<'_>, wanted: DroneState) {
    let reached = frames(10.0).any(|_| {
        level.frame();
        state(level) == wanted
    });
    assert!(reached, "never came to {wanted}");
}

/// Lets the fuse burn down, with the player hovering `height` above the drone.
fn burn_out(height: f32) -> Level<'static> {
    let mut level = chase();
    for _ in frames(5.0) {
        level.scene.player = chassis(&level).at + vec2(0.0, height);
        level.frame();
    }
    level
}

#[test]
fn walks_between_the_bounds_it_was_placed_with() {
    for (left, right) in [(0.0, 4.0), (-20.0, -11.0)] {
        let mut level = Level::new(vec2(100.0, 0.0));
        level.place("drone", left..=right, 0.0, None);
        let (mut least, mut most) = (f32::MAX, f32::MIN);
        for _ in frames(30.0) {
            level.frame();
            (least, most) = (least.min(chassis(&level).at.x), most.max(chassis(&level).at.x));
        }
        assert_near(least, left, 0.05);
        assert_near(most, right, 0.05);
    }
}

#[test]
fn past_a_bound_it_stops_turns_for_a_fixed_time_and_walks_back() {
    let mut level = patrol();
    run_until(&mut level, Turn);
    let edge = chassis(&level).at.x;
    assert!(edge > 4.0);
    level.run(0.38, 0.0);
    assert_eq!((state(&level), chassis(&level).at.x), (Turn, edge));
    level.frame();
    // It is still past the bound, but faces inward, so it doesn't turn again.
    assert_eq!((state(&level), chassis(&level).faces_right), (Move, false));
    level.run(1.0, 0.0);
    assert_near(chassis(&level).at.x, edge - WALK_SPEED, 0.01);
}

#[test]
fn notices_the_player_in_move_and_in_turn_and_lights_a_5_s_fuse() {
    for noticed_in in [Move, Turn] {
        let mut level = patrol();
        run_until(&mut level, noticed_in);
        level.scene.player.x = chassis(&level).at.x + 6.1;
        level.frame();
        assert_eq!(state(&level), noticed_in);
        level.scene.player.x -= 0.2;
        level.frame();
        assert_eq!((state(&level), chassis(&level).speed), (Chase, CHASE_SPEED));
        assert_eq!(level.drones[0].machine.next_timeout(), Some(Duration::from_secs(5)));
    }
}

#[test]
fn stops_before_it_lights_the_fuse() {
    let lines = chase().scene.timeline.tail(3);
    assert!(lines[0].ends_with("stops") && lines[2].ends_with("lights its fuse"), "{lines:?}");
}

#[test]
fn follows_the_player_either_way_and_never_resets_the_fuse() {
    let mut level = chase();
    for (second, side) in [(1, 1.0), (2, -1.0), (3, 1.0), (4, -1.0)] {
        let from = chassis(&level).at.x;
        level.scene.player.x = from + side * if second == 2 { 50.0 } else { 5.0 };
        level.run(1.0, 0.0);
        assert_near(chassis(&level).at.x - from, side * CHASE_SPEED, 0.15);
        assert_eq!(level.drones[0].machine.next_timeout(), Some(Duration::from_secs(5 - second)));
    }
}

#[test]
fn contact_kills_the_player() {
    let mut level = chase();
    level.run(2.0, 0.0);
    assert_eq!((level.scene.player_health, level.scene.blasts.len()), (0, 1));
}

#[test]
fn contact_kills_even_in_the_frame_when_the_fuse_ends() {
    let mut level = chase();
    level.run(4.98, 10.0);
    level.scene.player = chassis(&level).at;
    level.frame();
    assert_eq!(level.scene.player_health, 0);
}

#[test]
fn the_end_of_the_fuse_hurts_only_a_player_nearby() {
    for (distance, health) in [(2.9, 100 - BLAST_DAMAGE), (3.1, 100)] {
        let level = burn_out(distance);
        assert_eq!(level.scene.player_health, health);
        assert_near(level.scene.blasts[0].distance_to(level.scene.player), distance, 0.01);
    }
}

#[test]
fn explodes_once_with_a_blast_and_a_sound_that_fades_with_distance() {
    for (distance, volume) in [(EARSHOT / 4.0, 0.75), (EARSHOT / 2.0, 0.5), (EARSHOT * 2.0, 0.0)] {
        let mut level = burn_out(distance);
        assert!(level.drones.is_empty(), "the drone is removed");
        level.run(10.0, 0.0);
        assert_eq!((level.scene.blasts.len(), level.scene.sounds.len()), (1, 1));
        assert_near(level.scene.sounds[0], volume, 0.01);
    }
}

#[test]
fn explodes_once_even_if_the_level_keeps_ticking_it() {
    let mut level = chase();
    let mut drone = level.drones.remove(0);
    for _ in frames(10.0) {
        drone.frame(&mut level.scene);
    }
    assert!(drone.machine.is_done());
    assert_eq!(level.scene.blasts.len(), 1);
}

#[test]
fn an_observer_logs_each_change_with_the_old_and_the_new_state() {
    let mut level = patrol();
    level.run(3.0, 0.0);
    level.scene.player.x = 0.0;
    level.run(3.0, 0.0);
    let log = level.scene.timeline.to_string();
    let changes = log.lines().filter(|line| line.contains(" -> "));
    let changes = changes.map(|line| line.split_whitespace().collect::<Vec<_>>()[2..5].join(" "));
    assert_eq!(
        changes.collect::<Vec<_>>(),
        ["Move -> Turn", "Turn -> Move", "Move -> Chase", "Chase -> Explode"]
    );
}

#[test]
fn several_drones_each_have_their_own_state() {
    let mut level = Level::new(vec2(-5.0, 3.0));
    level.place("near", 0.0..=4.0, 0.0, None);
    level.place("short", 20.0..=21.0, 0.0, None);
    level.place("long", 40.0..=50.0, 0.0, None);
    level.run(0.7, 0.0);
    let states: Vec<_> = level.drones.iter().map(|drone| drone.machine.state()).collect();
    assert_eq!(states, [Chase, Turn, Move]);
}

#[test]
fn random_play_keeps_the_rules_on_every_frame_and_covers_every_rule() {
    let mut coverage = Coverage::new();
    for seed in 0..100 {
        let mut dice = Dice(seed);
        let mut level = Level::new(vec2(-12.0, 0.0));
        level.place("drone", 0.0..=4.0, 0.0, Some(&mut coverage));
        let (mut speed, mut fuse_ends) = (0.0, None);
        for _ in frames(30.0) {
            if dice.one_in(50) {
                speed = dice.between(-4.0, 5.0);
            }
            level.run(FRAME.as_secs_f32(), speed);
            let now = level.scene.timeline.now();
            assert_eq!(level.scene.blasts.len() + level.drones.len(), 1, "seed {seed}");
            let Some(drone) = level.drones.first() else {
                assert!(fuse_ends.is_some(), "seed {seed}: exploded without a chase");
                continue;
            };
            if drone.machine.is_in(Chase) {
                let end = drone.machine.next_timeout().map(|left| now + left);
                assert_eq!(*fuse_ends.get_or_insert(end), end, "seed {seed}: the fuse moved");
            } else {
                assert!(fuse_ends.is_none(), "seed {seed}: gave up the chase");
                assert!((-0.05..=4.05).contains(&drone.chassis.at.x), "seed {seed}: strayed");
                assert!(drone.chassis.at.distance_to(level.scene.player) >= 6.0, "seed {seed}");
            }
        }
    }
    coverage.assert_complete();
}
