//! Finds the machine that a `use` names.

use fsm_core::chart::SubMachine;

use super::names::{Target, TypePath};
use super::{Found, Inventory, choices};
use crate::report::count;

/// Why a `use` leads to no one machine.
pub struct Unresolved {
    pub reason: String,
    pub help: String,
}

impl Unresolved {
    pub fn new(reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self { reason: reason.into(), help: help.into() }
    }
}

impl Inventory {
    /// The machines of the chosen packages, and then those of the libraries that they depend on.
    pub fn with_libraries(&self) -> impl Iterator<Item = &Found> {
        self.machines.iter().chain(&self.library_machines)
    }

    /// `hosted` is a `use` in `outer`.
    pub fn sub_machine(&self, outer: &Found, hosted: &SubMachine) -> Result<&Found, Unresolved> {
        const NAME_IT: &str = "only a machine that is named by its path can be drawn";
        let chart = &outer.machine.chart;
        let path = TypePath::parse(&chart[hosted.field].ty)
            .ok_or_else(|| Unresolved::new("only the compiler can tell its type", NAME_IT))?;
        if chart.signature.generics.type_params().any(|it| it.ident == path.names[0]) {
            return Err(Unresolved::new("it depends on a type parameter", NAME_IT));
        }
        let targets = self.names.resolve(outer.scope, &path);
        let is_meant = |found: &&Found| targets.contains(&Target::Machine(found.number));
        let meant: Vec<_> = self.with_libraries().filter(is_meant).collect();
        let foreign = targets.iter().find_map(|target| match target {
            Target::Foreign(name) => Some(name),
            _ => None,
        });
        match (&meant[..], foreign) {
            ([only], None) => Ok(only),
            ([], Some(name)) => Err(Unresolved::new(
                format!("it comes from `{name}`, which is not in the workspace"),
                "its constants `DOT` and `MERMAID` have its diagram",
            )),
            ([], None) => Err(self.missing(&path)),
            _ => Err(Unresolved::new(
                format!(
                    "it could mean {}",
                    count(meant.len() + usize::from(foreign.is_some()), "machine")
                ),
                format!(
                    "write its whole path; if `#[cfg]` picks among modules or imports, draw it alone:{}",
                    choices(meant)
                ),
            )),
        }
    }

    fn missing(&self, path: &TypePath) -> Unresolved {
        let is_namesake = |found: &&Found| path.names.last().is_some_and(|it| it == found.name());
        let namesakes: Vec<_> = self.with_libraries().filter(is_namesake).collect();
        let help = match namesakes.is_empty() {
            true => "a machine that a macro makes, or that a glob brings from outside the workspace, can't be found".to_owned(),
            false => format!("import it, or write its path; these have that name:{}", choices(namesakes)),
        };
        Unresolved::new("this path leads to no machine in the workspace", help)
    }
}
