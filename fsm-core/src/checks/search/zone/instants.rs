//! Picks single instants out of zones, to give a run its times.

use super::{Deadline, UNBOUNDED, Zone};

/// By point, how much later than now it is. The points of periods are left out.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instants(Vec<i128>);

impl Instants {
    pub fn left(&self, deadline: usize) -> i128 {
        self.0[deadline + 1]
    }

    /// Once `time` has passed.
    pub fn after(&self, time: i128) -> Self {
        Self(
            self.0.iter().enumerate().map(|(at, it)| if at == 0 { 0 } else { it - time }).collect(),
        )
    }

    /// The same, as if time passed only for the deadlines that are `slow`.
    pub fn after_rounds(&self, slow: &[bool], time: i128) -> Self {
        let mut instants = self.clone();
        (0..slow.len()).filter(|&at| slow[at]).for_each(|at| instants.0[at + 1] -= time);
        instants
    }
}

impl Zone {
    /// One way in which the deadlines can lie: with the most time left on each, or else the least.
    pub fn pick(&self, prefers_most: bool) -> Option<Instants> {
        let mut zone = self.clone();
        for at in 0..zone.periods.len() {
            let [fast, slow] = zone.pair(at);
            zone = zone.fixed(slow, fast, prefers_most)?;
        }
        for point in 1..zone.real_points() {
            zone = zone.fixed(point, 0, prefers_most)?;
        }
        Some(Instants((0..zone.real_points()).map(|point| zone.bound(point, 0)).collect()))
    }

    /// The part in which the deadlines lie so.
    pub fn at(&self, instants: &Instants) -> Option<Self> {
        let mut points = instants.0.iter().enumerate();
        points.try_fold(self.clone(), |zone, (point, &time)| zone.pinned(point, 0, time))
    }

    /// The part from which a step leads to `after`, if it gives these `deadlines` and `paused`.
    pub fn before_step(
        &self,
        deadlines: &[Deadline],
        paused: &[usize],
        after: &Instants,
    ) -> Option<Self> {
        let mut zone = self.clone();
        for (at, &deadline) in deadlines.iter().enumerate() {
            let Deadline::Kept(old) = deadline else { continue };
            let since = self.paused_since(deadline);
            let mut left = after.left(at);
            if let Ok(pause) = paused.binary_search(&at) {
                let new_since = after.0[1 + deadlines.len() + pause];
                zone = zone.pinned(since, 0, new_since)?;
                left -= new_since;
            }
            zone = zone.pinned(old + 1, since, left)?;
        }
        Some(zone)
    }

    /// The longest wait in this zone that ends at `after`.
    pub fn wait_until(&self, after: &Instants) -> Option<i128> {
        let Some(&first) = after.0.get(1) else { return Some(0) };
        let mut zone = self.clone().bounded(0, 1, -first)?;
        for (point, time) in after.0.iter().enumerate().skip(2) {
            zone = zone.pinned(point, 1, time - first)?;
        }
        let waits = [true, false].map(|it| zone.pick(it).map(|before| before.left(0) - first));
        waits.into_iter().flatten().max()
    }

    /// The fewest rounds after which a zone that is [`repeated`](Self::repeated) holds `after`.
    pub fn rounds_until(&self, after: &Instants) -> Option<i128> {
        let last = self.periods.len().checked_sub(1)?;
        let [fast, slow] = self.pair(last);
        Some(-self.at(after)?.bound(slow, fast) / self.periods[last])
    }

    /// Whether a deadline may lie any time ahead.
    pub fn is_open(&self, deadline: usize) -> bool {
        self.most_left(deadline) == UNBOUNDED
    }

    /// The part in which these deadlines are so far away.
    pub fn with_times(self, times: &[(usize, i128)]) -> Option<Self> {
        times.iter().try_fold(self, |zone, &(deadline, time)| zone.pinned(deadline + 1, 0, time))
    }

    /// For zones of one instant: this one after so many rounds, if one round that takes `period`
    /// gives `once`, and leaves each deadline either where it was or as far away as it was.
    pub fn after_like_rounds(&self, once: &Self, period: i128, rounds: i128) -> Option<Self> {
        let [before, after] = [self.pick(true)?, once.pick(true)?];
        let slow: Vec<_> = (0..self.timers()).map(|it| before.left(it) != after.left(it)).collect();
        (before.after_rounds(&slow, period) == after).then(|| self.nearer(&slow, rounds * period))
    }

    /// Puts `a` as late after `b` as it can be, or as early.
    fn fixed(self, a: usize, b: usize, prefers_late: bool) -> Option<Self> {
        let [late, early] =
            [self.bound(a, b), self.bound(b, a)].map(|it| (it != UNBOUNDED).then_some(it));
        let early = early.map(|it| -it);
        self.pinned(a, b, if prefers_late { late.or(early) } else { early.or(late) }.unwrap_or(0))
    }

    fn pinned(self, a: usize, b: usize, difference: i128) -> Option<Self> {
        self.bounded(a, b, difference)?.bounded(b, a, -difference)
    }
}
