//! Runs the user's rustfmt, with the configuration that it finds for a folder.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use toml::{Table, Value};

use crate::report::Failure;

/// What the options are for the pieces of a chart, whose tokens and comments must not change.
const FIXED: [(&str, &str); 20] = [
    ("condense_wildcard_suffixes", "false"),
    ("error_on_line_overflow", "false"),
    ("error_on_unformatted", "false"),
    ("fn_single_line", "false"),
    ("format_code_in_doc_comments", "false"),
    ("format_strings", "false"),
    ("hard_tabs", "false"),
    ("imports_granularity", "Preserve"),
    ("match_arm_leading_pipes", "Preserve"),
    ("merge_derives", "false"),
    ("newline_style", "Unix"),
    ("normalize_comments", "false"),
    ("normalize_doc_attributes", "false"),
    ("remove_nested_parens", "false"),
    ("reorder_impl_items", "false"),
    ("reorder_imports", "false"),
    ("reorder_modules", "false"),
    ("use_field_init_shorthand", "false"),
    ("use_try_shorthand", "false"),
    ("wrap_comments", "false"),
];

/// The options that the chart's own lines follow too.
#[derive(Clone, Copy)]
pub struct Style {
    pub max_width: usize,
    /// The columns of one level of indentation.
    pub tab: usize,
    pub has_hard_tabs: bool,
    /// The most that are kept in a row.
    pub blank_lines: usize,
}

#[derive(Clone)]
pub struct Rustfmt {
    folder: PathBuf,
    edition: String,
    options: Table,
    pub style: Style,
}

impl Rustfmt {
    /// `edition` is that of the package, if there is one.
    pub fn new(folder: &Path, edition: Option<&str>) -> Result<Self, Failure> {
        // It looks for the configuration from the folder of this file, and doesn't read the file.
        let printed = run(command(folder).args(["--print-config", "current", "./lib.rs"]), "")?;
        let options: Table = printed.parse().map_err(|error| {
            Failure::new(format!("could not read the configuration that rustfmt printed: {error}"))
        })?;
        let number = |name, default| {
            let value = options.get(name).and_then(Value::as_integer);
            value.and_then(|value| value.try_into().ok()).unwrap_or(default)
        };
        let style = Style {
            max_width: number("max_width", 100),
            tab: number("tab_spaces", 4).max(1),
            has_hard_tabs: options.get("hard_tabs") == Some(&Value::Boolean(true)),
            blank_lines: number("blank_lines_upper_bound", 1),
        };
        // rustfmt's default, 2015, has no `async`.
        let configured = options.get("edition").and_then(Value::as_str).filter(|it| *it != "2015");
        let edition = edition.or(configured).unwrap_or("2024").to_owned();
        Ok(Self { folder: folder.to_owned(), edition, options, style })
    }

    pub fn is_disabled(&self) -> bool {
        self.differs("disable_all_formatting", "false")
    }

    /// Formats the wrapped pieces of charts.
    pub fn snippets(&self, text: &str) -> Result<String, Failure> {
        let changed = FIXED.iter().filter(|(name, value)| self.differs(name, value));
        self.format(text, changed.map(|(name, value)| format!("{name}={value}")))
    }

    /// Formats a source file, but not its modules.
    pub fn file(&self, text: &str) -> Result<String, Failure> {
        // On standard input, rustfmt doesn't see which line endings the text had.
        let is_crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        let keeps_crlf = is_crlf && !self.differs("newline_style", "Auto");
        let formatted =
            self.format(text, keeps_crlf.then(|| "newline_style=Windows".to_owned()))?;
        // It prints nothing for some files that it skips.
        Ok(if formatted.is_empty() { text.to_owned() } else { formatted })
    }

    fn format(
        &self,
        text: &str,
        options: impl IntoIterator<Item = String>,
    ) -> Result<String, Failure> {
        let mut command = command(&self.folder);
        command.args(["--edition", &self.edition, "--emit", "stdout"]);
        for option in options {
            command.args(["--config", &option]);
        }
        run(&mut command, text)
    }

    /// Whether this rustfmt has the option, with another value.
    fn differs(&self, name: &str, value: &str) -> bool {
        self.options.get(name).is_some_and(|set| match set {
            Value::Boolean(is_on) => is_on.to_string() != value,
            other => other.as_str() != Some(value),
        })
    }
}

fn command(folder: &Path) -> Command {
    let program = std::env::var_os("RUSTFMT").unwrap_or_else(|| OsString::from("rustfmt"));
    let mut program = PathBuf::from(program);
    if program.components().count() > 1 {
        program = absolute(&program).unwrap_or(program);
    }
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(command: &mut Command, input: &str) -> Result<String, Failure> {
    let program = command.get_program().display().to_string();
    let not_run = |error| {
        let help = "install it with `rustup component add rustfmt`, or put its path in `RUSTFMT`";
        Failure::with_help(format!("could not run `{program}`: {error}"), help)
    };
    let mut child = command.spawn().map_err(not_run)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If it stops reading, its exit code says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    let output = output.map_err(not_run)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let said = anstream::adapter::strip_str(said.trim());
        return Err(Failure::new(format!("`{program}` failed with {}\n{said}", output.status)));
    }
    String::from_utf8(output.stdout)
        .map_err(|_| Failure::new(format!("`{program}` printed text that is not UTF-8")))
}
