//! `--play`: fight the tank in the terminal.

use std::io;
use std::time::Duration;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;

use super::machine::{TankEvent, TankState};
use super::screen;
use super::world::{Battle, Field, RUN_SPEED, Weapon};
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Obstacle, vec2};
use crate::shared::terminal::{self, Playable};
use crate::shared::timeline::Guest;

const START: Vec2 = vec2(80.0, 0.0);
const MAP: [Obstacle; 8] = [
    Obstacle::rock(vec2(62.0, -16.0), 6.0),
    Obstacle::rock(vec2(34.0, 30.0), 5.0),
    Obstacle::rock(vec2(-42.0, -20.0), 7.0),
    Obstacle::rock(vec2(8.0, -42.0), 5.0),
    Obstacle::shed(vec2(66.0, 14.0), 4.0),
    Obstacle::shed(vec2(40.0, -6.0), 3.0),
    Obstacle::shed(vec2(-10.0, 42.0), 4.0),
    Obstacle::shed(vec2(-55.0, 18.0), 4.0),
];

struct Game<'a> {
    battle: Battle<'a>,
    /// When the player's hands are free to fire again.
    reloaded_at: Duration,
}

pub fn play(guest: Guest<'_, TankState>) -> io::Result<()> {
    let battle = Battle::new(Field::new(1, START, &MAP), guest);
    terminal::run(Game { battle, reloaded_at: Duration::ZERO })
}

impl Playable for Game<'_> {
    fn press(&mut self, key: KeyCode) {
        let Battle { field, machine, .. } = &mut self.battle;
        let velocity = &mut field.player.velocity;
        if let Some(direction) = terminal::direction(key) {
            *velocity = direction * RUN_SPEED;
        }
        match key {
            KeyCode::Char(' ') => *velocity = Vec2::default(),
            KeyCode::Char('f') => self.fire(Weapon::Rifle, 300),
            KeyCode::Char('g') => self.fire(Weapon::Grenade, 1200),
            KeyCode::Char('r') => self.fire(Weapon::Rpg, 4000),
            KeyCode::Enter if machine.is_in(TankState::Dormant) => {
                field.events.push(TankEvent::LevelStart);
            }
            KeyCode::Enter if field.player.health == 0 => {
                *velocity = Vec2::default();
                (field.player.disc.centre, field.player.health) = (START, 100);
            }
            _ => {}
        }
    }

    fn frame(&mut self) {
        self.battle.frame();
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        screen::draw(frame, &self.battle, self.is_loaded());
    }
}

impl Game<'_> {
    fn is_loaded(&self) -> bool {
        self.battle.field.timeline.now() >= self.reloaded_at
    }

    fn fire(&mut self, weapon: Weapon, reload_millis: u64) {
        if self.is_loaded() && self.battle.field.player.health > 0 {
            let field = &mut self.battle.field;
            field.player_fires(weapon);
            self.reloaded_at = field.timeline.now() + Duration::from_millis(reload_millis);
        }
    }
}
