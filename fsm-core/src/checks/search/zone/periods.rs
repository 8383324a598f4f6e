//! All the rounds of a fast cycle beside slow timers, in one zone.
//!
//! Each round leaves the fast timers as they were, and brings the slow deadlines one period nearer.
//! So the zone gets two more points: one tied to the fast timers, and one to the slow, which lie a
//! whole number of periods apart. With one period every operation stays exact. With more, a zone
//! may hold more than can happen.

use super::{UNBOUNDED, Zone, sum};

/// Rounding to one period can loosen the rounding to another.
const ROUNDINGS: usize = 8;

impl Zone {
    /// By how much the deadlines that are `slow` may have come nearer since `earlier`, such that this
    /// zone holds all of `earlier` with those deadlines that much nearer.
    pub fn period_since(&self, earlier: &Self, slow: &[bool]) -> Option<i128> {
        if self.periods != earlier.periods {
            return None;
        }
        let mut tried = Vec::new();
        for point in (1..=slow.len()).filter(|point| slow[point - 1]) {
            let by_least = self.bound(0, point) - earlier.bound(0, point);
            let by_most = earlier.bound(point, 0) - self.bound(point, 0);
            for period in [by_least, by_most] {
                if period > 0
                    && period < UNBOUNDED / 2
                    && tried.len() < 4
                    && !tried.contains(&period)
                {
                    tried.push(period);
                    let nearer = earlier.nearer(slow, period).before_deadlines(slow);
                    if nearer.is_some_and(|it| self.includes(&it)) {
                        return Some(period);
                    }
                }
            }
        }
        None
    }

    /// This zone after any number of further rounds, for as long as no slow deadline has come.
    pub fn repeated(&self, slow: &[bool], period: i128) -> Option<Self> {
        let is_slow = |point: usize| point > slow.len() || (point > 0 && slow[point - 1]);
        let (slow_points, fast_points): (Vec<_>, Vec<_>) =
            (0..self.points).partition(|&it| is_slow(it));
        // The two sides can slide past each other only if one point is all that ties them.
        let is_via = |a, through, b| {
            self.bound(a, b) == sum(self.bound(a, through), self.bound(through, b), 0)
        };
        let ties = |tie: usize, fast: usize| {
            slow_points.iter().all(|&slow| is_via(slow, tie, fast) && is_via(fast, tie, slow))
        };
        let tie =
            *fast_points.iter().find(|&&tie| fast_points.iter().all(|&fast| ties(tie, fast)))?;

        let points = self.points + 2;
        let old = |point: usize| if point < self.points { point } else { tie };
        let is_slow = |point: usize| point != self.points && is_slow(point);
        let mut bounds = vec![UNBOUNDED; points * points];
        for (at, bound) in bounds.iter_mut().enumerate() {
            if is_slow(at / points) == is_slow(at % points) {
                *bound = self.bound(old(at / points), old(at % points));
            }
        }
        let periods = [&self.periods[..], &[period]].concat();
        let apart = Self { points, bounds, paused: Vec::new(), periods };
        apart.bounded(points - 1, points - 2, 0)?.before_deadlines(slow)
    }

    /// Whether every bound that the zone states can be met.
    pub fn is_exact(&self) -> bool {
        self.periods.len() < 2
    }

    pub(super) fn without_periods(&self) -> Self {
        let points: Vec<_> = (0..self.real_points()).collect();
        self.of_points(&points, Vec::new())
    }

    pub(super) fn rounded_to_periods(mut self) -> Option<Self> {
        for _ in 0..ROUNDINGS {
            let mut is_stable = true;
            for at in 0..self.periods.len() {
                let [fast, slow] = self.pair(at);
                for (a, b) in [(fast, slow), (slow, fast)] {
                    let bound = self.bound(a, b);
                    let excess = bound.rem_euclid(self.periods[at]);
                    if bound != UNBOUNDED && excess != 0 {
                        self = self.bounded_plainly(a, b, bound - excess)?;
                        is_stable = false;
                    }
                }
            }
            if is_stable {
                break;
            }
        }
        Some(self)
    }

    /// Drops the periods that say nothing any more, and gives equal zones equal bounds.
    pub(super) fn simplify_periods(&mut self) {
        for at in (0..self.periods.len()).rev() {
            let pair = self.pair(at);
            if self.says_nothing(at) {
                let points: Vec<_> = (0..self.points).filter(|it| !pair.contains(it)).collect();
                let mut periods = self.periods.clone();
                periods.remove(at);
                *self = self.of_points(&points, periods);
            } else {
                pair.into_iter()
                    .for_each(|point| self.move_near_its_timer(point, self.periods[at]));
            }
        }
    }

    /// Whether the two points can be a whole number of periods apart wherever the others lie.
    fn says_nothing(&self, at: usize) -> bool {
        let [fast, slow] = self.pair(at);
        let is_fixed = sum(self.bound(fast, slow), self.bound(slow, fast), 0) == 0;
        let is_rounded = |bound: i128| bound == UNBOUNDED || bound % self.periods[at] == 0;
        let play = sum(self.play(fast, slow), self.play(slow, fast), 0);
        is_rounded(self.bound(fast, slow))
            && is_rounded(self.bound(slow, fast))
            && (is_fixed || play >= self.periods[at] - 1)
    }

    /// The least room that the other points leave to `point`, apart from what they do by way of `partner`.
    fn play(&self, point: usize, partner: usize) -> i128 {
        let is_direct =
            |a, b| self.bound(a, b) < sum(self.bound(a, partner), self.bound(partner, b), 0);
        let others = || (0..self.points).filter(|&it| it != point && it != partner);
        let mut least = UNBOUNDED;
        for below in others().filter(|&it| is_direct(it, point)) {
            for above in others().filter(|&it| is_direct(point, it)) {
                let around = self.bound(below, point) + self.bound(point, above);
                least = least.min(around - self.bound(below, above));
            }
        }
        least
    }

    /// Moves a point by whole periods, which changes nothing that the zone says.
    fn move_near_its_timer(&mut self, point: usize, period: i128) {
        let width = |&other: &usize| sum(self.bound(point, other), self.bound(other, point), 0);
        let nearest = (0..self.real_points()).min_by_key(width).unwrap_or(0);
        let lead = self.bound(point, nearest);
        if lead != UNBOUNDED {
            self.move_earlier(&|it| it == point, lead - lead.rem_euclid(period));
        }
    }

    /// The point that is tied to the fast timers, and the one that is tied to the slow.
    pub(super) fn pair(&self, at: usize) -> [usize; 2] {
        let first = self.real_points() + 2 * at;
        [first, first + 1]
    }

    pub(super) fn nearer(&self, slow: &[bool], time: i128) -> Self {
        let mut zone = self.clone();
        zone.move_earlier(&|point| point > slow.len() || (point > 0 && slow[point - 1]), time);
        zone
    }

    fn move_earlier(&mut self, moves: &dyn Fn(usize) -> bool, time: i128) {
        for (at, bound) in self.bounds.iter_mut().enumerate().filter(|it| *it.1 != UNBOUNDED) {
            *bound +=
                time * (i128::from(moves(at % self.points)) - i128::from(moves(at / self.points)));
        }
    }

    fn before_deadlines(self, slow: &[bool]) -> Option<Self> {
        (0..slow.len())
            .filter(|&at| slow[at])
            .try_fold(self, |zone, at| zone.bounded(0, at + 1, -1))
    }

    fn of_points(&self, points: &[usize], periods: Vec<i128>) -> Self {
        let mut bounds = Vec::with_capacity(points.len() * points.len());
        for &a in points {
            bounds.extend(points.iter().map(|&b| self.bound(a, b)));
        }
        Self { points: points.len(), bounds, paused: self.paused.clone(), periods }
    }
}
