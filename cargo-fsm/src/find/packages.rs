//! Asks cargo which crates to search.

use std::collections::HashMap;
use std::path::PathBuf;

use cargo_metadata::{Dependency, Edition, MetadataCommand, Package, Target};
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
    pub edition: &'static str,
    /// Whether its edition is 2021 or later.
    pub is_modern: bool,
    /// The `cfg` options that are on, unless everything is to be shown.
    pub switches: Option<Vec<String>>,
    /// Its package's name, if it is that package's library.
    pub library_of: Option<String>,
    /// The crates that it can name, each with its package's name if that is in the workspace.
    pub dependencies: HashMap<String, Option<String>>,
}

pub struct Workspace {
    pub folder: PathBuf,
    /// The crates of the chosen packages.
    pub chosen: Vec<Crate>,
    /// The libraries of the other members that those depend on, in any number of steps.
    pub libraries: Vec<Crate>,
}

impl Crate {
    fn new(package: &Package, target: &Target, members: &[&Package], choice: &Packages) -> Self {
        let manifest = &package.manifest_path;
        let dependency = |dependency: &Dependency| {
            let member = member_for(dependency, members);
            let own_name = member.and_then(library).map_or(&dependency.name, |it| &it.name);
            let name = dependency.rename.as_ref().unwrap_or(own_name);
            (name.replace('-', "_"), member.map(|it| it.name.to_string()))
        };
        let own =
            library(package).map(|it| (it.name.replace('-', "_"), Some(package.name.to_string())));
        Self {
            name: target.name.replace('-', "_"),
            root: target.src_path.clone().into(),
            package: manifest.parent().unwrap_or(manifest).into(),
            is_build_script: target.is_custom_build(),
            edition: target.edition.as_str(),
            is_modern: target.edition >= Edition::E2021,
            switches: choice.configuration.switches(package),
            library_of: (library(package) == Some(target)).then(|| package.name.to_string()),
            dependencies: package.dependencies.iter().map(dependency).chain(own).collect(),
        }
    }
}

fn library(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|it| it.is_lib() || it.is_rlib() || it.is_dylib())
}

fn member_for<'m>(dependency: &Dependency, members: &[&'m Package]) -> Option<&'m Package> {
    let folder = dependency.path.as_deref()?;
    members.iter().copied().find(|member| member.manifest_path.parent() == Some(folder))
}

pub fn crates(choice: &Packages) -> Result<Workspace, Failure> {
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
    let chosen: Vec<_> = members.iter().copied().filter(is_chosen).collect();
    choice.configuration.check_features(&chosen)?;
    let new = |member, target| Crate::new(member, target, &members, choice);
    let all_crates =
        chosen.iter().flat_map(|&it| it.targets.iter().map(move |target| new(it, target)));
    let others = depended_on(&chosen, &members).into_iter();
    Ok(Workspace {
        folder: metadata.workspace_root.clone().into(),
        chosen: all_crates.collect(),
        libraries: others.filter_map(|it| Some(new(it, library(it)?))).collect(),
    })
}

/// The other members that `chosen` depend on, in any number of steps.
fn depended_on<'m>(chosen: &[&'m Package], members: &[&'m Package]) -> Vec<&'m Package> {
    let mut reached = chosen.to_vec();
    let mut next = 0;
    while let Some(&package) = reached.get(next) {
        for member in package.dependencies.iter().filter_map(|it| member_for(it, members)) {
            if !reached.iter().any(|known| known.id == member.id) {
                reached.push(member);
            }
        }
        next += 1;
    }
    reached.split_off(chosen.len())
}

fn matches(spec: &str, package: &Package) -> bool {
    let (name, version) = spec.split_once('@').unwrap_or((spec, ""));
    let is_version = format!("{}.", package.version).starts_with(&format!("{version}."));
    Pattern::new(name).is_ok_and(|pattern| pattern.matches(&package.name))
        && (version.is_empty() || is_version)
}
