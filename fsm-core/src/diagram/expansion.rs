//! A machine with sub-machines drawn inside their hosts.

use super::label::Line;
use super::sketch::{Sketch, Spot};
use super::{dot, mermaid};
use crate::Machine;
use crate::chart::StateId;

/// The machines of one picture. Their states, and their transitions, are numbered in one run.
pub struct Expansion<'m> {
    parts: Vec<Part<'m>>,
}

/// The outermost machine, or one use of a sub-machine.
pub struct Part<'m> {
    pub machine: &'m Machine,
    /// The position of the part that uses it, and the state of that part's chart.
    pub host: Option<(usize, StateId)>,
    /// What stands before the names of its states: nothing, `Slam/`, `Slam/Strike/`.
    pub prefix: String,
    pub first_state: usize,
    pub first_transition: usize,
}

impl<'m> Expansion<'m> {
    /// With every host closed.
    pub fn new(machine: &'m Machine) -> Self {
        let prefix = String::new();
        let outermost = Part { machine, host: None, prefix, first_state: 0, first_transition: 0 };
        Self { parts: vec![outermost] }
    }

    /// Each comes after the one that uses it.
    pub fn parts(&self) -> &[Part<'m>] {
        &self.parts
    }

    /// Puts `machine` inside `host`, a state of the part `outer` that has no children.
    pub fn open(&mut self, outer: usize, host: StateId, machine: &'m Machine) {
        let last = &self.parts[self.parts.len() - 1];
        self.parts.push(Part {
            machine,
            host: Some((outer, host)),
            prefix: self.parts[outer].prefix_inside(host),
            first_state: last.first_state + last.machine.chart.states.len(),
            first_transition: last.first_transition + last.machine.plan.transitions.len(),
        });
    }

    /// The position of the part that is drawn inside `host`.
    pub fn inside(&self, outer: usize, host: StateId) -> Option<usize> {
        self.parts.iter().position(|part| part.host == Some((outer, host)))
    }

    pub fn dot(&self) -> String {
        dot::write(&self.sketch(), false)
    }

    /// The same picture, for a script to light up: a state's box has the id `s{state}`, and whatever
    /// shows the transitions `first..end` has an id that holds `t{first}-{end}-`.
    pub fn dot_with_ids(&self) -> String {
        dot::write(&self.sketch(), true)
    }

    pub fn mermaid(&self) -> String {
        mermaid::write(&self.sketch())
    }

    fn sketch(&self) -> Sketch<'m> {
        let alone = |position: usize| {
            let hosts = self.parts.iter().filter_map(|part| part.host);
            let open: Vec<_> = hosts.filter(|it| it.0 == position).map(|it| it.1).collect();
            Sketch::new(self.parts[position].machine, &open)
        };
        let mut whole = alone(0);
        for (position, part) in self.parts.iter().enumerate() {
            if let Some((outer, host)) = part.host {
                let host = StateId(self.parts[outer].first_state + host.0);
                graft(&mut whole, host, alone(position), part);
            }
        }
        whole
    }
}

impl Part<'_> {
    /// The prefix of the sub-machine of `host`.
    pub fn prefix_inside(&self, host: StateId) -> String {
        format!("{}{}/", self.prefix, self.machine.chart[host].name)
    }
}

/// Renumbers all of `inner`, the sketch of `part`, and makes its machine the only child of `host`.
fn graft<'m>(whole: &mut Sketch<'m>, host: StateId, inner: Sketch<'m>, part: &Part) {
    let first_mark = whole.marks.len();
    let state = |id: StateId| StateId(part.first_state + id.0);
    let spot = |spot| match spot {
        Spot::State(id) => Spot::State(state(id)),
        Spot::Mark(mark) => Spot::Mark(first_mark + mark),
    };
    let renumber = |lines: &mut [Line]| {
        for transition in lines.iter_mut().filter_map(|line| line.transition.as_mut()) {
            transition.0 += part.first_transition;
        }
    };
    whole.frames[host.0].children.push(state(StateId::ROOT));
    for mut frame in inner.frames {
        let name = if frame.parent.is_some() { &frame.state.name } else { "" };
        frame.path = [&part.prefix, name].concat().into();
        frame.parent = Some(frame.parent.map_or(host, state));
        frame.children.iter_mut().for_each(|child| *child = state(*child));
        frame.marks.iter_mut().for_each(|mark| *mark += first_mark);
        renumber(&mut frame.lines);
        whole.frames.push(frame);
    }
    for mut mark in inner.marks {
        mark.owner = state(mark.owner);
        mark.follows = state(mark.follows);
        whole.marks.push(mark);
    }
    for mut arrow in inner.arrows {
        arrow.from = spot(arrow.from);
        arrow.to = spot(arrow.to);
        renumber(&mut arrow.label);
        for range in &mut arrow.transitions {
            *range = part.first_transition + range.start..part.first_transition + range.end;
        }
        whole.arrows.push(arrow);
    }
}
