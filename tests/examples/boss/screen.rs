//! What `--play` shows.

use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::{fight_at, land, run_until};
use crate::examples::boss::actors::Fight;
use crate::examples::boss::machines::Blow;
use crate::examples::boss::machines::boss::{BossState, FULL_HEALTH};
use crate::examples::boss::screen;

fn picture(fight: &Fight<'_>, columns: u16, rows: u16) -> String {
    let Ok(mut terminal) = Terminal::new(TestBackend::new(columns, rows));
    let Ok(_) = terminal.draw(|frame| screen::draw(frame, fight, 1));
    terminal.backend().to_string()
}

/// The boss is winding up a slam, and has two minions.
fn busy_fight() -> Fight<'static> {
    let mut fight = fight_at(5.0);
    land(&mut fight, Blow::Cut(FULL_HEALTH / 3));
    run_until(&mut fight, BossState::Slam);
    fight
}

#[test]
fn shows_the_hero_the_warning_and_what_every_foe_is_doing() {
    let fight = busy_fight();
    for (columns, rows) in [(80, 24), (160, 50)] {
        let picture = picture(&fight, columns, rows);
        for piece in ["░@", "│  Angry", "│  Slam", "│   Windup", "│hound  Chasing", "│archer "]
        {
            assert!(picture.contains(piece), "no `{piece}` in\n{picture}");
        }
    }
}

#[test]
fn fits_itself_into_a_terminal_of_any_size() {
    let fight = busy_fight();
    for (columns, rows) in [(1, 1), (3, 40), (26, 8), (27, 9), (200, 2)] {
        assert_eq!(picture(&fight, columns, rows).lines().count(), usize::from(rows));
    }
}
