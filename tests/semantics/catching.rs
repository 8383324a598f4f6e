//! `catch`: who takes an error, and that `entry` and `exit` alternate whatever fails.

use std::collections::BTreeSet;
use std::rc::Rc;

use fsm_runtime::{Millis, Outcome, Statechart, fsm};

use crate::support::{active, give_up_after, later};

/// Has no traits, since errors need none.
pub struct Broke(&'static str);

#[derive(Default)]
pub struct Bus {
    passed: Vec<&'static str>,
    /// The points that fail, by their position in `passed`.
    fails_at: Vec<usize>,
    /// The points that fail, by name.
    broken: &'static [&'static str],
    /// Whether the `catch` with a target is enabled.
    gives_up: bool,
    /// State data holds clones of this, so that they can be counted.
    lease: Rc<()>,
}

impl Bus {
    fn at(&mut self, point: &'static str) -> Result<(), Broke> {
        let fails = self.fails_at.contains(&self.passed.len()) || self.broken.contains(&point);
        self.passed.push(point);
        if fails { Err(Broke(point)) } else { Ok(()) }
    }

    async fn wait(&mut self, point: &'static str) -> Result<(), Broke> {
        later(self.at(point)).await
    }

    fn take(&mut self) -> String {
        std::mem::take(&mut self.passed).join(" ")
    }
}

#[derive(Clone, Copy)]
pub enum Order {
    Run,
    Swap,
    Stop,
    Reset,
}

macro_rules! pump {
    ($name:ident [$($words:tt)*] $at:ident [$($then:tt)*]) => {
        fsm! {
            $($words)* machine $name {
                context bus: Bus;
                events: Order;
                time: Millis;
                error: Broke;

                catch error if bus.gives_up => Fault(error.0);
                catch _ do bus.$at("shrug")$($then)*;

                state Idle {
                    entry { bus.$at("+Idle")$($then)* }
                    exit { bus.$at("-Idle")$($then)* }
                    on Run => Running;
                }
                parallel state Running {
                    let valve: Rc<()> = { bus.$at("valve")$($then)*; bus.lease.clone() };
                    entry { bus.$at("+Running")$($then)* }
                    exit { bus.$at("-Running")$($then)* }
                    on Stop => Idle do bus.$at("stop")$($then)*;

                    state Motor {
                        entry { bus.$at("+Motor")$($then)* }
                        exit { bus.$at("-Motor")$($then)* }
                        state Slow {
                            let gear: Rc<()> = bus.lease.clone();
                            entry { bus.$at("+Slow")$($then)* }
                            exit { bus.$at("-Slow")$($then)* }
                            on Swap => Fast(move gear, { bus.$at("spare")$($then)*; bus.lease.clone() })
                                do bus.$at("shift")$($then)*;
                        }
                        state Fast(gear: Rc<()>, spare: Rc<()>) {
                            entry { bus.$at("+Fast")$($then)* }
                            exit { bus.$at("-Fast")$($then)* }
                            tick { bus.$at("spin")$($then)* }
                            after 10ms => Slow;
                        }
                    }
                    state Sensor {
                        entry { bus.$at("+Sensor")$($then)* }
                        exit { bus.$at("-Sensor")$($then)* }
                        tick { bus.$at("sense")$($then)* }
                        state Near {
                            entry { bus.$at("+Near")$($then)* }
                            exit { bus.$at("-Near")$($then)* }
                            on Swap => Far do bus.$at("focus")$($then)*;
                        }
                        state Far {
                            entry { bus.$at("+Far")$($then)* }
                            exit { bus.$at("-Far")$($then)* }
                            every 4ms do bus.$at("sample")$($then)*;
                        }
                    }
                }
                state Fault(pub cause: &'static str) {
                    entry { bus.$at("+Fault")$($then)* }
                    exit { bus.$at("-Fault")$($then)* }
                    on Reset => Idle;
                }
            }
        }
    };
}

pump!(Pump [] at [?]);
pump!(AsyncPump [async] wait [.await?]);

/// The two forms of the chart, behind the same calls.
trait Form: Statechart + Sized {
    fn begin(bus: &mut Bus) -> Result<Self, Broke>;
    fn call(&mut self, call: Result<Order, u32>, bus: &mut Bus) -> Result<Outcome, Broke>;
}

impl Form for Pump {
    fn begin(bus: &mut Bus) -> Result<Self, Broke> {
        Self::start(bus)
    }

    fn call(&mut self, call: Result<Order, u32>, bus: &mut Bus) -> Result<Outcome, Broke> {
        match call {
            Ok(order) => self.step(order, bus),
            Err(dt) => self.tick(Millis(dt), bus),
        }
    }
}

impl Form for AsyncPump {
    fn begin(bus: &mut Bus) -> Result<Self, Broke> {
        give_up_after(500, Self::start(bus)).unwrap()
    }

    fn call(&mut self, call: Result<Order, u32>, bus: &mut Bus) -> Result<Outcome, Broke> {
        match call {
            Ok(order) => give_up_after(500, self.step(order, bus)).unwrap(),
            Err(dt) => give_up_after(500, self.tick(Millis(dt), bus)).unwrap(),
        }
    }
}

const LEGAL: [(&str, usize); 6] = [
    ("Idle", 0),
    ("Fault", 0),
    ("Running Motor Slow Sensor Near", 2),
    ("Running Motor Slow Sensor Far", 2),
    ("Running Motor Fast Sensor Near", 3),
    ("Running Motor Fast Sensor Far", 3),
];

/// The states whose `entry` has begun and whose `exit` has not, if the two alternate.
fn open_states<'a>(points: &[&'a str]) -> Option<BTreeSet<&'a str>> {
    let mut open = BTreeSet::new();
    let alternate = points.iter().all(|point| match point.split_at(1) {
        ("+", state) => open.insert(state),
        ("-", state) => open.remove(state),
        _ => true,
    });
    alternate.then_some(open)
}

/// Plays one story, checks the machine after each call, and returns the points that it passed.
fn play<M: Form>(fails_at: &[usize], gives_up: bool) -> Vec<&'static str> {
    use Order::{Reset, Run, Stop, Swap};

    let mut bus = Bus { fails_at: fails_at.to_vec(), gives_up, ..Bus::default() };
    let Ok(mut pump) = M::begin(&mut bus) else {
        assert_eq!(fails_at.len(), 2, "a lone error is caught");
        return bus.passed;
    };
    let story = [Ok(Run), Ok(Swap), Err(5), Ok(Reset), Ok(Run), Err(6), Ok(Swap), Ok(Stop)];
    for call in story {
        let result = pump.call(call, &mut bus);
        let case = format!("{fails_at:?}, {gives_up}: {:?}", bus.passed);
        assert!(result.is_ok() || fails_at.len() == 2, "a lone error is caught: {case}");

        let states = active(&pump);
        assert_eq!(open_states(&bus.passed), Some(states.split(' ').collect()), "{case}");
        let leases = Rc::strong_count(&bus.lease) - 1;
        assert!(LEGAL.contains(&(&states, leases)), "{states} with {leases} leases: {case}");
    }
    drop(pump);
    assert_eq!(Rc::strong_count(&bus.lease), 1);
    bus.passed
}

#[test]
fn entry_and_exit_alternate_when_any_action_or_pair_of_them_fails() {
    for gives_up in [false, true] {
        let points = play::<Pump>(&[], gives_up).len();
        assert!(points > 30);
        for first in 0..points {
            let after_first = play::<Pump>(&[first], gives_up);
            assert_eq!(play::<AsyncPump>(&[first], gives_up), after_first);
            for second in first + 1..after_first.len() {
                let pair = [first, second];
                assert_eq!(play::<AsyncPump>(&pair, gives_up), play::<Pump>(&pair, gives_up));
            }
        }
    }
}

#[test]
fn the_test_of_alternation_can_fail() {
    assert_eq!(open_states(&["+A", "-A", "-A"]), None);
    assert_eq!(open_states(&["+A", "+A"]), None);
}

/// A pump that is running, and a bus on which these points fail from now on.
fn running(broken: &'static [&'static str], gives_up: bool) -> (Pump, Bus) {
    let mut bus = Bus { gives_up, ..Bus::default() };
    let mut pump = Pump::start(&mut bus).ok().unwrap();
    assert!(pump.step(Order::Run, &mut bus).is_ok());
    bus.take();
    bus.broken = broken;
    (pump, bus)
}

#[test]
fn two_failing_exits_do_not_keep_it_out_of_the_fault_state() {
    let (mut pump, mut bus) = running(&["-Sensor", "-Motor"], true);
    assert_eq!(pump.step(Order::Stop, &mut bus).err().unwrap().0, "-Motor");
    assert_eq!(bus.take(), "-Near -Sensor -Slow -Motor -Running +Fault");
    assert_eq!(pump.cause(), Some(&"-Sensor"));
}

#[test]
fn a_catch_with_no_target_cancels_the_rules_of_every_region() {
    let (mut pump, mut bus) = running(&["focus"], false);
    assert_eq!(pump.step(Order::Swap, &mut bus).ok(), Some(Outcome::Handled));
    assert_eq!(bus.take(), "-Near -Slow shift focus shrug +Slow +Near");
    assert_eq!(active(&pump), "Running Motor Slow Sensor Near");
}

#[test]
fn states_after_a_failed_entry_get_neither_entry_nor_exit() {
    let mut bus = Bus { broken: &["+Motor"], gives_up: true, ..Bus::default() };
    let mut pump = Pump::start(&mut bus).ok().unwrap();
    assert_eq!(pump.step(Order::Run, &mut bus).ok(), Some(Outcome::Transitioned));
    assert_eq!(bus.take(), "+Idle -Idle valve +Running +Motor -Motor -Running +Fault");
}

#[test]
fn a_tick_goes_on_after_a_caught_error() {
    let (mut pump, mut bus) = running(&["sample", "spin"], false);
    assert!(pump.step(Order::Swap, &mut bus).is_ok());
    bus.take();
    assert!(pump.tick(Millis(9), &mut bus).is_ok());
    assert_eq!(bus.take(), "sample shrug sample shrug spin shrug sense");
}

#[test]
fn the_innermost_matching_catch_wins_and_an_unmatched_error_is_returned() {
    fsm! {
        machine Reader {
            context seen: Vec<u8>;
            events { Fail(u8) }
            error: u8;

            catch 1 | 2 do seen.push(0);
            state Reading {
                catch code @ 2..=3 do seen.push(code);
                on Fail(code) do return Err(code);
            }
        }
    }
    let mut seen = Vec::new();
    let mut reader = Reader::start(&mut seen).unwrap();
    let results = [1, 2, 3, 4].map(|code| reader.step(ReaderEvent::Fail(code), &mut seen).err());
    assert_eq!(results, [None, None, None, Some(4)]);
    assert_eq!(seen, [0, 2, 3]);
}
