//! Trees that say which rules are asked, and in which order.

use crate::chart::{Chart, EventId, RuleId, StateId};

/// The nodes are asked in order, until one picks a rule.
pub type Tree = Vec<Node>;

pub enum Node {
    /// One state's rules: the first that is enabled is picked, unless it holds. A machine that is
    /// done picks none.
    Rules(Vec<RuleId>),
    /// Asks the branch whose state is active. At most one is.
    IfActive(Vec<Branch<Node>>),
    /// Asks every region, whatever the others have picked.
    Regions(Vec<Branch<Node>>),
    /// Asks the branch whose state contains the one whose code has failed.
    IfFailedIn(Vec<Branch<Node>>),
    /// Asks the arm that the event belongs to.
    IfEvent(Vec<EventArm>),
    /// What this picks is gathered, and then fires as one step. Outside it, a rule fires alone as
    /// soon as it is picked.
    Gather(Tree),
}

/// Branches come in the order of their states.
#[derive(Clone)]
pub struct Branch<T> {
    pub state: StateId,
    pub body: Vec<T>,
}

pub struct EventArm {
    pub events: Vec<EventId>,
    /// If all of its rules have the same lone name for a pattern, one of them.
    pub whole_pattern_of: Option<RuleId>,
    pub body: Tree,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    InnerFirst,
    OuterFirst,
}

impl Precedence {
    pub const EVENT: Self = Self::InnerFirst;
    pub const ALWAYS: Self = Self::InnerFirst;
    pub const WHEN: Self = Self::OuterFirst;

    /// The tree that asks `rules`, which are sorted, and lie in the active state `state`.
    pub fn tree(self, chart: &Chart, state: StateId, rules: &[RuleId]) -> Tree {
        let own = rules.partition_point(|&rule| chart[rule].source == state);
        let mut tree = Vec::new();
        if own < rules.len() {
            let mut branches = Vec::new();
            self.add_branches(chart, state, &rules[own..], &mut branches);
            let node = if chart[state].is_parallel() { Node::Regions } else { Node::IfActive };
            tree.push(node(branches));
        }
        if own > 0 {
            let at = if self == Self::OuterFirst { 0 } else { tree.len() };
            tree.insert(at, Node::Rules(rules[..own].to_vec()));
        }
        tree
    }

    fn add_branches(
        self,
        chart: &Chart,
        parent: StateId,
        mut rules: &[RuleId],
        branches: &mut Vec<Branch<Node>>,
    ) {
        while let [first, ..] = *rules {
            let child = chart.child_toward(parent, chart[first].source);
            let end = chart[child].end.0;
            let mut count = 1;
            while count < rules.len() && chart[rules[count]].source.0 < end {
                count += 1;
            }
            let (within, later) = rules.split_at(count);
            // A level with no rules of its own needs no question of its own.
            if chart[first].source != child
                && chart[child].is_compound()
                && !chart[parent].is_parallel()
            {
                self.add_branches(chart, child, within, branches);
            } else {
                branches.push(Branch { state: child, body: self.tree(chart, child, within) });
            }
            rules = later;
        }
    }
}

/// The rules in a tree, sorted.
pub fn rules_of(tree: &[Node]) -> Vec<RuleId> {
    let mut rules = Vec::new();
    add_rules(tree, &mut rules);
    rules.sort();
    rules
}

pub fn count_rules(tree: &[Node]) -> usize {
    let mut rules = Vec::new();
    add_rules(tree, &mut rules);
    rules.len()
}

fn add_rules(tree: &[Node], rules: &mut Vec<RuleId>) {
    for node in tree {
        match node {
            Node::Rules(own) => rules.extend_from_slice(own),
            Node::IfActive(branches) | Node::Regions(branches) | Node::IfFailedIn(branches) => {
                for branch in branches {
                    add_rules(&branch.body, rules);
                }
            }
            Node::IfEvent(arms) => {
                for arm in arms {
                    add_rules(&arm.body, rules);
                }
            }
            Node::Gather(body) => add_rules(body, rules),
        }
    }
}
