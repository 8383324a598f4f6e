//! A machine that uses one from another crate, and of another edition.

use core::time::Duration;

use charts::parts::{Full, Input, LineState, Page, Screen, Terminal};
use charts::{Outcome, fsm};

struct Desk<'a> {
    terminals: [Terminal<'a>; 1],
    complaints: u32,
}

#[derive(Debug, PartialEq)]
struct Trouble(Full);

impl From<Full> for Trouble {
    fn from(full: Full) -> Self {
        Self(full)
    }
}

fsm! {
    machine Office {
        context desk: Desk<'_>;
        events: Input<'_>;
        error: Trouble;

        state Working {
            pub use page: Page<6> with desk.terminals[0];
            forward _;
            on Text(_) do desk.complaints += 1;
            catch Trouble(Full) do desk.complaints += 10;
            done => Home;
        }
        final state Home;
    }
}

#[test]
fn borrowed_events_contexts_errors_and_time_reach_three_levels_down() {
    let mut cells = [b'.'; 8];
    let screen = Screen { cells: &mut cells, used: 0 };
    let desk = &mut Desk { terminals: [Terminal { screen, bells: 0 }], complaints: 0 };
    let mut office = Office::start(desk).unwrap();

    for word in ["abc", "", "too long", "def", "g"] {
        let text = word.to_owned();
        assert_eq!(office.step(Input::Text(text.as_bytes()), desk), Ok(Outcome::Handled));
    }
    office.step(Input::Bell, desk).unwrap();
    assert_eq!((desk.complaints, desk.terminals[0].bells), (12, 1));
    assert_eq!(office.page().and_then(Page::line).map(|line| line.state()), Some(LineState::Open));

    office.tick(Duration::from_millis(400), desk).unwrap();
    assert_eq!(office.next_timeout(), Some(Duration::from_millis(600)));
    assert_eq!(office.tick(Duration::from_secs(1), desk), Ok(Outcome::Transitioned));
    assert!(office.is_done());
    assert_eq!(&cells, b"abcdef..");
}
