use super::east;
use crate::assert_near;
use crate::examples::enemies::machines::player::PlayerEvent::{Cast, Dash, Punch, Shoot};
use crate::examples::enemies::machines::player::PlayerState::*;
use crate::examples::enemies::machines::player::{DASH_SPEED, FLIGHT_SPEED, WALK_SPEED};
use crate::examples::enemies::world::Level;
use crate::shared::frames;
use crate::shared::physics::vec2;

#[test]
fn has_full_control_in_normal() {
    let level = &mut Level::new(1);
    let mut hero = level.hero(None);
    for stick in [vec2(0.0, 1.0), vec2(-0.5, 0.0), vec2(0.0, 0.0)] {
        level.player.stick = stick;
        level.frame(&mut [&mut hero]);
        assert_eq!(level.player.velocity, stick * WALK_SPEED);
    }
    level.player.events.extend([Shoot, Cast]);
    level.frame(&mut [&mut hero]);
    assert_eq!(level.shots.len(), 2);
}

#[test]
fn a_dash_takes_control_away_until_it_ends() {
    let level = &mut Level::new(1);
    let mut hero = level.hero(None);
    level.player.stick = vec2(0.0, 1.0);
    for _ in frames(0.2) {
        level.player.events.extend([Dash, Shoot, Cast]);
        level.frame(&mut [&mut hero]);
        assert_eq!((hero.machine.state(), level.player.velocity), (Dashing, east(DASH_SPEED)));
        level.player.aim = vec2(-1.0, 0.0);
    }
    level.frame(&mut [&mut hero]);
    assert_eq!((hero.machine.state(), level.player.velocity), (Normal, vec2(0.0, WALK_SPEED)));
    assert!(level.shots.is_empty());
}

#[test]
fn punched_it_flies_the_way_the_brute_faces_then_slows_to_a_stop_then_has_control() {
    for facing in [vec2(-1.0, 0.0), vec2(0.6, 0.8)] {
        let level = &mut Level::new(1);
        let (mut hero, mut brute) = (level.hero(None), level.brute(facing * -35.0, None));
        level.run(0.04, &mut [&mut brute, &mut hero]);
        level.player.stick = vec2(0.0, -1.0);

        let mut flight = Vec::new();
        while hero.machine.is_in(Punched) && flight.len() < 100 {
            let speed = level.player.velocity.length();
            assert_near(level.player.velocity.distance_to(facing * speed), 0.0, 0.01);
            flight.push((hero.machine.state(), speed));
            level.player.events.push(Dash);
            // A dash pressed in the frame that gives control back would count.
            if speed == 0.0 {
                level.player.events.clear();
            }
            level.frame(&mut [&mut brute, &mut hero]);
        }
        let (flying, sliding) = flight.split_at(frames(0.3).len());
        assert!(flying.iter().all(|it| it.0 == Flying && (it.1 - FLIGHT_SPEED).abs() < 0.01));
        assert!(sliding.len() > 10 && sliding.is_sorted_by(|a, b| a.1 > b.1));
        assert_eq!(sliding.last(), Some(&(Sliding, 0.0)));
        assert_eq!(level.player.velocity, vec2(0.0, -WALK_SPEED));
    }
}

#[test]
fn a_second_punch_replaces_the_direction() {
    let level = &mut Level::new(1);
    let mut hero = level.hero(None);
    for direction in [east(1.0), vec2(0.0, -1.0)] {
        level.player.events.push(Punch { direction });
        level.run(0.4, &mut [&mut hero]);
        assert_eq!(hero.machine.state(), Sliding);
        assert_near(level.player.velocity.degrees(), direction.degrees(), 0.01);
    }
}

#[test]
fn cannot_fire_until_it_has_fetched_its_weapons() {
    let level = &mut Level::new(1);
    let mut hero = level.hero(None);
    level.player.events.push(Punch { direction: east(1.0) });
    level.run(1.0, &mut [&mut hero]);
    for shots in [0, 2] {
        level.player.events.extend([Shoot, Cast]);
        level.frame(&mut [&mut hero]);
        assert_eq!((hero.machine.state(), level.shots.len()), (Normal, shots));
        level.player.disc.centre = level.player.dropped_weapons.unwrap_or_default();
    }
}
