//! A program as text, for people and for pinned tests.

use super::{
    Branch, Call, CodeId, Node, Op, Phase, Phases, Program, Request, RoutineId, RoutineKind,
    Settle, Stage, Task,
};
use crate::chart::{Chart, FieldId, Response, RuleId, StateId};

impl Program {
    pub fn print(&self, chart: &Chart) -> String {
        let mut printer = Printer { chart, program: self, text: String::new(), depth: 0 };
        printer.calls();
        printer.triggers();
        printer.transitions();
        printer.text
    }
}

struct Printer<'a> {
    chart: &'a Chart,
    program: &'a Program,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    /// A heading with what `body` prints under it; nothing if that is nothing.
    fn section(&mut self, heading: &str, body: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        self.line(&format!("{heading}:"));
        let body_start = self.text.len();
        self.depth += 1;
        body(self);
        self.depth -= 1;
        if self.text.len() == body_start {
            self.text.truncate(start);
        }
    }

    fn calls(&mut self) {
        let program = self.program;
        for (name, call) in [("start", Call::Start), ("step", Call::Step), ("tick", Call::Tick)] {
            self.section(name, |this| program.stages(call).iter().for_each(|it| this.stage(it)));
        }
        for request in Request::ALL {
            let stages = program.stages(Call::Hosted(request));
            let heading = format!("as a sub-machine, {request:?}").to_lowercase();
            self.section(&heading, |this| stages.iter().for_each(|it| this.stage(it)));
        }
        self.section("settle", |this| {
            program.settling.iter().for_each(|it| this.line(&format!("{it:?}").to_lowercase()));
        });
        if let Some(limit) = program.step_limit {
            self.line(&format!("step limit: {limit}"));
        }
        if program.has_countdown {
            self.line("one countdown for all timers");
        }
        if program.queue.is_used() {
            let queue = program.queue;
            self.line(&format!("queue: {} events, {} dones", queue.events, queue.dones));
            match program.queueing {
                super::Queueing::Whole => {}
                super::Queueing::Numbers(ref events) if events.is_empty() => {}
                super::Queueing::Internal => self.line("only internal events are queued"),
                super::Queueing::Numbers(_) => self.line("events are queued by number"),
            }
        }
        if program.deferred > 0 {
            self.line(&format!("store: {} deferred events", program.deferred));
        }
        if let Some(marks) = &program.marks {
            if !marks.are_always_kept {
                self.line("marks are kept only as a sub-machine");
            }
            self.section("marked as open or not", |this| {
                marks.states.iter().for_each(|&state| this.line(&this.chart[state].name));
            });
            self.section("marked as cancelled or not", |this| {
                marks.rules.iter().for_each(|&rule| this.line(&this.rule(rule)));
            });
        }
    }

    fn stage(&mut self, stage: &Stage) {
        let mut line = match &stage.task {
            Task::Begin => "begin".to_owned(),
            Task::Start => "fire initial".to_owned(),
            Task::Event => "on event".to_owned(),
            Task::Timers { settles_after_waiting: false } => "each due timer".to_owned(),
            Task::Timers { settles_after_waiting: true } => "each wait and due timer".to_owned(),
            Task::Conditions => "on when".to_owned(),
            Task::SubMachineConditions => "conditions of each sub-machine".to_owned(),
            Task::Enter => "enter".to_owned(),
            Task::Stop => "stop".to_owned(),
            Task::DueTimer => "first due timer".to_owned(),
            Task::Work => "work".to_owned(),
            Task::SkipIfIdle { stages, .. } => format!("if idle, wait and skip {stages}"),
        };
        match stage.settle {
            Settle::No => {}
            Settle::Yes => line += ", then settle",
            Settle::If { queued, stored, always_enabled, sub_machines } => {
                let tests = [
                    (queued, "queued"),
                    (stored, "stored"),
                    (always_enabled, "an always is enabled"),
                    (sub_machines, "a sub-machine can"),
                ];
                let tests: Vec<_> = tests.iter().filter(|it| it.0).map(|it| it.1).collect();
                line += &format!(", then settle if {}", tests.join(" or "));
            }
        }
        if stage.survives_error {
            line += ", surviving an error";
        }
        match &stage.task {
            Task::SkipIfIdle { rules, .. } => self.section(&line, |this| this.tree(rules)),
            _ => self.line(&line),
        }
    }

    fn triggers(&mut self) {
        let program = self.program;
        self.section("on event", |this| this.tree(&program.on_event));
        self.section("on always", |this| this.tree(&program.on_always));
        self.section("on when", |this| this.tree(&program.on_when));
        self.section("on error", |this| this.tree(&program.on_error));
        self.section("on done", |this| this.branches("of", &program.on_done, Self::tree));
        self.section("timers", |this| {
            for timer in &program.timers {
                this.line(&this.rule(timer.rule));
                this.depth += 1;
                this.section("when due", |this| this.ops(&timer.when_due));
                if let Some(tree) = &timer.on_timeout {
                    this.section("on timeout", |this| this.tree(tree));
                }
                this.section("if refused", |this| this.ops(&timer.if_refused));
                this.depth -= 1;
            }
        });
        self.section("work", |this| this.ops(&program.work));
        self.section("enter", |this| this.ops(&program.hosted.enter));
        self.section("stop", |this| this.ops(&program.hosted.stop));
        if let Some(tree) = &program.hosted.idle_unless {
            self.section("as a sub-machine, idle unless", |this| this.tree(tree));
        }
        for host in &program.hosts {
            self.section(&format!("sub-machine of {}", self.state(host.state)), |this| {
                this.may_finish(&host.may_finish)
            });
        }
    }

    fn tree(&mut self, tree: &[Node]) {
        for node in tree {
            match node {
                Node::Rules(rules) => rules.iter().for_each(|&rule| self.ask(rule)),
                Node::IfActive(branches) => self.branches("in", branches, Self::tree),
                Node::Regions(branches) => self.branches("region", branches, Self::tree),
                Node::IfFailedIn(branches) => self.branches("failed in", branches, Self::tree),
                Node::Gather(body) => self.section("gather", |this| this.tree(body)),
                Node::IfEvent(arms) => {
                    for arm in arms {
                        let names = arm.events.iter().map(|&it| self.chart[it].name.to_string());
                        let heading = format!("event {}", names.collect::<Vec<_>>().join(" | "));
                        self.section(&heading, |this| this.tree(&arm.body));
                    }
                }
            }
        }
    }

    fn ask(&mut self, rule: RuleId) {
        let mut line = format!("ask {}", self.rule(rule));
        if let Some(targets) = self.program.holds_in(rule) {
            line += &format!(", which holds in {}", self.states(targets));
        }
        if let Some(state) = self.program.rules[rule.0].paused_with {
            line += &format!(", unless {} is paused", self.state(state));
        }
        self.line(&line);
    }

    fn states(&self, states: &[StateId]) -> String {
        states.iter().map(|&state| self.state(state)).collect::<Vec<_>>().join(" + ")
    }

    fn may_finish(&mut self, states: &[StateId]) {
        for &state in states {
            self.line(&format!("may finish {}", self.state(state)));
        }
    }

    fn branches<T>(&mut self, word: &str, branches: &[Branch<T>], body: fn(&mut Self, &[T])) {
        for branch in branches {
            let heading = format!("{word} {}", self.state(branch.state));
            self.section(&heading, |this| body(this, &branch.body));
        }
    }

    fn transitions(&mut self) {
        let chart = self.chart;
        let program = self.program;
        self.section("initial", |this| this.phases(&program.initial));
        self.section("start in", |this| this.ops(&program.start_in));
        for rule in chart.rule_ids() {
            for (arm, transition) in program.transitions[program.arms(rule)].iter().enumerate() {
                let heading = format!("rule {} `{}`", rule.0, chart.arm_text(rule, arm));
                self.section(&heading, |this| {
                    if let (None, Some(targets)) = (program.holds_in(rule), &transition.holds_in) {
                        this.line(&format!("holds in {}", this.states(targets)));
                    }
                    match transition.response {
                        Response::Fire | Response::Forward => this.phases(&transition.phases),
                        Response::Ignore => this.line("drop the event"),
                        Response::Defer => this.line("store the event"),
                    }
                    this.may_finish(&transition.may_finish);
                });
            }
        }
        for (at, routine) in program.routines.iter().enumerate() {
            let heading = format!("routine {}", self.routine(RoutineId(at)));
            self.section(&heading, |this| this.ops(&routine.body));
        }
    }

    fn phases(&mut self, phases: &Phases) {
        for phase in Phase::ORDER {
            self.section(&format!("{phase:?}").to_lowercase(), |this| this.ops(&phases[phase]));
        }
    }

    fn ops(&mut self, ops: &[Op]) {
        ops.iter().for_each(|op| self.op(op));
    }

    fn op(&mut self, op: &Op) {
        let line = match op {
            Op::Run(code) => format!("run {}", self.code(*code)),
            Op::Call(routine) => format!("call {}", self.routine(*routine)),
            Op::IfActive(branches) => return self.branches("in", branches, Self::ops),
            Op::Remember(history) => format!("remember {}", self.chart[*history].name),
            Op::Make(state, body) if body.is_empty() => format!("make {}", self.state(*state)),
            Op::Make(state, body) => {
                let heading = format!("make {}", self.state(*state));
                return self.section(&heading, |this| this.ops(body));
            }
            Op::Restore { history, if_empty, otherwise } => {
                let heading = format!("if {} is empty", self.chart[*history].name);
                self.section(&heading, |this| this.ops(if_empty));
                return self.section("otherwise", |this| this.ops(otherwise));
            }
            Op::IfRemembered { children, .. } => {
                return self.branches("if it remembers", children, Self::ops);
            }
            Op::IfStartingIn(branches) => return self.branches("to start in", branches, Self::ops),
            Op::UnlessPaused(state, body) => {
                return self.nested(&format!("unless {} is paused", self.state(*state)), body);
            }
            Op::StartTimer(rule) => format!("start timer {}", rule.0),
            Op::MakeStopped(rule) => format!("make timer {} stopped", rule.0),
            Op::StopTimer(rule) => format!("stop timer {}", rule.0),
            Op::ResetElapsed(state) => format!("reset elapsed of {}", self.state(*state)),
            Op::Write(domain) => format!("replace inside {}", self.state(*domain)),
            Op::WriteMachine => "create the machine".to_owned(),
            Op::QueueDone(state) => format!("queue done of {}", self.state(*state)),
            Op::Blame(state) => format!("blame {}", self.state(*state)),
            Op::Open(state) => format!("open {}", self.state(*state)),
            Op::Close(state) => format!("close {}", self.state(*state)),
            Op::IfOpen(state, body) => {
                return self.nested(&format!("if {} is open", self.state(*state)), body);
            }
            Op::UnlessOpen(state, body) => {
                return self.nested(&format!("unless {} is open", self.state(*state)), body);
            }
            Op::Renew(domain) => format!("renew the marks inside {}", self.state(*domain)),
            Op::Cancel(rule) => format!("mark rule {} as cancelled", rule.0),
            Op::Uncancel(rule) => format!("unmark rule {}", rule.0),
            Op::SpendCancelled => "spend a cancelled after".to_owned(),
            Op::RunThen(code, after) => {
                return self
                    .nested(&format!("run {}, and even if it fails", self.code(*code)), after);
            }
            Op::Attempt(code) => format!("attempt {}", self.code(*code)),
            Op::ReturnKeptError => "return the first error of an attempt".to_owned(),
            Op::UnlessWorked(turn, body) => {
                let whose = if turn.is_sub_machine { "the sub-machine of " } else { "" };
                let state = self.state(turn.state);
                return self.nested(&format!("unless the work is past {whose}{state}"), body);
            }
        };
        self.line(&line);
    }

    fn nested(&mut self, heading: &str, body: &[Op]) {
        self.line(&format!("{heading}:"));
        self.depth += 1;
        self.ops(body);
        self.depth -= 1;
    }

    fn code(&self, code: CodeId) -> String {
        match code {
            CodeId::Entry(state) => format!("entry of {}", self.state(state)),
            CodeId::Exit(state) => format!("exit of {}", self.state(state)),
            CodeId::Tick(state) => format!("tick of {}", self.state(state)),
            CodeId::Action(rule) => format!("action of rule {}", rule.0),
            CodeId::Argument(_, field) => format!("argument {}", self.field(field)),
            CodeId::DefaultArgument(_, field) => format!("default argument {}", self.field(field)),
            CodeId::Let(field) => format!("let {}", self.field(field)),
            CodeId::Ask(id, request) => {
                let request = format!("{request:?}").to_lowercase();
                format!("{request} of {}", self.field(self.chart[id].field))
            }
        }
    }

    fn routine(&self, id: RoutineId) -> String {
        let routine = &self.program[id];
        let kind = match routine.kind {
            RoutineKind::Exits => "exits inside",
            RoutineKind::RememberInside => "remember inside",
            RoutineKind::RememberAll => "remember all of",
            RoutineKind::MakeDefault => "make default of",
            RoutineKind::Restore(history) => {
                return format!("restore {}", self.chart[history].name);
            }
            RoutineKind::DefaultEntries => "default entries of",
            RoutineKind::Entries => "entries inside",
            RoutineKind::OpenExits => "open exits inside",
            RoutineKind::MissingEntries => "missing entries inside",
            RoutineKind::UnopenedEntries => "unopened entries inside",
        };
        format!("{kind} {}", self.state(routine.state))
    }

    fn rule(&self, rule: RuleId) -> String {
        format!("rule {} `{}`", rule.0, self.chart.trigger_text(rule))
    }

    fn state(&self, state: StateId) -> &str {
        &self.chart[state].name
    }

    fn field(&self, field: FieldId) -> String {
        format!("{}.{}", self.state(self.chart[field].state), self.chart[field].name)
    }
}
