//! Follows a crate's modules, as rustc does, to each macro call.
//!
//! It walks tokens, not items, so it also sees into function bodies and macros such as `cfg_if!`.

use std::collections::HashMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fsm_core::tokens::{as_group, contents, is_punct, plain_name};
use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use super::attributes::Attributes;
use super::calls::{Calls, MacroCall, QUOTING};
use super::files::{SourceFile, Sources};
use super::names::ScopeId;
use super::packages::Crate;
use super::source::Source;
use super::{Call, Gap, Inventory, gaps, include};
use crate::report::warn;

/// Searches `crates`, and `libraries` if they may have sub-machines. Paths are shown from `workspace`.
pub fn walk(workspace: &Path, crates: &[Crate], libraries: &[Crate]) -> Inventory {
    let workspace = workspace.canonicalize().unwrap_or_else(|_| workspace.to_owned());
    let mut walker = Walker { workspace, ..Walker::default() };
    walker.crates(crates);
    for file in gaps::strays(crates, |file| walker.seen.contains_key(file)) {
        walker.inventory.gaps.push(Gap::Stray(walker.shown(&file)));
    }
    if walker.inventory.machines.iter().any(|it| !it.machine.chart.sub_machines.is_empty()) {
        walker.libraries(libraries);
    }
    let manifests = crates.iter().map(|it| it.package.join("Cargo.toml"));
    walker.inventory.files = walker.seen.into_keys().chain(manifests).collect();
    walker.inventory
}

/// The files of `crates`. No machine is compiled.
pub fn sources(workspace: &Path, crates: &[Crate]) -> Sources {
    let workspace = workspace.canonicalize().unwrap_or_else(|_| workspace.to_owned());
    let mut walker = Walker { workspace, ..Walker::default() };
    walker.roots(crates);
    let strays = gaps::strays(crates, |file| walker.seen.contains_key(file));
    Sources {
        strays: strays.iter().map(|file| walker.shown(file)).collect(),
        aliases: walker.calls.aliases(),
        files: walker.files,
        skipped_files: walker.inventory.skipped_files,
    }
}

#[derive(Default)]
struct Walker {
    workspace: PathBuf,
    /// Each file, and the scope that its items are in.
    seen: HashMap<PathBuf, ScopeId>,
    /// Those that may be formatted.
    files: Vec<SourceFile>,
    calls: Calls,
    inventory: Inventory,
}

/// What a file takes over from the place that names it.
#[derive(Clone)]
struct Context<'c> {
    target: &'c Crate,
    /// The crate, then the modules and functions around this point.
    path: Vec<String>,
    /// The module or block that declares the names at this point.
    names: ScopeId,
    /// A `cfg` or a macro may drop this code, and then the files that it names need not exist.
    may_be_off: bool,
    skips_formatting: bool,
}

#[derive(Clone)]
struct Scope<'c> {
    context: Context<'c>,
    source: Rc<Source>,
    /// What `include!` is relative to.
    file_folder: PathBuf,
    /// What `#[path]` is relative to.
    path_folder: PathBuf,
    /// Where `mod name;` looks.
    module_folder: PathBuf,
    in_macro_input: bool,
    in_macro_rules: bool,
}

/// How a file was reached, which decides where its modules are.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A crate's root, a `mod.rs` or a `#[path]`: its modules are beside it.
    OwnsFolder,
    /// `name.rs`: its modules are in `name/`.
    Plain,
    Included,
}

/// What has been read of an item whose end is still to come.
#[derive(Default)]
struct Item<'t> {
    attributes: Attributes,
    function: Option<&'t Ident>,
    is_public: bool,
}

impl Walker {
    fn crates(&mut self, crates: &[Crate]) {
        self.roots(crates);
        take(&mut self.calls).sort_into(&mut self.inventory);
    }

    fn roots(&mut self, crates: &[Crate]) {
        for target in crates {
            let dependencies = target.dependencies.clone();
            let names = self.inventory.names.add_crate(target.library_of.as_deref(), dependencies);
            let path = vec![target.name.clone()];
            self.file(
                &target.root,
                Role::OwnsFolder,
                Context { target, path, names, may_be_off: false, skips_formatting: false },
            );
        }
    }

    /// Nobody asked for these, so what is amiss in them fails nothing.
    fn libraries(&mut self, libraries: &[Crate]) {
        let chosen = self.inventory.machines.len();
        let wrecks = take(&mut self.inventory.wrecks);
        let gaps = take(&mut self.inventory.gaps);
        let skipped_files = self.inventory.skipped_files;
        self.crates(libraries);
        let library_machines = self.inventory.machines.split_off(chosen);
        self.inventory = Inventory {
            wrecks,
            gaps,
            skipped_files,
            library_machines,
            ..take(&mut self.inventory)
        };
    }

    fn shown(&self, file: &Path) -> String {
        file.strip_prefix(&self.workspace).unwrap_or(file).display().to_string()
    }

    fn file(&mut self, file: &Path, role: Role, context: Context) {
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        if let Some(&first) = self.seen.get(&real) {
            return self.inventory.names.share(context.names, first);
        }
        self.seen.insert(real.clone(), context.names);
        let Some((source, tokens)) = Source::read(&real, self.shown(&real)) else {
            self.inventory.skipped_files += 1;
            return;
        };
        if !context.skips_formatting {
            self.files.push(SourceFile {
                path: source.path.clone(),
                file: real,
                edition: Some(context.target.edition),
                is_included: role == Role::Included,
            });
        }
        // An included file may be an expression, and syn refuses some of the older editions' syntax.
        if role != Role::Included && context.target.is_modern {
            source.check_syntax(&tokens);
        }
        let folder = file.parent().unwrap_or(file).to_owned();
        let scope = Scope {
            context,
            source: Rc::new(source),
            module_folder: if role == Role::Plain {
                file.with_extension("")
            } else {
                folder.clone()
            },
            path_folder: folder.clone(),
            file_folder: folder,
            in_macro_input: false,
            in_macro_rules: false,
        };
        self.tokens(&Vec::from_iter(tokens), scope);
    }

    fn tokens(&mut self, mut tokens: &[TokenTree], mut scope: Scope) {
        let mut inner = Attributes::default();
        inner.read_inner(tokens);
        scope.context.may_be_off |= inner.has_cfg;
        scope.context.skips_formatting |= inner.skips_formatting;
        let mut item = Item::default();
        while !tokens.is_empty() {
            let (read, rest) = tokens.split_at(self.step(tokens, &mut item, &scope));
            if is_punct(read.last(), ';') || as_group(read.last(), Delimiter::Brace).is_some() {
                item = Item::default();
            }
            tokens = rest;
        }
    }

    /// Reads the start of `tokens`, and says how many that took.
    fn step<'t>(&mut self, tokens: &'t [TokenTree], item: &mut Item<'t>, scope: &Scope) -> usize {
        use TokenTree::{Group, Ident, Punct};
        let attributes = &mut item.attributes;
        let is_public = item.is_public;
        let here = scope.context.names;
        match tokens {
            [Punct(hash), Group(brackets), ..] if hash.as_char() == '#' => {
                attributes.read(brackets);
                2
            }
            [Ident(word), Punct(_), Ident(_), Group(body), ..] if word == "macro_rules" => {
                let mut inner = Scope { in_macro_rules: true, ..scope.clone() };
                inner.context.names = self.inventory.names.add_block(here);
                self.tokens(&contents(body), inner);
                4
            }
            [Ident(name), Punct(bang), Group(input), ..] if bang.as_char() == '!' => {
                self.macro_call(name, input, scope.under(attributes));
                3
            }
            [Ident(word), ..] if word == "mod" && scope.in_macro_rules => {
                // Without a `#[path]` its file is near the crate's root, and is noted as a stray.
                if attributes.has_firm_path || !attributes.paths.is_empty() {
                    self.inventory.gaps.push(Gap::UnknownFile(scope.call(word)));
                }
                1
            }
            [Ident(word), Ident(name), Group(body), ..] if word == "mod" => {
                let inner = self.enter_module(name, is_public, scope.under(attributes));
                self.inline_module(name, &contents(body), attributes, inner);
                3
            }
            [Ident(word), Ident(name), end, ..] if word == "mod" && is_punct(Some(end), ';') => {
                let inner = self.enter_module(name, is_public, scope.under(attributes));
                self.module(name, attributes, inner);
                3
            }
            [Ident(word), rest @ ..] if word == "use" && !is_punct(rest.first(), '<') => {
                self.calls.read_import(statement(rest), &scope.source);
                self.inventory.names.read_import(here, statement(rest), is_public);
                1
            }
            [Ident(word), rest @ ..] if word == "type" => {
                self.inventory.names.read_alias(here, statement(rest), is_public);
                1
            }
            [Ident(word), Ident(kind), rest @ ..] if word == "extern" && kind == "crate" => {
                self.inventory.names.read_extern_crate(here, statement(rest), is_public);
                2
            }
            [Ident(word), ..] if word == "pub" => {
                item.is_public = true;
                1
            }
            [Ident(word), Ident(name), ..] if word == "fn" => {
                item.function = Some(name);
                2
            }
            [Group(group), ..] => {
                let mut inner = scope.under(attributes);
                if group.delimiter() == Delimiter::Brace {
                    self.enter_braces(item.function, &mut inner);
                }
                self.tokens(&contents(group), inner);
                1
            }
            _ => 1,
        }
    }

    fn macro_call(&mut self, name: &Ident, input: &Group, mut scope: Scope) {
        if name == "include" {
            self.include(name, input, scope);
        } else if !QUOTING.iter().any(|quoting| name == quoting) {
            self.calls.calls.push(MacroCall {
                name: plain_name(name),
                call: scope.call(name),
                input: input.clone(),
                path: scope.context.path.clone(),
                scope: scope.context.names,
                in_macro_rules: scope.in_macro_rules,
                switches: scope.context.target.switches.clone(),
            });
            scope.in_macro_input = true;
            scope.context.may_be_off = true;
            self.tokens(&contents(input), scope);
        }
    }

    fn include(&mut self, name: &Ident, input: &Group, scope: Scope) {
        // In `macro_rules!`, the path starts from the file that calls the macro.
        let path = include::path(input.stream(), &scope.context.target.package)
            .filter(|_| !scope.in_macro_rules);
        let Some(file) = path.map(|path| scope.file_folder.join(path)) else {
            return self.inventory.gaps.push(Gap::UnknownFile(scope.call(name)));
        };
        if file.exists() || !scope.context.may_be_off {
            self.file(&file, Role::Included, scope.context);
        }
    }

    fn enter_module<'c>(
        &mut self,
        name: &Ident,
        is_public: bool,
        mut scope: Scope<'c>,
    ) -> Scope<'c> {
        let Context { path, names, .. } = &mut scope.context;
        path.push(plain_name(name));
        *names = self.inventory.names.add_module(*names, plain_name(name), is_public);
        scope
    }

    fn enter_braces(&mut self, function: Option<&Ident>, scope: &mut Scope) {
        scope.context.path.extend(function.map(plain_name));
        // A macro's own braces, such as those of `cfg_if!`, are no block.
        if function.is_some() || !scope.in_macro_input {
            // In a block, rustc forgets the folder that `name.rs` gives its modules.
            scope.module_folder.clone_from(&scope.path_folder);
            scope.context.names = self.inventory.names.add_block(scope.context.names);
        }
    }

    fn inline_module(
        &mut self,
        name: &Ident,
        body: &[TokenTree],
        attributes: &mut Attributes,
        mut scope: Scope,
    ) {
        attributes.read_inner(body);
        // Which `cfg_attr` applies is unknown, so the folder may be the wrong one.
        scope.context.may_be_off |= !attributes.paths.is_empty() && !attributes.has_firm_path;
        scope.module_folder = match attributes.paths.first() {
            Some(path) => scope.path_folder.join(path),
            None => scope.module_folder.join(plain_name(name)),
        };
        scope.path_folder.clone_from(&scope.module_folder);
        self.tokens(body, scope);
    }

    /// Follows every file that the module could have.
    fn module(&mut self, name: &Ident, attributes: &Attributes, mut scope: Scope) {
        let paths = attributes.paths.iter().map(|path| scope.path_folder.join(path));
        let mut files: Vec<_> = paths.map(|path| (path, Role::OwnsFolder)).collect();
        if !attributes.has_firm_path {
            let usual = scope.module_folder.join(plain_name(name));
            files.push((usual.with_extension("rs"), Role::Plain));
            files.push((usual.join("mod.rs"), Role::OwnsFolder));
        }
        files.retain(|(file, _)| file.is_file());
        scope.context.may_be_off |= attributes.paths.len() > usize::from(attributes.has_firm_path);
        if files.is_empty() && !scope.context.may_be_off {
            let path = &scope.source.path;
            let line = name.span().start().line;
            warn(format!("skipped the module `{name}` of {path}:{line}, whose file is missing"));
            self.inventory.skipped_files += 1;
        }
        for (file, role) in files {
            self.file(&file, role, scope.context.clone());
        }
    }
}

/// What comes before the next `;`.
fn statement(tokens: &[TokenTree]) -> &[TokenTree] {
    tokens.split(|token| is_punct(Some(token), ';')).next().unwrap_or(tokens)
}

impl Scope<'_> {
    /// The scope of an item with these attributes.
    fn under(&self, attributes: &Attributes) -> Self {
        let mut inner = self.clone();
        inner.context.may_be_off |= attributes.has_cfg;
        inner.context.skips_formatting |= attributes.skips_formatting;
        inner
    }

    fn call(&self, name: &Ident) -> Call {
        Call { source: self.source.clone(), span: name.span() }
    }
}
