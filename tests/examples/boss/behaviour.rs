use std::time::Duration;

use super::{fight_at, land, run, run_until};
use crate::assert_near;
use crate::examples::boss::actors::Fight;
use crate::examples::boss::machines::Blow::{Cut, Flash};
use crate::examples::boss::machines::attacks::{ChargeState, SmashState};
use crate::examples::boss::machines::boss::BossState::*;
use crate::examples::boss::machines::boss::FULL_HEALTH;
use crate::examples::boss::machines::hero::{HeroEvent, HeroState};
use crate::examples::boss::machines::minions::Kind;
use crate::shared::physics::vec2;

fn minions(fight: &Fight<'_>) -> Vec<(&'static str, &'static str)> {
    fight.minions.iter().map(|it| (it.body.name, it.mind.state_name())).collect()
}

fn press(fight: &mut Fight<'_>, button: HeroEvent) {
    fight.arena.hero.events.push(button);
    fight.frame();
}

#[test]
fn it_slams_a_hero_who_is_near_and_rushes_one_who_is_far() {
    for (distance, attack) in [(5.0, Slam), (14.0, Slam), (16.0, Rush), (25.0, Rush)] {
        let fight = &mut fight_at(distance);
        run(fight, 1.4);
        assert!(fight.boss.is_in(attack), "{:?} from {distance} m", fight.boss);
    }
}

#[test]
fn an_attack_that_is_cooling_down_gives_way_to_the_next_best() {
    let fight = &mut fight_at(4.0);
    run_until(fight, Slam);
    run_until(fight, Stalking);
    run(fight, 1.4);
    assert!(fight.boss.is_in(Rush), "{:?}", fight.boss);
}

#[test]
fn a_stun_puts_off_a_smash_by_exactly_its_own_length() {
    let fight = &mut fight_at(5.0);
    run_until(fight, Slam);
    run(fight, 0.48);
    land(fight, Flash);
    let left = Some(Duration::from_millis(700));
    run(fight, 1.98);
    assert!(fight.boss.is_in(Stunned) && fight.boss_body.warning.is_some());
    assert_eq!(fight.boss.smash().unwrap().next_timeout(), left);

    run(fight, 0.7);
    assert_eq!(fight.boss.smash().unwrap().state(), SmashState::Windup);
    run(fight, 0.04);
    assert_eq!((fight.boss_body.warning, *fight.hero.health()), (None, 80));
}

#[test]
fn a_stun_stops_a_charge_where_it_is_and_then_it_runs_on() {
    let fight = &mut fight_at(25.0);
    run_until(fight, Rush);
    run(fight, 1.3);
    land(fight, Flash);
    let stopped_at = fight.boss_body.disc.centre;
    run(fight, 1.98);
    assert_eq!(fight.boss_body.disc.centre, stopped_at);
    assert_eq!(fight.boss.charge().unwrap().state(), ChargeState::Running);
    run(fight, 0.6);
    assert_eq!((fight.boss.is_in(Stalking), *fight.hero.health()), (true, 85));
}

#[test]
fn a_charge_into_a_wall_leaves_it_open_to_double_damage() {
    let fight = &mut fight_at(25.0);
    run_until(fight, Rush);
    land(fight, Cut(10));
    fight.arena.hero.disc.centre = vec2(25.0, 10.0);
    run(fight, 2.0);
    assert!(fight.boss.is_in(Dazed));
    land(fight, Cut(10));
    assert_eq!((*fight.boss.health(), *fight.hero.health()), (FULL_HEALTH - 30, 100));
}

#[test]
fn a_new_phase_waits_for_the_stun_and_the_attack_and_nothing_hurts_its_roar() {
    let fight = &mut fight_at(5.0);
    run_until(fight, Slam);
    land(fight, Flash);
    land(fight, Cut(FULL_HEALTH / 6));
    assert!(fight.boss.is_in(Angry) && fight.boss.is_in(Slam));
    run(fight, 3.8);
    assert!(fight.boss.is_in(Roaring));
    assert_eq!(*fight.hero.health(), 80, "the smash came first");

    land(fight, Cut(10));
    land(fight, Flash);
    assert_eq!((*fight.boss.health(), fight.boss.is_in(Steady)), (FULL_HEALTH * 2 / 3, true));
    run_until(fight, Stalking);
    assert_eq!(minions(fight), [("hound", "Chasing"), ("archer", "Retreating")]);
}

#[test]
fn five_cuts_break_a_summoning() {
    for (cuts, outcome, summoned) in [(4, Stalking, 2), (5, Dazed, 0)] {
        let fight = &mut fight_at(5.0);
        land(fight, Cut(FULL_HEALTH / 3));
        run_until(fight, Stalking);
        fight.minions.clear();
        run_until(fight, Summoning);
        let health = *fight.boss.health();
        (0..cuts).for_each(|_| land(fight, Cut(1)));
        run(fight, 1.94);
        assert!(fight.boss.is_in(outcome), "{:?}", fight.boss);
        assert_eq!((fight.minions.len(), *fight.boss.health()), (summoned, health - cuts));
    }
}

#[test]
fn a_boss_killed_two_machines_deep_takes_its_warning_with_it() {
    let fight = &mut fight_at(5.0);
    land(fight, Cut(FULL_HEALTH - 1));
    run_until(fight, Rampage);
    assert!(fight.boss_body.warning.is_some());
    land(fight, Cut(1));
    assert_eq!((fight.boss.state(), fight.boss_body.warning), (Dead, None));
}

#[test]
fn each_minion_uses_one_of_the_bosses_attacks() {
    for (kind, seconds, health) in
        [(Kind::Hound, 1.5, 94), (Kind::Archer, 5.5, 92), (Kind::Wisp, 1.5, 90)]
    {
        let fight = &mut fight_at(-10.0);
        land(fight, Cut(FULL_HEALTH));
        fight.spawn(kind, vec2(-10.0, 6.0));
        run(fight, seconds);
        assert_eq!(*fight.hero.health(), health, "{kind:?}");
    }
}

#[test]
fn each_minion_takes_a_flash_and_a_cut_in_its_own_way() {
    let fight = &mut fight_at(-20.0);
    for kind in [Kind::Hound, Kind::Archer, Kind::Wisp] {
        fight.spawn(kind, vec2(-20.0, 3.0));
    }
    fight.frame();
    press(fight, HeroEvent::Flash);
    assert_eq!(minions(fight), [("hound", "Panting"), ("archer", "Retreating")]);
    assert_eq!(fight.minions[0].body.warning, None);
    press(fight, HeroEvent::Swing);
    assert_eq!(minions(fight), [("hound", "Panting")]);
    run(fight, 0.4);
    press(fight, HeroEvent::Swing);
    assert_eq!(minions(fight), []);
}

#[test]
fn a_swing_that_is_a_little_early_counts_and_an_earlier_one_does_not() {
    for (delay, damage) in [(0.18, 10), (0.2, 20)] {
        let fight = &mut fight_at(5.0);
        press(fight, HeroEvent::Swing);
        run(fight, delay);
        press(fight, HeroEvent::Swing);
        run(fight, 1.0);
        assert_eq!(*fight.boss.health(), FULL_HEALTH - damage);
    }
}

#[test]
fn a_dash_evades_a_smash_and_has_to_cool_down() {
    let fight = &mut fight_at(4.0);
    run_until(fight, Slam);
    run(fight, 1.1);
    fight.arena.hero.facing = vec2(-1.0, 0.0);
    press(fight, HeroEvent::Dash);
    run(fight, 1.16);
    assert_near(fight.arena.hero.disc.centre.x, -4.3, 0.1);
    for state in [HeroState::Free, HeroState::Dashing] {
        press(fight, HeroEvent::Dash);
        assert_eq!((fight.hero.state(), *fight.hero.health()), (state, 100));
    }
}
