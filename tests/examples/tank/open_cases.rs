//! What the design left open. The chart's doc comments record each decision.

use super::{Fire, assert_in, fighting, patrolling, range, watch, watch_pinned};
use crate::examples::tank::machine::TankState::*;
use crate::examples::tank::world::Weapon;
use crate::shared::physics::{Obstacle, vec2};

#[test]
fn a_hit_while_patrolling_stuns_it_and_gives_the_player_away() {
    let mut battle = patrolling(30.0, &[]);
    battle.field.hit_tank(Weapon::Rpg);
    assert_eq!(watch(&mut battle, 1.4), Fire::default());
    assert_in(&battle, Combat);
    assert_in(&battle, Stunned);
    assert_eq!(watch(&mut battle, 1.0).bullets.len(), 5);
}

#[test]
fn after_a_second_hit_it_waits_for_both_explosions_whichever_ends_last() {
    // An RPG's animation takes 1.5 s, and a grenade's 0.8 s. The second hit comes after 0.5 s.
    for (second, remaining) in [(Weapon::Rpg, 1.5), (Weapon::Grenade, 1.0)] {
        let mut battle = fighting(30.0, &[]);
        battle.field.hit_tank(Weapon::Rpg);
        battle.run(0.5);
        battle.field.hit_tank(second);
        assert_eq!(watch(&mut battle, remaining - 0.02), Fire::default());
        assert_in(&battle, Stunned);
        battle.frame();
        assert_in(&battle, Ready);
    }
}

#[test]
fn it_gives_up_on_a_player_hidden_for_10_s_on_end() {
    let mut battle = fighting(60.0, &[Obstacle::rock(vec2(50.0, 0.0), 3.0)]);
    battle.run(9.0);
    // One glimpse starts the wait again.
    battle.field.player.disc.centre.y = 10.0;
    battle.frame();
    battle.field.player.disc.centre.y = 0.0;
    battle.run(9.98);
    assert_in(&battle, AtLastSeen);
    battle.frame();
    assert_in(&battle, Watch);
}

#[test]
fn a_hidden_player_is_not_crushed_however_near() {
    let mut battle = fighting(8.0, &[Obstacle::rock(vec2(5.0, 0.0), 2.0)]);
    assert_eq!(watch(&mut battle, 5.0), Fire::default());
    assert_in(&battle, Standing);
}

#[test]
fn a_smoking_tank_beyond_50_m_holds_fire_and_charges() {
    let mut battle = fighting(60.0, &[]);
    battle.field.tank.health = 10;
    assert_eq!(watch(&mut battle, 1.4), Fire::default());
    assert!(range(&battle) < 51.0);
    assert_eq!(watch(&mut battle, 1.0).bullets.len(), 5);
    assert_in(&battle, Advancing);
}

#[test]
fn if_both_die_at_once_the_tank_explodes_where_it_stands() {
    let mut battle = fighting(60.0, &[]);
    watch_pinned(&mut battle, 1.0);
    let post = battle.field.tank.disc.centre;
    (battle.field.tank.health, battle.field.player.health) = (0, 0);
    battle.run(5.0);
    assert!(battle.field.tank.exploded);
    assert_eq!(battle.field.tank.disc.centre, post);
}
