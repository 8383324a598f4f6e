//! What each module and block declares and imports.

mod lookup;

use std::cell::OnceCell;
use std::collections::HashMap;

use fsm_core::tokens::{is_punct, operator, plain_name};
use proc_macro2::TokenTree;
use syn::UseTree;

/// A module, or a block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId(usize);

#[derive(Default)]
pub struct Names {
    scopes: Vec<Scope>,
    /// The root of each library, by its package's name.
    libraries: HashMap<String, ScopeId>,
    /// Worked out at the first look-up, when all has been read.
    glob_sources: OnceCell<lookup::GlobSources>,
}

#[derive(Default)]
struct Scope {
    parent: Option<ScopeId>,
    is_block: bool,
    /// A name has several meanings where `#[cfg]` picks one.
    items: HashMap<String, Vec<Item>>,
    globs: Vec<Item>,
    /// In a crate's root: the package of each crate that it can name, if that is in the workspace.
    crates: HashMap<String, Option<String>>,
}

struct Item {
    meaning: Meaning,
    is_public: bool,
}

enum Meaning {
    Known(Target),
    Path(TypePath),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Module(ScopeId),
    /// By its `Found::number`.
    Machine(usize),
    /// Something in this crate, which is not in the workspace.
    Foreign(String),
}

/// A path without its generic arguments.
#[derive(Clone, Default)]
pub struct TypePath {
    /// Whether it starts with `::`.
    is_global: bool,
    pub names: Vec<String>,
}

impl TypePath {
    /// `None` for a type that is no plain path.
    pub fn parse(tokens: &[TokenTree]) -> Option<Self> {
        let path: syn::Path = syn::parse2(tokens.iter().cloned().collect()).ok()?;
        let names = path.segments.iter().map(|segment| plain_name(&segment.ident)).collect();
        Some(Self { is_global: path.leading_colon.is_some(), names })
    }
}

impl Names {
    pub fn add_crate(
        &mut self,
        library_of: Option<&str>,
        crates: HashMap<String, Option<String>>,
    ) -> ScopeId {
        let root = self.add(Scope { crates, ..Scope::default() });
        self.libraries.extend(library_of.map(|package| (package.to_owned(), root)));
        root
    }

    pub fn add_module(&mut self, parent: ScopeId, name: String, is_public: bool) -> ScopeId {
        let module = self.add(Scope { parent: Some(parent), ..Scope::default() });
        self.declare(parent, name, Target::Module(module), is_public);
        module
    }

    pub fn add_block(&mut self, parent: ScopeId) -> ScopeId {
        self.add(Scope { parent: Some(parent), is_block: true, ..Scope::default() })
    }

    fn add(&mut self, scope: Scope) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() - 1)
    }

    pub fn declare(&mut self, scope: ScopeId, name: String, target: Target, is_public: bool) {
        self.define(scope, name, Meaning::Known(target), is_public);
    }

    fn define(&mut self, scope: ScopeId, name: String, meaning: Meaning, is_public: bool) {
        self.scopes[scope.0].items.entry(name).or_default().push(Item { meaning, is_public });
    }

    /// `scope` has a file that was read as part of `first`.
    pub fn share(&mut self, scope: ScopeId, first: ScopeId) {
        let meaning = Meaning::Known(Target::Module(first));
        self.scopes[scope.0].globs.push(Item { meaning, is_public: true });
    }

    /// Takes note of what stands between `use` and `;`.
    pub fn read_import(&mut self, scope: ScopeId, tokens: &[TokenTree], is_public: bool) {
        let is_global = operator(tokens) == "::";
        let tree = tokens.iter().skip(if is_global { 2 } else { 0 }).cloned().collect();
        if let Ok(tree) = syn::parse2(tree) {
            self.import(scope, &tree, TypePath { is_global, names: Vec::new() }, is_public);
        }
    }

    fn import(&mut self, scope: ScopeId, tree: &UseTree, mut path: TypePath, is_public: bool) {
        let (last, new_name) = match tree {
            UseTree::Path(step) => {
                path.names.push(plain_name(&step.ident));
                return self.import(scope, &step.tree, path, is_public);
            }
            UseTree::Group(group) => {
                let trees = group.items.iter();
                return trees.for_each(|tree| self.import(scope, tree, path.clone(), is_public));
            }
            UseTree::Glob(_) => {
                let meaning = Meaning::Path(path);
                return self.scopes[scope.0].globs.push(Item { meaning, is_public });
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(plain_name(&rename.rename))),
        };
        if last != "self" || path.names.is_empty() {
            path.names.push(plain_name(last));
        }
        if let Some(name) = new_name.or_else(|| path.names.last().cloned()) {
            self.define(scope, name, Meaning::Path(path), is_public);
        }
    }

    /// Takes note of what stands between `type` and `;`.
    pub fn read_alias(&mut self, scope: ScopeId, tokens: &[TokenTree], is_public: bool) {
        let [TokenTree::Ident(name), rest @ ..] = tokens else { return };
        // Before the alias's own `=` come those of its parameters' defaults.
        let mut values = (0..rest.len()).filter(|&at| is_punct(rest.get(at), '='));
        let path = values.find_map(|at| TypePath::parse(&rest[at + 1..])).unwrap_or_default();
        self.define(scope, plain_name(name), Meaning::Path(path), is_public);
    }

    /// Takes note of what stands between `extern crate` and `;`.
    pub fn read_extern_crate(&mut self, scope: ScopeId, tokens: &[TokenTree], is_public: bool) {
        let [TokenTree::Ident(old), _, TokenTree::Ident(new)] = tokens else { return };
        let path = match old == "self" {
            true => TypePath { is_global: false, names: vec!["crate".to_owned()] },
            false => TypePath { is_global: true, names: vec![plain_name(old)] },
        };
        self.define(scope, plain_name(new), Meaning::Path(path), is_public);
    }

    /// `scope`, and those around it.
    fn lineage(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scopes[scope.0].parent)
    }

    fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.lineage(scope).find(|it| !self.scopes[it.0].is_block).unwrap_or(scope)
    }

    fn root_of(&self, scope: ScopeId) -> ScopeId {
        self.lineage(scope).last().unwrap_or(scope)
    }

    fn dependency(&self, scope: ScopeId, name: &str) -> Option<Target> {
        let package = self.scopes[self.root_of(scope).0].crates.get(name)?;
        let root = package.as_ref().and_then(|package| self.libraries.get(package));
        Some(root.map_or_else(|| Target::Foreign(name.to_owned()), |&root| Target::Module(root)))
    }
}
