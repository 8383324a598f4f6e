//! A seed's machines, and the interpreter's traces of them.

use fsm_core::chart::{StateId, SubMachineId};
use fsm_core::interpreter::{Part, Run, UserCode};
use fsm_core::program::Program;

use crate::inputs::{self, Call, Event, Input};
use crate::interpreted::Subject;
use crate::sketch::{Family, Fault};
use crate::stand_in::{StandIn, outcome};
use crate::world::{Failure, Line, Status};

pub struct Trial {
    pub seed: u64,
    pub text: String,
    /// The outermost first.
    pub subjects: Vec<Subject>,
    /// By part of a run.
    pub placements: Vec<Placement>,
}

/// A machine where it is used.
pub struct Placement {
    pub subject: usize,
    /// The hosts around it, outermost first.
    pub hosts: Vec<usize>,
    /// By sub-machine, its part.
    pub sub_machines: Vec<usize>,
}

impl Trial {
    pub fn new(seed: u64) -> Self {
        let family = Family::new(seed);
        let text = family.to_string();
        let subjects = family.sketches.into_iter().map(Subject::new).collect();
        let mut trial = Self { seed, text, subjects, placements: Vec::new() };
        trial.place(0, Vec::new());
        trial
    }

    fn place(&mut self, subject: usize, hosts: Vec<usize>) -> usize {
        let part = self.placements.len();
        self.placements.push(Placement { subject, hosts: hosts.clone(), sub_machines: Vec::new() });
        for state in 0..self.subjects[subject].sketch.states.len() {
            if let Some(host) = &self.subjects[subject].sketch.states[state].host {
                let inner = self.place(host.machine, [&hosts[..], &[state]].concat());
                self.placements[part].sub_machines.push(inner);
            }
        }
        part
    }

    pub fn subject_of(&self, part: usize) -> &Subject {
        &self.subjects[self.placements[part].subject]
    }

    /// By subject, its program as lowered and then changed.
    pub fn programs(&self, change: impl Fn(&Subject, &mut Program)) -> Vec<Program> {
        let program = |subject: &Subject| {
            let mut program = subject.machine.lower();
            change(subject, &mut program);
            program
        };
        self.subjects.iter().map(program).collect()
    }

    pub fn lowered(&self) -> Vec<Program> {
        self.programs(|_, _| {})
    }

    pub fn inputs(&self, round: u64) -> Vec<Input> {
        let sketch = &self.subjects[0].sketch;
        let start = if sketch.style.has_start_in && round % 2 == 1 {
            Call::StartIn(1 + round as usize / 2 % (sketch.states.len() - 1))
        } else {
            Call::Start
        };
        inputs::inputs(self.seed, round, start)
    }

    pub fn trace(&self, programs: &[Program], inputs: &[Input]) -> Vec<Line> {
        self.trace_with(programs, inputs, &mut StandIn::new(self))
    }

    pub fn trace_with<'a>(
        &self,
        programs: &[Program],
        inputs: &[Input],
        user: &mut (impl UserCode<Event = Event, Error = Failure> + AsMut<StandIn<'a>>),
    ) -> Vec<Line> {
        let placements = self.placements.iter();
        let parts = Vec::from_iter(placements.map(|it| Part {
            chart: &self.subjects[it.subject].machine.chart,
            program: &programs[it.subject],
            sub_machines: &it.sub_machines,
        }));
        let mut machine: Option<Run<Event>> = None;
        let returned = |it| Line::Returned(outcome(it));
        inputs::trace(inputs, |position, input| {
            user.as_mut().begin(position, input);
            let ending = match input.call {
                Call::Start => Run::start(&parts, user).map(|run| {
                    machine = Some(run);
                    Line::Started
                }),
                Call::StartIn(state) => Run::start_in(&parts, StateId(state), user).map(|run| {
                    machine = run;
                    if machine.is_some() { Line::Started } else { Line::NotStarted }
                }),
                Call::Step(event) => {
                    let run = machine.as_mut().unwrap();
                    let stand_in = user.as_mut();
                    let can = run.can(&event, stand_in);
                    stand_in.world.log.push(Line::Can(can));
                    run.step(event, user).map(returned)
                }
                Call::Tick(dt) => machine.as_mut().unwrap().tick(dt.into(), user).map(returned),
                Call::ShutDown => machine.take().unwrap().shut_down(user).map(|()| Line::ShutDown),
            };
            let mut lines = user.as_mut().world.log.take();
            lines.push(ending.unwrap_or_else(
                |failure| match self.subjects[0].sketch.style.fault {
                    Some(Fault::Error) => Line::Error(failure),
                    _ => Line::Abandoned,
                },
            ));
            lines.extend(machine.as_ref().map(|run| Line::Status(self.status(run, 0))));
            lines
        })
    }

    fn status(&self, run: &Run<Event>, part: usize) -> Status {
        let parts = self.placements[part].sub_machines.iter().enumerate();
        let inner = |(id, &part)| Some(self.status(run.sub_machine(SubMachineId(id))?, part));
        Status {
            active: run.active().iter().map(|state| state.0).collect(),
            next_timeout: run.next_timeout(),
            deferred: run.deferred().len(),
            is_polling: run.is_polling(),
            is_done: run.is_done(),
            sub_machines: parts.filter_map(inner).collect(),
        }
    }
}
