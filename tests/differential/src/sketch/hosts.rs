//! Makes up families of machines, and what a host does with its sub-machine.

use fastrand::Rng;

use super::{
    Alternative, Builder, Condition, Family, Fault, Host, Kind, PLAIN_SEEDS, Raise, Response,
    Shape, Sketch, Style, Trigger, Value,
};

/// Each machine can use all that come after it.
const NAMES: [&str; 3] = ["Chart", "Middle", "Inner"];

impl Family {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut styles = vec![Style::new(seed, &mut rng)];
        if styles[0].has_hosts {
            for name in &NAMES[1..] {
                let inner = styles[styles.len() - 1].inside(name, &mut rng);
                styles.push(inner);
            }
        }
        let mut sketches = Vec::new();
        let mut labels = 0;
        for position in 0..styles.len() {
            let style = styles[position].clone();
            let usable = (position + 1..styles.len()).map(|at| (at, styles[at].clone())).collect();
            let mut builder = Builder { rng, style, usable, states: Vec::new(), labels };
            builder.grow(Kind::Compound, 0, 0);
            builder.choose_hosts();
            for state in 0..builder.states.len() {
                builder.furnish(state);
            }
            (rng, labels) = (builder.rng, builder.labels);
            sketches.push(Sketch { style: builder.style, states: builder.states });
        }
        Self { sketches }
    }
}

impl Style {
    pub(super) fn is_used(&self) -> bool {
        self.name != NAMES[0]
    }

    pub(super) fn is_in_family(&self) -> bool {
        self.has_hosts || self.is_used()
    }

    /// For a machine that fits inside this one.
    fn inside(&self, name: &'static str, rng: &mut Rng) -> Self {
        let mut style = Self::new(rng.u64(0..PLAIN_SEEDS), rng);
        style.name = name;
        style.size = 4;
        style.is_async = self.is_async && rng.u8(0..3) > 0;
        style.fault = self.fault.filter(|&it| it != Fault::Hang || style.is_async);
        style.fault.take_if(|_| rng.u8(0..5) == 0);
        style.has_catch &= style.fault == Some(Fault::Error);
        style.unit = self.unit;
        style.declares_events = rng.u8(0..6) == 0;
        style.event_type =
            if style.declares_events { format!("{name}Event") } else { self.event_type.clone() };
        style.has_hosts = name != NAMES[2];
        style.has_parameter = rng.bool();
        style.has_start_in = false;
        style.has_machine_exit = true;
        style.has_pause = style.shape == Shape::Regions && rng.bool();
        style.has_choices = rng.bool();
        style.is_timeless = !style.has_hosts && rng.u8(0..5) == 0;
        if style.is_timeless {
            (style.has_timers, style.has_named_timers, style.has_elapsed) = (false, false, false);
        }
        style
    }
}

impl Builder {
    /// Regions come first, and then an early leaf, since that is likely to be reached.
    fn choose_hosts(&mut self) {
        if !self.style.has_hosts {
            return;
        }
        let mut leaves: Vec<_> = (0..self.states.len()).collect();
        leaves.retain(|&id| self.states[id].kind == Kind::Leaf);
        self.rng.shuffle(&mut leaves[1..]);
        leaves.sort_by_key(|&id| self.states[self.states[id].parent].kind != Kind::Parallel);
        let count = if self.usable.len() > 1 { 3 } else { self.pick(&[1, 2]) };
        for (place, id) in leaves.into_iter().take(count).enumerate() {
            let (machine, style) = self.usable[place % self.usable.len()].clone();
            let is_async = style.is_async || (self.style.is_async && self.chance(50));
            self.states[id].host = Some(Host { machine, style, is_async, argument: None });
        }
    }

    pub(super) fn add_argument(&mut self, id: usize) {
        let Some(mut host) = self.states[id].host.take() else { return };
        host.argument = host.style.has_parameter.then(|| self.initialiser(&self.scope(id)));
        self.states[id].host = Some(host);
    }

    /// Without these a sub-machine would hear no event.
    pub(super) fn add_host_rules(&mut self, id: usize) {
        use Alternative::{Any, FirstOfTwo, Named, One, SecondOfTwo, Unit};
        let Some(host) = &self.states[id].host else { return };
        let can_forward = host.style.event_type == self.style.event_type;
        if !can_forward || self.chance(50) {
            let event = if can_forward { self.pick(&["A", "B"]) } else { "Next" };
            let trigger = Trigger::On(vec![Unit(event), Unit("C")]);
            self.add_passive(id, Response::Fire, trigger);
            let mut action = self.action(&self.scope(id));
            action.send = Some(self.send());
            self.states[id].rules.last_mut().unwrap().action = Some(action);
        }
        let patterns: [&[Alternative]; 3] = [&[One, Named], &[FirstOfTwo, SecondOfTwo], &[One]];
        if can_forward && self.chance(50) {
            let trigger = Trigger::On(self.pick(&patterns).to_vec());
            self.add_passive(id, Response::Forward, trigger);
        }
        if can_forward {
            let most = [Unit("Next"), Unit("A"), Unit("B")];
            let trigger = Trigger::On(if self.chance(70) { vec![Any] } else { most.to_vec() });
            self.add_passive(id, Response::Forward, trigger);
        }
    }

    pub(super) fn send(&mut self) -> Raise {
        let event = self.pick(&["Next", "Next", "Next", "A", "A", "B", "One", "Two"]);
        Raise { event, is_certain: self.chance(75) }
    }

    /// Mostly by a state of another region, which can also end the pause.
    pub(super) fn add_pause(&mut self, id: usize) {
        if !self.style.has_pause || id == 0 {
            return;
        }
        let lineage = self.lineage(id);
        let meeting = |other| self.lineage(other).into_iter().find(|it| lineage.contains(it));
        let mut others: Vec<_> = (1..self.states.len()).collect();
        others.retain(|&it| self.states[self.states[it].parent].kind != Kind::Parallel);
        let mut beside = others.clone();
        beside.retain(|&it| meeting(it).is_some_and(|at| self.states[at].kind == Kind::Parallel));
        beside.retain(|&it| meeting(it) != Some(id));
        if !self.chance(if beside.is_empty() { 6 } else { 35 }) {
            return;
        }
        let named = if beside.is_empty() { others } else { beside };
        let [first, second] = [(); 2].map(|()| Condition::Active(self.pick(&named)));
        self.states[id].pause = Some(match self.rng.u8(0..10) {
            0 => Condition::Or(Box::new([first, second])),
            1 => Condition::And(Box::new([first, Condition::Not(Box::new(second))])),
            2 => Condition::Not(Box::new(first)),
            _ => first,
        });
    }

    /// What the state's rules can read of its sub-machine.
    pub(super) fn inner_value(&self, id: usize) -> Option<Value> {
        self.states[id].host.as_ref().map(|_| Value::IsDone(id))
    }
}
