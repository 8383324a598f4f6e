//! The examples' command line: `--trace FILE`, and `--play` where there is a game.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use fsm_runtime::{Recorder, State};

use super::timeline::{Guest, Timeline};

pub type Story<S> = fn(Guest<'_, S>) -> Timeline;
pub type Game<S> = fn(Guest<'_, S>) -> io::Result<()>;

/// Prints the story or runs the game, as the arguments ask.
pub fn main<S: State>(story: Story<S>, game: Option<Game<S>>) -> ExitCode {
    let play = if game.is_some() { " [--play]" } else { "" };
    let usage = format!("usage: {} [--trace FILE]{play}", env!("CARGO_CRATE_NAME"));
    let (mut trace, mut chosen_game) = (None, None);
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("--trace") => match arguments.next() {
                Some(path) => trace = Some(PathBuf::from(path)),
                None => return fail(2, &format!("--trace needs a file to write\n{usage}")),
            },
            Some("--play") if game.is_some() => chosen_game = game,
            Some("--help" | "-h") => {
                println!("{usage}");
                return ExitCode::SUCCESS;
            }
            _ => return fail(2, &format!("unexpected argument {argument:?}\n{usage}")),
        }
    }
    let show = |guest: Guest<'_, S>| match chosen_game {
        Some(game) => game(guest),
        None => print(&story(guest)),
    };
    let result = match trace {
        Some(path) => record(path, show),
        None => show(None),
    };
    result.map_or_else(|error| fail(1, &error.to_string()), |()| ExitCode::SUCCESS)
}

fn record<S: State>(
    path: PathBuf,
    show: impl FnOnce(Guest<'_, S>) -> io::Result<()>,
) -> io::Result<()> {
    let name_file = |error| io::Error::other(format!("can't write {}: {error}", path.display()));
    let mut recorder = Recorder::create(&path).map_err(name_file)?;
    let shown = show(Some(&mut recorder));
    recorder.finish().map_err(name_file)?;
    shown
}

fn print(timeline: &Timeline) -> io::Result<()> {
    match write!(io::stdout(), "{timeline}") {
        // A reader such as `head` has seen all it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn fail(code: u8, message: &str) -> ExitCode {
    eprintln!("error: {message}");
    ExitCode::from(code)
}
