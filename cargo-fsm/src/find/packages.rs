//! Asks cargo which crates to search.

use std::path::PathBuf;

use cargo_metadata::{Edition, MetadataCommand, Package, Target};
use glob::Pattern;

use crate::cli::Packages;
use crate::report::Failure;

/// A library, binary, example, test, benchmark or build script.
pub struct Crate {
    pub name: String,
    pub root: PathBuf,
    /// The folder of its `Cargo.toml`.
    pub package: PathBuf,
    pub is_build_script: bool,
    /// Whether its edition is 2021 or later.
    pub is_modern: bool,
    /// The `cfg` options that are on, unless everything is to be shown.
    pub switches: Option<Vec<String>>,
}

impl Crate {
    fn new(package: &Package, target: &Target, choice: &Packages) -> Self {
        let manifest = &package.manifest_path;
        Self {
            name: target.name.replace('-', "_"),
            root: target.src_path.clone().into(),
            package: manifest.parent().unwrap_or(manifest).into(),
            is_build_script: target.is_custom_build(),
            is_modern: target.edition >= Edition::E2021,
            switches: choice.configuration.switches(package),
        }
    }
}

/// The workspace's folder, and the crates of the chosen packages.
pub fn crates(choice: &Packages) -> Result<(PathBuf, Vec<Crate>), Failure> {
    let mut command = MetadataCommand::new();
    if let Some(path) = &choice.manifest_path {
        command.manifest_path(path);
    }
    let flags =
        [("--locked", choice.locked), ("--offline", choice.offline), ("--frozen", choice.frozen)];
    let given = flags.into_iter().filter(|(_, is_given)| *is_given);
    command.other_options(given.map(|(flag, _)| flag.to_owned()).collect::<Vec<_>>());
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
    let chosen: Vec<_> = members.into_iter().filter(is_chosen).collect();
    choice.configuration.check_features(&chosen)?;
    let crates = (chosen.iter())
        .flat_map(|member| member.targets.iter().map(|it| Crate::new(member, it, choice)))
        .collect();
    Ok((metadata.workspace_root.into(), crates))
}

fn matches(spec: &str, package: &Package) -> bool {
    let (name, version) = spec.split_once('@').unwrap_or((spec, ""));
    let is_version = format!("{}.", package.version).starts_with(&format!("{version}."));
    Pattern::new(name).is_ok_and(|pattern| pattern.matches(&package.name))
        && (version.is_empty() || is_version)
}
