//! Machines three deep, for another crate to use. They borrow their context and their events.

/// A context that borrows.
pub struct Terminal<'a> {
    /// Where text goes.
    pub screen: Screen<'a>,
    /// How often it has rung.
    pub bells: u32,
}

/// The part of the context that the innermost machine gets.
pub struct Screen<'a> {
    /// Its room.
    pub cells: &'a mut [u8],
    /// How many cells are taken.
    pub used: usize,
}

/// An event that borrows.
pub enum Input<'a> {
    /// Text to show.
    Text(&'a [u8]),
    /// Rings.
    Bell,
}

/// There is no room for the text.
#[derive(Debug, PartialEq, Eq)]
pub struct Full;

crate::fsm! {
    /// Private, inside a public machine.
    machine Cursor(limit: usize) {
        context screen: Screen<'_>;
        events: Input<'_>;
        error: Full;

        state Writing {
            on Text(text) if !text.is_empty() && screen.used < *limit do {
                let end = screen.used + text.len();
                screen.cells.get_mut(screen.used..end).ok_or(Full)?.copy_from_slice(text);
                screen.used = end;
            }
            after 1s => Parked;
        }
        final state Parked;
    }

    /// Has a part of the context for its sub-machine.
    pub machine Line(limit: usize) {
        context terminal: Terminal<'_>;
        events: Input<'_>;
        error: Full;

        state Open {
            use cursor: Cursor(*limit) with terminal.screen;
            forward _;
            done => Closed;
        }
        final state Closed;
    }

    /// Takes what its sub-machine doesn't want.
    pub machine Page<const LIMIT: usize> {
        context terminal: Terminal<'_>;
        events: Input<'_>;
        error: Full;

        state Typing {
            pub use line: Line(LIMIT);
            forward Text(_);
            on Bell do terminal.bells += 1;
            done => Typed;
        }
        final state Typed;
    }
}
