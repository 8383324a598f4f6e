//! Reads rustc's `--cap-lints`, which cargo passes for a dependency from a registry or from git.

use std::sync::LazyLock;
use std::{env, fs};

use fsm_core::lint::Level;

/// The highest level that a lint may have. Below `warn`, rustc itself hides our warnings.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match value().as_deref() {
        Some("allow" | "warn") => Level::Warn,
        Some("deny") => Level::Deny,
        _ => Level::Forbid,
    });
    *LEVEL
}

/// A macro runs in the compiler's process, and so has its arguments. rustc obeys the first.
fn value() -> Option<String> {
    let mut arguments = env::args_os().filter_map(|it| it.into_string().ok()).flat_map(expand);
    let option = arguments.find(|it| it.split('=').next() == Some("--cap-lints"))?;
    option.split_once('=').map(|(_, value)| value.to_owned()).or_else(|| arguments.next())
}

/// `@file` stands for the file's lines. Cargo resorts to it when a command gets too long.
fn expand(argument: String) -> Vec<String> {
    match argument.strip_prefix('@').map(fs::read_to_string) {
        Some(Ok(text)) => text.lines().map(str::to_owned).collect(),
        _ => vec![argument],
    }
}
