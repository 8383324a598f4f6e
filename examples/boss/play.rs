//! `--play`: fight the boss in the terminal.

use std::io;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;

use super::actors::Fight;
use super::machines::boss::BossState;
use super::machines::hero::{Hero, HeroEvent};
use super::screen;
use crate::shared::physics::vec2;
use crate::shared::terminal::{self, Playable};
use crate::shared::timeline::Guest;

struct Game<'a> {
    fight: Fight<'a>,
    /// How many heroes have entered the arena.
    lives: u32,
}

pub fn play(guest: Guest<'_, BossState>) -> io::Result<()> {
    terminal::run(Game { fight: Fight::new(vec2(-20.0, 0.0), guest), lives: 0 })
}

impl Game<'_> {
    fn is_waiting(&self) -> bool {
        self.lives == 0 || self.fight.is_over()
    }
}

impl Playable for Game<'_> {
    fn press(&mut self, key: KeyCode) {
        if self.is_waiting() {
            if key == KeyCode::Enter && !self.fight.boss.is_done() {
                self.lives += 1;
                self.fight.arena.hero.stop();
                self.fight.hero = Hero::start(&mut self.fight.arena);
            }
            return;
        }
        let hero = &mut self.fight.arena.hero;
        match key {
            KeyCode::Char(' ') => hero.stop(),
            KeyCode::Char('f') => {
                hero.stop();
                hero.events.push(HeroEvent::Swing);
            }
            KeyCode::Char('e') => hero.events.push(HeroEvent::Dash),
            KeyCode::Char('g') => hero.events.push(HeroEvent::Flash),
            _ => terminal::direction(key).into_iter().for_each(|direction| hero.run(direction)),
        }
    }

    fn frame(&mut self) {
        if !self.is_waiting() {
            self.fight.frame();
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        screen::draw(frame, &self.fight, self.lives);
    }
}
