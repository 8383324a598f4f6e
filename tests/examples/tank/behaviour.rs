//! What the tank's designer asked for, in order.

use super::{Fire, assert_in, dormant, fighting, patrolling, range, send, watch, watch_pinned};
use crate::assert_near;
use crate::examples::tank::machine::TankState::*;
use crate::examples::tank::machine::{HULL_TURN, TURRET_TURN, TankEvent, Vehicle};
use crate::examples::tank::world::{Weapon, ZONE};
use crate::geometry::Vec2;
use crate::shared::frames;
use crate::shared::physics::{Obstacle, turn_between, vec2};

#[test]
fn is_dormant_until_the_level_starts() {
    let mut battle = dormant(-30.0, &[]);
    battle.field.player_fires(Weapon::Rpg);
    assert_eq!(watch(&mut battle, 10.0), Fire::default());
    assert_in(&battle, Dormant);
    assert_eq!(battle.field.tank.disc.centre, ZONE.centre);
    send(&mut battle, TankEvent::LevelStart);
    assert_in(&battle, Patrol);
}

#[test]
fn wanders_in_its_zone_with_the_turret_pointing_the_way_it_drives() {
    let mut battle = patrolling(500.0, &[]);
    let mut quadrants = std::collections::BTreeSet::new();
    for _ in frames(300.0) {
        let from = battle.field.tank.disc.centre;
        battle.frame();
        let (at, turret) = (battle.field.tank.disc.centre, battle.field.tank.turret);
        assert!(at.distance_to(ZONE.centre) < ZONE.radius);
        assert_near(turn_between(turret, (at - from).degrees()), 0.0, 1.0);
        quadrants.insert((at.x > 0.0, at.y > 0.0));
    }
    assert_eq!(quadrants.len(), 4);
}

#[test]
fn enters_combat_when_the_player_comes_into_the_turrets_field_of_view() {
    let rock = [Obstacle::rock(vec2(-30.0, 0.0), 3.0)];
    // The turret points at 180°.
    for (bearing, distance, obstacles, state) in [
        (180.0, 99.0, &[][..], Combat),
        (151.0, 60.0, &[], Combat),
        (209.0, 60.0, &[], Combat),
        (149.0, 60.0, &[], Patrol),
        (0.0, 20.0, &[], Patrol),
        (180.0, 101.0, &[], Patrol),
        (180.0, 60.0, &rock, Patrol),
    ] {
        let mut battle = patrolling(0.0, obstacles);
        battle.field.player.disc.centre = Vec2::from_degrees(bearing) * distance;
        battle.frame();
        assert_in(&battle, state);
    }
}

#[test]
fn enters_combat_when_the_player_fires() {
    let mut battle = patrolling(120.0, &[]);
    battle.field.player_fires(Weapon::Rifle);
    battle.frame();
    assert_in(&battle, Combat);
}

#[test]
fn the_turret_tracks_the_player_and_the_hull_follows_more_slowly() {
    let mut battle = fighting(60.0, &[]);
    battle.field.player.disc.centre = vec2(0.0, 60.0);
    watch(&mut battle, 0.5);
    assert_near(battle.field.tank.turret, TURRET_TURN / 2.0, 0.1);
    assert_near(battle.field.tank.heading, HULL_TURN / 2.0, 0.1);
    assert!(battle.field.tank.heading < battle.field.tank.turret);
    watch(&mut battle, 2.0);
    assert_near(battle.field.tank.turret, 90.0, 0.1);
    assert_near(battle.field.tank.heading, 90.0, 0.1);
}

#[test]
fn the_main_gun_fires_at_a_fixed_rate() {
    let mut battle = fighting(60.0, &[]);
    assert_eq!(
        watch(&mut battle, 8.0),
        Fire { shells: vec![2000, 4000, 6000, 8000], bullets: vec![] }
    );
    battle.run(1.0);
    assert_eq!(battle.field.player.health, 80, "the shells are aimed");
}

#[test]
fn behind_something_indestructible_it_holds_fire_and_tracks_the_last_sighting() {
    for distance in [60.0, 30.0] {
        let rock = Obstacle::rock(vec2(0.0, distance - 10.0), 5.0);
        let mut battle = fighting(distance, &[rock]);
        battle.field.player.disc.centre = Vec2::from_degrees(45.0) * distance;
        watch_pinned(&mut battle, 0.02);
        battle.field.player.disc.centre = vec2(0.0, distance);
        assert_eq!(watch(&mut battle, 9.0), Fire::default());
        assert_near(battle.field.tank.turret, 45.0, 0.1);
    }
}

#[test]
fn behind_something_destructible_the_main_gun_shoots_the_obstacle() {
    let mut battle = fighting(70.0, &[Obstacle::shed(vec2(63.0, 0.0), 3.0)]);
    battle.run(2.0);
    assert_in(&battle, AtObstacle);
    battle.run(1.0);
    assert!(battle.field.obstacles.is_empty());
    assert_eq!(battle.field.player.health, 100);
    assert_in(&battle, AtPlayer);
}

#[test]
fn the_main_gun_never_fires_at_a_target_nearer_than_50_m() {
    let shed = |near_side: f32| vec![Obstacle::shed(vec2(near_side + 3.0, 0.0), 3.0)];
    for (player, obstacles, shells) in
        [(49.9, vec![], 0), (50.1, vec![], 1), (80.0, shed(49.9), 0), (80.0, shed(50.1), 1)]
    {
        assert_eq!(watch_pinned(&mut fighting(player, &obstacles), 2.0).shells.len(), shells);
    }
}

#[test]
fn a_shell_that_is_due_is_held_if_the_player_comes_too_near_in_that_frame() {
    let mut battle = fighting(60.0, &[]);
    watch(&mut battle, 1.98);
    battle.field.player.disc.centre.x = 49.0;
    assert_eq!(watch(&mut battle, 0.02), Fire::default());
}

#[test]
fn moves_to_keep_its_distance_from_the_player() {
    for (start, end) in [(20.0, 55.0), (60.0, 60.0), (120.0, 65.0)] {
        let mut battle = fighting(start, &[]);
        watch(&mut battle, 20.0);
        assert_near(range(&battle), end, 0.2);
        assert_in(&battle, Standing);
    }
}

#[test]
fn backs_away_from_a_near_obstacle_before_it_shells_it() {
    let mut battle = fighting(80.0, &[Obstacle::shed(vec2(33.0, 0.0), 3.0)]);
    assert_eq!(watch(&mut battle, 6.5), Fire::default());
    assert_near(battle.field.distance_to(battle.field.target()), 55.0, 0.2);
    watch(&mut battle, 1.5);
    assert!(battle.field.obstacles.is_empty());
}

#[test]
fn within_50_m_the_machine_gun_fires_in_bursts() {
    let bullets = vec![100, 200, 300, 400, 500, 1600, 1700, 1800, 1900, 2000];
    assert_eq!(watch_pinned(&mut fighting(49.0, &[]), 3.0), Fire { shells: vec![], bullets });
}

#[test]
fn the_machine_gun_never_shoots_at_obstacles() {
    let mut battle = fighting(30.0, &[Obstacle::shed(vec2(20.0, 0.0), 3.0)]);
    assert_eq!(watch_pinned(&mut battle, 10.0), Fire::default());
}

#[test]
fn nearer_than_10_m_it_stops_backing_off_and_crushes_the_player() {
    let mut battle = fighting(12.0, &[]);
    battle.frame();
    assert_in(&battle, BackingOff);
    battle.field.player.disc.centre.x = 9.0;
    battle.run(1.0);
    assert!(battle.field.shots.is_empty());
    assert_eq!(battle.field.player.health, 0);
}

#[test]
fn firing_stops_while_crushing_and_resumes_beyond_10_m() {
    let mut battle = fighting(9.9, &[]);
    assert_eq!(watch_pinned(&mut battle, 5.0), Fire::default());
    assert_in(&battle, Crushing);
    battle.field.player.disc.centre.x = 10.2;
    assert_eq!(watch_pinned(&mut battle, 1.0).bullets.len(), 5);
}

#[test]
fn an_rpg_or_a_grenade_stops_all_firing_until_its_animation_ends() {
    for distance in [30.0, 60.0] {
        for (weapon, animation) in [(Weapon::Rpg, 1.5), (Weapon::Grenade, 0.8)] {
            let mut battle = fighting(distance, &[]);
            watch_pinned(&mut battle, 1.7);
            battle.field.hit_tank(weapon);
            assert_eq!(watch_pinned(&mut battle, animation - 0.02), Fire::default());
            assert_in(&battle, Stunned);
            assert_ne!(watch_pinned(&mut battle, 2.1), Fire::default());
        }
    }
}

#[test]
fn only_the_animation_ends_a_stun_however_long_it_takes() {
    let mut battle = fighting(60.0, &[]);
    send(&mut battle, TankEvent::BlastHit);
    assert_eq!(watch(&mut battle, 60.0), Fire::default());
    send(&mut battle, TankEvent::BlastEnded);
    assert_eq!(watch(&mut battle, 2.0).shells, [2000]);
}

#[test]
fn below_25_percent_it_smokes_and_only_the_machine_gun_works_for_good() {
    let mut battle = fighting(60.0, &[]);
    for (health, smoking, shells) in [(25, false, 2), (24, true, 0), (100, true, 0)] {
        battle.field.tank.health = health;
        assert_eq!(watch_pinned(&mut battle, 5.98).shells.len(), shells);
        assert_eq!(battle.field.tank.smoking, smoking);
    }
    battle.field.player.disc.centre.x = 40.0;
    assert_eq!(watch_pinned(&mut battle, 1.0).bullets.len(), 5);
}

#[test]
fn when_the_player_dies_it_drives_back_to_its_zone_and_patrols() {
    let mut battle = fighting(150.0, &[]);
    battle.run(60.0);
    assert_eq!(battle.field.player.health, 0);
    assert_in(&battle, Patrol);
    let timeline = battle.field.timeline.to_string();
    assert_eq!(timeline.matches("Combat -> Returning").count(), 1, "{timeline}");
    assert!(battle.field.distance_to(ZONE.centre) < ZONE.radius);

    // The body is no reason to fight again, even in plain view.
    battle.field.player.disc.centre = battle.field.ahead() * 0.5;
    send(&mut battle, TankEvent::PlayerFired);
    battle.frame();
    assert_in(&battle, Patrol);
}

#[test]
fn at_zero_health_in_any_state_it_explodes() {
    let mut stunned = fighting(60.0, &[]);
    send(&mut stunned, TankEvent::BlastHit);
    let mut about_to_fire = fighting(60.0, &[]);
    about_to_fire.run(1.98);
    let others =
        [dormant(60.0, &[]), patrolling(60.0, &[]), fighting(30.0, &[]), fighting(8.0, &[])];
    for mut battle in others.into_iter().chain([stunned, about_to_fire]) {
        battle.field.tank.health = 0;
        assert_eq!(watch(&mut battle, 5.0), Fire::default());
        assert_in(&battle, Destroyed);
        assert_eq!(battle.field.timeline.to_string().matches("fireball").count(), 1);
    }
}
