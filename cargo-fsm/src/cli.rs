//! The command line.

use std::path::PathBuf;

use clap::builder::styling::{AnsiColor, Styles};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

const CARGO_STYLES: Styles = Styles::styled()
    .header(AnsiColor::BrightGreen.on_default().bold())
    .usage(AnsiColor::BrightGreen.on_default().bold())
    .literal(AnsiColor::BrightCyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

const MANIFEST: &str = "Manifest Options";

/// Lists, checks, draws, documents and replays fsm! machines, without building them
#[derive(Parser)]
#[command(name = "cargo-fsm", bin_name = "cargo fsm", version, styles = CARGO_STYLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN", env = "CARGO_TERM_COLOR", default_value_t)]
    pub color: ColorChoice,

    /// Print no progress messages
    #[arg(short, long, global = true)]
    pub quiet: bool,

    #[command(flatten)]
    pub packages: Packages,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Package Selection")]
pub struct Packages {
    /// Package to search: a name, name@version or a glob
    #[arg(short, long, global = true, value_name = "SPEC")]
    pub package: Vec<String>,

    /// Search every package in the workspace
    #[arg(long, global = true)]
    pub workspace: bool,

    /// Leave a package out
    #[arg(long, global = true, value_name = "SPEC")]
    pub exclude: Vec<String>,

    /// Path to Cargo.toml
    #[arg(long, global = true, value_name = "PATH", help_heading = MANIFEST)]
    pub manifest_path: Option<PathBuf>,

    /// Assert that Cargo.lock will remain unchanged
    #[arg(long, global = true, help_heading = MANIFEST)]
    pub locked: bool,

    /// Run without accessing the network
    #[arg(long, global = true, help_heading = MANIFEST)]
    pub offline: bool,

    /// Both --locked and --offline
    #[arg(long, global = true, help_heading = MANIFEST)]
    pub frozen: bool,

    #[command(flatten)]
    pub configuration: Configuration,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Feature Selection")]
pub struct Configuration {
    /// Apply `#[cfg]`, with these features and the default ones [default: show everything]
    #[arg(short = 'F', long, global = true, value_name = "FEATURES")]
    pub features: Vec<String>,

    /// Apply `#[cfg]`, with every feature
    #[arg(long, global = true)]
    pub all_features: bool,

    /// Apply `#[cfg]`, without the default features
    #[arg(long, global = true)]
    pub no_default_features: bool,

    /// Apply `#[cfg]`, with this option on: name or name="value"
    #[arg(long, global = true, value_name = "SPEC", value_parser = cfg_option)]
    pub cfg: Vec<String>,
}

/// Gives `name` or `name="value"`. A shell takes quotes away, so they may be missing.
fn cfg_option(spec: &str) -> Result<String, &'static str> {
    let (name, value) = spec.split_once('=').unzip();
    let name = name.unwrap_or(spec).trim();
    if name.is_empty() || !name.chars().all(|letter| letter == '_' || letter.is_alphanumeric()) {
        return Err("write one option, as `name` or `name=\"value\"`, and repeat `--cfg` for more");
    }
    Ok(match value {
        Some(value) => format!("{name}=\"{}\"", value.trim().trim_matches('"')),
        None => name.to_owned(),
    })
}

#[derive(Subcommand)]
pub enum Command {
    /// List the machines
    List,

    /// Draw a machine
    Graph {
        #[command(flatten)]
        export: Export,

        /// What to write [default: by the extension of --out, or else dot]
        #[arg(long)]
        format: Option<Format>,
    },

    /// Write a machine's design document, in Markdown
    Doc {
        #[command(flatten)]
        export: Export,

        /// Show this picture in place of a Mermaid diagram
        #[arg(long, value_name = "URL", conflicts_with = "expand")]
        image: Option<String>,
    },

    /// Turn an SCXML file into Rust source
    Import(crate::scxml::Import),

    /// Report what the macro would: errors, lints and failed assertions
    Check {
        /// Check only this machine
        machine: Option<String>,

        /// Fail on warnings too
        #[arg(long)]
        deny_warnings: bool,

        /// Write the run that breaks the first failed assertion, as a trace for `replay`
        #[arg(long, value_name = "FILE")]
        counterexample: Option<PathBuf>,
    },

    /// Format the charts
    Fmt(crate::format::Options),

    /// Turn a recorded run into one self-contained HTML page
    Replay {
        /// The machine that ran: Name, module::Name or file.rs:line
        machine: String,

        /// What fsm_runtime::Recorder wrote
        trace: PathBuf,

        /// Write to this file, or to standard output for `-`, the default
        #[arg(short, long, value_name = "FILE")]
        out: Option<PathBuf>,

        /// Accept a trace that was cut short, and show its whole steps
        #[arg(long)]
        partial: bool,
    },

    /// Run a machine in the browser, without building it
    Sim(crate::sim::Options),
}

#[derive(Args)]
pub struct Export {
    /// Name, module::Name or file.rs:line [default: the only one, or all for a folder]
    pub machine: Option<String>,

    /// Write to this file or folder/, or to standard output for `-`, the default
    #[arg(short, long, value_name = "PATH")]
    pub out: Option<PathBuf>,

    /// Write nothing, and exit with 1 if --out is not up to date
    #[arg(long, requires = "out")]
    pub check: bool,

    /// Draw each sub-machine that is in the workspace inside its host
    #[arg(long)]
    pub expand: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "mmd")]
    Mermaid,
    Svg,
    Png,
    Json,
    Scxml,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Dot => "dot",
            Self::Mermaid => "mmd",
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Json => "json",
            Self::Scxml => "scxml",
        }
    }
}
