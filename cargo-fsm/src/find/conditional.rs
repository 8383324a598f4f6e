//! Compiles a call's machines as one build sees them, or with everything that any build has.

use fsm_core::diagnostic::{Diagnostic, Location};
use fsm_core::lint::Level;
use fsm_core::syntax::conditional::{self, Configured};
use fsm_core::syntax::tree::{Header, Item, ItemKind};
use fsm_core::{Compilation, syntax};
use proc_macro2::TokenStream;

/// With this many options or fewer, every build is checked.
const FEW_OPTIONS: usize = 6;

/// `on` names the options that are on. Without it, everything is shown.
pub fn compile(input: TokenStream, on: Option<&[String]>) -> Compilation {
    let Some(machines) = conditional::machines(&input) else { return fsm_core::compile(input) };
    let mut all = nothing();
    for machine in machines {
        let whole = conditional::everything(&machine);
        let mut one = match (&whole.refusal, on) {
            (_, None) if !whole.is_conditional => fsm_core::compile(machine),
            (Some(refusal), _) => Compilation { diagnostics: vec![refusal.clone()], ..nothing() },
            (None, Some(on)) => Build::new(&machine, &whole, on.to_vec()).compilation,
            (None, None) => everything(&machine, &whole),
        };
        all.machines.append(&mut one.machines);
        all.diagnostics.append(&mut one.diagnostics);
    }
    all
}

fn nothing() -> Compilation {
    Compilation { machines: Vec::new(), diagnostics: Vec::new() }
}

/// One chart of all the items. No build has that chart, so its reports come from those that exist.
fn everything(machine: &TokenStream, whole: &Configured) -> Compilation {
    let mut parsed = syntax::parse(whole.tokens.clone());
    for tree in parsed.iter_mut().filter_map(|(tree, _)| tree.as_mut()) {
        merge_alternatives(&mut tree.root.items);
    }
    let mut compilation = fsm_core::compile_parsed(parsed, Level::Forbid);
    let Some(shown) = compilation.machines.first_mut() else { return compilation };
    let builds: Vec<_> =
        samples(whole).into_iter().map(|on| Build::new(machine, whole, on)).collect();
    let mut reports: Vec<Diagnostic> = Vec::new();
    for report in builds.iter().flat_map(Build::reports) {
        if !reports.iter().any(|known| is_same(known, report))
            && !builds.iter().any(|build| build.refutes(report))
        {
            // Each chart numbers its states and rules anew.
            let twin = shown.diagnostics.iter().find(|twin| is_same(twin, report));
            let mut report = report.clone();
            report.subject = twin.and_then(|twin| twin.subject);
            reports.push(report);
        }
    }
    shown.diagnostics = reports;
    compilation
}

/// Joins sibling states of one name, the lists of public events, and those of internal ones.
fn merge_alternatives(items: &mut Vec<Item>) {
    for mut item in std::mem::take(items) {
        if !items.iter_mut().any(|earlier| absorb(earlier, &mut item)) {
            items.push(item);
        }
    }
    for item in items {
        match &mut item.kind {
            ItemKind::State(state) => merge_alternatives(&mut state.items),
            ItemKind::Header(
                Header::DeclaredEvents(_, variants) | Header::InternalEvents(_, variants),
            ) => {
                let mut names = std::collections::HashSet::new();
                variants.retain(|variant| names.insert(variant.ident.clone()));
            }
            _ => {}
        }
    }
}

fn absorb(earlier: &mut Item, later: &mut Item) -> bool {
    match (&mut earlier.kind, &mut later.kind) {
        (ItemKind::State(first), ItemKind::State(second)) if first.name == second.name => {
            first.items.append(&mut second.items);
        }
        (
            ItemKind::Header(Header::DeclaredEvents(_, first)),
            ItemKind::Header(Header::DeclaredEvents(_, second)),
        )
        | (
            ItemKind::Header(Header::InternalEvents(_, first)),
            ItemKind::Header(Header::InternalEvents(_, second)),
        ) => first.append(second),
        _ => return false,
    }
    true
}

/// The options of each build to check: every choice, or else all, none, each alone and all but each.
fn samples(whole: &Configured) -> Vec<Vec<String>> {
    let count = whole.switches.len();
    let choices: Vec<u64> = if count <= FEW_OPTIONS {
        (0..1 << count).collect()
    } else {
        (0..count).map(|at| 1 << at).chain([0]).flat_map(|bits: u64| [bits, !bits]).collect()
    };
    let names = |bits: u64| {
        let chosen = (0..count).filter(|at| bits >> at & 1 == 1);
        chosen.map(|at| whole.switches[at].name.clone()).collect()
    };
    choices.into_iter().map(names).collect()
}

struct Build {
    compilation: Compilation,
    gaps: Vec<Location>,
}

impl Build {
    fn new(machine: &TokenStream, whole: &Configured, on: Vec<String>) -> Self {
        let configured = conditional::configure(machine, on);
        let mut compilation = nothing();
        if !configured.tokens.is_empty() {
            compilation = fsm_core::compile(configured.tokens.clone());
            configured.revise(whole, &mut compilation);
        }
        if let Some(machine) = compilation.machines.first_mut() {
            machine.diagnostics.append(&mut compilation.diagnostics);
        }
        Self { compilation, gaps: configured.gaps }
    }

    fn reports(&self) -> impl Iterator<Item = &Diagnostic> {
        let Compilation { machines, diagnostics } = &self.compilation;
        machines.iter().flat_map(|machine| &machine.diagnostics).chain(diagnostics)
    }

    /// Whether this build has the place that `report` is about, and finds nothing wrong there.
    fn refutes(&self, report: &Diagnostic) -> bool {
        let place = report.at.first.start();
        let is_off =
            self.gaps.iter().any(|gap| (gap.first.start()..gap.last.end()).contains(&place));
        // A chart with mistakes gets no lints.
        let is_silenced = report.lint.is_some()
            && self.reports().any(|other| other.lint.is_none() && other.stops_generation());
        !is_off && !is_silenced && !self.reports().any(|other| is_same(other, report))
    }
}

fn is_same(one: &Diagnostic, other: &Diagnostic) -> bool {
    one.message == other.message && one.at.first.start() == other.at.first.start()
}
