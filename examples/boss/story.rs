//! The bot fights the boss, with a sword so sharp that the story stays short.

use super::actors::Fight;
use super::bot::Bot;
use super::machines::boss::BossState;
use crate::shared::physics::vec2;
use crate::shared::timeline::{Guest, Timeline};

/// `guest` watches the boss.
pub fn tell(guest: Guest<'_, BossState>) -> Timeline {
    let mut fight = Fight::new(vec2(-20.0, 0.0), guest);
    fight.arena.hero.sword_damage = 30;
    let timeline = fight.arena.timeline.clone();
    let mut bot = Bot::new(0.3);
    for (title, phase) in [
        ("The boss picks each attack by range. A flash bomb only puts one off.", BossState::Proud),
        ("Angry, it calls minions, who attack as it does.", BossState::Angry),
        ("Desperate, it strings attacks together.", BossState::Desperate),
    ] {
        timeline.chapter(title);
        while fight.boss.is_in(phase) {
            timeline.assert_not_stuck();
            bot.play(&mut fight);
            fight.frame();
        }
    }
    timeline
}
