//! Follows a crate's modules, as rustc does, to each macro call.
//!
//! It walks tokens, not items, so it also sees into function bodies and macros such as `cfg_if!`.

use std::collections::HashSet;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fsm_core::tokens::{as_group, contents, is_punct, plain_name};
use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use super::attributes::Attributes;
use super::calls::{Calls, MacroCall};
use super::packages::Crate;
use super::source::Source;
use super::{Call, Gap, Inventory, gaps, include};
use crate::report::warn;

/// Searches these crates. Paths are shown from `workspace`.
pub fn walk(workspace: &Path, crates: &[Crate]) -> Inventory {
    let workspace = workspace.canonicalize().unwrap_or_else(|_| workspace.to_owned());
    let mut walker = Walker { workspace, ..Walker::default() };
    for target in crates {
        let context = Context { target, path: vec![target.name.clone()], may_be_off: false };
        walker.file(&target.root, Role::OwnsFolder, context);
    }
    take(&mut walker.calls).sort_into(&mut walker.inventory);
    for file in gaps::strays(crates, &walker.seen) {
        walker.inventory.gaps.push(Gap::Stray(walker.shown(&file)));
    }
    walker.inventory
}

#[derive(Default)]
struct Walker {
    workspace: PathBuf,
    seen: HashSet<PathBuf>,
    calls: Calls,
    inventory: Inventory,
}

/// What a file takes over from the place that names it.
#[derive(Clone)]
struct Context<'c> {
    target: &'c Crate,
    /// The crate, then the modules and functions around this point.
    path: Vec<String>,
    /// A `cfg` or a macro may drop this code, and then the files that it names need not exist.
    may_be_off: bool,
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
}

impl Walker {
    fn shown(&self, file: &Path) -> String {
        file.strip_prefix(&self.workspace).unwrap_or(file).display().to_string()
    }

    fn file(&mut self, file: &Path, role: Role, context: Context) {
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        if !self.seen.insert(real.clone()) {
            return;
        }
        let Some((source, tokens)) = Source::read(&real, self.shown(&real)) else {
            self.inventory.skipped_files += 1;
            return;
        };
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
        match tokens {
            [Punct(hash), Group(brackets), ..] if hash.as_char() == '#' => {
                attributes.read(brackets);
                2
            }
            [Ident(word), Punct(_), Ident(_), Group(body), ..] if word == "macro_rules" => {
                self.tokens(&contents(body), Scope { in_macro_rules: true, ..scope.clone() });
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
                self.inline_module(name, &contents(body), attributes, scope.under(attributes));
                3
            }
            [Ident(word), Ident(name), end, ..] if word == "mod" && is_punct(Some(end), ';') => {
                self.module(name, attributes, scope.under(attributes));
                3
            }
            [Ident(word), rest @ ..] if word == "use" && !is_punct(rest.first(), '<') => {
                let tree = rest.split(|token| is_punct(Some(token), ';')).next();
                self.calls.read_import(tree.unwrap_or(rest), &scope.source);
                1
            }
            [Ident(word), Ident(name), ..] if word == "fn" => {
                item.function = Some(name);
                2
            }
            [Group(group), ..] => {
                let mut inner = scope.under(attributes);
                if group.delimiter() == Delimiter::Brace {
                    inner.enter_braces(item.function);
                }
                self.tokens(&contents(group), inner);
                1
            }
            _ => 1,
        }
    }

    fn macro_call(&mut self, name: &Ident, input: &Group, mut scope: Scope) {
        const QUOTING: [&str; 4] = ["parse_quote", "quote", "quote_spanned", "stringify"];
        if name == "include" {
            self.include(name, input, scope);
        } else if !QUOTING.iter().any(|quoting| name == quoting) {
            self.calls.calls.push(MacroCall {
                name: plain_name(name),
                call: scope.call(name),
                input: input.clone(),
                path: scope.context.path.clone(),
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

    fn inline_module(
        &mut self,
        name: &Ident,
        body: &[TokenTree],
        attributes: &mut Attributes,
        mut scope: Scope,
    ) {
        attributes.read_inner(body);
        scope.context.path.push(plain_name(name));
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
        scope.context.path.push(plain_name(name));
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

impl Scope<'_> {
    /// The scope of an item with these attributes.
    fn under(&self, attributes: &Attributes) -> Self {
        let mut inner = self.clone();
        inner.context.may_be_off |= attributes.has_cfg;
        inner
    }

    fn enter_braces(&mut self, function: Option<&Ident>) {
        self.context.path.extend(function.map(plain_name));
        // In a block, rustc forgets the folder that `name.rs` gives its modules. A macro's own
        // braces, such as those of `cfg_if!`, are no block.
        if function.is_some() || !self.in_macro_input {
            self.module_folder.clone_from(&self.path_folder);
        }
    }

    fn call(&self, name: &Ident) -> Call {
        Call { source: self.source.clone(), span: name.span() }
    }
}
