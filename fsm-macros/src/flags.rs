//! Reads the flags of the rustc that runs the macro.

use std::sync::LazyLock;
use std::{env, fs};

use fsm_core::lint::Level;

/// The highest level that a lint may have. Cargo passes `--cap-lints` for a dependency from a registry or
/// from git. Below `warn`, rustc itself hides our warnings.
pub fn lint_cap() -> Level {
    // rustc obeys the first.
    match values(&["--cap-lints"]).first().copied() {
        Some("allow" | "warn") => Level::Warn,
        Some("deny") => Level::Deny,
        _ => Level::Forbid,
    }
}

/// Whether `opt-level` is `s` or `z`.
pub fn optimises_for_size() -> bool {
    // rustc obeys the last.
    let options = values(&["-C", "--codegen"]);
    matches!(options.iter().rev().find_map(|it| it.strip_prefix("opt-level=")), Some("s" | "z"))
}

/// What follows one of these names, in the same argument or as the next.
fn values(names: &[&str]) -> Vec<&'static str> {
    // A macro runs in the compiler's process, and so has its arguments.
    static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
        env::args_os().filter_map(|it| it.into_string().ok()).flat_map(expand).collect()
    });
    let mut values = Vec::new();
    for (at, argument) in ARGUMENTS.iter().enumerate() {
        match names.iter().find_map(|name| argument.strip_prefix(name)) {
            Some("") => values.extend(ARGUMENTS.get(at + 1).map(String::as_str)),
            Some(rest) => values.push(rest.strip_prefix('=').unwrap_or(rest)),
            None => {}
        }
    }
    values
}

/// `@file` stands for the file's lines. Cargo resorts to it when a command gets too long.
fn expand(argument: String) -> Vec<String> {
    match argument.strip_prefix('@').map(fs::read_to_string) {
        Some(Ok(text)) => text.lines().map(str::to_owned).collect(),
        _ => vec![argument],
    }
}
