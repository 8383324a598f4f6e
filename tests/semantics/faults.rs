//! A panic, an error and a dropped future, at every point of a step.

use std::rc::Rc;

use fsm_runtime::{Millis, Outcome};

use crate::rig::{Call, Fault, Signal, Site, Subject, in_every_form};
use crate::support::active;

macro_rules! chart {
    ([$($words:tt)*] [$($header:tt)*] $at:ident [$($then:tt)*]) => {
        fsm! {
            #[derive(Clone, Debug, PartialEq)]
            pub $($words)* machine Chart {
                context site: Site;
                events: Signal;
                time: Millis;
                $($header)*
                entry { site.$at("entry:Chart")$($then)* }
                on Echo do site.$at("echo")$($then)*;

                parallel state Both {
                    state Left {
                        state Old {
                            let kept: Rc<()> = { site.$at("let:kept")$($then)*; site.lease.clone() };
                            let dropped: Rc<()> = site.lease.clone();
                            history Place;
                            exit { site.$at("exit:Old")$($then)* }
                            on Go => New(move kept, { site.$at("argument:New")$($then)*; site.lease.clone() })
                                do { raise!(Echo); site.$at("do:Old")$($then)* }
                            after 10ms => New(move kept, { site.$at("argument:New")$($then)*; site.lease.clone() })
                                do { raise!(Echo); site.$at("do:Old")$($then)* }
                            on Halt => Place;

                            state First { on Next => Second; }
                            state Second { exit { site.$at("exit:Second")$($then)* } }
                        }
                        state New(moved: Rc<()>, given: Rc<()>) {
                            let made: Rc<()> = { site.$at("let:made")$($then)*; site.lease.clone() };
                            after { site.plain("timer:New"); Millis(50) } => Old;
                            entry { site.$at("entry:New")$($then)* }
                            tick { site.$at("tick:New")$($then)* }
                            on Halt => Place;

                            state Inner { entry { site.$at("entry:Inner")$($then)* } }
                        }
                    }
                    state Right {
                        state Before {
                            exit { site.$at("exit:Before")$($then)* }
                            on Go => After do site.$at("do:Before")$($then)*;
                        }
                        state After {
                            let count: u8 = { site.$at("let:count")$($then)*; 0 };
                            entry { site.$at("entry:After")$($then)* }
                        }
                    }
                }
            }
        }
    };
}

in_every_form!(chart);

/// Declares a test that calls a generic function for each form of the chart.
macro_rules! test_each_form {
    ($($test:ident)*) => {
        mod in_each_form {$(
            #[test]
            fn $test() {
                super::$test::<super::plain::Chart>();
                super::$test::<super::fallible::Chart>();
                super::$test::<super::waiting::Chart>();
            }
        )*}
    };
}

test_each_form! {
    a_step_of_two_regions_is_written_whole_or_not_at_all
    a_timer_that_fails_before_the_write_is_still_due
    a_start_that_fails_drops_what_it_had_made
}

/// The points in a log, without what the observer heard.
fn points(site: &Site) -> Vec<String> {
    let log = site.log.take();
    log.split_whitespace().filter(|word| !word.starts_with(['+', '-'])).map(str::to_owned).collect()
}

/// How many leases state data holds.
fn leases(site: &Site) -> usize {
    Rc::strong_count(&site.lease) - 1
}

/// Each fault at each of `count` points.
fn fuses<M: Subject>(count: usize) -> impl Iterator<Item = (usize, Fault)> {
    (0..count).flat_map(|at| M::FAULTS.iter().map(move |&fault| (at, fault)))
}

/// A machine in `Second` and `Before`, four milliseconds after its start.
fn prepared<M: Subject>(fuse: (usize, Fault)) -> (M, Site) {
    let mut site = Site::default();
    let mut machine = M::launch(&mut site).unwrap();
    machine.call(Call::Step(Signal::Next), &mut site);
    machine.call(Call::Tick(4), &mut site);
    site.log.take();
    site.fuse = Some(fuse);
    (machine, site)
}

const OLD: &str = "Both Left Old Second Right Before";

fn a_step_of_two_regions_is_written_whole_or_not_at_all<M: Subject>() {
    let before = "exit:Before exit:Second exit:Old do:Old do:Before \
                  argument:New let:made timer:New let:count";
    let after = "entry:New entry:Inner entry:After echo";
    let all: Vec<_> = before.split(' ').chain(after.split(' ')).collect();

    for fuse @ (at, _) in fuses::<M>(all.len()) {
        let (machine, site) = &mut prepared::<M>(fuse);
        let shown = format!("{machine:?}");
        assert_eq!(machine.call(Call::Step(Signal::Go), site), None, "{fuse:?}");
        assert_eq!(points(site), all[..=at], "{fuse:?}");

        if before.contains(all[at]) {
            assert_eq!((active(machine).as_str(), leases(site)), (OLD, 2), "{fuse:?}");
            assert_eq!((format!("{machine:?}"), machine.next_timeout()), (shown, Some(Millis(6))));
            // `Old` has never been left, so its history must not lead to `Second`.
            assert_eq!(resumed(machine, site), "Both Left Old First Right Before", "{fuse:?}");
            // The step can be tried again, and the event that it had raised is not heard twice.
            assert_eq!(machine.call(Call::Step(Signal::Go), site), Some(Outcome::Transitioned));
            assert_eq!(points(site), all, "{fuse:?}");
        }
        assert_eq!(active(machine), "Both Left New Inner Right After", "{fuse:?}");
        assert_eq!((leases(site), machine.next_timeout()), (3, Some(Millis(50))), "{fuse:?}");
        assert_eq!(resumed(machine, site), "Both Left Old Second Right After", "{fuse:?}");
        machine.call(Call::Tick(0), site);
        assert_eq!(points(site), ["tick:New"], "{fuse:?}");
    }
}

/// Where the history leads a copy of the machine.
fn resumed<M: Subject>(machine: &M, site: &Site) -> String {
    let mut copy = machine.clone();
    copy.call(Call::Step(Signal::Halt), &mut site.fork());
    active(&copy)
}

fn a_timer_that_fails_before_the_write_is_still_due<M: Subject>() {
    let before = "exit:Second exit:Old do:Old argument:New let:made timer:New";
    let all: Vec<_> =
        before.split(' ').chain(["entry:New", "entry:Inner", "echo", "tick:New"]).collect();

    for fuse @ (at, _) in fuses::<M>(all.len()) {
        let (machine, site) = &mut prepared::<M>(fuse);
        assert_eq!(machine.call(Call::Tick(26), site), None, "{fuse:?}");
        assert_eq!(points(site), all[..=at], "{fuse:?}");

        if before.contains(all[at]) {
            assert_eq!((active(machine).as_str(), leases(site)), (OLD, 2), "{fuse:?}");
            assert_eq!(machine.next_timeout(), Some(Millis(0)), "{fuse:?}");
            machine.call(Call::Tick(0), site);
            assert_eq!(points(site), all, "{fuse:?}");
        }
        // The 20 ms after the deadline are discarded with the tick, unless it got as far as its work.
        let left = if all[at] == "tick:New" { 30 } else { 50 };
        assert_eq!((leases(site), machine.next_timeout()), (3, Some(Millis(left))), "{fuse:?}");
        assert_eq!(active(machine), "Both Left New Inner Right Before", "{fuse:?}");
    }
}

fn a_start_that_fails_drops_what_it_had_made<M: Subject>() {
    let all = ["let:kept", "entry:Chart"];
    for fuse @ (at, _) in fuses::<M>(all.len()) {
        let site = &mut Site { fuse: Some(fuse), ..Site::default() };
        assert_eq!(M::launch(site), None, "{fuse:?}");
        assert_eq!(points(site), all[..=at], "{fuse:?}");
        assert_eq!(leases(site), 0, "{fuse:?}");
    }
}

#[test]
fn old_data_that_panics_as_it_drops_leaves_the_new_states() {
    struct Grenade;
    impl Drop for Grenade {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new(Fault::Panic));
        }
    }
    fsm_runtime::fsm! {
        machine Carrier {
            events { Go }
            time: Millis;
            parallel state Both {
                state Left {
                    state Armed {
                        let grenade: Grenade = Grenade;
                        let bag: String = "bag".to_owned();
                        on Go => Unarmed(move bag);
                    }
                    state Unarmed(pub bag: String) { after 5ms; }
                }
                state Right {
                    state Here { on Go => There; }
                    state There;
                }
            }
        }
    }

    let mut carrier = Carrier::start();
    assert_eq!(crate::rig::survive(|| Some(carrier.step(CarrierEvent::Go))), None);
    assert_eq!(active(&carrier), "Both Left Unarmed Right There");
    assert_eq!((carrier.bag().unwrap().as_str(), carrier.next_timeout()), ("bag", Some(Millis(5))));
}

#[test]
fn a_guard_that_panics_changes_nothing_and_leaves_its_timer_due() {
    fsm_runtime::fsm! {
        machine Wary {
            context is_safe: bool;
            time: Millis;
            guard checked = *is_safe || std::panic::resume_unwind(Box::new(Fault::Panic));
            state Waiting { after 5ms if checked => Over; }
            final state Over;
        }
    }

    let mut wary = Wary::start(&mut false);
    assert_eq!(crate::rig::survive(|| Some(wary.tick(Millis(9), &mut false))), None);
    assert_eq!((wary.is_done(), wary.next_timeout()), (false, Some(Millis(0))));
    assert_eq!(wary.tick(Millis(0), &mut true), Outcome::Transitioned);
}
