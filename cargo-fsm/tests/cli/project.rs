//! A package in a scratch folder, and what a command says in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const PLAYER: &str = include_str!("charts/player.rs");
pub const AWKWARD: &str = include_str!("charts/awkward.rs");
pub const MODEM: &str = include_str!("charts/modem.rs");
pub const OGRE: &str = include_str!("charts/ogre.rs");
pub const DOOR: &str = include_str!("charts/door.rs");

/// A machine on one line.
pub fn switch(name: &str) -> String {
    let states = "state Off { after 1s => On; } state On { after 2s => Off; }";
    format!("fsm_runtime::fsm! {{ pub machine {name} {{ {states} }} }}\n")
}

/// As an editor on Windows may save it.
pub fn with_bom_and_crlf(text: &str) -> String {
    format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"))
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Project(TempDir);

impl Project {
    /// The package `app`, with this `src/lib.rs`.
    pub fn new(library: &str) -> Self {
        let project = Self(TempDir::with_prefix("fsm é ").unwrap());
        let runtime = checkout().join("fsm-runtime");
        let manifest = format!(
            "[package]\nname = 'app'\nversion = '1.2.3'\nedition = '2024'\n\
             [dependencies]\nfsm-runtime.path = '{}'\n[workspace]\n",
            runtime.display()
        );
        project.write("Cargo.toml", manifest).write("src/lib.rs", library);
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
        self
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs `cargo fsm`.
    pub fn fsm(&self, arguments: &str) -> Said {
        cargo_fsm(self.0.path(), arguments).said()
    }

    /// A cargo command, which shares the built runtime with the other tests.
    pub fn cargo(&self, subcommand: &str) -> Command {
        if !self.path("Cargo.lock").exists() {
            fs::copy(checkout().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
        }
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([subcommand, "--offline", "--color=never"]).current_dir(self.0.path());
        cargo.env("CARGO_TARGET_DIR", shared_target()).env("CARGO_INCREMENTAL", "0");
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env_remove("FSM_DOT_DIR");
        cargo
    }

    /// Cargo tells the packages in one target folder apart by name and version only, so each test
    /// that builds needs a name of its own.
    pub fn named(self, name: &str) -> Self {
        self.write("Cargo.toml", self.read("Cargo.toml").replace("'app'", &format!("'{name}'")));
        self
    }
}

pub fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli")
}

/// The command as cargo starts it.
pub fn cargo_fsm(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-fsm"));
    command.arg("fsm").args(arguments.split_whitespace()).current_dir(folder);
    command.env_remove("CARGO_TERM_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

pub trait Run {
    fn said(&mut self) -> Said;
}

impl Run for Command {
    fn said(&mut self) -> Said {
        let output = self.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Said {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

#[must_use]
pub struct Said {
    code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Said {
    /// Asserts success, and gives the standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0, &[]).0
    }

    /// Asserts the exit code and some pieces of standard error, and gives both outputs.
    #[track_caller]
    pub fn exits(self, code: i32, pieces: &[&str]) -> (String, String) {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        assert_holds(&self.stderr, pieces);
        (self.stdout, self.stderr)
    }
}

#[track_caller]
pub fn assert_holds(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "`{piece}` is not in:\n{text}");
    }
}
