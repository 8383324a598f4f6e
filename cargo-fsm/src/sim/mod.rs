//! `cargo fsm sim`: runs a chart on the interpreter, for a page in the browser.
//!
//! The page keeps the [script](script::Script) of inputs, and each request plays it from the start.
//! So stepping back, and playing the same inputs on an edited chart, need nothing of their own.

mod actions;
mod guards;
mod panel;
mod parts;
mod questions;
mod reasons;
mod requests;
mod retrace;
mod script;
mod server;
mod source;
mod stand_in;

use clap::Args;

use self::server::Server;
use self::source::Source;
use crate::cli::Packages;
use crate::output;
use crate::report::{Failure, Shell, warn};

#[derive(Args)]
pub struct Options {
    /// Name, module::Name or file.rs:line [default: the only one]
    machine: Option<String>,

    /// Listen on this port of 127.0.0.1 [default: any that is free]
    #[arg(long)]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn serve(packages: &Packages, options: &Options, shell: Shell) -> Result<(), Failure> {
    let source = Source::open(packages.clone(), options.machine.clone())?;
    let server = Server::bind(options.port.unwrap_or(0))?;
    shell.status("Simulating", format!("{}; Ctrl-C stops", source.found().path));
    output::print(format!("{}\n", server.address).as_bytes())?;
    if !options.no_open
        && let Err(error) = open::that_detached(&server.address)
    {
        warn(format!("could not open a browser, so open the address yourself: {error}"));
    }
    server.run(source)
}
