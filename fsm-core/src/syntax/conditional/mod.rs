//! Takes out of a machine's tokens what `#[cfg]` switches off, so that the parser never sees it.

mod extent;
mod predicate;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use self::extent::List;
pub use self::predicate::Switch;
use super::brackets;
use super::meta::Meta;
use super::tree::Tokens;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::{Compilation, limits, tokens};

/// The tokens of each machine in the input. It is `None` if no `cfg` can be among them.
pub fn machines(input: &TokenStream) -> Option<Vec<TokenStream>> {
    // The compiler prints tokens much faster than a macro can walk them.
    if !input.to_string().contains("cfg") {
        return None;
    }
    // The parser reports brackets that are too deep to recurse into.
    let all = tokens::unwrap_fragments(brackets::open(input.clone()).ok()?.tokens);
    let mut machines = Vec::new();
    let mut rest = &all[..];
    while !rest.is_empty() {
        let (machine, later) = rest.split_at(List::Machines.first_len(rest));
        machines.push(machine.iter().cloned().collect());
        rest = later;
    }
    Some(machines)
}

/// One machine, as one build sees it.
#[derive(Default)]
pub struct Configured {
    /// Empty if the machine itself is switched off.
    pub tokens: TokenStream,
    /// Whether the chart depends on a predicate. A `#[cfg]` on the whole machine doesn't count.
    pub is_conditional: bool,
    /// The options that the predicates test, in written order. Only [`everything`] finds them all.
    pub switches: Vec<Switch>,
    /// Set on passing the limit to those.
    pub refusal: Option<Diagnostic>,
    mistakes: Vec<Diagnostic>,
    /// Where something was taken out.
    pub gaps: Vec<Location>,
    /// The names of the switches that are on. Without them, every predicate holds.
    on: Option<Vec<String>>,
    kept_names: Vec<String>,
    removed_names: Vec<String>,
}

/// The machine with all of its items, whatever their predicates.
pub fn everything(machine: &TokenStream) -> Configured {
    Configured::default().read(machine)
}

/// The machine in a build where the switches with these names are on, and no others.
pub fn configure(machine: &TokenStream, on: Vec<String>) -> Configured {
    Configured { on: Some(on), ..Configured::default() }.read(machine)
}

impl Configured {
    fn read(mut self, machine: &TokenStream) -> Self {
        let written = tokens::unwrap_fragments(machine.clone());
        self.tokens = match self.list(&written, List::Machines, true) {
            Some(changed) => changed.into_iter().collect(),
            None => machine.clone(),
        };
        self
    }

    /// Adds to the reports on this build what only the `whole` machine can tell.
    pub fn revise(&self, whole: &Self, compilation: &mut Compilation) {
        for machine in &mut compilation.machines {
            for report in &mut machine.diagnostics {
                self.explain(report);
            }
        }
        let mut mistakes = whole.mistakes.clone();
        // An item that lacks its `;` would silently take the next one away with it. So what is
        // switched off must parse, as in Rust.
        if mistakes.is_empty() && !self.gaps.is_empty() {
            mistakes = whole.syntax_mistakes();
            // Those that are switched on have been reported.
            if !mistakes.is_empty() && !self.syntax_mistakes().is_empty() {
                return;
            }
        }
        mistakes.truncate(limits::DIAGNOSTICS);
        compilation.diagnostics.append(&mut mistakes);
    }

    fn syntax_mistakes(&self) -> Vec<Diagnostic> {
        let mut mistakes = Vec::new();
        for (_, diagnostics) in super::parse(self.tokens.clone()) {
            mistakes.append(&mut diagnostics.into_vec());
        }
        mistakes.retain(|report| report.severity == Severity::Error);
        mistakes
    }

    /// Adds the reason to an error about a name that is switched off.
    fn explain(&self, report: &mut Diagnostic) {
        for name in report.message.split('`').skip(1).step_by(2) {
            let is_among = |names: &[String]| names.iter().any(|it| it == name);
            if is_among(&self.removed_names) && !is_among(&self.kept_names) {
                report.notes.push(format!("a `#[cfg]` switches `{name}` off in this build"));
                report.help =
                    Some(format!("put the same `#[cfg]` on each item that names `{name}`"));
                return;
            }
        }
    }

    /// What is left of a list, unless that is all of it. One that isn't live is read for its names.
    fn list(&mut self, mut rest: &[TokenTree], list: List, is_live: bool) -> Option<Tokens> {
        let mut kept = Vec::new();
        let mut has_changed = false;
        while !rest.is_empty() && self.refusal.is_none() {
            let start = kept.len();
            let first = rest[0].span();
            let mut is_on = is_live;
            let mut condition = None;
            while let [hash, TokenTree::Group(brackets), later @ ..] = rest
                && tokens::is_punct(Some(hash), '#')
            {
                let metas = Meta::all(std::slice::from_ref(brackets));
                if metas.iter().any(Meta::shapes_the_chart) {
                    condition = Some(brackets.span());
                    for meta in &metas {
                        is_on &= self.attribute(meta, list, &mut kept);
                    }
                } else {
                    kept.extend_from_slice(&rest[..2]);
                }
                rest = later;
            }
            let (element, later) = rest.split_at(list.first_len(rest));
            rest = later;
            if let Some(at) = condition
                && list != List::Arms
                && !matches!(element, [TokenTree::Ident(_), ..])
            {
                let mistake = Diagnostic::error(at, "this attribute needs an item after it");
                let help = "write it before each item that it is for: braces can't group items";
                self.mistakes.push(mistake.help(help).harmless_to_code());
            }
            if let Some(name) = list.declared_name(element) {
                let names = if is_on { &mut self.kept_names } else { &mut self.removed_names };
                names.push(tokens::plain_name(name));
            }
            let element_start = kept.len();
            kept.extend_from_slice(element);
            if let Some((at, braces, inner)) = list.inner_list(element)
                && let Some(inside) = self.list(&tokens::contents(braces), inner, is_on)
            {
                let mut changed = Group::new(Delimiter::Brace, inside.into_iter().collect());
                changed.set_span(braces.span());
                kept[element_start + at] = changed.into();
                has_changed = true;
            }
            has_changed |= condition.is_some();
            if !is_on {
                kept.truncate(start);
                self.gaps.push(Location { first, ..element.into() });
            }
        }
        has_changed.then_some(kept)
    }

    /// Adds to `kept` what an attribute becomes, and tells whether its item stays.
    fn attribute(&mut self, meta: &Meta, list: List, kept: &mut Tokens) -> bool {
        if !meta.shapes_the_chart() {
            kept.extend(meta.attribute());
            return true;
        }
        self.is_conditional |= list != List::Machines || meta.name != "cfg";
        let mut applies = true;
        for condition in &meta.conditions {
            applies &= self.holds(&tokens::unwrap_fragments(condition.clone()));
        }
        if meta.name == "cfg" {
            return self.cfg_holds(meta) || !applies;
        }
        if applies {
            kept.extend(meta.unconditional());
        }
        true
    }
}
