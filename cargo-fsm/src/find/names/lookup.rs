//! Follows a path through modules, imports and type aliases, as rustc would.

use std::collections::{BTreeMap, BTreeSet};

use super::{Item, Meaning, Names, ScopeId, Target, TypePath};

/// With `#[cfg]`, each import of a chain may have several meanings, and those multiply.
const MAX_LOOKUPS: usize = 10_000;
/// How many globs in a row may each start from a name that the one before has brought in.
const MAX_GLOB_ROUNDS: usize = 16;

/// What each glob of each scope imports from.
pub type GlobSources = BTreeMap<ScopeId, Vec<BTreeSet<Target>>>;

impl Names {
    /// All that `path` can mean in `scope`.
    pub fn resolve(&self, scope: ScopeId, path: &TypePath) -> BTreeSet<Target> {
        let mut search = Search::new(self, self.glob_sources.get_or_init(|| self.follow_globs()));
        let targets = search.path(scope, path);
        if search.lookups > MAX_LOOKUPS { BTreeSet::new() } else { targets }
    }

    /// A glob's own path may come from another glob, so this goes on until nothing changes.
    fn follow_globs(&self) -> GlobSources {
        let mut known = GlobSources::new();
        for _ in 0..MAX_GLOB_ROUNDS {
            let mut next = GlobSources::new();
            for (scope, written) in (0..).map(ScopeId).zip(&self.scopes) {
                for glob in &written.globs {
                    next.entry(scope)
                        .or_default()
                        .push(Search::new(self, &known).meaning(scope, glob));
                }
            }
            if next == known {
                break;
            }
            known = next;
        }
        known
    }
}

struct Search<'n> {
    names: &'n Names,
    glob_sources: &'n GlobSources,
    /// The names whose imports are being followed, which may lead in a circle.
    open: Vec<(ScopeId, String)>,
    lookups: usize,
}

impl<'n> Search<'n> {
    fn new(names: &'n Names, glob_sources: &'n GlobSources) -> Self {
        Self { names, glob_sources, open: Vec::new(), lookups: 0 }
    }

    fn path(&mut self, scope: ScopeId, path: &TypePath) -> BTreeSet<Target> {
        let names = self.names;
        let Some((first, rest)) = path.names.split_first() else { return BTreeSet::new() };
        let mut targets = match first.as_str() {
            _ if path.is_global => names.dependency(scope, first).into_iter().collect(),
            "crate" => [Target::Module(names.root_of(scope))].into(),
            "self" | "super" => self.step(Target::Module(names.module_of(scope)), first, scope),
            _ => self.in_view(scope, first),
        };
        for name in rest {
            targets = targets.into_iter().flat_map(|it| self.step(it, name, scope)).collect();
        }
        targets
    }

    /// What `outer::name` means to code in `viewer`.
    fn step(&mut self, outer: Target, name: &str, viewer: ScopeId) -> BTreeSet<Target> {
        let names = self.names;
        match outer {
            Target::Machine(_) => BTreeSet::new(),
            Target::Module(module) if name == "super" => {
                let parent = names.scopes[module.0].parent;
                parent.map(|it| Target::Module(names.module_of(it))).into_iter().collect()
            }
            Target::Module(module) if name != "self" => {
                self.member(module, name, viewer).unwrap_or_default()
            }
            Target::Module(_) | Target::Foreign(_) => [outer].into(),
        }
    }

    /// A path's first name is looked for in the blocks around it, its module, and the dependencies.
    fn in_view(&mut self, scope: ScopeId, name: &str) -> BTreeSet<Target> {
        let names = self.names;
        for around in names.lineage(scope) {
            if let Some(targets) = self.member(around, name, scope) {
                return targets;
            }
            if !names.scopes[around.0].is_block {
                break;
            }
        }
        names.dependency(scope, name).into_iter().collect()
    }

    /// `None` if `scope` shows no such name to `viewer`, and empty if it is nothing that we know.
    fn member(&mut self, scope: ScopeId, name: &str, viewer: ScopeId) -> Option<BTreeSet<Target>> {
        let names = self.names;
        let mut found: Option<BTreeSet<_>> = None;
        let mut searched = BTreeSet::new();
        let mut waiting = vec![(scope, viewer)];
        while let Some((scope, viewer)) = waiting.pop() {
            let sees_private = names.lineage(viewer).any(|around| around == scope);
            if !searched.insert((scope, sees_private)) {
                continue;
            }
            let is_visible = |item: &Item| item.is_public || sees_private;
            let items = names.scopes[scope.0].items.get(name).map_or(&[][..], Vec::as_slice);
            let targets = self.meanings(scope, name, items.iter().filter(|it| is_visible(it)));
            // An import in lower case may be a function or a macro, which hides no module.
            if !targets.is_empty() || (!items.is_empty() && name.starts_with(char::is_uppercase)) {
                if items.iter().any(is_visible) {
                    found.get_or_insert_default().extend(targets);
                }
                continue;
            }
            let sources = self.glob_sources.get(&scope).into_iter().flatten();
            let globs = names.scopes[scope.0].globs.iter().zip(sources);
            for source in globs.filter(|(glob, _)| is_visible(glob)).flat_map(|(_, it)| it) {
                if let Target::Module(module) = *source {
                    waiting.push((module, scope));
                }
            }
        }
        found
    }

    /// `items` are those of `scope` that are called `name`.
    fn meanings(
        &mut self,
        scope: ScopeId,
        name: &str,
        items: impl Iterator<Item = &'n Item>,
    ) -> BTreeSet<Target> {
        if self.open.iter().any(|(open, open_name)| *open == scope && open_name == name) {
            return BTreeSet::new();
        }
        self.open.push((scope, name.to_owned()));
        let targets = items.flat_map(|item| self.meaning(scope, item)).collect();
        self.open.pop();
        targets
    }

    fn meaning(&mut self, scope: ScopeId, item: &Item) -> BTreeSet<Target> {
        self.lookups += 1;
        match &item.meaning {
            _ if self.lookups > MAX_LOOKUPS => BTreeSet::new(),
            Meaning::Known(target) => [target.clone()].into(),
            Meaning::Path(path) => self.path(scope, path),
        }
    }
}
