//! Whole fights: by the bot, and by a player who mashes the controls.

use fsm_runtime::{Coverage, Random};

use super::fight_at;
use crate::assert_near;
use crate::examples::boss::actors::Fight;
use crate::examples::boss::bot::Bot;
use crate::examples::boss::machines::boss::BossState::*;
use crate::examples::boss::machines::hero::{Hero, HeroEvent};
use crate::examples::boss::world::CORNER;
use crate::shared::dice::Dice;
use crate::shared::frames;
use crate::shared::physics::vec2;

fn play_out(mut player: impl FnMut(&mut Fight<'_>)) -> Fight<'static> {
    let mut fight = fight_at(-20.0);
    for _ in frames(300.0) {
        if fight.is_over() {
            break;
        }
        player(&mut fight);
        fight.frame();
    }
    fight
}

#[test]
fn a_player_who_heeds_the_warnings_wins_in_under_two_minutes() {
    let mut bot = Bot::new(0.3);
    let fight = play_out(|fight| bot.play(fight));
    assert!(fight.boss.is_done(), "{}", fight.arena.timeline);
    assert_near(fight.arena.timeline.now().as_secs_f32(), 105.0, 15.0);
}

#[test]
fn a_player_who_ignores_them_loses() {
    let mut bot = Bot::new(300.0);
    let fight = play_out(|fight| bot.play(fight));
    assert!(fight.hero.is_done() && !fight.boss.is_in(Desperate), "{:?}", fight.boss);
}

#[test]
fn random_play_keeps_the_rules_on_every_frame_and_covers_every_rule() {
    let mut coverage = Coverage::new();
    for seed in 0..8 {
        let mut dice = Dice(seed);
        let mut fight = Fight::new(vec2(-20.0, 0.0), Some(&mut coverage));
        fight.arena.hero.sword_damage = 20;
        let mut bot = Bot::new(dice.between(0.2, 1.0));
        for frame in frames(240.0) {
            if fight.boss.is_done() {
                break;
            }
            if fight.hero.is_done() {
                fight.hero = Hero::start(&mut fight.arena);
            }
            // Four seconds of the bot, and then two of mashing.
            if frame % 300 < 200 {
                bot.play(&mut fight);
            } else if dice.one_in(10) {
                let buttons = [HeroEvent::Swing, HeroEvent::Dash, HeroEvent::Flash];
                fight.arena.hero.run(dice.direction());
                fight.arena.hero.events.push(buttons[dice.below(3) as usize]);
            }
            let before = fight.boss.clone();
            let stood_at = fight.boss_body.disc.centre;
            let warning = fight.boss_body.warning;
            fight.frame();

            let check = |rule: &str, holds: bool| {
                assert!(holds, "seed {seed}, frame {frame}: {rule}");
            };
            let boss = &fight.boss;
            let stayed_in = |state| before.is_in(state) && boss.is_in(state);
            if stayed_in(Stunned) {
                check("a stunned boss stands still", fight.boss_body.disc.centre == stood_at);
                check("a stun keeps the warning", fight.boss_body.warning == warning);
                let mut doings = before.active().filter(|state| state.parent() == Some(Brain));
                check("a stun keeps the attack", doings.all(|state| boss.is_in(state)));
            }
            check("nothing hurts a roar", !stayed_in(Roaring) || boss.health() == before.health());
            let may_warn = [Slam, Rush, Rampage].iter().any(|&state| boss.is_in(state));
            check("only an attack warns", may_warn || fight.boss_body.warning.is_none());
            check("dead minions go", fight.minions.iter().all(|it| !it.mind.is_done()));
            for at in fight.bodies().map(|it| it.disc.centre).chain([fight.arena.hero.disc.centre])
            {
                check("the walls hold", at.x.abs() < CORNER.x && at.y.abs() < CORNER.y);
            }
        }
        assert!(fight.boss.is_done(), "seed {seed}: {:?}", fight.boss);
    }
    coverage.assert_complete();
}
