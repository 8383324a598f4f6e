//! Joins the machines to the level: their contexts, and the loop that drives each.

use fsm_runtime::{Machine, Random, State, Statechart};

use super::machines::bomber::{Bomber, BomberState};
use super::machines::brute::{Brute, BruteState};
use super::machines::normal::{Normal, NormalState};
use super::machines::player::{Avatar, Player, PlayerEvent, PlayerState};
use super::machines::shield::{Shield, ShieldState};
use super::machines::{Enemy, Hit};
use super::world::{Actor, Body, Level, Missile};
use crate::shared::FRAME;
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Disc, vec2};
use crate::shared::timeline::{Audience, Guest};

/// An enemy of any kind.
pub struct Foe<'a, M: Statechart> {
    pub machine: M,
    /// Its place in `Level::enemies`.
    pub id: usize,
    audience: Audience<'a, M::State>,
}

impl Level {
    pub fn normal<'a>(&mut self, at: Vec2, guest: Guest<'a, NormalState>) -> Foe<'a, Normal> {
        self.spawn(at, 8.0, guest, |enemy, audience| Normal::start_with(enemy, audience))
    }

    pub fn shield<'a>(&mut self, at: Vec2, guest: Guest<'a, ShieldState>) -> Foe<'a, Shield> {
        self.spawn(at, 10.0, guest, |enemy, audience| Shield::start_with(enemy, audience))
    }

    pub fn bomber<'a>(&mut self, at: Vec2, guest: Guest<'a, BomberState>) -> Foe<'a, Bomber> {
        self.spawn(at, 8.0, guest, |enemy, audience| Bomber::start_with(enemy, audience))
    }

    pub fn brute<'a>(&mut self, at: Vec2, guest: Guest<'a, BruteState>) -> Foe<'a, Brute> {
        self.spawn(at, 20.0, guest, |enemy, audience| Brute::start_with(enemy, audience))
    }

    pub fn hero<'a>(&mut self, guest: Guest<'a, PlayerState>) -> Hero<'a> {
        let mut audience = self.timeline.audience("player", guest);
        Hero { machine: Player::start_with(self, &mut audience), audience }
    }

    fn spawn<'a, M: Statechart>(
        &mut self,
        centre: Vec2,
        radius: f32,
        guest: Guest<'a, M::State>,
        start: impl FnOnce(&mut Context<'_>, &mut Audience<'a, M::State>) -> M,
    ) -> Foe<'a, M> {
        let (id, name, disc) = (self.enemies.len(), M::State::MACHINE, Disc { centre, radius });
        let facing = vec2(1.0, 0.0);
        self.enemies.push(Body { name, disc, facing, speed: 0.0, hits: vec![], removed: false });
        let mut audience = self.timeline.audience(name, guest);
        let machine = start(&mut Context { level: self, id }, &mut audience);
        Foe { machine, id, audience }
    }
}

// The `Machine` trait lets one loop drive all four kinds.
impl<M> Actor for Foe<'_, M>
where
    M: for<'l, 'e> Machine<Context<'l>, Event<'e> = Hit, Time = std::time::Duration> + 'static,
{
    fn act(&mut self, level: &mut Level) {
        let hits = std::mem::take(&mut level.enemies[self.id].hits);
        let mut context = Context { level, id: self.id };
        for hit in hits {
            self.machine.step_with(hit, &mut context, &mut self.audience);
        }
        self.machine.tick_with(FRAME, &mut context, &mut self.audience);
    }
}

/// One enemy's view of the level, borrowed for a single call to its machine.
pub struct Context<'l> {
    level: &'l mut Level,
    id: usize,
}

impl Context<'_> {
    fn body(&mut self) -> &mut Body {
        &mut self.level.enemies[self.id]
    }

    fn at(&self) -> Vec2 {
        self.level.enemies[self.id].disc.centre
    }

    fn note(&self, what: &str) {
        self.level.timeline.note(self.level.enemies[self.id].name, what);
    }
}

impl Random for Context<'_> {
    fn below(&mut self, bound: u32) -> u32 {
        self.level.dice.below(bound)
    }
}

impl Enemy for Context<'_> {
    fn player_distance(&self) -> f32 {
        self.at().distance_to(self.level.player.disc.centre)
    }

    fn player_direction(&self) -> Vec2 {
        self.at().direction_to(self.level.player.disc.centre)
    }

    fn has_line_of_sight(&self) -> bool {
        self.level.has_line_of_sight(self.at())
    }

    fn touches_player(&self) -> bool {
        self.level.enemies[self.id].disc.overlaps(self.level.player.disc)
    }

    fn random_direction(&mut self) -> Vec2 {
        self.level.dice.direction()
    }

    fn go(&mut self, direction: Vec2, speed: f32) {
        let body = self.body();
        (body.facing, body.speed) = (direction, speed);
    }

    fn stop(&mut self) {
        self.body().speed = 0.0;
    }

    fn shoot(&mut self, direction: Vec2) {
        self.note("shoots");
        self.level.fire(Missile::Hostile, self.at(), direction);
    }

    fn deflect_bullet(&mut self) {
        self.note("sends a bullet back");
        self.level.fire(Missile::Hostile, self.at(), self.player_direction());
    }

    fn punch(&mut self) {
        let direction = self.body().facing;
        self.level.player.events.push(PlayerEvent::Punch { direction });
    }

    fn hurt_player(&mut self, damage: u8) {
        self.level.hurt_player(damage, "a touch");
    }

    fn explode(&mut self, radius: f32) {
        let centre = self.at();
        if self.player_distance() < radius {
            self.level.hurt_player(3, "a blast");
        }
        for (id, body) in self.level.enemies.iter_mut().enumerate() {
            if id != self.id && body.disc.centre.distance_to(centre) < radius {
                body.hits.push(Hit::Blast);
            }
        }
    }

    fn remove(&mut self) {
        self.body().removed = true;
    }
}

/// The player's machine. Its context is the level itself.
pub struct Hero<'a> {
    pub machine: Player,
    audience: Audience<'a, PlayerState>,
}

impl Actor for Hero<'_> {
    fn act(&mut self, level: &mut Level) {
        // Time first, so that a dash or a flight that begins now gets its full length.
        self.machine.tick_with(FRAME, level, &mut self.audience);
        for event in std::mem::take(&mut level.player.events) {
            self.machine.step_with(event, level, &mut self.audience);
        }
    }
}

impl Avatar for Level {
    fn stick(&self) -> Vec2 {
        self.player.stick
    }

    fn aim(&self) -> Vec2 {
        self.player.aim
    }

    fn is_armed(&self) -> bool {
        self.player.dropped_weapons.is_none()
    }

    fn set_velocity(&mut self, velocity: Vec2) {
        self.player.velocity = velocity;
    }

    fn shoot(&mut self, direction: Vec2) {
        self.fire(Missile::Friendly(Hit::Bullet), self.player.disc.centre, direction);
    }

    fn cast_lightning(&mut self, direction: Vec2) {
        self.fire(Missile::Friendly(Hit::Lightning), self.player.disc.centre, direction);
    }

    fn drop_weapons(&mut self) {
        if self.is_armed() {
            // They land to one side, clear of the player's feet.
            let beside = self.player.disc.centre + vec2(0.0, 20.0);
            self.player.dropped_weapons = Some(beside);
            self.timeline.note("player", "drops the weapons");
        }
    }
}
