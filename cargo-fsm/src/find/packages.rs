//! Asks cargo which crates to search.

use std::path::PathBuf;

use cargo_metadata::{MetadataCommand, Package};
use glob::Pattern;

use crate::cli::Packages;
use crate::report::Failure;

/// A library, binary, example, test or benchmark.
pub struct Crate {
    pub name: String,
    pub root: PathBuf,
}

/// The workspace's folder, and the crates of the chosen packages.
pub fn crates(choice: &Packages) -> Result<(PathBuf, Vec<Crate>), Failure> {
    let mut command = MetadataCommand::new();
    if let Some(path) = &choice.manifest_path {
        command.manifest_path(path);
    }
    let metadata = command.no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            let plain = anstream::adapter::strip_str(&stderr).to_string();
            Failure::new(plain.trim().trim_start_matches("error: "))
        }
        other => Failure::new(other),
    })?;
    let members = metadata.workspace_packages();
    let mut specs = choice.package.iter().chain(&choice.exclude);
    if let Some(spec) = specs.find(|spec| !members.iter().any(|member| matches(spec, member))) {
        let names: Vec<_> = members.iter().map(|member| member.name.as_str()).collect();
        let help = format!("the workspace has {}", names.join(", "));
        return Err(Failure::with_help(format!("no package matches `{spec}`"), &help));
    }
    let is_chosen = |member: &&Package| {
        let is_among = |specs: &[String]| specs.iter().any(|spec| matches(spec, member));
        let by_default =
            choice.package.is_empty() && metadata.workspace_default_members.contains(&member.id);
        (choice.workspace || by_default || is_among(&choice.package)) && !is_among(&choice.exclude)
    };
    let targets = members.into_iter().filter(is_chosen).flat_map(|member| &member.targets);
    let crates = targets
        .map(|it| Crate { name: it.name.replace('-', "_"), root: it.src_path.clone().into() })
        .collect();
    Ok((metadata.workspace_root.into(), crates))
}

fn matches(spec: &str, package: &Package) -> bool {
    let (name, version) = spec.split_once('@').unwrap_or((spec, ""));
    let is_version = format!("{}.", package.version).starts_with(&format!("{version}."));
    Pattern::new(name).is_ok_and(|pattern| pattern.matches(&package.name))
        && (version.is_empty() || is_version)
}
