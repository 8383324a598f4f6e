mod behaviour;
mod random_play;
mod screen;

use crate::examples::boss::actors::Fight;
use crate::examples::boss::machines::Blow;
use crate::examples::boss::machines::boss::BossState;
use crate::shared::frames;
use crate::shared::physics::vec2;

/// A fight with the hero `distance` to the right of the boss.
fn fight_at(distance: f32) -> Fight<'static> {
    Fight::new(vec2(distance, 0.0), None)
}

fn run(fight: &mut Fight<'_>, seconds: f32) {
    frames(seconds).for_each(|_| fight.frame());
}

/// Runs one frame, at whose end `blow` lands on the boss.
fn land(fight: &mut Fight<'_>, blow: Blow) {
    fight.arena.blows.push((blow, fight.boss_body.disc));
    fight.frame();
}

/// Runs until the boss is in `state`, with a hero who can't be hurt meanwhile.
#[track_caller]
fn run_until(fight: &mut Fight<'_>, state: BossState) {
    fight.arena.hero.is_evading = true;
    while !fight.boss.is_in(state) {
        fight.arena.timeline.assert_not_stuck();
        fight.frame();
    }
    fight.arena.hero.is_evading = false;
}
