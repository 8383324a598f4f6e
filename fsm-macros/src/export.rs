//! Writes each machine's DOT file into the folder that `FSM_DOT_DIR` names.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io, process};

use fsm_core::diagnostic::{Diagnostic, Severity};
use fsm_core::{Machine, diagram, stable_hash};
use proc_macro::Span;
use proc_macro2::TokenStream;
use quote::quote;

const VARIABLE: &str = "FSM_DOT_DIR";

/// An item that makes cargo build the crate again when the variable changes.
pub fn dependency() -> TokenStream {
    // `option_env!` would refuse such a value.
    if matches!(env::var(VARIABLE), Err(env::VarError::NotUnicode(_))) {
        return TokenStream::new();
    }
    quote! {
        const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!(#VARIABLE);
    }
}

/// Writes the machine's file, if one is asked for. A failure comes back as a warning.
pub fn write(machine: &Machine) -> Option<Diagnostic> {
    let folder = PathBuf::from(env::var_os(VARIABLE).filter(|folder| !folder.is_empty())?);
    // Only cargo's compiler runs as a process for each crate: an editor keeps expanding
    // half-typed charts in one that lives on.
    if !proc_macro::is_available() || crate::editor::is_rust_analyzer() {
        return None;
    }
    let root = machine.chart.root();
    let place = root.ident.span().unwrap();
    let start = if folder.is_relative() { crate::workspace::root(place)? } else { PathBuf::new() };
    let file = start.join(folder).join(file_name(&root.name, place));
    let error = replace(&file, diagram::dot(machine).as_bytes()).err()?;
    let message = format!("could not write the diagram `{}`: {error}", file.display());
    let mut warning = Diagnostic::error(&root.ident, message)
        .help(format!("set `{VARIABLE}` to a folder that can be written, or unset it"));
    warning.severity = Severity::Warning;
    Some(warning)
}

/// `crate.Name.hash.dot`. The hash tells machines of one name apart, and outlives edits to them.
fn file_name(name: &str, place: Span) -> String {
    /// The machines of this crate so far. A macro may make several from the same tokens.
    static SEEN: Mutex<Vec<String>> = Mutex::new(Vec::new());

    let [package, binary, krate] = ["CARGO_PKG_NAME", "CARGO_BIN_NAME", "CARGO_CRATE_NAME"]
        .map(|variable| env::var(variable).unwrap_or_default());
    let file = place.file().replace('\\', "/");
    let namesakes = namesakes_above(name, place);
    let identity = format!("{package}\n{binary}\n{krate}\n{file}\n{name}\n{namesakes}");
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    let repeats = seen.iter().filter(|earlier| **earlier == identity).count();
    let hash = stable_hash([&identity, &format!("\n{repeats}")]);
    seen.push(identity);
    // File systems allow 255 bytes to a name.
    let readable: String = format!("{krate}.{name}").chars().take(56).collect();
    format!("{}.{:08x}.dot", readable.trim_start_matches('.'), (hash ^ (hash >> 32)) as u32)
}

/// How often the file says `machine {name}` before the line of `place`. Going by the text gives a
/// machine the same number in every build, whichever of the others `#[cfg]` leaves out.
fn namesakes_above(name: &str, place: Span) -> usize {
    let text = place.local_file().and_then(|file| fs::read_to_string(file).ok());
    let lines = text.iter().flat_map(|text| text.lines()).take(place.line().saturating_sub(1));
    let after_keyword = lines.flat_map(|line| line.split("machine ").skip(1));
    let rests = after_keyword.filter_map(|text| text.trim_start().strip_prefix(name));
    rests.filter(|rest| !rest.starts_with(|next: char| next.is_alphanumeric())).count()
}

/// Makes `file` hold `bytes` in one step, unless it does already.
fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(file).is_ok_and(|kept| kept == bytes) {
        return Ok(());
    }
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    // A crate and its tests are compiled at the same time.
    let draft = file.with_extension(format!("{}.tmp", process::id()));
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, file)).inspect_err(|_| {
        _ = fs::remove_file(&draft);
    })
}
