//! `cargo fsm`: lists, checks, draws, documents and replays the `fsm!` machines of a package.

mod cli;
mod commands;
mod counterexample;
mod document;
mod expand;
mod find;
mod format;
mod graphviz;
mod json;
mod output;
mod page;
mod patterns;
mod replay;
mod report;
mod scxml;
mod sim;
mod times;

use std::process::ExitCode;

use clap::{ColorChoice, Parser};

use crate::cli::{Cli, Command};
use crate::report::{Failure, Shell};

/// syn recurses once for each level of brackets in a source file.
const STACK_BYTES: usize = 512 << 20;

fn main() -> ExitCode {
    // Cargo passes the subcommand's name on, and a direct call does not.
    let arguments = std::env::args_os().enumerate().filter(|(at, it)| *at != 1 || it != "fsm");
    let cli = match Cli::try_parse_from(arguments.map(|(_, argument)| argument)) {
        Ok(cli) => cli,
        Err(usage) => {
            _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(|| run(cli).map_or_else(Failure::report, |()| ExitCode::SUCCESS));
    match worker {
        Ok(worker) => worker.join().unwrap_or(ExitCode::from(Failure::EXIT_CODE)),
        Err(error) => Failure::new(format!("could not start a thread: {error}")).report(),
    }
}

fn run(cli: Cli) -> Result<(), Failure> {
    let shell = Shell { quiet: cli.quiet };
    let needs_sub_machines = match &cli.command {
        Command::Graph { export, .. } | Command::Doc { export, .. } => export.expand,
        Command::Fmt(options) => return format::run(options, &cli.packages, shell),
        Command::Sim(options) => return sim::serve(&cli.packages, options, shell),
        Command::Replay { .. } => true,
        Command::List | Command::Check { .. } => false,
        Command::Import(import) => return import.run(shell),
    };
    let inventory = find::search(&cli.packages, needs_sub_machines)?;
    match cli.command {
        Command::Fmt(_) => unreachable!("it needs no machines, and has run"),
        Command::Sim(_) => unreachable!("it searches anew after each save"),
        Command::List => commands::list(&inventory),
        Command::Import(_) => unreachable!("it needs no package, and has run"),
        Command::Graph { export, format } => commands::graph(&inventory, &export, format, shell),
        Command::Doc { export, image } => {
            commands::doc(&inventory, &export, image.as_deref(), shell)
        }
        Command::Check { machine, deny_warnings, counterexample } => {
            let trace = counterexample.as_deref();
            commands::check(&inventory, machine.as_deref(), deny_warnings, trace, shell)
        }
        Command::Replay { machine, trace, out, partial } => {
            commands::replay(&inventory, &machine, &trace, out.as_deref(), partial, shell)
        }
    }
}
