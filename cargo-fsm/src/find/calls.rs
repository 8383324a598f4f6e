//! Tells which macro calls are calls of `fsm!`, under whatever name.

use std::collections::HashSet;
use std::rc::Rc;

use fsm_core::tokens::{as_group, contents, is_word, plain_name};
use proc_macro2::{Delimiter, Group, TokenTree};

use super::names::ScopeId;
use super::source::Source;
use super::{Call, Gap, Inventory};

/// The macros whose input is not compiled where it stands.
pub const QUOTING: [&str; 4] = ["parse_quote", "quote", "quote_spanned", "stringify"];

/// Every macro call and every `use … as …`. A name may be imported after its use, or in another
/// file, so no call is judged until all are known.
#[derive(Default)]
pub struct Calls {
    pub calls: Vec<MacroCall>,
    renames: Vec<Rename>,
}

pub struct MacroCall {
    pub name: String,
    pub call: Call,
    pub input: Group,
    /// The crate, then the modules and functions around it.
    pub path: Vec<String>,
    pub scope: ScopeId,
    pub in_macro_rules: bool,
    pub switches: Option<Vec<String>>,
}

struct Rename {
    old: String,
    new: String,
    source: Rc<Source>,
}

impl Calls {
    /// Takes note of what follows a `use`.
    pub fn read_import(&mut self, tree: &[TokenTree], source: &Rc<Source>) {
        for (at, token) in tree.iter().enumerate() {
            match (token, &tree[at + 1..]) {
                (TokenTree::Group(list), _) => self.read_import(&contents(list), source),
                (TokenTree::Ident(old), [word, TokenTree::Ident(new), ..])
                    if is_word(Some(word), "as") =>
                {
                    let source = source.clone();
                    self.renames.push(Rename {
                        old: plain_name(old),
                        new: plain_name(new),
                        source,
                    });
                }
                _ => {}
            }
        }
    }

    /// The other names that the macro is given.
    pub fn aliases(&self) -> HashSet<String> {
        aliases(&self.renames).into_iter().map(|alias| alias.new.clone()).collect()
    }

    pub fn sort_into(self, inventory: &mut Inventory) {
        let aliases = aliases(&self.renames);
        for whole in self.calls {
            let MacroCall { name, call, .. } = &whole;
            let has_machine = reads_as_machine(&whole.input);
            // In another file, the same name may be another macro's.
            let is_meant = |alias: &&Rename| {
                alias.new == *name && (has_machine || Rc::ptr_eq(&alias.source, &call.source))
            };
            let is_ours = name == "fsm" || aliases.iter().any(is_meant);
            match (is_ours, whole.in_macro_rules) {
                (true, false) => inventory.add(whole),
                (true, true) => inventory.gaps.push(Gap::Template(whole.call)),
                (false, _) if has_machine => inventory.gaps.push(Gap::OtherMacro(whole.call)),
                (false, _) => {}
            }
        }
    }
}

/// The renames that lead back to `fsm`, in any number of steps.
fn aliases(renames: &[Rename]) -> Vec<&Rename> {
    let mut names = HashSet::from(["fsm"]);
    loop {
        let known = names.len();
        let aliases: Vec<_> = renames.iter().filter(|it| names.contains(&*it.old)).collect();
        names.extend(aliases.iter().map(|it| &*it.new));
        if names.len() == known {
            return aliases;
        }
    }
}

/// Whether a macro's input has `machine`, and later a body in which a state is declared.
pub fn reads_as_machine(input: &Group) -> bool {
    let has_state = |body: &Group| contents(body).iter().any(|it| is_word(Some(it), "state"));
    let mut tokens = input.stream().into_iter();
    tokens.any(|it| is_word(Some(&it), "machine"))
        && tokens.any(|it| as_group(Some(&it), Delimiter::Brace).is_some_and(has_state))
}
