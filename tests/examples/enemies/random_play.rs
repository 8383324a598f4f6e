//! A player who mashes the controls among all four enemies, with the rules checked every frame.

use fsm_runtime::{Coverage, Random};

use crate::examples::enemies::machines::bomber::BomberState;
use crate::examples::enemies::machines::brute::BruteState;
use crate::examples::enemies::machines::normal::NormalState;
use crate::examples::enemies::machines::player::{PlayerEvent, PlayerState, WALK_SPEED};
use crate::examples::enemies::machines::shield::ShieldState;
use crate::examples::enemies::world::Level;
use crate::shared::dice::Dice;
use crate::shared::frames;
use crate::shared::physics::Obstacle;

fn mash(level: &mut Level, dice: &mut Dice, fires_one_in: u32) {
    let enemy = level.enemies[dice.below(4) as usize].disc.centre;
    let player = &mut level.player;
    player.aim = player.disc.centre.direction_to(enemy);
    if dice.one_in(20) {
        let fetch = player.dropped_weapons.map(|at| player.disc.centre.direction_to(at));
        player.stick = if dice.one_in(2) { dice.direction() } else { fetch.unwrap_or(player.aim) };
    }
    let buttons = [(PlayerEvent::Shoot, 1), (PlayerEvent::Cast, 4), (PlayerEvent::Dash, 8)];
    for (button, rarity) in buttons {
        player.events.extend(dice.one_in(fires_one_in * rarity).then_some(button));
    }
}

#[test]
fn random_play_keeps_the_rules_on_every_frame_and_covers_every_rule() {
    let (mut normals, mut shields) = (Coverage::new(), Coverage::new());
    let (mut bombers, mut brutes) = (Coverage::new(), Coverage::new());
    let mut heroes = Coverage::new();
    for seed in 0..60 {
        let (level, mut dice) = (&mut Level::new(seed), Dice(!seed));
        let mut place = || dice.direction() * dice.between(100.0, 300.0);
        level.walls.extend([(); 4].map(|()| Obstacle::rock(place(), 25.0)));
        let mut normal = level.normal(place(), Some(&mut normals));
        let mut shield = level.shield(place(), Some(&mut shields));
        let mut bomber = level.bomber(place(), Some(&mut bombers));
        let mut brute = level.brute(place(), Some(&mut brutes));
        let mut hero = level.hero(Some(&mut heroes));

        for frame in frames(30.0) {
            let was_shielded = shield.machine.is_in(ShieldState::ShieldUp);
            let was_armed = level.player.dropped_weapons.is_none();
            let had_control = hero.machine.is_in(PlayerState::Normal);
            mash(level, &mut dice, if seed % 2 == 0 { 10 } else { 100 });
            level.frame(&mut [&mut normal, &mut shield, &mut bomber, &mut brute, &mut hero]);

            let check = |rule: &str, holds: bool| {
                assert!(holds, "seed {seed}, frame {frame}: {rule}");
            };
            let player = &level.player;
            let body = |id: usize| &level.enemies[id];
            let distance = |id| body(id).disc.centre.distance_to(player.disc.centre);
            let sees =
                |id, range| distance(id) < range && level.has_line_of_sight(body(id).disc.centre);

            let done = [
                normal.machine.is_done(),
                shield.machine.is_done(),
                bomber.machine.is_done(),
                brute.machine.is_done(),
            ];
            check("only the dead are removed", done == [0, 1, 2, 3].map(|id| body(id).removed));
            if !normal.machine.is_done() {
                let expected = match (distance(normal.id) < 90.0, sees(normal.id, 150.0)) {
                    (true, _) => NormalState::Attack,
                    (false, true) => NormalState::Alert,
                    (false, false) => NormalState::Idle,
                };
                check("a Normal goes by range and sight", normal.machine.is_in(expected));
                let speed = match normal.machine.state() {
                    NormalState::Rest => 0.0,
                    NormalState::Roam | NormalState::Run => 50.0,
                    NormalState::Attack => 75.0,
                    _ => 100.0,
                };
                check("a Normal keeps its state's speed", body(normal.id).speed == speed);
            }
            if !shield.machine.is_done() {
                let is_alert = shield.machine.is_in(ShieldState::Alert);
                check("a Shield is alert on sight", is_alert == sees(shield.id, 200.0));
                check("an alert Shield stands still", !is_alert || body(shield.id).speed == 0.0);
                let is_shielded = shield.machine.is_in(ShieldState::ShieldUp);
                check("a shield stays down", was_shielded || !is_shielded);
            } else {
                check("a Shield dies only with its shield down", !was_shielded);
            }
            if !bomber.machine.is_done() {
                let is_chasing = bomber.machine.is_in(BomberState::Chase);
                check("a Bomber chases on sight", is_chasing == sees(bomber.id, 180.0));
                check("a Bomber that is close has exploded", distance(bomber.id) >= 30.0);
            }
            if !brute.machine.is_done() {
                let is_alert = brute.machine.is_in(BruteState::Alert);
                check("a Brute is alert on sight", is_alert == sees(brute.id, 160.0));
                check("a Brute is slow", body(brute.id).speed <= 25.0);
            }
            if hero.machine.is_in(PlayerState::Normal) {
                check("the stick steers", player.velocity == player.stick * WALK_SPEED);
            }
            let is_punched = hero.machine.is_in(PlayerState::Punched);
            let is_armed = player.dropped_weapons.is_none();
            check("only a punch disarms", is_armed || !was_armed || is_punched);
            check("a punch disarms", !(had_control && is_punched && is_armed));
        }
    }
    normals.assert_complete();
    shields.assert_complete();
    bombers.assert_complete();
    brutes.assert_complete();
    heroes.assert_complete();
}
