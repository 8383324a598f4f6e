//! Works out which `cfg` options the command line turns on in a package.

use cargo_metadata::Package;

use crate::cli::Configuration;
use crate::report::Failure;

impl Configuration {
    fn named_features(&self) -> impl Iterator<Item = &str> {
        self.features.iter().flat_map(|list| list.split([',', ' '])).filter(|it| !it.is_empty())
    }

    /// Refuses a feature that none of the packages has.
    pub(super) fn check_features(&self, packages: &[&Package]) -> Result<(), Failure> {
        let is_known = |named: &&str| packages.iter().any(|it| feature(named, it).is_some());
        let Some(unknown) = self.named_features().find(|it| !is_known(it)) else { return Ok(()) };
        let known: Vec<_> =
            packages.iter().flat_map(|it| it.features.keys()).map(String::as_str).collect();
        let help = match &known[..] {
            [] => "declare it under `[features]` in Cargo.toml".to_owned(),
            _ => format!("the features are {}", known.join(", ")),
        };
        Err(Failure::with_help(format!("no chosen package has the feature `{unknown}`"), &help))
    }

    /// The options that are on, or `None` to show everything.
    pub(super) fn switches(&self, package: &Package) -> Option<Vec<String>> {
        let has_features = !self.features.is_empty() || self.all_features;
        if !has_features && !self.no_default_features && self.cfg.is_empty() {
            return None;
        }
        let mut pending: Vec<_> =
            self.named_features().filter_map(|named| feature(named, package)).collect();
        if self.all_features {
            pending.extend(package.features.keys().map(String::as_str));
        }
        if !self.no_default_features {
            pending.push("default");
        }
        let mut on = self.cfg.clone();
        while let Some(name) = pending.pop() {
            let switch = format!("feature=\"{name}\"");
            if let Some(implied) = package.features.get(name)
                && !on[self.cfg.len()..].contains(&switch)
            {
                on.push(switch);
                // `serde/std` also turns on the feature of an optional `serde`.
                pending.extend(implied.iter().filter_map(|it| it.split('/').next()));
            }
        }
        Some(on)
    }
}

/// The package's feature that `name` or `package/name` means.
fn feature<'n>(named: &'n str, package: &Package) -> Option<&'n str> {
    let name = named.strip_prefix(&format!("{}/", package.name)).unwrap_or(named);
    package.features.contains_key(name).then_some(name)
}
