//! All the ways in which the running timers' deadlines can lie, as bounds on their differences.
//!
//! Events come at any instant, so listing the instants would never end. Time is counted in whole
//! units, which makes these bounds exact.

const UNBOUNDED: i128 = 1 << 100;

/// Point 0 is now, and point `n + 1` is the deadline of the `n`th running timer.
#[derive(Clone, PartialEq, Eq)]
pub struct Zone {
    points: usize,
    /// At `a * points + b`, the most by which `a` can be later than `b`. Always as tight as can be.
    bounds: Vec<i128>,
}

/// Where a deadline lies after a step.
#[derive(Clone, Copy)]
pub enum Deadline {
    /// Where that of this running timer did.
    Kept(usize),
    /// This long from now; `None` for any time.
    In(Option<u64>),
    /// No more than this long from now.
    Within(Option<u64>),
}

impl Deadline {
    /// A point of the old zone, and the least and the most by which this is later.
    fn offsets(self) -> (usize, i128, i128) {
        match self {
            Self::Kept(timer) => (timer + 1, 0, 0),
            Self::In(Some(delay)) => (0, delay as i128, delay as i128),
            Self::Within(Some(delay)) => (0, 0, delay as i128),
            Self::In(None) | Self::Within(None) => (0, 0, UNBOUNDED),
        }
    }
}

impl Zone {
    pub fn without_timers() -> Self {
        Self { points: 1, bounds: vec![0] }
    }

    /// The zone of a new list of running timers.
    pub fn with(&self, deadlines: &[Deadline]) -> Self {
        let points = deadlines.len() + 1;
        let offsets =
            |point: usize| if point == 0 { (0, 0, 0) } else { deadlines[point - 1].offsets() };
        let mut bounds = vec![0; points * points];
        for (at, bound) in bounds.iter_mut().enumerate() {
            if at / points != at % points {
                let ((a, _, most), (b, least, _)) = (offsets(at / points), offsets(at % points));
                *bound = sum(self.bounds[a * self.points + b], most, -least);
            }
        }
        Self { points, bounds }
    }

    /// Lets any time pass, up to the next deadline.
    pub fn later(&self) -> Self {
        let mut zone = self.clone();
        for b in 1..self.points {
            let column = (1..self.points).map(|a| self.bounds[a * self.points + b]);
            zone.bounds[b] = column.min().unwrap_or(0);
        }
        zone
    }

    /// Lets any time pass, even past deadlines.
    pub fn stalled(&self) -> Self {
        let mut zone = self.clone();
        for b in 1..self.points {
            zone.bounds[b] = UNBOUNDED;
        }
        zone
    }

    /// The part in which `timer` is due, and has been for longest.
    pub fn where_most_overdue(&self, timer: usize) -> Option<Self> {
        let point = timer + 1;
        let mut zone = self.clone().bounded(point, 0, 0)?;
        for other in 1..self.points {
            zone = zone.bounded(point, other, if other < point { -1 } else { 0 })?;
        }
        Some(zone)
    }

    /// The part in which `timer` is the first that is due.
    pub fn where_due(&self, timer: usize) -> Option<Self> {
        self.clone().bounded(timer + 1, 0, 0)?.where_none_due_of(timer)
    }

    pub fn where_none_due(self) -> Option<Self> {
        let timers = self.points - 1;
        self.where_none_due_of(timers)
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.bounds.iter().zip(&other.bounds).all(|(own, other)| own >= other)
    }

    fn where_none_due_of(self, first_timers: usize) -> Option<Self> {
        (1..=first_timers).try_fold(self, |zone, point| zone.bounded(0, point, -1))
    }

    /// The part in which `a` is at most `most` later than `b`.
    fn bounded(mut self, a: usize, b: usize, most: i128) -> Option<Self> {
        let (points, bounds) = (self.points, &mut self.bounds[..]);
        if bounds[b * points + a] + most < 0 {
            return None;
        }
        let mut at = if most < bounds[a * points + b] { 0 } else { bounds.len() };
        while at < bounds.len() {
            let through =
                sum(bounds[at / points * points + a], bounds[b * points + at % points], most);
            if through < bounds[at] {
                bounds[at] = through;
            }
            at += 1;
        }
        Some(self)
    }
}

fn sum(a: i128, b: i128, finite: i128) -> i128 {
    if a == UNBOUNDED || b == UNBOUNDED { UNBOUNDED } else { a + b + finite }
}
