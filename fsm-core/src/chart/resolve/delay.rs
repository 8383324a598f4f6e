//! Converts literal times, exactly.

use proc_macro2::{Literal, TokenTree};

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{Delay, StateId, TimeKind, Timer, TimerKind, Trigger};
use crate::diagnostic::Diagnostic;
use crate::tokens;

/// Each unit, its length in nanoseconds, and what else people call it.
const UNITS: [(&str, u128, &[&str]); 6] = [
    ("ns", 1, &["nanos", "nsec", "nanoseconds"]),
    ("us", 1_000, &["µs", "μs", "micros", "usec", "microseconds"]),
    ("ms", 1_000_000, &["milli", "millis", "msec", "msecs", "milliseconds"]),
    ("s", 1_000_000_000, &["sec", "secs", "second", "seconds"]),
    ("min", 60_000_000_000, &["m", "mins", "minute", "minutes"]),
    ("h", 3_600_000_000_000, &["hr", "hrs", "hour", "hours"]),
];

pub fn unit_meant_by(written: &str) -> Option<&'static str> {
    let written = written.to_lowercase();
    UNITS
        .iter()
        .find(|(unit, _, others)| *unit == written || others.contains(&written.as_str()))
        .map(|unit| unit.0)
}

/// The digits of a number, in base 10, and its suffix.
fn number(text: &str) -> Option<(String, String)> {
    if !text.starts_with(|first: char| first.is_ascii_digit()) || text.len() > 80 {
        return None;
    }
    match syn::parse_str(text).ok()? {
        syn::Lit::Int(int) => Some((int.base10_digits().to_owned(), int.suffix().to_owned())),
        syn::Lit::Float(float) => {
            Some((float.base10_digits().to_owned(), float.suffix().to_owned()))
        }
        _ => None,
    }
}

/// `digits × scale` as a whole number and whether that is exact; `None` if it is huge.
fn scaled(digits: &str, scale: u128, divisor: u128) -> Option<(u128, bool)> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let shift = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(fraction.len()).ok()?)?;
    let value = format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(scale)?;
    let power = 10_u128.checked_pow(shift.unsigned_abs())?;
    let (value, divisor) = if shift < 0 {
        (value, divisor.checked_mul(power)?)
    } else {
        (value.checked_mul(power)?, divisor)
    };
    Some((value / divisor, value % divisor == 0))
}

/// Whether a literal is a number with one of our units.
pub fn has_unit(literal: &str) -> bool {
    literal.ends_with(['s', 'n', 'h'])
        && number(literal).is_some_and(|(_, suffix)| UNITS.iter().any(|unit| unit.0 == suffix))
}

/// A literal with a unit, in the machine's own unit.
pub fn unit_literal(literal: &str, time: TimeKind) -> Option<u64> {
    has_unit(literal).then(|| count(literal, time).ok())?
}

/// The literal in the machine's own unit, or the mistake and its mend.
fn count(text: &str, time: TimeKind) -> Result<u64, (String, String)> {
    let example = if time == TimeKind::Ticks { "30" } else { "500ms" };
    let (digits, suffix) = number(text).ok_or_else(|| {
        ("this is not a time".to_owned(), format!("write one such as `{example}`"))
    })?;
    let unit = UNITS.iter().find(|unit| unit.0 == suffix);
    let (scale, step, most, step_name) = match (time, unit) {
        (TimeKind::Ticks, _) if suffix.is_empty() => (1, 1, u32::MAX.into(), "ticks"),
        (TimeKind::Ticks, _) => {
            return Err((
                "this machine counts in `Ticks`, which have no unit".to_owned(),
                "write a bare number of ticks".to_owned(),
            ));
        }
        (TimeKind::Millis, Some(unit)) => (unit.1, 1_000_000, u32::MAX.into(), "milliseconds"),
        (TimeKind::Duration, Some(unit)) => (unit.1, 1, u64::MAX, "nanoseconds"),
        (_, None) if suffix.is_empty() => {
            return Err((
                format!("`{text}` needs a unit"),
                format!("write `{text}s` or `{text}ms`; to count frames, add `time: Ticks;`"),
            ));
        }
        (_, None) => {
            let help = match unit_meant_by(&suffix) {
                Some(meant) => format!("did you mean `{digits}{meant}`?"),
                None => "the units are `ns`, `us`, `ms`, `s`, `min` and `h`".to_owned(),
            };
            return Err((format!("there is no unit `{suffix}`"), help));
        }
    };
    let fitting = scaled(&digits, scale, step)
        .and_then(|(count, is_exact)| Some((u64::try_from(count).ok()?, is_exact)));
    match fitting.filter(|&(count, _)| count <= most) {
        Some((count, true)) => Ok(count),
        Some(_) => Err((
            format!("`{text}` is not a whole number of {step_name}"),
            format!("round it: `{time:?}` can't hold it exactly"),
        )),
        None => Err((
            format!("`{text}` is out of the range of `{time:?}`"),
            format!("a timer holds up to {most} {step_name}"),
        )),
    }
}

impl Resolver<'_> {
    pub(super) fn timer(
        &mut self,
        kind: TimerKind,
        written: Vec<TokenTree>,
        is_optional: bool,
        state: StateId,
    ) -> Trigger {
        if is_optional && let [TokenTree::Literal(literal)] = &written[..] {
            let message = "after a `?` stands an `Option` of a time, and this is always there";
            self.error(literal.span(), message, "remove the `?`");
        }
        let delay = match self.delay(written, kind == TimerKind::Every, state) {
            Delay::Computed(code) if is_optional => Delay::Optional(code),
            delay => delay,
        };
        Trigger::Timer(Timer { kind, delay })
    }

    pub(super) fn delay(
        &mut self,
        written: Vec<TokenTree>,
        repeats: bool,
        state: StateId,
    ) -> Delay {
        let [TokenTree::Literal(literal)] = &written[..] else {
            self.refuse_timer_as_time(&written, state);
            return Delay::Computed(self.code(written, &Scope::new(state, Role::Delay)));
        };
        let text = tokens::print(&written);
        let mut count = self.count(literal);
        if repeats && count == 0 {
            let mistake =
                Diagnostic::error(literal.span(), format!("`every {text}` would fire for ever"));
            self.report(
                mistake.help("use `tick { … }` for work on every frame").harmless_to_code(),
            );
            count = 1;
        }
        Delay::Literal { count, text }
    }

    /// A literal time in the machine's own unit. One that is no such time is reported.
    pub(super) fn count(&mut self, literal: &Literal) -> u64 {
        count(&literal.to_string(), self.chart.signature.time).unwrap_or_else(|(message, help)| {
            if !(self.was_skipped("time") && self.diagnostics.has_errors()) {
                self.report(
                    Diagnostic::error(literal.span(), message).help(help).harmless_to_code(),
                );
            }
            1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::count;
    use crate::chart::TimeKind::{Duration, Millis, Ticks};

    #[test]
    fn literals_convert_exactly_or_not_at_all() {
        for (text, time, expected) in [
            ("0.2s", Duration, Some(200_000_000)),
            ("1_500us", Duration, Some(1_500_000)),
            ("0.1h", Millis, Some(360_000)),
            ("1.5e3ms", Millis, Some(1_500)),
            ("18446744073709551615ns", Duration, Some(u64::MAX)),
            ("0x10", Ticks, Some(16)),
            ("18446744073709551616ns", Duration, None),
            ("0.5ns", Duration, None),
            ("250us", Millis, None),
            ("1200h", Millis, None),
            ("1e999s", Duration, None),
            ("1.5", Ticks, None),
            ("5s", Ticks, None),
            ("5", Duration, None),
        ] {
            assert_eq!(count(text, time).ok(), expected, "{text}");
        }
    }
}
