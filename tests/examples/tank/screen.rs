//! What `--play` shows.

use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::fighting;
use crate::examples::tank::machine::TankState;
use crate::examples::tank::screen;
use crate::examples::tank::world::Battle;

fn picture(battle: &Battle<'_>, columns: u16, rows: u16) -> String {
    let Ok(mut terminal) = Terminal::new(TestBackend::new(columns, rows));
    let Ok(_) = terminal.draw(|frame| screen::draw(frame, battle, true));
    terminal.backend().to_string()
}

#[test]
fn lights_exactly_the_active_states_on_small_and_large_terminals() {
    for distance in [8.0, 30.0, 60.0] {
        let battle = fighting(distance, &[]);
        for (columns, rows) in [(80, 24), (160, 50)] {
            let picture = picture(&battle, columns, rows);
            for state in TankState::ALL {
                let is_lit = picture.contains(&format!("● {state} "));
                assert_eq!(is_lit, battle.machine.is_in(state), "{state} in\n{picture}");
            }
            assert!(picture.contains('@'), "the player is off the map:\n{picture}");
        }
    }
}

#[test]
fn fits_itself_into_a_terminal_of_any_size() {
    let battle = fighting(30.0, &[]);
    for (columns, rows) in [(1, 1), (3, 40), (26, 7), (27, 8), (200, 2)] {
        assert_eq!(picture(&battle, columns, rows).lines().count(), usize::from(rows));
    }
}

#[test]
fn a_small_terminal_says_so_and_how_to_quit() {
    let battle = fighting(30.0, &[]);
    for (columns, rows, is_small) in
        [(60, 18, true), (79, 24, true), (80, 23, true), (80, 24, false)]
    {
        let picture = picture(&battle, columns, rows);
        assert!(picture.contains("q quit"), "{picture}");
        assert_eq!(picture.contains("too small: needs 80×24"), is_small, "{picture}");
    }
}
