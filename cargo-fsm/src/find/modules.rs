//! Follows a crate's modules, as rustc does, to each `fsm!` call.
//!
//! It walks tokens, not items, so it also sees into function bodies and macros such as `cfg_if!`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fsm_core::tokens::{as_group, is_punct, is_word, plain_name};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::packages::Crate;
use super::source::Source;
use super::{Call, Inventory};
use crate::report::warn;

pub struct Walker {
    /// Paths are shown from here.
    workspace: PathBuf,
    seen: HashSet<PathBuf>,
    /// What `fsm` is called: by that name, and by those of each `use … fsm as …` so far.
    macro_names: Vec<String>,
    pub inventory: Inventory,
}

#[derive(Clone)]
struct Scope {
    source: Rc<Source>,
    /// The crate, then the modules and functions around this point.
    path: Vec<String>,
    /// What `include!` is relative to.
    file_folder: PathBuf,
    /// What `#[path]` is relative to.
    path_folder: PathBuf,
    /// Where `mod name;` looks.
    module_folder: PathBuf,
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

impl Walker {
    pub fn new(workspace: PathBuf) -> Self {
        let workspace = workspace.canonicalize().unwrap_or(workspace);
        let (seen, inventory) = Default::default();
        Self { workspace, seen, macro_names: vec!["fsm".to_owned()], inventory }
    }

    pub fn walk_crate(&mut self, target: &Crate) {
        self.macro_names.truncate(1);
        self.file(&target.root, Role::OwnsFolder, vec![target.name.clone()]);
    }

    fn file(&mut self, file: &Path, role: Role, path: Vec<String>) {
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let shown = real.strip_prefix(&self.workspace).unwrap_or(&real).display().to_string();
        if !self.seen.insert(real.clone()) {
            return;
        }
        let Some((source, tokens)) = Source::read(&real, shown, role != Role::Included) else {
            self.inventory.skipped_files += 1;
            return;
        };
        let folder = file.parent().unwrap_or(file).to_owned();
        let scope = Scope {
            source: Rc::new(source),
            path,
            module_folder: if role == Role::Plain {
                file.with_extension("")
            } else {
                folder.clone()
            },
            path_folder: folder.clone(),
            file_folder: folder,
            in_macro_rules: false,
        };
        self.tokens(tokens, &scope);
    }

    fn tokens(&mut self, tokens: TokenStream, scope: &Scope) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let (mut at, mut function) = (0, None);
        while at < tokens.len() {
            use TokenTree::{Group, Ident, Punct};
            at += match &tokens[at..] {
                [Ident(word), Punct(_), Ident(_), Group(body), ..] if word == "macro_rules" => {
                    self.tokens(body.stream(), &Scope { in_macro_rules: true, ..scope.clone() });
                    4
                }
                [Ident(name), Punct(bang), Group(input), ..] if bang.as_char() == '!' => {
                    self.macro_call(name, input, scope);
                    3
                }
                [Ident(word), Ident(name), body, ..] if word == "mod" && !scope.in_macro_rules => {
                    self.module(name, attributes_ending(&tokens[..at]), body, scope);
                    3
                }
                [Ident(name), Ident(word), Ident(alias), ..] if name == "fsm" && word == "as" => {
                    self.macro_names.push(alias.to_string());
                    3
                }
                [Ident(word), Ident(name), ..] if word == "fn" => {
                    function = Some(name);
                    2
                }
                [Group(group), ..] => {
                    match function.take_if(|_| group.delimiter() == Delimiter::Brace) {
                        Some(name) => self.tokens(group.stream(), &scope.inside(name)),
                        None => self.tokens(group.stream(), scope),
                    }
                    1
                }
                _ => {
                    function.take_if(|_| is_punct(tokens.get(at), ';'));
                    1
                }
            };
        }
    }

    fn macro_call(&mut self, name: &Ident, input: &Group, scope: &Scope) {
        const QUOTING: [&str; 4] = ["parse_quote", "quote", "quote_spanned", "stringify"];
        if self.macro_names.iter().any(|known| name == known) {
            let call = Call { source: scope.source.clone(), span: name.span() };
            if scope.in_macro_rules {
                self.inventory.templates.push(call);
            } else {
                self.inventory.add(call, &scope.path, input);
            }
        } else if name == "include" {
            if let (Ok(file), false) =
                (syn::parse2::<syn::LitStr>(input.stream()), scope.in_macro_rules)
            {
                self.file(
                    &scope.file_folder.join(file.value()),
                    Role::Included,
                    scope.path.clone(),
                );
            }
        } else if !QUOTING.iter().any(|quoting| name == quoting) {
            self.tokens(input.stream(), scope);
        }
    }

    fn module(&mut self, name: &Ident, attributes: TokenStream, body: &TokenTree, scope: &Scope) {
        let (mut inner, mut paths) = (scope.inside(name), Vec::new());
        let mut is_conditional = false;
        read_attributes(attributes, &mut paths, &mut is_conditional);
        let paths = paths.iter().map(|path| scope.path_folder.join(path));
        let usual = scope.module_folder.join(plain_name(name));
        if let Some(body) = as_group(Some(body), Delimiter::Brace) {
            inner.module_folder = paths.into_iter().next().unwrap_or(usual);
            inner.path_folder.clone_from(&inner.module_folder);
            return self.tokens(body.stream(), &inner);
        }
        let mut files: Vec<_> = paths.map(|path| (path, Role::OwnsFolder)).collect();
        if files.is_empty() || is_conditional {
            files.push((usual.with_extension("rs"), Role::Plain));
            files.push((usual.join("mod.rs"), Role::OwnsFolder));
        }
        files.retain(|(file, _)| file.is_file());
        if files.is_empty() && !is_conditional && is_punct(Some(body), ';') {
            let (path, line) = (&scope.source.path, name.span().start().line);
            warn(format!("skipped the module `{name}` of {path}:{line}, whose file is missing"));
            self.inventory.skipped_files += 1;
        }
        for (file, role) in files {
            self.file(&file, role, inner.path.clone());
        }
    }
}

impl Scope {
    fn inside(&self, name: &Ident) -> Self {
        let mut inner = self.clone();
        inner.path.push(plain_name(name));
        inner
    }
}

/// The attributes and the visibility with which `tokens` end.
fn attributes_ending(tokens: &[TokenTree]) -> TokenStream {
    let belongs = |token: &&TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() != Delimiter::Brace,
        _ => is_punct(Some(token), '#') || is_word(Some(token), "pub"),
    };
    tokens.iter().rev().take_while(belongs).cloned().collect()
}

/// Finds each `path = "…"`, also inside `cfg_attr`. Conditions are not evaluated: all are followed.
fn read_attributes(attributes: TokenStream, paths: &mut Vec<String>, is_conditional: &mut bool) {
    let tokens: Vec<_> = attributes.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        match (token, tokens.get(at + 2)) {
            (TokenTree::Group(group), _) => read_attributes(group.stream(), paths, is_conditional),
            (TokenTree::Ident(word), _) if word == "cfg" || word == "cfg_attr" => {
                *is_conditional = true;
            }
            (TokenTree::Ident(word), Some(value)) if word == "path" => {
                paths.extend(syn::parse2(value.clone().into()).as_ref().map(syn::LitStr::value));
            }
            _ => {}
        }
    }
}
