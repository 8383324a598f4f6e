//! Finds the name that was probably meant.

/// Longer names are not compared, since the work grows with the square of the length.
const LONGEST: usize = 48;

/// The candidate nearest to `written`, if one is near enough to be a slip.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let folded = |name: &str| -> Vec<char> { name.to_lowercase().chars().collect() };
    let written = folded(written);
    if written.len() > LONGEST {
        return None;
    }
    let allowed = written.len().max(3) / 3;
    let scored = candidates.into_iter().filter_map(|candidate| {
        let letters = folded(candidate);
        if letters.len().abs_diff(written.len()) <= allowed {
            let edits = distance(&written, &letters);
            if edits <= allowed && edits < written.len() {
                return Some((edits, candidate));
            }
        }
        // `Chase` for `Chasing`, `min` for `minutes`.
        let shared = written.iter().zip(&letters).take_while(|(a, b)| a == b).count();
        let shorter = written.len().min(letters.len());
        (shared >= 3 && shared + usize::from(shared > 3) >= shorter)
            .then_some((allowed + 1, candidate))
    });
    scored.min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
}

/// Help that names the nearest candidate, or else lists them.
pub fn choices<'a>(
    written: &str,
    kind: &str,
    candidates: impl Iterator<Item = &'a str> + Clone,
) -> String {
    const SHOWN: usize = 12;
    if let Some(meant) = nearest(written, candidates.clone()) {
        return format!("did you mean `{meant}`?");
    }
    let mut names: Vec<_> = candidates.take(SHOWN + 1).map(|name| format!("`{name}`")).collect();
    if let Some(beyond) = names.get_mut(SHOWN) {
        "…".clone_into(beyond);
    }
    if names.is_empty() {
        format!("there are no {kind}")
    } else {
        format!("the {kind} are {}", names.join(", "))
    }
}

/// Edit distance, with a swap of neighbours counted as one edit.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut rows = [vec![0; b.len() + 1], (0..=b.len()).collect(), vec![0; b.len() + 1]];
    for i in 0..a.len() {
        let [older, above, row] = &mut rows;
        row[0] = i + 1;
        for j in 0..b.len() {
            let mut best =
                (above[j] + usize::from(a[i] != b[j])).min(above[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                best = best.min(older[j - 1] + 1);
            }
            row[j + 1] = best;
        }
        rows.rotate_left(1);
    }
    rows[1][b.len()]
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_slips_and_nothing_else() {
        let states = ["Patrol", "Chase", "Explode", "A"];
        for (written, meant) in [
            ("Chsae", Some("Chase")),
            ("patrol", Some("Patrol")),
            ("Chasing", Some("Chase")),
            ("Explod", Some("Explode")),
            ("Flee", None),
            ("B", None),
        ] {
            assert_eq!(nearest(written, states), meant, "{written}");
        }
    }
}
