//! Lets a rule fire as soon as it is picked, wherever no other region can pick one beside it.

use super::groups;
use crate::chart::{Chart, StateId};
use crate::program::{Branch, EventArm, Node, Precedence, Program, Tree, rules_of};

pub fn run(chart: &Chart, program: &mut Program) {
    for (tree, precedence) in [
        (&mut program.on_event, Precedence::EVENT),
        (&mut program.on_always, Precedence::ALWAYS),
        (&mut program.on_when, Precedence::WHEN),
    ] {
        FireAlone { chart, precedence }.rewrite(tree);
    }
    for timer in &mut program.timers {
        if let Some(tree) = &mut timer.on_timeout {
            FireAlone { chart, precedence: Precedence::EVENT }.rewrite(tree);
        }
    }
}

struct FireAlone<'a> {
    chart: &'a Chart,
    precedence: Precedence,
}

impl FireAlone<'_> {
    fn rewrite(&self, tree: &mut Tree) {
        for node in std::mem::take(tree) {
            self.add(node, tree);
        }
    }

    fn add(&self, mut node: Node, tree: &mut Tree) {
        match &mut node {
            Node::Rules(_) | Node::IfFailedIn(_) => {}
            Node::IfActive(branches) => {
                for branch in branches {
                    self.rewrite(&mut branch.body);
                }
            }
            Node::IfEvent(arms) => {
                for arm in arms {
                    self.rewrite(&mut arm.body);
                }
            }
            Node::Gather(body) => {
                self.rewrite(body);
                return tree.append(body);
            }
            Node::Regions(regions) => {
                let parallel = self.chart[regions[0].state].parent.unwrap_or(StateId::ROOT);
                return self.add_regions(parallel, &node, tree);
            }
        }
        tree.push(node);
    }

    /// Only the rules that share an event with another region's are still gathered.
    fn add_regions(&self, parallel: StateId, node: &Node, tree: &mut Tree) {
        let chart = self.chart;
        let mut alone = Vec::new();
        for mut group in groups::split(chart, &rules_of(std::slice::from_ref(node))) {
            let region = chart.child_toward(parallel, chart[group.rules[0]].source);
            if chart.contains(region, chart[group.rules[group.rules.len() - 1]].source) {
                alone.append(&mut group.rules);
                continue;
            }
            let gather = Node::Gather(self.precedence.tree(chart, parallel, &group.rules));
            tree.push(if group.events.is_empty() {
                gather
            } else {
                let arm =
                    EventArm { events: group.events, whole_pattern_of: None, body: vec![gather] };
                Node::IfEvent(vec![arm])
            });
        }
        alone.sort();
        if let Some(Node::Regions(regions)) = self.precedence.tree(chart, parallel, &alone).pop() {
            for Branch { mut body, .. } in regions {
                self.rewrite(&mut body);
                tree.append(&mut body);
            }
        }
    }
}
