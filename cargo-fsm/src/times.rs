//! Times as people write them, and as a machine counts them.

use fsm_core::chart::{TimeKind, unit_literal};

/// How many of a trace's units, nanoseconds or ticks, one count of the machine has.
pub fn scale(kind: TimeKind) -> u64 {
    if kind == TimeKind::Millis { 1_000_000 } else { 1 }
}

pub fn longest(kind: TimeKind) -> u64 {
    if kind == TimeKind::Duration { u64::MAX } else { u32::MAX.into() }
}

/// Takes what a chart takes as a literal.
pub fn parse(text: &str, kind: TimeKind) -> Result<u64, String> {
    let literal = text.replace(char::is_whitespace, "");
    let count = match kind {
        _ if literal == "0" => Some(0),
        TimeKind::Ticks => literal.parse::<u32>().ok().map(u64::from),
        _ => unit_literal(&literal, kind),
    };
    count.ok_or_else(|| {
        let wanted = match kind {
            TimeKind::Ticks => "a whole number of ticks, such as `30`",
            TimeKind::Millis => "whole milliseconds with a unit, such as `250ms` or `1.5s`",
            TimeKind::Duration => "a number with a unit, such as `250ms` or `1.5s`",
        };
        format!("`{text}` is not a time that this machine can count: write {wanted}")
    })
}

/// Exact, so that it parses to the same count.
pub fn text(count: u64, kind: TimeKind) -> String {
    if kind == TimeKind::Ticks {
        return count.to_string();
    }
    let nanoseconds = u128::from(count) * u128::from(scale(kind));
    let (unit, digits) =
        if (1..1_000_000_000).contains(&nanoseconds) { ("ms", 6) } else { ("s", 9) };
    let size = 10_u128.pow(digits as u32);
    let number = format!("{}.{:0digits$}", nanoseconds / size, nanoseconds % size);
    format!("{}{unit}", number.trim_end_matches('0').trim_end_matches('.'))
}

/// The same, with a word for ticks.
pub fn words(count: u64, kind: TimeKind) -> String {
    match kind {
        TimeKind::Ticks => crate::report::count(count as usize, "tick"),
        _ => text(count, kind),
    }
}

/// What stands for a time until the user gives one.
pub fn usual(kind: TimeKind) -> &'static str {
    if kind == TimeKind::Ticks { "1" } else { "1s" }
}
