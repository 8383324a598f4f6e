//! What a machine shows to the event loop.

/// Takes a timer's place, and the time left on it.
pub trait VisitTimer<Raw>: FnMut(usize, &mut Raw) {}

impl<Raw, F: FnMut(usize, &mut Raw)> VisitTimer<Raw> for F {}

/// Visits those of a machine's own timers that are `counting`.
#[inline]
pub fn visit_timers<Raw, const PLACES: usize>(
    counting: [Option<Raw>; PLACES],
    timers: &mut [Raw; PLACES],
    first: usize,
    visit: &mut impl VisitTimer<Raw>,
) {
    for (place, (counting, left)) in counting.iter().zip(timers).enumerate() {
        if counting.is_some() {
            visit(first.wrapping_add(place), left);
        }
    }
}

/// The places that sub-machines need if they never run together.
pub const fn most(places: &[usize]) -> usize {
    let mut most = 0;
    let mut rest = places;
    while let [first, others @ ..] = rest {
        if *first > most {
            most = *first;
        }
        rest = others;
    }
    most
}

/// What settling may have to see to. Only the context can tell whether it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Backlog {
    /// How many events are stored.
    pub events: u32,
    /// A digest of the active states that have an `always`, and 0 if there are none.
    pub states: u32,
}

impl Backlog {
    /// `states` has the position of each state with an `always`, and whether it is running.
    #[inline]
    pub fn new(events: usize, states: &[(u16, bool)], inner: &[Self]) -> Self {
        let running = states.iter().filter(|(_, is_running)| *is_running);
        let own = running.map(|&(position, _)| u32::from(position) + 1);
        let parts = own.chain(inner.iter().map(|it| it.states));
        Self {
            events: inner.iter().fold(events as u32, |sum, it| sum.saturating_add(it.events)),
            states: parts.fold(0, |digest, part| digest.wrapping_mul(65_599).wrapping_add(part)),
        }
    }
}
