//! Takes one of the arms of a `random` or a `choose`.

/// The index of the arm of a `random` that the context draws.
#[inline]
pub fn draw<const ARMS: usize>(weights: [u32; ARMS], below: impl FnOnce(u32) -> u32) -> usize {
    let sum = weights.iter().fold(0, |sum: u32, &weight| sum.saturating_add(weight));
    if sum == 0 {
        return 0;
    }
    let drawn = below(sum);
    let mut end = 0_u32;
    let holds_draw = |&weight: &u32| {
        end = end.saturating_add(weight);
        drawn < end
    };
    weights.iter().position(holds_draw).unwrap_or(ARMS - 1)
}

/// The same, as if the arms without a weight weren't written.
#[inline]
pub fn draw_among<const ARMS: usize>(
    weights: [Option<u32>; ARMS],
    below: impl FnOnce(u32) -> u32,
) -> usize {
    let drawn = draw(weights.map(Option::unwrap_or_default), below);
    let open_from = weights.iter().enumerate().position(|(at, it)| at >= drawn && it.is_some());
    open_from.or_else(|| weights.iter().rposition(Option::is_some)).unwrap_or(0)
}

/// The index of the first of the highest scores. One that doesn't compare with itself, a NaN, never wins.
#[inline]
pub fn best<Score: PartialOrd, const ARMS: usize>(scores: [Option<Score>; ARMS]) -> Option<usize> {
    let mut best = None;
    for (at, score) in scores.iter().enumerate() {
        let Some(score) = score else { continue };
        let wins = match best {
            Some((_, highest)) => score > highest,
            None => score.partial_cmp(score).is_some(),
        };
        if wins {
            best = Some((at, score));
        }
    }
    best.map(|(at, _)| at)
}
