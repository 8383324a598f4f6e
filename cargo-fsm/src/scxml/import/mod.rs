//! `cargo fsm import`: from an SCXML file to Rust source.

mod actions;
mod chart;
mod conditions;
mod context;
mod differences;
mod elements;
mod events;
mod lines;
mod lints;
mod sends;
mod source;
mod writer;

use std::path::{Path, PathBuf};

use clap::Args;

use self::chart::Chart;
use self::context::Context;
use self::events::Events;
use self::lines::Lines;
use self::sends::Sends;
use self::source::Source;
use self::writer::Writer;
use super::names::{Names, camel};
use crate::report::{Failure, Shell, count, warn};
use crate::{format, output};

#[derive(Args)]
pub struct Import {
    /// The SCXML file
    file: PathBuf,

    /// The machine's name [default: the chart's name, or else the file's]
    #[arg(long)]
    name: Option<String>,

    /// Write to this new file, or to standard output for `-`, the default
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Import {
    pub fn run(&self, shell: Shell) -> Result<(), Failure> {
        let source = &Source::read(&self.file)?;
        let document = source.parse()?;
        let root = document.root_element();
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let name = self.name.as_deref().or(elements::value(root, "name")).unwrap_or(&stem);
        let name = Names::without("Self").claim(&camel(name, "Machine"));
        let text = self.translate(source, root, &name);
        let mut warnings = source.print_warnings();
        let mut text = text?;
        let out = output::destination(self.out.as_deref());
        match format::generated(&text, out.unwrap_or(Path::new("<stdout>"))) {
            Ok(formatted) => text = formatted,
            // It compiles all the same, so rustfmt need not be installed.
            Err(_) => {
                warn("the source is not formatted: `cargo fsm fmt --rustfmt` on it will say why");
                warnings += 1;
            }
        }
        match out {
            None => output::print(text.as_bytes())?,
            // The source is there to be edited, and may have been.
            Some(file)
                if file.is_file() && std::fs::read(file).is_ok_and(|it| it != text.as_bytes()) =>
            {
                let message = format!("`{}` exists, and has other contents", file.display());
                return Err(Failure::with_help(message, "delete it, or choose another file"));
            }
            Some(file) => output::write(file, text.as_bytes(), shell)?,
        }
        shell.status("Imported", format!("`{name}`: {}", count(warnings, "warning")));
        Ok(())
    }

    fn translate<'x>(
        &self,
        source: &'x Source,
        root: elements::Element<'x>,
        name: &str,
    ) -> Result<String, Failure> {
        let chart = &Chart::read(source, root)?;
        let sends = &Sends::read(source, chart);
        let events = &Events::read(source, chart, sends);
        differences::warn(source, chart);
        let body = Lines::at_depth(2);
        let writer = Writer { source, chart, sends, events, context: Context::new(), body };
        let file_name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let mut lines = writer.write(name, &file_name);
        lints::allow_findings(source, &mut lines)?;
        Ok(lines.text())
    }
}
