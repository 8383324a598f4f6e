//! Decides which sub-machines are drawn inside their hosts, and says why the others are not.

use std::collections::HashSet;

use fsm_core::chart::SubMachine;
use fsm_core::diagnostic::Diagnostic;
use fsm_core::diagram::Expansion;
use fsm_core::tokens::print;

use crate::find::{Found, Inventory, Unresolved};
use crate::replay::Recorded;

/// How many states the sub-machines of one picture may have in all. Each use is drawn anew, so a
/// few small charts can multiply to more than Graphviz can lay out.
const MAX_STATES: usize = 500;
/// Graphviz also slows down steeply with the depth of its clusters.
const MAX_DEPTH: usize = 12;

/// Outer sub-machines come first. `recorded` has the machines that a trace says were run.
pub fn expand<'i>(
    inventory: &'i Inventory,
    outermost: &'i Found,
    recorded: &[Recorded],
) -> Expansion<'i> {
    let mut expander = Expander {
        inventory,
        recorded,
        expansion: Expansion::new(&outermost.machine),
        found: vec![outermost],
        states: 0,
    };
    let mut warned = HashSet::new();
    let mut part = 0;
    while let Some(&outer) = expander.found.get(part) {
        for hosted in &outer.machine.chart.sub_machines {
            if let Err(Unresolved { reason, help }) = expander.open(part, hosted)
                && warned.insert((outer.number, hosted.host))
            {
                let ty = &outer.machine.chart[hosted.field].ty[..];
                let message = format!("the inside of `{}` is not drawn: {reason}", print(ty));
                outer.call.report(&Diagnostic::warning(ty, message).help(help));
            }
        }
        part += 1;
    }
    expander.expansion
}

struct Expander<'i, 'r> {
    inventory: &'i Inventory,
    recorded: &'r [Recorded<'r>],
    expansion: Expansion<'i>,
    /// The machine of each part.
    found: Vec<&'i Found>,
    states: usize,
}

impl<'i> Expander<'i, '_> {
    fn open(&mut self, part: usize, hosted: &SubMachine) -> Result<(), Unresolved> {
        let inner = self.machine(part, hosted)?;
        let parts = self.expansion.parts();
        let around = std::iter::successors(Some(part), |&part| Some(parts[part].host?.0));
        let around: Vec<_> = around.map(|part| self.found[part]).collect();
        if let Some(last) = around.iter().position(|found| found.number == inner.number) {
            let circle: Vec<_> = around[..=last].iter().rev().map(|it| it.name()).collect();
            return Err(Unresolved::new(
                format!("it is inside itself, as {} uses {}", circle.join(" uses "), inner.name()),
                "a sub-machine is stored by value, so this can't compile: remove one `use`",
            ));
        }
        let states = self.states + inner.machine.chart.states.len() - 1;
        if states > MAX_STATES || around.len() > MAX_DEPTH {
            let reason = match states > MAX_STATES {
                true => {
                    format!("the picture's sub-machines would have more than {MAX_STATES} states")
                }
                false => format!("it is more than {MAX_DEPTH} machines deep"),
            };
            let help = format!("draw it alone: `cargo fsm graph {} --workspace`", inner.path);
            return Err(Unresolved::new(reason, help));
        }
        self.states = states;
        self.expansion.open(part, hosted.host, &inner.machine);
        self.found.push(inner);
        Ok(())
    }

    /// The one that the type names, unless the trace knows better.
    fn machine(&self, part: usize, hosted: &SubMachine) -> Result<&'i Found, Unresolved> {
        let named = self.inventory.sub_machine(self.found[part], hosted);
        let prefix = self.expansion.parts()[part].prefix_inside(hosted.host);
        let Some(recorded) = self.recorded.iter().find(|it| it.prefix == prefix) else {
            return named;
        };
        let mut candidates = named.iter().copied().chain(self.inventory.with_libraries());
        if let Some(found) = candidates.find(|found| recorded.is(&found.machine)) {
            return Ok(found);
        }
        Err(Unresolved::new(
            format!("the trace was recorded with another chart than `{}`", named?.path),
            "give the `--features` of the build that recorded it, check out its source, or record it again",
        ))
    }
}
