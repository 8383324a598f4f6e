//! A player who runs, hides and fires at random, with the rules checked on every frame.

use fsm_runtime::{Coverage, Random};

use super::{range, think};
use crate::examples::tank::machine::TankState::*;
use crate::examples::tank::machine::{Cover, TankEvent, Vehicle};
use crate::examples::tank::world::{Battle, Field, RUN_SPEED, Weapon};
use crate::geometry::Vec2;
use crate::shared::dice::Dice;
use crate::shared::frames;
use crate::shared::physics::Obstacle;

fn random_field(seed: u64, dice: &mut Dice) -> Field {
    let mut place = || dice.direction() * dice.between(15.0, 90.0);
    let rocks = [(); 5].map(|()| Obstacle::rock(place(), 6.0));
    let sheds = [(); 5].map(|()| Obstacle::shed(place(), 4.0));
    Field::new(seed, place(), &[rocks, sheds].concat())
}

fn play(field: &mut Field, dice: &mut Dice) {
    let player = &mut field.player;
    if dice.one_in(100) {
        let at_tank = player.disc.centre.direction_to(field.tank.disc.centre);
        let choices = [at_tank, at_tank, dice.direction(), Vec2::default()];
        player.velocity = choices[dice.below(4) as usize] * RUN_SPEED;
    }
    // Jumps across the thresholds catch a rule that reacts a frame late.
    if dice.one_in(400) {
        player.disc.centre = field.tank.disc.centre + dice.direction() * dice.between(5.0, 90.0);
        player.health = 100;
    }
    if dice.one_in(100) {
        field.events.push(TankEvent::LevelStart);
    }
    if player.health > 0 && dice.one_in(150) {
        field.player_fires([Weapon::Rifle, Weapon::Rpg, Weapon::Grenade][dice.below(3) as usize]);
    }
}

#[test]
fn random_play_keeps_the_rules_on_every_frame_and_covers_every_rule() {
    let mut coverage = Coverage::new();
    let (mut shells, mut bullets) = (0, 0);
    for seed in 0..50 {
        let mut dice = Dice(!seed);
        let mut battle = Battle::new(random_field(seed, &mut dice), Some(&mut coverage));
        let mut last_shell = None;
        for frame in frames(80.0) {
            play(&mut battle.field, &mut dice);
            battle.field.advance();

            // The facts are read from the field, not from the machine that is on trial.
            let (field, to_player) = (&battle.field, range(&battle));
            let (to_target, cover) = (field.distance_to(field.target()), field.cover());
            let (health, player_health) = (field.tank.health, field.player.health);
            let (is_stunned, post) = (!field.blasts.is_empty(), field.tank.disc.centre);

            let check = |rule: &str, holds: bool| {
                assert!(holds, "seed {seed}, frame {frame}: {rule}");
            };
            for weapon in think(&mut battle) {
                check("no shot while crushing", to_player >= 10.0);
                check("no shot while stunned", !is_stunned);
                check("no shot when either is dead", health > 0 && player_health > 0);
                check("no shot at a hidden player", cover != Cover::Indestructible);
                if weapon == Weapon::MainGun {
                    check("no shell under 50 m", to_target >= 50.0);
                    check("no shell while smoking", health >= 25);
                    let last = last_shell.replace(frame);
                    check("shells are 2 s apart", last.is_none_or(|last| frame - last >= 100));
                    shells += 1;
                } else {
                    check("no bullet beyond 50 m", to_player < 50.0);
                    check("no bullet at an obstacle", cover == Cover::None);
                    bullets += 1;
                }
            }

            let (tank, machine) = (&battle.field.tank, &battle.machine);
            check("it explodes at zero health", tank.exploded == (health == 0));
            check("it smokes below 25%", tank.smoking == (health < 25));
            check("no combat with the dead", player_health > 0 || !machine.is_in(Combat));
            if machine.is_done() || machine.is_in(Dormant) {
                check("a wreck and a dormant tank stay put", tank.disc.centre == post);
            } else {
                check("a stun lasts as long as its blasts", machine.is_in(Stunned) == is_stunned);
            }
        }
        let fireballs = battle.field.timeline.to_string().matches("fireball").count();
        assert_eq!(fireballs, usize::from(battle.machine.is_done()), "seed {seed}");
    }
    assert!(shells > 100 && bullets > 100, "only {shells} shells and {bullets} bullets checked");
    coverage.assert_complete();
}
