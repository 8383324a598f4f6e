//! Runs a game in the terminal, at the worlds' frame rate.

use std::io::{self, IsTerminal};
use std::time::Instant;

use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::{DefaultTerminal, Frame};

use super::FRAME;
use super::geometry::Vec2;
use super::physics::vec2;

/// A window of this size shows every key and every active state.
const COLUMNS: u16 = 80;
const ROWS: u16 = 24;

pub trait Playable {
    /// Terminals don't report a key's release, so a player runs until told to stop.
    fn press(&mut self, key: KeyCode);
    fn frame(&mut self);
    fn draw(&self, frame: &mut Frame<'_>);
}

/// Returns when the player quits.
pub fn run(mut game: impl Playable) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return Err(io::Error::other("--play needs a terminal; leave it out to print the story"));
    }
    ratatui::run(|terminal| run_in(terminal, &mut game))
}

fn run_in(terminal: &mut DefaultTerminal, game: &mut impl Playable) -> io::Result<()> {
    let mut next_frame = Instant::now();
    loop {
        while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
            match event::read()?.as_key_press_event() {
                Some(key) if is_quit(key) => return Ok(()),
                Some(key) => game.press(key.code),
                None => {}
            }
        }
        // A slow terminal skips pictures, not frames. A suspended game skips both.
        let now = Instant::now();
        if now.saturating_duration_since(next_frame) > 10 * FRAME {
            next_frame = now;
        }
        while next_frame <= now {
            game.frame();
            next_frame += FRAME;
        }
        terminal.draw(|frame| game.draw(frame))?;
    }
}

fn is_quit(key: KeyEvent) -> bool {
    let is_interrupt = key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL;
    is_interrupt || matches!(key.code, KeyCode::Char('q') | KeyCode::Esc)
}

/// Where an arrow, or one of `wasd`, points.
pub fn direction(key: KeyCode) -> Option<Vec2> {
    match key {
        KeyCode::Up | KeyCode::Char('w') => Some(vec2(0.0, 1.0)),
        KeyCode::Down | KeyCode::Char('s') => Some(vec2(0.0, -1.0)),
        KeyCode::Left | KeyCode::Char('a') => Some(vec2(-1.0, 0.0)),
        KeyCode::Right | KeyCode::Char('d') => Some(vec2(1.0, 0.0)),
        _ => None,
    }
}

/// Lists the keys, or says that the window is too small.
pub fn draw_keys(frame: &mut Frame<'_>, area: Rect, keys: &str) {
    let window = frame.area();
    if window.width < COLUMNS || window.height < ROWS {
        let hint = format!(" q quit · window too small: needs {COLUMNS}×{ROWS} ");
        frame.render_widget(hint.yellow().reversed(), area);
    } else {
        frame.render_widget(keys.reversed(), area);
    }
}
