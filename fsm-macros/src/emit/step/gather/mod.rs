//! The step in which several regions may each fire a rule.
//!
//! Each lane picks into a variable of its own, and each phase of the step is a `match` on each pick.
//! So the code grows with the sum of the regions, not their product.

mod bindings;
mod pick;
mod write;

use fsm_core::chart::{Response, RuleId, StateId};
use fsm_core::hash::Map;
use fsm_core::program::{Node, Phase, Transition, rules_of};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::write::Prepared;
use super::{Operations, Picker, alone};
use crate::emit::rust::{any, append, match_some, number};

struct RegionStep<'a> {
    picker: &'a Picker<'a>,
    operations: &'a Operations<'a>,
    rules: Vec<RuleId>,
    /// In written order.
    lanes: Vec<Lane>,
    /// The positions of the rules' transitions in the program, and what each prepares.
    positions: Vec<usize>,
    prepared: Vec<Prepared<'a>>,
    has_moves: bool,
}

struct Lane {
    /// The machine, or a region.
    head: StateId,
    /// The variable that holds the position of the picked transition.
    pick: Ident,
    rules: Vec<RuleId>,
    transitions: Vec<usize>,
}

/// Statements that let the regions pick, and return if any did.
pub fn step(picker: &Picker, tree: &[Node]) -> TokenStream {
    let operations = picker.operations;
    let step = RegionStep::new(picker, rules_of(tree));
    let private = &operations.names.private;
    let variables = step.lanes.iter().map(|lane| &lane.pick);
    let carriers = operations.carriers(&step.rules);
    let counters = step.attempt_counters();
    let picks = step.picks(tree);
    let has_picked = step.has_picked(&step.rules);
    let fire = step.fire();
    quote!({
        #(let mut #variables = #private::NOT_PICKED;)*
        #carriers
        #counters
        #picks
        if #has_picked { #fire }
    })
}

impl<'a> RegionStep<'a> {
    fn new(picker: &'a Picker, rules: Vec<RuleId>) -> Self {
        let operations = picker.operations;
        let Operations { chart, program, storage, .. } = operations;
        let mut lanes: Vec<Lane> = Vec::new();
        let mut positions = Vec::new();
        let mut prepared = Vec::new();
        for &rule in &rules {
            let head = chart.lanes[chart[chart[rule].source].lane];
            let at = lanes.partition_point(|lane| lane.head < head);
            if lanes.get(at).is_none_or(|lane| lane.head != head) {
                let pick = format_ident!("__pick_{}", storage.stem(head));
                lanes.insert(at, Lane { head, pick, rules: Vec::new(), transitions: Vec::new() });
            }
            lanes[at].rules.push(rule);
            for position in program.arms(rule) {
                lanes[at].transitions.push(position);
                positions.push(position);
                prepared.push(Prepared::new(operations, &program.transitions[position]));
            }
        }
        let has_moves = prepared.iter().any(|it| !it.builder.moved.is_empty());
        Self { picker, operations, rules, lanes, positions, prepared, has_moves }
    }

    fn transition(&self, position: usize) -> &'a Transition {
        &self.operations.program.transitions[position]
    }

    fn prepared(&self, position: usize) -> &Prepared<'a> {
        &self.prepared[self.positions.partition_point(|&other| other < position)]
    }

    fn lane_of(&self, rule: RuleId) -> &Lane {
        let chart = self.operations.chart;
        let head = chart.lanes[chart[chart[rule].source].lane];
        &self.lanes[self.lanes.partition_point(|lane| lane.head < head)]
    }

    /// A `match` on one lane's pick; nothing if no transition has code.
    fn on_pick(&self, lane: &Lane, code: &dyn Fn(usize) -> TokenStream) -> TokenStream {
        let mut arms = TokenStream::new();
        for &position in &lane.transitions {
            let code = code(position);
            if !code.is_empty() {
                let position = number(position);
                append(&mut arms, quote!(#position => { #code }));
            }
        }
        let pick = &lane.pick;
        match_some(&quote!(#pick), arms)
    }

    fn is_picked(&self, positions: &[usize]) -> TokenStream {
        let mut tests = Vec::new();
        for &position in positions {
            let pick = &self.lane_of(self.transition(position).rule).pick;
            let position = number(position);
            tests.push(quote!(#pick == #position));
        }
        any(&tests)
    }

    fn fire(&self) -> TokenStream {
        let mut code = self.ignore_or_defer();
        append(&mut code, self.drop_conflicts());
        append(&mut code, self.bind_event());
        for phase in Phase::ORDER {
            let mut lanes: Vec<_> = self.lanes.iter().collect();
            if phase.is_reversed() {
                lanes.reverse();
            }
            append(
                &mut code,
                match phase {
                    Phase::Begin | Phase::Exit | Phase::Enter => self.blocks(&lanes, phase),
                    Phase::Act => self.actions(&lanes),
                    Phase::Prepare => self.prepare(&lanes),
                    Phase::Write => {
                        TokenStream::from_iter([self.write(&lanes), self.blocks(&lanes, phase)])
                    }
                },
            );
        }
        let outcome = self.operations.signatures.ok(self.outcome());
        quote!(#code return #outcome;)
    }

    /// Returns if every pick is an `ignore` or a `defer`, and else drops those.
    fn ignore_or_defer(&self) -> TokenStream {
        let Operations { names, signatures, .. } = self.operations;
        let with = |response| {
            let mut positions = self.positions.clone();
            positions.retain(|&position| self.transition(position).response == response);
            positions
        };
        let firing = with(Response::Fire);
        if firing.len() == self.positions.len() {
            return TokenStream::new();
        }
        let picks = self.lanes.iter().map(|lane| &lane.pick);
        let picks = quote!(#(#picks),*);
        let deferring = with(Response::Defer);
        let defer = (!deferring.is_empty()).then(|| {
            let is_deferred = self.is_picked(&deferring);
            let defer = alone::defer(self.operations, &picks);
            quote!(if #is_deferred { #defer })
        });
        let fires = self.is_picked(&firing);
        let ignored = signatures.ok(signatures.ignored());
        let mut code = quote! {
            if !(#fires) {
                #defer
                __O::fired_together(__observer, self, &[#picks]);
                return #ignored;
            }
        };
        let private = &names.private;
        for lane in &self.lanes {
            let pick = &lane.pick;
            append(
                &mut code,
                self.on_pick(lane, &|position| match self.transition(position).response {
                    Response::Fire | Response::Forward => quote!(),
                    Response::Ignore => {
                        quote!(__O::upheld(__observer, &[#pick]); #pick = #private::NOT_PICKED;)
                    }
                    Response::Defer => quote!(#pick = #private::NOT_PICKED;),
                }),
            );
        }
        code
    }

    /// Drops each pick that would leave a state that an earlier one leaves.
    ///
    /// What a transition leaves is a range of states in written order, and the picks come in that
    /// order too. So it is enough to know where the last kept range ends.
    fn drop_conflicts(&self) -> TokenStream {
        let Operations { chart, names, .. } = self.operations;
        let heads_before = |state: StateId| self.lanes.partition_point(|lane| lane.head < state);
        let reaches_other_lane = |&position: &usize| {
            let Transition { rule, domain: Some(domain), .. } = *self.transition(position) else {
                return false;
            };
            let inside = heads_before(chart[domain].end) - heads_before(StateId(domain.0 + 1));
            inside > usize::from(self.lane_of(rule).head > domain)
        };
        if !self.positions.iter().any(reaches_other_lane) {
            return TokenStream::new();
        }
        let mut code = quote!(let mut __left_up_to = 0_u32;);
        for lane in &self.lanes {
            append(&mut code, self.on_pick(lane, &|position| {
                let Some(domain) = self.transition(position).domain else { return quote!() };
                let pick = &lane.pick;
                let private = &names.private;
                let start = number(domain.0 + 1);
                let end = number(chart[domain].end.0);
                quote!(if __left_up_to <= #start { __left_up_to = #end } else { #pick = #private::NOT_PICKED })
            }));
        }
        code
    }

    fn actions(&self, lanes: &[&Lane]) -> TokenStream {
        let Operations { program, code, .. } = self.operations;
        let mut actions = self.argument_carriers();
        for lane in lanes {
            let mut arms = TokenStream::new();
            for &rule in &lane.rules {
                let ops = &self.transition(program.arms(rule).start).phases[Phase::Act];
                let pass_on = self.pass_on_to_arguments(rule);
                if ops.is_empty() && pass_on.is_none() {
                    continue;
                }
                let lints = code.lints_of_rule(rule);
                let picks = program.arms(rule).map(number);
                let unpack = self.unpack_for_action(rule);
                let action = self.operations.print(ops);
                append(&mut arms, quote!(#lints #(#picks)|* => { #unpack #action #pass_on }));
            }
            let pick = &lane.pick;
            append(&mut actions, match_some(&quote!(#pick), arms));
        }
        actions
    }

    /// The operations that work on the machine as it stands, and the `done`s that follow the entries.
    fn blocks(&self, lanes: &[&Lane], phase: Phase) -> TokenStream {
        let operations = self.operations;
        let mut finishers: Map<StateId, Vec<usize>> = Map::default();
        for &position in self.positions.iter().filter(|_| phase == Phase::Enter) {
            for &parallel in &self.transition(position).may_finish {
                finishers.entry(parallel).or_default().push(position);
            }
        }
        let mut code = TokenStream::new();
        for (at, lane) in lanes.iter().enumerate() {
            let print = |position| operations.print(&self.transition(position).phases[phase]);
            append(&mut code, self.on_pick(lane, &print));
            let is_last_inside = |parallel| {
                lanes.get(at + 1).is_none_or(|next| !operations.chart.contains(parallel, next.head))
            };
            for parallel in operations.chart.lineage(lane.head).filter(|&it| is_last_inside(it)) {
                if let Some(positions) = finishers.remove(&parallel) {
                    let is_picked = self.is_picked(&positions);
                    let done = operations.queue_done(parallel);
                    append(&mut code, quote!(if #is_picked { #done }));
                }
            }
        }
        code
    }

    fn outcome(&self) -> TokenStream {
        let signatures = self.operations.signatures;
        let mut changing: Vec<_> = self.positions.clone();
        changing.retain(|&position| self.transition(position).domain.is_some());
        if changing.is_empty() || changing.len() == self.prepared.len() {
            return signatures.stepped(!changing.is_empty());
        }
        let has_changed = self.is_picked(&changing);
        let transitioned = signatures.stepped(true);
        let handled = signatures.stepped(false);
        quote!(if #has_changed { #transitioned } else { #handled })
    }
}
