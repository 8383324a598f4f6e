//! All the ways in which the running timers' deadlines can lie, as bounds on their differences.
//!
//! Events come at any instant, so listing the instants would never end. Time is counted in whole
//! units, which makes these bounds exact.
//!
//! A paused timer keeps the deadline that it had, and the instant at which it was paused. The end of
//! the pause puts the deadline off by the time between. Unless that time is known, the result takes
//! more than differences to describe, and the zone holds more than can happen.

mod backwards;
mod instants;
mod periods;

pub use self::instants::Instants;

const UNBOUNDED: i128 = 1 << 100;

/// Point 0 is now, and point `n + 1` is the `n`th deadline. Then come the instants at which timers
/// were paused, and last two points for each of the [`periods`].
#[derive(Clone, PartialEq, Eq)]
pub struct Zone {
    points: usize,
    /// At `a * points + b`, the most by which `a` can be later than `b`. Always as tight as can be.
    bounds: Vec<i128>,
    /// The positions of the paused timers.
    paused: Vec<usize>,
    periods: Vec<i128>,
}

/// Where a deadline lies after a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deadline {
    /// Where that of this running timer did.
    Kept(usize),
    /// This long from now; `None` for any time.
    In(Option<i128>),
    /// No more than this long from now.
    Within(Option<i128>),
}

impl Deadline {
    /// A point of the old zone, and the least and the most by which this is later.
    fn offsets(self) -> (usize, i128, i128) {
        match self {
            Self::Kept(timer) => (timer + 1, 0, 0),
            Self::In(Some(delay)) => (0, delay, delay),
            Self::Within(Some(delay)) => (0, 0, delay),
            Self::In(None) | Self::Within(None) => (0, 0, UNBOUNDED),
        }
    }
}

impl Zone {
    pub fn without_timers() -> Self {
        Self { points: 1, bounds: vec![0], paused: Vec::new(), periods: Vec::new() }
    }

    /// The zone of a new list of timers, of which those at some positions are `paused`.
    pub fn with(&self, deadlines: &[Deadline], paused: &[usize]) -> Self {
        // Each new point's offsets, and the old point since which it is put off.
        let mut new = Vec::with_capacity(deadlines.len() + 1);
        new.push(((0, 0, 0), 0));
        let mut resumes = false;
        for &deadline in deadlines {
            let stays = self.paused.is_empty() || paused.contains(&(new.len() - 1));
            let since = if stays { 0 } else { self.paused_since(deadline) };
            resumes |= since != 0;
            new.push((deadline.offsets(), since));
        }
        for &at in paused {
            new.push(((self.paused_since(deadlines[at]), 0, 0), 0));
        }
        for point in self.real_points()..self.points {
            new.push(((point, 0, 0), 0));
        }
        let points = new.len();
        let mut bounds = vec![0; points * points];
        let mut at = 0;
        while at < bounds.len() {
            let ((a, _, most), since_a) = new[at / points];
            let ((b, least, _), since_b) = new[at % points];
            let mut bound = self.bounds[a * self.points + b];
            if resumes {
                let by_time_left = sum(self.bound(a, since_a), self.bound(since_b, b), 0);
                bound = sum(bound, self.bound(since_b, since_a), 0).min(by_time_left);
            }
            if at / points != at % points {
                bounds[at] = sum(bound, most, -least);
            }
            at += 1;
        }
        let mut zone =
            Self { points, bounds, paused: paused.to_vec(), periods: self.periods.clone() };
        if resumes {
            zone.tighten();
        }
        zone.simplify_periods();
        zone
    }

    /// The same, for timers that are all kept.
    pub fn all_kept(&self) -> Vec<Deadline> {
        (0..self.timers()).map(Deadline::Kept).collect()
    }

    pub fn paused(&self) -> &[usize] {
        &self.paused
    }

    /// What one operation on it costs.
    pub fn size(&self) -> usize {
        (self.points - 1).pow(2)
    }

    /// The most time that can be left to a deadline.
    pub fn most_left(&self, deadline: usize) -> i128 {
        self.bound(deadline + 1, 0)
    }

    pub fn can_be_due(&self, deadline: usize) -> bool {
        self.bound(0, deadline + 1) >= 0
    }

    /// Lets any time have passed for the deadlines that are kept, and puts the others anywhere within their limits.
    pub fn blurred(&self, deadlines: &[Deadline]) -> Self {
        let is_kept = |it: &Deadline| matches!(it, Deadline::Kept(_));
        let freed: Vec<_> = deadlines
            .iter()
            .map(|&it| if is_kept(&it) { it } else { Deadline::In(None) })
            .collect();
        let mut zone =
            self.without_periods().with(&freed, &self.paused).later().with(deadlines, &self.paused);
        zone.prolong_pauses();
        zone
    }

    /// Whether [`Self::with`] gives no more than can happen: no timer goes on after a pause of unknown
    /// length, or all that are kept do so together.
    pub fn resumes_exactly(&self, deadlines: &[Deadline], paused: &[usize]) -> bool {
        if self.paused.is_empty() {
            return true;
        }
        let kept = deadlines.iter().enumerate().filter(|(_, it)| matches!(it, Deadline::Kept(_)));
        let mut put_off_since =
            kept.map(|(at, &it)| if paused.contains(&at) { 0 } else { self.paused_since(it) });
        let first = put_off_since.next().unwrap_or(0);
        put_off_since.all(|other| sum(self.bound(first, other), self.bound(other, first), 0) == 0)
    }

    /// Lets the pauses have begun any time earlier, with the same time left on their timers.
    pub fn prolong_pauses(&mut self) {
        *self = self.without_periods();
        let is_frozen = |zone: &Self, point: usize| point > 0 && !zone.is_running(point);
        for at in 0..self.bounds.len() {
            if !is_frozen(self, at / self.points) && is_frozen(self, at % self.points) {
                self.bounds[at] = UNBOUNDED;
            }
        }
    }

    /// The point at which a timer that is kept was paused, or else now.
    fn paused_since(&self, deadline: Deadline) -> usize {
        let Deadline::Kept(timer) = deadline else { return 0 };
        self.paused.binary_search(&timer).map_or(0, |at| self.timers() + 1 + at)
    }

    /// How many deadlines it has.
    pub fn timers(&self) -> usize {
        self.real_points() - 1 - self.paused.len()
    }

    /// All but those of the periods.
    fn real_points(&self) -> usize {
        self.points - 2 * self.periods.len()
    }

    /// Whether a point after the first is the deadline of a timer that is not paused.
    fn is_running(&self, point: usize) -> bool {
        point <= self.timers() && !self.paused.contains(&(point - 1))
    }

    fn bound(&self, a: usize, b: usize) -> i128 {
        self.bounds[a * self.points + b]
    }

    fn tighten(&mut self) {
        for through in 0..self.points {
            for at in 0..self.bounds.len() {
                let (a, b) = (at / self.points, at % self.points);
                self.bounds[at] =
                    self.bounds[at].min(sum(self.bound(a, through), self.bound(through, b), 0));
            }
        }
    }

    /// Lets any time pass, up to the next deadline.
    pub fn later(&self) -> Self {
        let mut zone = self.stalled();
        for a in (1..self.points).filter(|&a| self.is_running(a)) {
            let mut b = 1;
            while b < self.points {
                if self.bounds[a * self.points + b] < zone.bounds[b] {
                    zone.bounds[b] = self.bounds[a * self.points + b];
                }
                b += 1;
            }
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
        for other in 1..=self.timers() {
            zone = zone.bounded(point, other, if other < point { -1 } else { 0 })?;
        }
        Some(zone)
    }

    /// The part in which `timer` is the first that is due.
    pub fn where_due(&self, timer: usize) -> Option<Self> {
        self.clone().bounded(timer + 1, 0, 0)?.where_none_due_of(timer)
    }

    pub fn where_none_due(self) -> Option<Self> {
        let timers = self.timers();
        self.where_none_due_of(timers)
    }

    /// The part in which a deadline has come, whatever the others have.
    pub fn where_reached(&self, deadline: usize) -> Option<Self> {
        self.clone().bounded(deadline + 1, 0, 0)
    }

    pub fn where_not_reached(&self, deadline: usize) -> Option<Self> {
        self.clone().bounded(0, deadline + 1, -1)
    }

    pub fn includes(&self, other: &Self) -> bool {
        if !self.periods.is_empty() && !other.periods.starts_with(&self.periods) {
            return false;
        }
        let mut at = 0;
        while at < self.bounds.len()
            && self.bounds[at] >= other.bounds[at / self.points * other.points + at % self.points]
        {
            at += 1;
        }
        at == self.bounds.len()
    }

    fn where_none_due_of(self, first_timers: usize) -> Option<Self> {
        (1..=first_timers).try_fold(self, |zone, point| {
            if zone.is_running(point) { zone.bounded(0, point, -1) } else { Some(zone) }
        })
    }

    /// The part in which `a` is at most `most` later than `b`.
    fn bounded(self, a: usize, b: usize, most: i128) -> Option<Self> {
        let zone = self.bounded_plainly(a, b, most)?;
        if zone.periods.is_empty() { Some(zone) } else { zone.rounded_to_periods() }
    }

    /// The same, with no regard for the periods.
    fn bounded_plainly(mut self, a: usize, b: usize, most: i128) -> Option<Self> {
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
