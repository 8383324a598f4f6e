//! Goes back from a zone to the instants that lead into it.

use super::{Deadline, UNBOUNDED, Zone};

impl Zone {
    /// Whether it has neither pauses nor periods. Only such a zone can be gone back from.
    pub fn is_plain(&self) -> bool {
        self.paused.is_empty() && self.periods.is_empty()
    }

    /// The part from which a step that gives these `deadlines` can lead into `after`.
    pub fn leading_into(&self, deadlines: &[Deadline], after: &Self) -> Option<Self> {
        // A computed time can be whatever `after` needs.
        let offsets = [(0, 0, 0)].into_iter().chain(deadlines.iter().map(|it| it.offsets()));
        let fixed: Vec<_> =
            offsets.enumerate().filter(|(_, (_, least, most))| least == most).collect();
        let mut zone = self.clone();
        for &(a, (old_a, after_a, _)) in &fixed {
            for &(b, (old_b, after_b, _)) in
                fixed.iter().filter(|it| after.bound(a, it.0) != UNBOUNDED)
            {
                zone = zone.bounded(old_a, old_b, after.bound(a, b) - after_a + after_b)?;
            }
        }
        Some(zone)
    }

    /// The part that lies in `later` or, if it `may_wait`, does once some time has passed.
    pub fn able_to_wait_for(&self, mut later: Self, may_wait: bool) -> Option<Self> {
        if may_wait {
            (1..later.points).for_each(|point| later.bounds[point * later.points] = UNBOUNDED);
        }
        self.clone().within(&later)
    }

    /// The part that also lies in a plain zone.
    pub fn within(self, other: &Self) -> Option<Self> {
        other.limits().try_fold(self, |zone, (a, b, most)| zone.bounded(a, b, most))
    }

    /// Zones that together hold what `other` doesn't.
    pub fn without(self, other: &Self) -> Vec<Self> {
        let (mut inside, mut outside) = (self.clone(), Vec::new());
        for (a, b, most) in other.limits() {
            outside.extend(inside.clone().bounded(b, a, -most - 1));
            let Some(rest) = inside.bounded(a, b, most) else { return vec![self] };
            inside = rest;
        }
        outside
    }

    fn limits(&self) -> impl Iterator<Item = (usize, usize, i128)> {
        let all = self
            .bounds
            .iter()
            .enumerate()
            .map(|(at, &it)| (at / self.points, at % self.points, it));
        all.filter(|&(a, b, most)| a != b && most != UNBOUNDED)
    }
}
