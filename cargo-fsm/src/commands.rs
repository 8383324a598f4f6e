//! What each subcommand does.

use std::io::{IsTerminal, stdout};
use std::path::Path;

use annotate_snippets::Level;
use clap::ValueEnum;
use fsm_core::diagnostic::{Diagnostic, Severity};
use fsm_core::diagram::Expansion;

use crate::cli::{Export, Format};
use crate::document::Picture;
use crate::expand::expand;
use crate::find::{Found, Inventory};
use crate::report::{Failure, Report, Shell, column_width, count, warn};
use crate::{counterexample, document, graphviz, json, output, replay, scxml};

pub fn list(inventory: &Inventory) -> Result<(), Failure> {
    inventory.report_unreadable();
    if inventory.machines.is_empty() {
        warn("found no machine; to search other packages, add `--workspace` or `-p NAME`");
    }
    let machines = || inventory.machines.iter();
    let path_width = column_width(machines().map(|found| &found.path));
    let place_width = column_width(machines().map(Found::place));
    let row = |found: &Found| {
        let path = &found.path;
        let place = found.place();
        let chart = &found.machine.chart;
        let states = count(chart.states.len() - 1, "state");
        let rules = count(chart.firing_rules().count(), "rule");
        format!("{path:path_width$}  {place:place_width$}  {states}, {rules}\n")
    };
    output::print(machines().map(row).collect::<String>().as_bytes())
}

pub fn graph(
    inventory: &Inventory,
    export: &Export,
    format: Option<Format>,
    shell: Shell,
) -> Result<(), Failure> {
    let format = match (format, export.file().and_then(Path::extension)) {
        (Some(format), _) => format,
        (None, None) => Format::Dot,
        (None, Some(extension)) => format_of(&extension.to_string_lossy())?,
    };
    if format == Format::Png && export.destination().is_none() {
        refuse_terminal("a PNG", "png")?;
    }
    if format == Format::Scxml && export.expand {
        let help = "leave out `--expand`, and export each sub-machine by its name";
        return Err(Failure::usage("an SCXML file holds one machine", help));
    }
    export.run(inventory, format.extension(), shell, |found| {
        warn_of_errors(found);
        let expansion = expansion(inventory, found, export);
        Ok(match format {
            Format::Dot => expansion.dot().into(),
            Format::Mermaid => {
                let text = expansion.mermaid();
                warn_of_length(found, &text, "use `--format svg`");
                text.into()
            }
            Format::Json => json::chart(&expansion).into(),
            Format::Scxml => scxml::export(found).into(),
            Format::Svg | Format::Png => graphviz::render(&expansion.dot(), format.extension())?,
        })
    })
}

pub fn doc(
    inventory: &Inventory,
    export: &Export,
    image: Option<&str>,
    shell: Shell,
) -> Result<(), Failure> {
    expect_extension(export.file(), "Markdown", &["md", "markdown", "mdx", "txt"])?;
    if image.is_some() && export.machine.is_none() && inventory.machines.len() > 1 {
        let message =
            format!("`--image` shows one machine, and there are {}", inventory.machines.len());
        return Err(Failure::usage(message, "name one of those that `cargo fsm list` shows"));
    }
    export.run(inventory, "md", shell, |found| {
        warn_of_errors(found);
        let picture = image.map(Picture::Image).unwrap_or_else(|| {
            let text = expansion(inventory, found, export).mermaid();
            warn_of_length(found, &text, "show an SVG with `--image`");
            Picture::Mermaid(text)
        });
        Ok(document::write(found, &picture).into())
    })
}

pub fn check(
    inventory: &Inventory,
    wanted: Option<&str>,
    deny_warnings: bool,
    trace: Option<&Path>,
    shell: Shell,
) -> Result<(), Failure> {
    trace.map_or(Ok(()), counterexample::refuse_other_file)?;
    let (machines, wrecks) = match wanted {
        Some(_) => (std::slice::from_ref(inventory.one(wanted)?), &[][..]),
        None => {
            inventory.note_gaps();
            (&inventory.machines[..], &inventory.wrecks[..])
        }
    };
    let mistakes: Vec<_> = machines
        .iter()
        .flat_map(|found| found.machine.diagnostics.iter().map(|mistake| (&found.call, mistake)))
        .chain(wrecks.iter().map(|(call, mistake)| (call, mistake)))
        .collect();
    mistakes.iter().for_each(|(call, mistake)| call.report(mistake));
    trace.map_or(Ok(()), |file| counterexample::write(machines, file, shell))?;
    let errors = count_errors(mistakes.iter().map(|(_, mistake)| *mistake));
    let warnings = mistakes.len() - errors;
    let mut summary = format!("{}, {}", count(errors, "error"), count(warnings, "warning"));
    let skipped = if wanted.is_none() { inventory.skipped_files } else { 0 };
    if skipped > 0 {
        summary += &format!(", {} skipped", count(skipped, "file"));
    }
    if wanted.is_none() && inventory.gap_count() > 0 {
        summary += &format!(", {} left to the compiler", count(inventory.gap_count(), "place"));
    }
    if errors > 0 || skipped > 0 || (deny_warnings && warnings > 0) {
        return Err(Failure::new(format!("the check failed: {summary}")));
    }
    shell.status("Checked", format!("{}: {summary}", count(machines.len(), "machine")));
    Ok(())
}

pub fn replay(
    inventory: &Inventory,
    wanted: &str,
    trace: &Path,
    out: Option<&Path>,
    partial: bool,
    shell: Shell,
) -> Result<(), Failure> {
    let out = output::destination(out);
    let recorded = replay::Trace::open(trace)?;
    // The trace tells machines of one name apart.
    let fitting = inventory.fitting(Some(wanted));
    let found = match fitting.into_iter().find(|found| recorded.belongs_to(&found.machine)) {
        Some(found) => found,
        None => inventory.one(Some(wanted))?,
    };
    recorded.check_header(&found.machine)?;
    let expansion = expand(inventory, found, &recorded.sub_machines());
    let run = recorded.follow(&expansion, partial)?;
    if out.is_some_and(|out| out.canonicalize().ok() == trace.canonicalize().ok()) {
        return Err(Failure::with_help("`--out` names the trace itself", "choose another file"));
    }
    expect_extension(out, "a web page", &["html", "htm"])?;
    let page = replay::page(found.name(), &run, &crate::page::picture(&expansion.dot_with_ids())?);
    match out {
        Some(file) => output::write(file, page.as_bytes(), shell),
        None => refuse_terminal("a web page", "html").and_then(|()| output::print(page.as_bytes())),
    }
}

fn expansion<'i>(inventory: &'i Inventory, found: &'i Found, export: &Export) -> Expansion<'i> {
    if export.expand { expand(inventory, found, &[]) } else { Expansion::new(&found.machine) }
}

fn format_of(extension: &str) -> Result<Format, Failure> {
    Format::from_str(extension, true).map_err(|_| {
        let known: Vec<_> = Format::value_variants().iter().map(|it| it.extension()).collect();
        let help = format!("end the name in .{}, or add `--format`", known.join(", ."));
        Failure::usage(format!("no format has the extension `.{extension}`"), &help)
    })
}

/// Refuses a file whose name promises another format.
fn expect_extension(file: Option<&Path>, what: &str, known: &[&str]) -> Result<(), Failure> {
    match file.and_then(Path::extension) {
        Some(extension) if !known.iter().any(|it| extension.eq_ignore_ascii_case(it)) => {
            let message = format!("this command writes {what}, not `.{}`", extension.display());
            let help = format!("end the name in .{}, or redirect the output", known[0]);
            Err(Failure::usage(message, &help))
        }
        _ => Ok(()),
    }
}

fn refuse_terminal(what: &str, extension: &str) -> Result<(), Failure> {
    if stdout().is_terminal() {
        let help = format!("add `--out FILE.{extension}`, or redirect the output");
        return Err(Failure::with_help(format!("a terminal can't show {what}"), &help));
    }
    Ok(())
}

fn warn_of_errors(found: &Found) {
    let name = found.name();
    let errors = count_errors(found.machine.diagnostics.iter());
    if errors > 0 {
        warn(format!("`{name}` has {}: see `cargo fsm check`", count(errors, "error")));
    }
}

/// Past its default `maxTextSize`, Mermaid draws an error in place of the diagram.
fn warn_of_length(found: &Found, mermaid: &str, remedy: &str) {
    const LIMIT: usize = 50_000;
    // As JavaScript counts.
    let length = mermaid.encode_utf16().count();
    if length > LIMIT {
        let name = found.name();
        let message = format!(
            "the diagram of `{name}` has {length} characters, and Mermaid refuses more than {LIMIT}"
        );
        let help = format!("{remedy}, or raise `maxTextSize` where Mermaid is set up");
        Report { help: Some(&help), ..Report::new(Level::WARNING, &message) }.print();
    }
}

fn count_errors<'d>(mistakes: impl Iterator<Item = &'d Diagnostic>) -> usize {
    mistakes.filter(|mistake| mistake.severity == Severity::Error).count()
}
