//! The file's states and transitions, with every id looked up.

use std::collections::HashMap;

use super::elements::{Element, children, has_type, name, value, warn_of_strays};
use super::source::{Source, attribute, tag};
use crate::report::Failure;
use crate::scxml::names::{Names, camel};

/// Elements inside elements. The macro's own limits are lower.
const DEEPEST: usize = 256;

/// The position of `<scxml>` among the states.
pub const ROOT: usize = 0;

pub struct Chart<'x> {
    /// In the file's order, histories too, so that a state's descendants follow it without a gap.
    pub states: Vec<State<'x>>,
    pub transitions: Vec<Transition<'x>>,
    pub ids: HashMap<&'x str, usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Parallel,
    Final,
    History { is_deep: bool },
}

pub struct State<'x> {
    pub element: Element<'x>,
    pub id: Option<&'x str>,
    pub name: String,
    pub kind: Kind,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub histories: Vec<usize>,
    /// The position just past its last descendant.
    end: usize,
    /// For a history, its default.
    pub initial: Vec<usize>,
    /// The `<transition>` that gives `initial`, if one does.
    pub initial_transition: Option<Element<'x>>,
    pub transitions: Vec<usize>,
}

pub struct Transition<'x> {
    pub element: Element<'x>,
    pub source: usize,
    /// Without a closing `.*`. Each matches the events whose names start with it.
    pub descriptors: Vec<&'x str>,
    pub targets: Vec<usize>,
    /// The state inside which everything is left. `None` without targets.
    pub domain: Option<usize>,
}

impl Transition<'_> {
    pub fn matches(&self, event: &str) -> bool {
        self.descriptors.contains(&"*") || self.names(event)
    }

    /// Whether it matches without the help of a `*`.
    pub fn names(&self, event: &str) -> bool {
        self.descriptors.iter().any(|descriptor| covers(descriptor, event))
    }
}

pub fn covers(descriptor: &str, event: &str) -> bool {
    event.strip_prefix(descriptor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl<'x> Chart<'x> {
    pub fn read(source: &Source, root: Element<'x>) -> Result<Self, Failure> {
        if name(root) != "scxml" {
            let message = format!("this is `<{}>`, and not an SCXML chart", name(root));
            return Err(source.error(tag(root), &message, "the outermost element is `<scxml>`"));
        }
        if let Some(deep) = root.descendants().find(|it| it.ancestors().nth(DEEPEST).is_some()) {
            let message = format!("this lies inside more than {DEEPEST} elements");
            return Err(source.error(tag(deep), &message, "split the chart into several"));
        }
        let mut chart = Self { states: Vec::new(), transitions: Vec::new(), ids: HashMap::new() };
        chart.add_state(source, root, None)?;
        if chart.states[ROOT].children.is_empty() {
            return Err(source.error(tag(root), "this chart has no states", "add a `<state>`"));
        }
        chart.name_states();
        for state in 0..chart.states.len() {
            chart.read_initial(source, state)?;
            chart.read_transitions(source, state)?;
        }
        chart.complete_histories();
        Ok(chart)
    }

    fn add_state(
        &mut self,
        source: &Source,
        element: Element<'x>,
        parent: Option<usize>,
    ) -> Result<(), Failure> {
        const INSIDE: &str =
            "state parallel final history transition onentry onexit datamodel invoke";
        let (mut kind, attributes, inside) = match name(element) {
            "scxml" => {
                let attributes = "initial name version datamodel binding";
                (Kind::Plain, attributes, format!("{INSIDE} initial script"))
            }
            "state" => (Kind::Plain, "id initial", format!("{INSIDE} initial")),
            "parallel" => (Kind::Parallel, "id", INSIDE.to_owned()),
            "final" => (Kind::Final, "id", "onentry onexit donedata".to_owned()),
            _ => {
                let is_deep = has_type(source, element, "deep", "shallow");
                (Kind::History { is_deep }, "id type", "transition".to_owned())
            }
        };
        warn_of_strays(source, element, attributes, Some(&inside));
        for block in children(element, "onentry").chain(children(element, "onexit")) {
            warn_of_strays(source, block, "", None);
        }
        let holds_states = matches!(kind, Kind::Plain | Kind::Parallel);
        if kind == Kind::Final && parent.is_some_and(|it| self.states[it].kind == Kind::Parallel) {
            let note = "it becomes a plain state; to finish a region, put it inside one";
            source.warn(tag(element), "a final state can't be a region", note);
            kind = Kind::Plain;
        }
        let at = self.states.len();
        let id = value(element, "id").filter(|_| parent.is_some());
        if let Some(id) = id.filter(|&id| self.ids.insert(id, at).is_some()) {
            let message = format!("there is already a state `{id}`");
            return Err(source.error(attribute(element, "id"), &message, "rename one of them"));
        }
        match (parent, kind) {
            (Some(parent), Kind::History { .. }) => self.states[parent].histories.push(at),
            (Some(parent), _) => self.states[parent].children.push(at),
            (None, _) => {}
        }
        self.states.push(State {
            element,
            id,
            name: String::new(),
            kind,
            parent,
            children: Vec::new(),
            histories: Vec::new(),
            end: at,
            initial: Vec::new(),
            initial_transition: None,
            transitions: Vec::new(),
        });
        for child in element.children().filter(|_| holds_states) {
            if matches!(name(child), "state" | "parallel" | "final" | "history") {
                self.add_state(source, child, Some(at))?;
            }
        }
        self.states[at].end = self.states.len();
        if kind == Kind::Parallel && self.states[at].children.is_empty() {
            self.states[at].kind = Kind::Plain;
        }
        Ok(())
    }

    /// States with an id choose first.
    fn name_states(&mut self) {
        let mut names = Names::without("Self ALL");
        let (named, unnamed): (Vec<_>, Vec<_>) =
            self.states.iter_mut().skip(1).partition(|state| state.id.is_some());
        for state in named.into_iter().chain(unnamed) {
            state.name = names.claim(&camel(state.id.unwrap_or(name(state.element)), "State"));
        }
    }

    fn read_initial(&mut self, source: &Source, at: usize) -> Result<(), Failure> {
        let State { element, kind, .. } = self.states[at];
        let holder = match kind {
            Kind::History { .. } => Some(element),
            Kind::Plain => children(element, "initial").next(),
            Kind::Parallel | Kind::Final => return Ok(()),
        };
        let transition = holder.and_then(|holder| children(holder, "transition").next());
        if let Some(transition) = transition {
            warn_of_strays(source, transition, "target type", None);
        }
        let (holder, key) = transition.map_or((element, "initial"), |it| (it, "target"));
        self.states[at].initial = self.look_up(source, holder, key)?;
        self.states[at].initial_transition = transition;
        Ok(())
    }

    fn read_transitions(&mut self, source: &Source, at: usize) -> Result<(), Failure> {
        let parent = self.states[at].element;
        if matches!(name(parent), "final" | "history") {
            return Ok(());
        }
        for element in children(parent, "transition") {
            warn_of_strays(source, element, "event cond target type", None);
            let descriptors = value(element, "event").unwrap_or_default().split_whitespace();
            let descriptors = descriptors.map(|it| it.trim_end_matches(".*").trim_end_matches('.'));
            let descriptors = descriptors.map(|it| if it.is_empty() { "*" } else { it }).collect();
            let targets = self.look_up(source, element, "target")?;
            let is_internal = has_type(source, element, "internal", "external");
            let holds_all = |&state: &usize| {
                self.states[state].kind == Kind::Plain
                    && targets.iter().all(|&it| it != state && self.contains(state, it))
            };
            let domain = self.lineage(at).skip(usize::from(!is_internal)).find(holds_all);
            let domain = (!targets.is_empty()).then(|| domain.unwrap_or(ROOT));
            self.states[at].transitions.push(self.transitions.len());
            self.transitions.push(Transition { element, source: at, descriptors, targets, domain });
        }
        Ok(())
    }

    /// A history that is an initial state needs a default. Editors let it go without.
    fn complete_histories(&mut self) {
        let initial: Vec<_> = self.states.iter().flat_map(|it| it.initial.clone()).collect();
        for at in initial {
            let State { kind: Kind::History { .. }, parent: Some(parent), .. } = self.states[at]
            else {
                continue;
            };
            if self.states[at].initial.is_empty() {
                let parent = &self.states[parent];
                let usual = parent.initial.iter().filter(|it| !parent.histories.contains(it));
                let usual: Vec<_> = usual.copied().collect();
                let first = Vec::from_iter(parent.children.first().copied());
                self.states[at].initial = if usual.is_empty() { first } else { usual };
            }
        }
    }

    fn look_up(&self, source: &Source, element: Element, key: &str) -> Result<Vec<usize>, Failure> {
        let list = value(element, key).unwrap_or_default();
        // Some editors allow a space in an id.
        if let Some(&only) = self.ids.get(list) {
            return Ok(vec![only]);
        }
        let mut states = Vec::new();
        for id in list.split_whitespace() {
            let Some(state) = self.ids.get(id) else {
                let message = format!("no state has the id `{id}`");
                let help = "name a state of this file, or add one with that `id`";
                return Err(source.error(attribute(element, key), &message, help));
            };
            if !states.contains(state) {
                states.push(*state);
            }
        }
        Ok(states)
    }

    /// `state`, its parent, and so on.
    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        (outer..self.states[outer].end).contains(&inner)
    }

    pub fn is_inside(&self, inner: usize, outer: usize) -> bool {
        inner != outer && self.contains(outer, inner)
    }

    pub fn common_ancestor(&self, a: usize, b: usize) -> usize {
        self.lineage(a).find(|&outer| self.contains(outer, b)).unwrap_or(ROOT)
    }

    /// A history counts as its parent.
    pub fn can_be_active_together(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|at| match self.states[at] {
            State { kind: Kind::History { .. }, parent: Some(parent), .. } => parent,
            _ => at,
        });
        let common = self.common_ancestor(a, b);
        common == a || common == b || self.states[common].kind == Kind::Parallel
    }

    pub fn can_finish(&self, at: usize) -> bool {
        let mut children = self.states[at].children.iter();
        if self.states[at].kind == Kind::Parallel {
            children.all(|&region| self.can_finish(region))
        } else {
            children.any(|&child| self.states[child].kind == Kind::Final)
        }
    }

    pub fn is_ending(&self, at: usize) -> bool {
        self.states[at].kind == Kind::Final && self.states[at].parent == Some(ROOT)
    }

    /// The actions of the whole chart, those in an `<if>` too, each with its state.
    pub fn actions(&self) -> Vec<(usize, Element<'x>)> {
        fn add<'x>(state: usize, block: Element<'x>, actions: &mut Vec<(usize, Element<'x>)>) {
            for action in block.children() {
                match name(action) {
                    "if" => add(state, action, actions),
                    "" => {}
                    _ => actions.push((state, action)),
                }
            }
        }
        let mut actions = Vec::new();
        for (at, state) in self.states.iter().enumerate() {
            if !matches!(state.kind, Kind::History { .. }) {
                let hooks =
                    children(state.element, "onentry").chain(children(state.element, "onexit"));
                let rules = state.transitions.iter().map(|&it| self.transitions[it].element);
                for block in hooks.chain(state.initial_transition).chain(rules) {
                    add(at, block, &mut actions);
                }
            }
        }
        actions
    }
}
