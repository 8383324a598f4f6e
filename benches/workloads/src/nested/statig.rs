//! With statig.

use ::statig::blocking::InitializedStateMachine;
use ::statig::prelude::*;

use super::{Event, Nested, PING};
use crate::workload::{Contender, Log};

pub type Machine = InitializedStateMachine<Tree>;

pub struct Tree;

#[rustfmt::skip]
#[state_machine(initial = "State::s1111()", context_identifier = "log")]
impl Tree {
    #[superstate(entry_action = "enter1", exit_action = "exit1")]
    fn s1(log: &mut Log, event: &Event) -> Outcome<State> {
        match event { Event::Swap1 => Transition(State::s2111()), Event::Ping => { log.act(PING); Handled } _ => Super }
    }
    #[action] fn enter1(log: &mut Log) { log.enter(1) }
    #[action] fn exit1(log: &mut Log) { log.exit(1) }

    #[superstate(superstate = "s1", entry_action = "enter11", exit_action = "exit11")]
    fn s11(event: &Event) -> Outcome<State> {
        match event { Event::Swap2 => Transition(State::s1211()), _ => Super }
    }
    #[action] fn enter11(log: &mut Log) { log.enter(11) }
    #[action] fn exit11(log: &mut Log) { log.exit(11) }

    #[superstate(superstate = "s11", entry_action = "enter111", exit_action = "exit111")]
    fn s111(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s1121()), _ => Super }
    }
    #[action] fn enter111(log: &mut Log) { log.enter(111) }
    #[action] fn exit111(log: &mut Log) { log.exit(111) }

    #[state(superstate = "s111", entry_action = "enter1111", exit_action = "exit1111")]
    fn s1111(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1112()), _ => Super }
    }
    #[action] fn enter1111(log: &mut Log) { log.enter(1111) }
    #[action] fn exit1111(log: &mut Log) { log.exit(1111) }

    #[state(superstate = "s111", entry_action = "enter1112", exit_action = "exit1112")]
    fn s1112(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1111()), _ => Super }
    }
    #[action] fn enter1112(log: &mut Log) { log.enter(1112) }
    #[action] fn exit1112(log: &mut Log) { log.exit(1112) }

    #[superstate(superstate = "s11", entry_action = "enter112", exit_action = "exit112")]
    fn s112(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s1111()), _ => Super }
    }
    #[action] fn enter112(log: &mut Log) { log.enter(112) }
    #[action] fn exit112(log: &mut Log) { log.exit(112) }

    #[state(superstate = "s112", entry_action = "enter1121", exit_action = "exit1121")]
    fn s1121(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1122()), _ => Super }
    }
    #[action] fn enter1121(log: &mut Log) { log.enter(1121) }
    #[action] fn exit1121(log: &mut Log) { log.exit(1121) }

    #[state(superstate = "s112", entry_action = "enter1122", exit_action = "exit1122")]
    fn s1122(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1121()), _ => Super }
    }
    #[action] fn enter1122(log: &mut Log) { log.enter(1122) }
    #[action] fn exit1122(log: &mut Log) { log.exit(1122) }

    #[superstate(superstate = "s1", entry_action = "enter12", exit_action = "exit12")]
    fn s12(event: &Event) -> Outcome<State> {
        match event { Event::Swap2 => Transition(State::s1111()), _ => Super }
    }
    #[action] fn enter12(log: &mut Log) { log.enter(12) }
    #[action] fn exit12(log: &mut Log) { log.exit(12) }

    #[superstate(superstate = "s12", entry_action = "enter121", exit_action = "exit121")]
    fn s121(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s1221()), _ => Super }
    }
    #[action] fn enter121(log: &mut Log) { log.enter(121) }
    #[action] fn exit121(log: &mut Log) { log.exit(121) }

    #[state(superstate = "s121", entry_action = "enter1211", exit_action = "exit1211")]
    fn s1211(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1212()), _ => Super }
    }
    #[action] fn enter1211(log: &mut Log) { log.enter(1211) }
    #[action] fn exit1211(log: &mut Log) { log.exit(1211) }

    #[state(superstate = "s121", entry_action = "enter1212", exit_action = "exit1212")]
    fn s1212(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1211()), _ => Super }
    }
    #[action] fn enter1212(log: &mut Log) { log.enter(1212) }
    #[action] fn exit1212(log: &mut Log) { log.exit(1212) }

    #[superstate(superstate = "s12", entry_action = "enter122", exit_action = "exit122")]
    fn s122(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s1211()), _ => Super }
    }
    #[action] fn enter122(log: &mut Log) { log.enter(122) }
    #[action] fn exit122(log: &mut Log) { log.exit(122) }

    #[state(superstate = "s122", entry_action = "enter1221", exit_action = "exit1221")]
    fn s1221(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1222()), _ => Super }
    }
    #[action] fn enter1221(log: &mut Log) { log.enter(1221) }
    #[action] fn exit1221(log: &mut Log) { log.exit(1221) }

    #[state(superstate = "s122", entry_action = "enter1222", exit_action = "exit1222")]
    fn s1222(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s1221()), _ => Super }
    }
    #[action] fn enter1222(log: &mut Log) { log.enter(1222) }
    #[action] fn exit1222(log: &mut Log) { log.exit(1222) }

    #[superstate(entry_action = "enter2", exit_action = "exit2")]
    fn s2(log: &mut Log, event: &Event) -> Outcome<State> {
        match event { Event::Swap1 => Transition(State::s1111()), Event::Ping => { log.act(PING); Handled } _ => Super }
    }
    #[action] fn enter2(log: &mut Log) { log.enter(2) }
    #[action] fn exit2(log: &mut Log) { log.exit(2) }

    #[superstate(superstate = "s2", entry_action = "enter21", exit_action = "exit21")]
    fn s21(event: &Event) -> Outcome<State> {
        match event { Event::Swap2 => Transition(State::s2211()), _ => Super }
    }
    #[action] fn enter21(log: &mut Log) { log.enter(21) }
    #[action] fn exit21(log: &mut Log) { log.exit(21) }

    #[superstate(superstate = "s21", entry_action = "enter211", exit_action = "exit211")]
    fn s211(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s2121()), _ => Super }
    }
    #[action] fn enter211(log: &mut Log) { log.enter(211) }
    #[action] fn exit211(log: &mut Log) { log.exit(211) }

    #[state(superstate = "s211", entry_action = "enter2111", exit_action = "exit2111")]
    fn s2111(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2112()), _ => Super }
    }
    #[action] fn enter2111(log: &mut Log) { log.enter(2111) }
    #[action] fn exit2111(log: &mut Log) { log.exit(2111) }

    #[state(superstate = "s211", entry_action = "enter2112", exit_action = "exit2112")]
    fn s2112(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2111()), _ => Super }
    }
    #[action] fn enter2112(log: &mut Log) { log.enter(2112) }
    #[action] fn exit2112(log: &mut Log) { log.exit(2112) }

    #[superstate(superstate = "s21", entry_action = "enter212", exit_action = "exit212")]
    fn s212(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s2111()), _ => Super }
    }
    #[action] fn enter212(log: &mut Log) { log.enter(212) }
    #[action] fn exit212(log: &mut Log) { log.exit(212) }

    #[state(superstate = "s212", entry_action = "enter2121", exit_action = "exit2121")]
    fn s2121(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2122()), _ => Super }
    }
    #[action] fn enter2121(log: &mut Log) { log.enter(2121) }
    #[action] fn exit2121(log: &mut Log) { log.exit(2121) }

    #[state(superstate = "s212", entry_action = "enter2122", exit_action = "exit2122")]
    fn s2122(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2121()), _ => Super }
    }
    #[action] fn enter2122(log: &mut Log) { log.enter(2122) }
    #[action] fn exit2122(log: &mut Log) { log.exit(2122) }

    #[superstate(superstate = "s2", entry_action = "enter22", exit_action = "exit22")]
    fn s22(event: &Event) -> Outcome<State> {
        match event { Event::Swap2 => Transition(State::s2111()), _ => Super }
    }
    #[action] fn enter22(log: &mut Log) { log.enter(22) }
    #[action] fn exit22(log: &mut Log) { log.exit(22) }

    #[superstate(superstate = "s22", entry_action = "enter221", exit_action = "exit221")]
    fn s221(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s2221()), _ => Super }
    }
    #[action] fn enter221(log: &mut Log) { log.enter(221) }
    #[action] fn exit221(log: &mut Log) { log.exit(221) }

    #[state(superstate = "s221", entry_action = "enter2211", exit_action = "exit2211")]
    fn s2211(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2212()), _ => Super }
    }
    #[action] fn enter2211(log: &mut Log) { log.enter(2211) }
    #[action] fn exit2211(log: &mut Log) { log.exit(2211) }

    #[state(superstate = "s221", entry_action = "enter2212", exit_action = "exit2212")]
    fn s2212(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2211()), _ => Super }
    }
    #[action] fn enter2212(log: &mut Log) { log.enter(2212) }
    #[action] fn exit2212(log: &mut Log) { log.exit(2212) }

    #[superstate(superstate = "s22", entry_action = "enter222", exit_action = "exit222")]
    fn s222(event: &Event) -> Outcome<State> {
        match event { Event::Swap3 => Transition(State::s2211()), _ => Super }
    }
    #[action] fn enter222(log: &mut Log) { log.enter(222) }
    #[action] fn exit222(log: &mut Log) { log.exit(222) }

    #[state(superstate = "s222", entry_action = "enter2221", exit_action = "exit2221")]
    fn s2221(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2222()), _ => Super }
    }
    #[action] fn enter2221(log: &mut Log) { log.enter(2221) }
    #[action] fn exit2221(log: &mut Log) { log.exit(2221) }

    #[state(superstate = "s222", entry_action = "enter2222", exit_action = "exit2222")]
    fn s2222(event: &Event) -> Outcome<State> {
        match event { Event::Swap4 => Transition(State::s2221()), _ => Super }
    }
    #[action] fn enter2222(log: &mut Log) { log.enter(2222) }
    #[action] fn exit2222(log: &mut Log) { log.exit(2222) }
}

impl Contender<Nested> for Machine {
    fn begin(log: &mut Log) -> Self {
        Tree.uninitialized_state_machine().init_with_context(log)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.handle_with_context(&event, log);
    }
}
