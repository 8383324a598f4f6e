//! The Shield, the Bomber and the Brute.

use super::{WALL, east, strike};
use crate::assert_near;
use crate::examples::enemies::machines::Hit;
use crate::examples::enemies::machines::bomber::BomberState;
use crate::examples::enemies::machines::brute::BruteState;
use crate::examples::enemies::machines::player::PlayerState;
use crate::examples::enemies::machines::shield::ShieldState;
use crate::examples::enemies::world::{Level, Missile};

#[test]
fn bullets_bounce_off_a_shield() {
    let level = &mut Level::new(1);
    let mut shield = level.shield(east(1000.0), None);
    for bounced in 1..=10 {
        strike(level, Hit::Bullet, &mut shield);
        assert_eq!(level.shots.len(), bounced);
        assert!(level.shots.iter().all(|it| it.kind == Missile::Hostile && it.velocity.x < 0.0));
    }
    assert!(shield.machine.is_in(ShieldState::ShieldUp));
}

#[test]
fn an_alert_shield_stands_still_and_shoots() {
    let level = &mut Level::new(1);
    let mut shield = level.shield(east(150.0), None);
    level.frame(&mut [&mut shield]);
    let post = level.enemies[0].disc.centre;
    level.run(3.5, &mut [&mut shield]);
    assert_eq!((level.enemies[0].disc.centre, level.player.health), (post, 7));
}

#[test]
fn lightning_takes_the_shield_down_whatever_it_is_doing_and_then_bullets_hurt() {
    for (distance, doing) in [(1000.0, ShieldState::Idle), (150.0, ShieldState::Alert)] {
        let level = &mut Level::new(1);
        let mut shield = level.shield(east(distance), None);
        strike(level, Hit::Bullet, &mut shield);
        strike(level, Hit::Lightning, &mut shield);
        assert!(shield.machine.is_in(ShieldState::ShieldDown) && shield.machine.is_in(doing));
        for is_fatal in [false, false, true] {
            strike(level, Hit::Bullet, &mut shield);
            assert_eq!(level.enemies[0].removed, is_fatal);
        }
    }
}

#[test]
fn a_bomber_chases_and_explodes_when_close() {
    let level = &mut Level::new(1);
    let mut bomber = level.bomber(east(170.0), None);
    level.run(1.0, &mut [&mut bomber]);
    assert_eq!(bomber.machine.state(), BomberState::Chase);
    level.run(5.0, &mut [&mut bomber]);
    assert_near(level.enemies[0].disc.centre.x, 29.0, 1.0);
    assert_eq!((bomber.machine.state(), level.player.health), (BomberState::Exploded, 7));
}

#[test]
fn a_bomber_that_is_shot_explodes_and_hurts_whoever_is_near() {
    for (distance, health) in [(59.0, 7), (61.0, 10)] {
        let level = &mut Level::new(1);
        let mut bomber = level.bomber(east(distance), None);
        let mut near = level.normal(east(distance + 55.0), None);
        let mut far = level.normal(east(distance + 65.0), None);
        strike(level, Hit::Bullet, &mut bomber);
        level.frame(&mut [&mut bomber, &mut near, &mut far]);
        assert_eq!(level.player.health, health);
        assert_eq!(Vec::from_iter(level.enemies.iter().map(|it| it.removed)), [true, true, false]);
    }
}

#[test]
fn a_brute_is_large_and_slow_and_takes_twelve_hits() {
    let level = &mut Level::new(1);
    let mut brute = level.brute(east(150.0), None);
    level.run(2.0, &mut [&mut brute]);
    assert_near(level.enemies[0].disc.centre.x, 100.0, 1.0);
    assert!(level.enemies[0].disc.radius > 2.0 * level.player.disc.radius);
    for hits in 1..=12 {
        strike(level, Hit::Bullet, &mut brute);
        assert_eq!(level.enemies[0].removed, hits == 12);
    }
}

#[test]
fn up_close_a_brute_punches_and_the_player_drops_their_weapons() {
    let level = &mut Level::new(1);
    let (mut hero, mut brute) = (level.hero(None), level.brute(east(60.0), None));
    level.run(0.7, &mut [&mut hero, &mut brute]);
    assert_eq!(level.player.dropped_weapons, None);
    level.run(0.2, &mut [&mut hero, &mut brute]);
    assert_eq!(brute.machine.state(), BruteState::Punch);
    assert!(hero.machine.is_in(PlayerState::Punched) && level.player.dropped_weapons.is_some());
}

#[test]
fn each_goes_back_to_idle_when_it_loses_the_player() {
    let level = &mut Level::new(1);
    let mut shield = level.shield(east(150.0), None);
    let mut bomber = level.bomber(east(150.0), None);
    let mut brute = level.brute(east(150.0), None);
    for is_hidden in [true, false, true] {
        level.walls = Vec::from_iter(is_hidden.then_some(WALL));
        level.frame(&mut [&mut shield, &mut bomber, &mut brute]);
        assert_eq!(shield.machine.is_in(ShieldState::Idle), is_hidden);
        assert_eq!(bomber.machine.is_in(BomberState::Idle), is_hidden);
        assert_eq!(brute.machine.is_in(BruteState::Idle), is_hidden);
    }
}
