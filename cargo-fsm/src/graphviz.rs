//! Runs Graphviz.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use crate::report::{Failure, warn};

const INSTALL: &str = "install Graphviz, and make sure that `dot` is on the PATH:
Debian, Ubuntu: apt install graphviz
Fedora:         dnf install graphviz
macOS:          brew install graphviz
Windows:        winget install graphviz";

/// Lays `graph` out, in a format that `dot -T` knows.
pub fn render(graph: &str, format: &str) -> Result<Vec<u8>, Failure> {
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => {
            Failure::with_help("this needs Graphviz's `dot`, which was not found", INSTALL)
        }
        _ => Failure::new(format!("could not run `dot`: {error}")),
    };
    let mut dot = Command::new("dot")
        .arg(format!("-T{format}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let input = dot.stdin.take();
    let output = std::thread::scope(|threads| {
        // If `dot` stops reading, its exit status says why.
        threads.spawn(|| input.map(|mut input| input.write_all(graph.as_bytes())));
        dot.wait_with_output().map_err(failed)
    })?;
    let said = String::from_utf8_lossy(&output.stderr);
    let said = said.trim();
    if !output.status.success() {
        return Err(Failure::new(format!("`dot` failed ({}): {said}", output.status)));
    }
    if !said.is_empty() {
        warn(format!("`dot` says: {said}"));
    }
    Ok(output.stdout)
}
