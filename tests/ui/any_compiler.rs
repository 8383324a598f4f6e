//! Holds every compiler to the message and the line of each report pinned in `rust/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Another version's words, and the pinned version's. Add a pair when rustc rewords a message.
const REWORDINGS: &[(&str, &str)] = &[(
    "no variant, associated function, or constant named",
    "no variant or associated item named",
)];

#[test]
fn messages_and_lines_are_as_pinned() {
    let files = fs::read_dir("rust").unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|it| it == "rs")).collect();
    assert!(!cases.is_empty());
    let package = package(&cases);
    for case in cases {
        let pinned = reports(&fs::read_to_string(case.with_extension("stderr")).unwrap());
        assert!(!pinned.is_empty(), "{} pins no report", case.display());
        let said = compile(&package, &case);
        assert_eq!(reports(&said), pinned, "{}:\n{said}", case.display());
    }
}

/// Writes a package with a binary for each case.
fn package(cases: &[PathBuf]) -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut manifest = format!(
        "package = {{ name = 'cases', edition = '2024' }}\n\
         dependencies.fsm-runtime.path = {:?}\n\
         lints.rust.dead_code = 'allow'\n\
         profile.dev = {{ debug = false, incremental = false }}\n\
         [workspace]\n",
        here.join("../../fsm-runtime"),
    );
    for case in cases {
        let (name, path) = (case.file_stem().unwrap(), here.join(case));
        manifest += &format!("[[bin]]\nname = {name:?}\npath = {path:?}\n");
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(here.join("../../Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    folder
}

fn compile(package: &Path, case: &Path) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    // The tests of `cargo fsm` have built the macro there.
    cargo.args(["check", "--offline", "--quiet", "--color=never", "--target-dir=../cli", "--bin"]);
    let output = cargo.arg(case.file_stem().unwrap()).current_dir(package).output().unwrap();
    String::from_utf8(output.stderr).unwrap()
}

/// The line and the whole message of each report, in the order of the lines.
fn reports(stderr: &str) -> Vec<(usize, String)> {
    let mut reports = Vec::new();
    let mut message = None;
    for line in stderr.lines() {
        if line.starts_with("error") || line.starts_with("warning") {
            message = Some(line.to_owned());
        } else if let Some(place) = line.trim_start().strip_prefix("--> ") {
            let number = place.rsplit(':').nth(1).and_then(|number| number.parse().ok());
            reports.extend(number.zip(message.take().map(reworded)));
        } else if let Some(message) = &mut message {
            *message += &format!("\n{}", line.trim());
        }
    }
    reports.sort();
    reports
}

fn reworded(message: String) -> String {
    REWORDINGS.iter().fold(message, |message, (other, pinned)| message.replace(other, pinned))
}
