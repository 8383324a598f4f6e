//! Decides in which row Graphviz puts each node.
//!
//! Graphviz joins only nodes, and cuts an arrow off at a cluster's border afterwards. Left to choose,
//! it sets clusters side by side and strands the labels of such arrows inside them. So here a parent
//! takes whole rows, in written order, and an arrow joins its top or its bottom node.

use super::label::Line;
use super::sketch::{MarkKind, Sketch, Spot};
use crate::chart::StateId;

/// Regions are stacked once they would stand more than about this many states abreast.
const ABREAST: usize = 5;
/// In points: a state with only a name, and the space at both sides of a box.
const BARE_STATE: usize = 90;
const MARGINS: usize = 36;

/// A state or a mark. The states come first.
#[derive(Clone, Copy, Default)]
struct Item {
    parent: usize,
    depth: usize,
    /// Of the items in one parent, one with a lower order is never below another that it is joined to.
    order: (usize, usize),
    /// Counted from the parent's top until all are placed, then from the picture's.
    row: usize,
    height: usize,
    /// In states.
    width: usize,
    /// A guess at its width on the page.
    points: usize,
    /// The nodes that stand for its top and its bottom edge. A parallel state, and an open host, has
    /// an unseen node of its own for the top.
    top: usize,
    bottom: usize,
    /// Leads to the one item that stands for all the nodes joined to this one.
    joined_to: usize,
}

/// An edge from a node down to another.
pub struct Link {
    pub upper: Spot,
    pub lower: Spot,
    pub rows: usize,
}

pub struct Rows {
    states: usize,
    items: Vec<Item>,
    /// For each arrow: its link, and whether the arrow points up it.
    pub arrows: Vec<(Link, bool)>,
    /// Unseen links, which hold in place what no arrow does.
    pub struts: Vec<Link>,
    /// For each state: the points to which it is stretched, to line up with the regions over and
    /// under it, or else 0.
    pub stretches: Vec<usize>,
}

impl Rows {
    pub fn new(sketch: &Sketch) -> Self {
        let states = sketch.frames.len();
        let (items, arrows, struts) = Default::default();
        let mut rows = Self { states, items, arrows, struts, stretches: vec![0; states] };
        for (id, frame) in sketch.frames.iter().enumerate() {
            rows.add(frame.parent.unwrap_or(StateId::ROOT), (id, 0));
        }
        for (id, mark) in sketch.marks.iter().enumerate() {
            let rank = match mark.kind {
                MarkKind::Initial => 1,
                MarkKind::Any => 2,
                _ => 3 + id,
            };
            rows.add(mark.owner, (mark.follows.0, rank));
        }
        let mut above = vec![Vec::new(); rows.items.len()];
        let mut point_up = Vec::new();
        for arrow in &sketch.arrows {
            let (from, to) = rows.as_siblings(rows.item(arrow.from), rows.item(arrow.to));
            let points_up = rows.items[to].order < rows.items[from].order;
            point_up.push(points_up);
            let (upper, lower) = if points_up { (to, from) } else { (from, to) };
            if from != to {
                above[lower].push(upper);
            }
            // Labels stand side by side over the item that their arrows come down to.
            rows.items[lower].points += points(&arrow.label);
        }
        for (item, frame) in rows.items.iter_mut().zip(&sketch.frames) {
            item.points = item.points.max(points(&frame.lines)).max(BARE_STATE);
        }
        let mut stacked = Vec::new();
        for id in (0..states).rev().filter(|&id| !sketch.frames[id].children.is_empty()) {
            rows.arrange(sketch, StateId(id), &mut above, &mut stacked);
        }
        for item in 1..rows.items.len() {
            rows.items[item].row += rows.items[rows.items[item].parent].row;
        }
        for (arrow, points_up) in sketch.arrows.iter().zip(point_up) {
            let from = rows.item(arrow.from);
            let to = rows.item(arrow.to);
            let (upper, lower) = if points_up { (to, from) } else { (from, to) };
            let link = rows.link(rows.items[upper].bottom, rows.items[lower].top);
            rows.arrows.push((link, points_up));
        }
        for (upper, lower) in stacked {
            let link = rows.link(upper, lower);
            rows.struts.push(link);
        }
        rows.tie_loose_ends(sketch);
        rows
    }

    fn add(&mut self, parent: StateId, order: (usize, usize)) {
        let own = self.items.len();
        let parent = parent.0;
        let depth = self.items.get(parent).map_or(0, |parent| parent.depth + 1);
        let top = own;
        let bottom = own;
        let joined_to = own;
        let width = usize::from(own < self.states);
        self.items.push(Item {
            parent,
            depth,
            order,
            row: 0,
            height: 1,
            width,
            points: 0,
            top,
            bottom,
            joined_to,
        });
    }

    fn item(&self, spot: Spot) -> usize {
        match spot {
            Spot::State(state) => state.0,
            Spot::Mark(mark) => self.states + mark,
        }
    }

    /// The items around `a` and `b` that have one parent.
    fn as_siblings(&self, mut a: usize, mut b: usize) -> (usize, usize) {
        while self.items[a].parent != self.items[b].parent {
            let deeper = if self.items[a].depth > self.items[b].depth { &mut a } else { &mut b };
            *deeper = self.items[*deeper].parent;
        }
        (a, b)
    }

    /// Places what lies directly in `id`, each item below those that `above` lists for it.
    fn arrange(
        &mut self,
        sketch: &Sketch,
        id: StateId,
        above: &mut [Vec<usize>],
        stacked: &mut Vec<(usize, usize)>,
    ) {
        let frame = &sketch.frames[id.0];
        let runs_all = frame.runs_all_children();
        let mut inside: Vec<_> = frame.children.iter().map(|child| child.0).collect();
        if runs_all {
            let columns = self.columns(&inside);
            self.line_up(&inside, &columns);
            for (region, over) in inside.iter().zip(columns) {
                above[*region].extend(over);
                stacked
                    .push((over.map_or(id.0, |it| self.items[it].bottom), self.items[*region].top));
            }
        }
        inside.extend(frame.marks.iter().map(|mark| self.states + mark));
        inside.sort_by_key(|&item| self.items[item].order);
        let mut widths = Vec::new();
        let mut bottom = inside[0];
        for &item in &inside {
            let is_fork =
                item >= self.states && sketch.marks[item - self.states].kind == MarkKind::Fork;
            let mut row = usize::from(item < self.states || (runs_all && !is_fork));
            for &upper in &above[item] {
                row = row.max(self.items[upper].row + self.items[upper].height);
            }
            self.items[item].row = row;
            let end = row + self.items[item].height;
            if end >= widths.len() {
                widths.resize(end, (0, 0));
                bottom = item;
            }
            widths[row].0 += self.items[item].width;
            widths[row].1 += self.items[item].points;
        }
        let top = if runs_all { id.0 } else { inside[0] };
        let bottom = self.items[bottom].bottom;
        let width = widths.iter().map(|row| row.0).max().unwrap_or(1);
        let points =
            widths.iter().map(|row| row.1 + MARGINS).fold(self.items[id.0].points, usize::max);
        self.items[id.0] =
            Item { top, bottom, height: widths.len(), width, points, ..self.items[id.0] };
    }

    /// Gives the regions of each column one width.
    fn line_up(&mut self, regions: &[usize], over: &[Option<usize>]) {
        let mut rest = regions;
        for column in over.chunk_by(|_, over| over.is_some()) {
            let (column, later) = rest.split_at(column.len());
            let widest = column.iter().map(|&region| self.items[region].points).max().unwrap_or(0);
            for &region in column.iter().filter(|_| column.len() > 1) {
                (self.items[region].points, self.stretches[region]) = (widest, widest - MARGINS);
            }
            rest = later;
        }
    }

    /// Deals regions into columns. For each: the region over it, unless it heads a column.
    fn columns(&self, regions: &[usize]) -> Vec<Option<usize>> {
        let heights = || regions.iter().map(|&region| self.items[region].height);
        let width: usize = regions.iter().map(|&region| self.items[region].width).sum();
        let columns = (ABREAST * regions.len() / width.max(1)).max(1);
        let room = heights().sum::<usize>().div_ceil(columns).max(heights().max().unwrap_or(0));
        let mut filled = 0;
        let mut last = None;
        let place = |(height, &region): (usize, &usize)| {
            let over = last.replace(region).filter(|_| filled + height <= room);
            filled = height + over.map_or(0, |_| filled);
            over
        };
        heights().zip(regions).map(place).collect()
    }

    /// Rows hold only between nodes that are joined, so whatever is not gets a strut.
    fn tie_loose_ends(&mut self, sketch: &Sketch) {
        for item in 1..self.items.len() {
            let own = self.items[item].top;
            let parent = self.items[item].parent;
            let top = self.items[parent].top;
            if self.leader(own) != self.leader(top) {
                let first_child = sketch.frames[parent].children[0].0;
                let link = match self.items[own].row > self.items[top].row {
                    true => self.link(top, own),
                    false => self.link(own, self.items[first_child].top),
                };
                self.struts.push(link);
            }
        }
    }

    fn link(&mut self, upper: usize, lower: usize) -> Link {
        let kept = self.leader(upper);
        let merged = self.leader(lower);
        self.items[merged].joined_to = kept;
        let states = self.states;
        let spot = |item| {
            if item < states { Spot::State(StateId(item)) } else { Spot::Mark(item - states) }
        };
        let rows = self.items[lower].row.saturating_sub(self.items[upper].row);
        Link { upper: spot(upper), lower: spot(lower), rows }
    }

    fn leader(&mut self, mut item: usize) -> usize {
        while self.items[item].joined_to != item {
            self.items[item].joined_to = self.items[self.items[item].joined_to].joined_to;
            item = self.items[item].joined_to;
        }
        item
    }
}

/// About how wide the lines are, with their margins.
fn points(lines: &[Line]) -> usize {
    let mut longest = 0;
    for line in lines {
        longest = longest.max(line.text.len() * 9 / 2 + MARGINS);
    }
    longest
}
