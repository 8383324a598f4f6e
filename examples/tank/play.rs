//! `--play`: fight the tank in the terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};

use super::machine::{TankEvent, TankState};
use super::screen;
use super::world::{Battle, Field, RUN_SPEED, Weapon};
use crate::shared::FRAME;
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Obstacle, vec2};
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
    if !io::stdout().is_terminal() {
        return Err(io::Error::other("--play needs a terminal; leave it out to print the story"));
    }
    let battle = Battle::new(Field::new(1, START, &MAP), guest);
    ratatui::run(|terminal| Game { battle, reloaded_at: Duration::ZERO }.run(terminal))
}

impl Game<'_> {
    fn run(&mut self, terminal: &mut DefaultTerminal) -> io::Result<()> {
        let mut next_frame = Instant::now();
        loop {
            while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
                match event::read()?.as_key_press_event() {
                    Some(key) if is_quit(key) => return Ok(()),
                    Some(key) => self.press(key.code),
                    None => {}
                }
            }
            // A slow terminal skips pictures, not frames. A suspended game skips both.
            let now = Instant::now();
            if now.saturating_duration_since(next_frame) > 10 * FRAME {
                next_frame = now;
            }
            while next_frame <= now {
                self.battle.frame();
                next_frame += FRAME;
            }
            terminal.draw(|frame| screen::draw(frame, &self.battle, self.is_loaded()))?;
        }
    }

    fn press(&mut self, key: KeyCode) {
        let Battle { field, machine, .. } = &mut self.battle;
        // Terminals don't report a key's release, so the player runs until told to stop.
        let velocity = &mut field.player.velocity;
        match key {
            KeyCode::Up | KeyCode::Char('w') => *velocity = vec2(0.0, RUN_SPEED),
            KeyCode::Down | KeyCode::Char('s') => *velocity = vec2(0.0, -RUN_SPEED),
            KeyCode::Left | KeyCode::Char('a') => *velocity = vec2(-RUN_SPEED, 0.0),
            KeyCode::Right | KeyCode::Char('d') => *velocity = vec2(RUN_SPEED, 0.0),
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

fn is_quit(key: KeyEvent) -> bool {
    let is_interrupt = key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL;
    is_interrupt || matches!(key.code, KeyCode::Char('q') | KeyCode::Esc)
}
