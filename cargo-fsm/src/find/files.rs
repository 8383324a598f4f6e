//! The source files of packages, for a command that needs their text and not their machines.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use cargo_metadata::MetadataCommand;

use super::{modules, packages};
use crate::cli::Packages;
use crate::report::Failure;

pub struct Sources {
    /// Without those of modules under `#[rustfmt::skip]`.
    pub files: Vec<SourceFile>,
    /// The other names that these files give the macro.
    pub aliases: HashSet<String>,
    /// The files with a machine that no `mod` or `include!` leads to.
    pub strays: Vec<String>,
    /// How many files could not be found, read or split into tokens.
    pub skipped_files: usize,
}

pub struct SourceFile {
    /// As shown to the user.
    pub path: String,
    /// With no links in it, if it exists.
    pub file: PathBuf,
    /// That of its crate, if it was reached from one.
    pub edition: Option<&'static str>,
    /// It is read by `include!`, and so need not be a list of items.
    pub is_included: bool,
}

impl SourceFile {
    /// A file on the command line.
    pub fn named(file: &Path) -> Self {
        Self {
            path: file.display().to_string(),
            file: file.canonicalize().unwrap_or_else(|_| file.to_owned()),
            edition: None,
            is_included: false,
        }
    }
}

pub fn sources(choice: &Packages) -> Result<Sources, Failure> {
    let workspace = packages::crates(choice)?;
    Ok(modules::sources(&workspace.folder, &workspace.chosen))
}

/// The edition of the package that a folder is in.
pub fn edition_in(folder: &Path) -> Option<&'static str> {
    let metadata = MetadataCommand::new().current_dir(folder).no_deps().exec().ok()?;
    let edition = |around: &Path| {
        let manifest = around.join("Cargo.toml");
        let package = metadata.packages.iter().find(|it| it.manifest_path == manifest)?;
        Some(package.edition.as_str())
    };
    folder.ancestors().find_map(edition)
}
