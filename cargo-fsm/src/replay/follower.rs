//! Follows a recorded run through its charts, and refuses what they could not have done.

use std::collections::{BTreeSet, HashMap};
use std::mem::take;

use fsm_core::Machine;
use fsm_core::chart::StateId;
use fsm_core::diagram::Expansion;
use fsm_core::plan::TransitionId;

use super::part::Part;
use super::referee::Told;
use super::run::{Arm, Run, State, Step};

const OUTERMOST: usize = 0;
pub const UNFINISHED_STEP: &str = "expected `step` before this line";

pub struct Follower<'m> {
    parts: Vec<Part<'m>>,
    /// The parts that the trace has named, by their prefixes.
    named: HashMap<String, usize>,
    can_fail: bool,
    has_started: bool,
    /// Since a `resume`, the trace has told only which states are active.
    is_resuming: bool,
    /// The step being read gives a machine its first states.
    is_starting: bool,
    /// The part whose step is being read, and what that has left, fired and entered so far.
    stepping: Option<usize>,
    left: BTreeSet<usize>,
    fired: Vec<usize>,
    entered: BTreeSet<usize>,
    /// A state for each entry and each exit that the next step will show.
    changes: Vec<usize>,
    /// The parts that those states are in.
    changed_parts: BTreeSet<usize>,
    pub run: Run,
    /// The first timer that time has gone past without its firing.
    pub overdue: Option<String>,
}

impl<'m> Follower<'m> {
    pub fn new(expansion: &Expansion<'m>) -> Self {
        let drawn = expansion.parts();
        let mut parts: Vec<_> = drawn.iter().map(|part| Part::drawn(part, drawn)).collect();
        let root = parts[OUTERMOST].root;
        parts[OUTERMOST].active.insert(root);
        Self {
            parts,
            named: HashMap::from([(String::new(), OUTERMOST)]),
            can_fail: drawn[OUTERMOST].machine.chart.signature.error.is_some(),
            has_started: false,
            is_resuming: false,
            is_starting: true,
            stepping: None,
            left: BTreeSet::new(),
            fired: Vec::new(),
            entered: BTreeSet::new(),
            changes: vec![root],
            changed_parts: BTreeSet::new(),
            run: Run::new(expansion),
            overdue: None,
        }
    }

    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// Whether the last thing that happened is an error.
    pub fn has_failed(&self) -> bool {
        self.run.steps.last().is_some_and(|step| step.is_failure)
    }

    pub fn is_between_steps(&self) -> bool {
        self.stepping.is_none()
    }

    /// The lines that begin with `prefix` will be about a machine called `name`.
    pub fn name_sub_machine(&mut self, prefix: &str, name: &str) -> Result<(), String> {
        let path = prefix.strip_suffix('/').ok_or("expected a host's name, followed by `/`")?;
        if self.named.contains_key(prefix) {
            return Err(format!("`{prefix}` has a `use` line already"));
        }
        let (outer, host) = self.state(path)?;
        let Part { machine, root, .. } = self.parts[outer];
        if machine.is_some_and(|it| it.chart.states[host - root].sub_machine.is_none()) {
            return Err(format!("`{path}` has no sub-machine"));
        }
        let host = Some((outer, host));
        let part = self.parts.iter().position(|part| part.host == host).unwrap_or_else(|| {
            let root = self.run.states.len();
            self.run.states.push(State {
                name: name.to_owned(),
                path: prefix.to_owned(),
                parent: host.map(|(_, state)| state),
                is_machine: true,
                ..State::default()
            });
            self.parts.push(Part { host, prefix: prefix.to_owned(), root, ..Part::default() });
            self.parts.len() - 1
        });
        self.named.insert(prefix.to_owned(), part);
        Ok(())
    }

    pub fn exit(&mut self, path: &str) -> Result<(), String> {
        let (part, state) = self.state(path)?;
        self.join_step(part)?;
        self.expect_running(part)?;
        if self.parts[part].active.remove(&state) {
            self.left.insert(state);
            self.changes.push(state);
        } else if self.parts[part].machine.is_some() {
            return Err(format!("`{path}` is left, but is not active"));
        }
        Ok(())
    }

    /// `source` is the rule's state, and is empty for a rule of the outermost machine.
    pub fn fire(&mut self, source: &str, number: &str, text: &str) -> Result<(), String> {
        let (part, _) = self.part(source)?;
        self.join_step(part)?;
        let arm = self.arm(source, number, text, "fires")?;
        if self.is_starting {
            return Err(UNFINISHED_STEP.to_owned());
        }
        self.is_resuming = false;
        self.fired.push(arm);
        Ok(())
    }

    pub fn refuse(&mut self, source: &str, number: &str, text: &str) -> Result<(), String> {
        let arm = self.arm(source, number, text, "is refused")?;
        let at = self.run.end;
        // The rules that one event met in turn make one step.
        match self.run.steps.last_mut() {
            Some(last)
                if last.at == at
                    && !last.refused.is_empty()
                    && !last.refused.contains(&arm)
                    && self.changes.is_empty() =>
            {
                last.refused.push(arm);
            }
            _ => self.add(Step { refused: vec![arm], ..Step::default() }),
        }
        Ok(())
    }

    pub fn enter(&mut self, path: &str) -> Result<(), String> {
        let (part, state) = self.state(path)?;
        let begins_step = self.is_between_steps();
        self.join_step(part)?;
        if part != OUTERMOST && begins_step {
            self.start(part)?;
        } else if self.fired.is_empty() && !self.is_starting {
            return Err(format!("`{path}` is entered, but no rule has fired"));
        }
        if self.parts[part].active.insert(state) {
            self.changes.push(state);
        } else if self.parts[part].machine.is_some() {
            return Err(format!("`{path}` is entered, but is active already"));
        }
        self.entered.insert(state);
        if !self.fired.is_empty() {
            self.discard_inside(part, state);
        }
        Ok(())
    }

    pub fn end_step(&mut self, prefix: &str) -> Result<(), String> {
        let part = self.whole_part(prefix)?;
        self.join_step(part)?;
        let root = self.parts[part].root;
        let mut step = Step { fired: take(&mut self.fired), ..Step::default() };
        let (left, entered) = (take(&mut self.left), take(&mut self.entered));
        let is_start = take(&mut self.is_starting);
        if step.fired.is_empty() && part != OUTERMOST {
            let verb = match is_start {
                true if self.is_resuming => "resumes",
                true => "starts",
                false => "stops",
            };
            step.remark = Some(format!("{} {verb}", self.run.states[root].name));
            step.inside = Some(root);
            if !is_start {
                self.stop(part, left.clone())?;
            }
        } else if step.fired.is_empty() && !is_start {
            return Err("this step fires no rule".to_owned());
        } else if step.fired.is_empty() {
            step.remark = Some(if self.is_resuming { "resume" } else { "start" }.to_owned());
            self.has_started = true;
        } else {
            left.iter().for_each(|&state| self.discard_inside(part, state));
        }
        // After an error, a sub-machine may start late, or start again where it was.
        let is_new = !self.is_resuming && (part == OUTERMOST || !self.can_fail);
        let part = &mut self.parts[part];
        part.check_legal()?;
        if is_start {
            part.begin(is_new)?;
        } else if part.referee.is_some() && !step.fired.is_empty() {
            let mut fired: Vec<_> =
                step.fired.iter().map(|arm| TransitionId(arm - part.first_transition)).collect();
            fired.sort();
            let [left, entered, active] = [&left, &entered, &part.active].map(|it| part.own(it));
            let told = Told { fired, left, entered, active };
            part.referee.as_mut().map(|it| it.step(told)).transpose()?;
        }
        self.stepping = None;
        self.add(step);
        Ok(())
    }

    /// The recording goes on with a machine that has a past of its own. Its states follow, as entries.
    pub fn resume(&mut self) -> Result<(), String> {
        if !self.is_between_steps() {
            return Err(UNFINISHED_STEP.to_owned());
        }
        let root = self.parts[OUTERMOST].root;
        for (position, part) in self.parts.iter_mut().enumerate() {
            self.changes.extend(take(&mut part.active).into_iter().filter(|&it| it != root));
            self.changed_parts.insert(position);
            part.stopped_in = None;
        }
        self.parts[OUTERMOST].active.insert(root);
        (self.is_resuming, self.is_starting) = (true, true);
        self.join_step(OUTERMOST)
    }

    pub fn wait(&mut self, time: &str) -> Result<(), String> {
        let unit = if self.run.in_ticks { " ticks" } else { " ns" };
        let count = time.strip_suffix(unit).and_then(|count| count.parse::<u128>().ok());
        let count = count.ok_or_else(|| format!("expected a whole number of{unit}"))?;
        self.run.end = self.run.end.saturating_add(count.try_into().unwrap_or(u64::MAX));
        for part in 0..self.parts.len() {
            if self.counts_time(part)
                && let Some(referee) = &mut self.parts[part].referee
            {
                // An error can cancel a timer's step, which then leaves no lines.
                let overdue = referee.wait(count).filter(|_| !self.can_fail);
                self.overdue = self.overdue.take().or(overdue);
            }
        }
        Ok(())
    }

    /// Whether the part runs, and no pause around it holds it up.
    fn counts_time(&self, part: usize) -> bool {
        let is_held = |(outer, host): (usize, usize)| {
            let Part { referee, root, .. } = &self.parts[outer];
            !self.counts_time(outer)
                || referee.as_ref().is_some_and(|it| it.stands_still(StateId(host - root)))
        };
        self.parts[part].is_running() && !self.parts[part].host.is_some_and(is_held)
    }

    /// `event` is `_` for a variant that the chart never names.
    pub fn ignore(&mut self, prefix: &str, event: &str) -> Result<(), String> {
        self.remark(prefix, format!("ignored {}", if event == "_" { "an event" } else { event }))?;
        let part = self.whole_part(prefix)?;
        self.parts[part].referee.as_mut().map_or(Ok(()), |it| it.ignore(event))
    }

    pub fn overrun(&mut self, cause: &str) -> Result<(), String> {
        let may_defer = |it: &Machine| it.program.deferred > 0 || !it.chart.sub_machines.is_empty();
        if cause == "DeferredFull" && !self.parts[OUTERMOST].machine.is_some_and(may_defer) {
            return Err("an event finds no room, but the chart has no `defer`".to_owned());
        }
        self.remark("", format!("overrun: {cause}"))
    }

    fn remark(&mut self, prefix: &str, remark: String) -> Result<(), String> {
        let part = self.whole_part(prefix)?;
        self.expect_running(part)?;
        let inside = (part != OUTERMOST).then_some(self.parts[part].root);
        self.add(Step { remark: Some(remark), inside, ..Step::default() });
        Ok(())
    }

    /// Adds a step that only says something.
    pub fn note(&mut self, remark: String) {
        self.add(Step { remark: Some(remark), ..Step::default() });
    }

    /// A call has returned an error.
    pub fn fail(&mut self) -> Result<(), String> {
        if !self.is_between_steps() {
            return Err(UNFINISHED_STEP.to_owned());
        }
        if !self.can_fail {
            return Err("a call fails, but the machine has no `error:`".to_owned());
        }
        let remark = if self.has_started() { "the call" } else { "`start`" };
        let remark = Some(format!("{remark} returned an error"));
        self.add(Step { remark, is_failure: true, ..Step::default() });
        Ok(())
    }

    fn add(&mut self, step: Step) {
        let Run { states, steps, end, .. } = &mut self.run;
        self.changes.drain(..).for_each(|state| states[state].stays.push(steps.len()));
        for part in take(&mut self.changed_parts) {
            for (state, is_paused) in self.parts[part].pauses() {
                let pauses = &mut states[state].pauses;
                if is_paused == pauses.len().is_multiple_of(2) {
                    pauses.push(steps.len());
                }
            }
        }
        steps.push(Step { at: *end, ..step });
    }

    /// A step is told whole, so no other machine's lines come between its own.
    fn join_step(&mut self, part: usize) -> Result<(), String> {
        if *self.stepping.get_or_insert(part) != part {
            return Err(UNFINISHED_STEP.to_owned());
        }
        self.changed_parts.insert(part);
        Ok(())
    }

    /// A `catch` may start one again, in the states that it was in.
    fn start(&mut self, part: usize) -> Result<(), String> {
        self.expect_host(part)?;
        if self.parts[part].is_running() && !self.can_fail {
            return Err(format!("`{}` starts, but is running already", self.parts[part].prefix));
        }
        self.replace_active(part, [self.parts[part].root].into());
        self.is_starting = true;
        Ok(())
    }

    /// `left` has the states that the trace names.
    fn stop(&mut self, part: usize, mut left: BTreeSet<usize>) -> Result<(), String> {
        self.expect_running(part)?;
        let Part { machine, prefix, active, .. } = &self.parts[part];
        if machine.is_some() && active.len() > 1 {
            return Err(format!("this step of `{prefix}` fires no rule, and doesn't stop it"));
        }
        left.extend(active);
        self.replace_active(part, BTreeSet::new());
        self.parts[part].stopped_in = Some(left);
        Ok(())
    }

    /// A rule has left or entered `state`, so what it hosted before is gone, stopped or not.
    fn discard_inside(&mut self, part: usize, state: usize) {
        let Some(first) = self.parts.iter().position(|it| it.host == Some((part, state))) else {
            return;
        };
        let prefix = self.parts[first].prefix.clone();
        for inner in first..self.parts.len() {
            if self.parts[inner].prefix.starts_with(&prefix) {
                self.replace_active(inner, BTreeSet::new());
                self.parts[inner].stopped_in = None;
            }
        }
    }

    /// After an error that nothing catches, a sub-machine runs as long as its host is active, though
    /// it has been stopped or was never started.
    fn expect_running(&mut self, part: usize) -> Result<(), String> {
        if self.parts[part].is_running() {
            return Ok(());
        }
        self.expect_host(part)?;
        if !self.can_fail {
            return Err(format!("`{}` has not started", self.parts[part].prefix));
        }
        let stopped_in = self.parts[part].stopped_in.take();
        self.replace_active(part, stopped_in.unwrap_or_else(|| self.parts[part].initial_states()));
        self.parts[part].begin(false)
    }

    fn expect_host(&mut self, part: usize) -> Result<(), String> {
        let Some((outer, host)) = self.parts[part].host else { return Ok(()) };
        self.expect_running(outer)?;
        if self.parts[outer].machine.is_some() && !self.parts[outer].active.contains(&host) {
            let path = &self.run.states[host].path;
            return Err(format!("the sub-machine of `{path}` runs, but `{path}` is not active"));
        }
        Ok(())
    }

    fn replace_active(&mut self, part: usize, active: BTreeSet<usize>) {
        self.changes.extend(self.parts[part].active.iter().chain(&active));
        self.changed_parts.insert(part);
        self.parts[part].active = active;
    }

    /// The part that a path leads into, and the rest of the path.
    fn part<'p>(&self, path: &'p str) -> Result<(usize, &'p str), String> {
        let (prefix, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let part =
            self.named.get(prefix).ok_or_else(|| format!("no `use` line names `{prefix}`"))?;
        Ok((*part, name))
    }

    fn whole_part(&self, prefix: &str) -> Result<usize, String> {
        match self.part(prefix)? {
            (part, "") => Ok(part),
            _ => Err("expected a host's name, followed by `/`".to_owned()),
        }
    }

    /// A state's part and its number. A part without a chart gains it.
    fn state(&mut self, path: &str) -> Result<(usize, usize), String> {
        let (position, name) = self.part(path)?;
        let part = &mut self.parts[position];
        if part.machine.is_none() && !name.is_empty() && !part.states.contains_key(name) {
            part.states.insert(name.to_owned(), self.run.states.len());
            self.run.states.push(State {
                name: name.to_owned(),
                path: path.to_owned(),
                parent: Some(part.root),
                ..State::default()
            });
        }
        let state =
            part.states.get(name).ok_or_else(|| format!("the chart has no state `{path}`"))?;
        Ok((position, *state))
    }

    /// The arm of an active state that has this number in its own chart.
    fn arm(&mut self, source: &str, number: &str, text: &str, verb: &str) -> Result<usize, String> {
        let (part, name) = self.part(source)?;
        self.expect_running(part)?;
        let unknown = || format!("the chart has no rule `{number}`");
        let number: usize = number.parse().map_err(|_| unknown())?;
        let Some(machine) = self.parts[part].machine else {
            let source =
                if name.is_empty() { self.parts[part].root } else { self.state(source)?.1 };
            let arms = &mut self.run.transitions;
            return Ok(*self.parts[part].arms.entry(number).or_insert_with(|| {
                arms.push(Arm { source, text: text.to_owned(), refusal: None });
                arms.len() - 1
            }));
        };
        if number >= machine.plan.transitions.len() {
            return Err(unknown());
        }
        let arm = self.parts[part].first_transition + number;
        let source = self.run.transitions[arm].source;
        if !self.parts[part].active.contains(&source) && !self.left.contains(&source) {
            let path = &self.run.states[source].path;
            return Err(format!("a rule of `{path}` {verb}, which is not active"));
        }
        Ok(arm)
    }
}
