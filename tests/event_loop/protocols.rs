//! Named timers, caught errors and deferred events, on time and after a stall.

use fsm_runtime::{Outcome, fsm};

use crate::world::{MINUTE, World};

macro_rules! session {
    ($name:ident, $time:ty) => {
        fsm! {
            machine $name {
                context world: &'_ World;
                events: Traffic;
                time: $time;

                state Up {
                    timer hold = 10s;
                    timer resend;
                    timer pause;

                    on Heard do start!(hold);
                    timeout hold => Down do world.note("down");

                    on Sent do start!(resend, 3s);
                    on Acked do stop!(resend);
                    timeout resend do {
                        world.note("resend");
                        start!(resend, 3s)
                    }

                    on Paused do start!(pause, 1s);
                    timeout pause do {
                        world.note("pause");
                        stop!(resend);
                        start!(hold)
                    }
                }
                final state Down;
            }
        }
    };
}

#[derive(Clone, Copy)]
enum Traffic {
    Heard,
    Sent,
    Acked,
    Paused,
}

session!(Session, core::time::Duration);
session!(CoarseSession, fsm_runtime::Millis);

/// What a session does, which must not depend on its time type.
fn session(suspension: Option<(u64, u64)>, traffic: &[(u64, Traffic)]) -> Vec<(u64, &'static str)> {
    let [fine, coarse] = [World::default(), World::default()];
    fine.suspension.set(suspension);
    coarse.suspension.set(suspension);
    fine.drive(&mut Session::start(&mut &fine), traffic.to_vec(), 10 * MINUTE);
    coarse.drive(&mut CoarseSession::start(&mut &coarse), traffic.to_vec(), 10 * MINUTE);
    let log = fine.log();
    assert_eq!(coarse.log(), log);
    log
}

#[test]
fn a_named_timer_runs_from_the_event_that_starts_it() {
    let traffic = [(500, Traffic::Sent), (7_000, Traffic::Acked), (9_000, Traffic::Heard)];
    assert_eq!(session(None, &traffic), [(3_500, "resend"), (6_500, "resend"), (19_000, "down")]);
}

#[test]
fn after_a_stall_a_timer_that_restarts_itself_fires_once_and_in_its_turn() {
    let log = session(Some((1_000, MINUTE)), &[(500, Traffic::Sent)]);
    assert_eq!(log, [(MINUTE, "resend"), (MINUTE, "down")]);
}

#[test]
fn an_overdue_timer_can_be_stopped_or_restarted_by_an_earlier_one() {
    let log = session(Some((1_000, MINUTE)), &[(500, Traffic::Sent), (600, Traffic::Paused)]);
    assert_eq!(log, [(MINUTE, "pause"), (MINUTE + 10_000, "down")]);
}

#[test]
fn a_timer_whose_error_is_caught_is_not_tried_again() {
    fsm! {
        machine Valve {
            context world: &'_ World;
            error: &'static str;

            catch error do world.note(error);

            state Opening {
                timer grace = 2s;
                after 1s => Open do Err("after")?;
                timeout grace => Open do Err("timeout")?;
                after 1min => Open do world.note("open");
            }
            final state Open;
        }
    }
    let world = World::default();
    world.drive(&mut Valve::start(&mut &world).unwrap(), [], 2 * MINUTE);
    assert_eq!(world.log(), [(1_000, "after"), (2_000, "timeout"), (MINUTE, "open")]);
    assert_eq!(world.wake_ups.get(), 3);
}

#[test]
fn a_timer_that_a_catch_starts_in_a_stall_runs_from_the_present() {
    fsm! {
        machine Sampler {
            context world: &'_ World;
            error: &'static str;

            state Sampling {
                every 1s do Err("failed")?;
                catch error => Resting do world.note(error);
            }
            state Resting { after 5s => Sampling; }
        }
    }
    let world = World::default();
    world.suspension.set(Some((0, MINUTE)));
    world.drive(&mut Sampler::start(&mut &world).unwrap(), [], MINUTE + 7_000);
    assert_eq!(world.log(), [(MINUTE, "failed"), (MINUTE + 6_000, "failed")]);
}

#[test]
fn an_every_that_a_cancelled_always_starts_later_beats_once() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Siren {
            context world: &'_ World;
            events { Poke }
            error: ();

            catch _ do world.note("not yet");
            on Poke do world.note("poked");

            state Quiet { always => Wailing do (world.millis() > 0).then_some(()).ok_or(())?; }
            state Wailing { every 1s do world.note("wail"); }
        }
    }
    let world = World::default();
    world.drive(&mut Siren::start(&mut &world).unwrap(), [(5_000, SirenEvent::Poke)], 5_500);
    assert_eq!(world.log(), [(0, "not yet"), (5_000, "wail"), (5_000, "poked")]);
}

fsm! {
    machine Printer {
        context world: &'_ World;
        events { Print(&'static str) }

        defer Print(_);

        state Warming { after 1s => Ready; }
        state Ready { on Print(page) => Busy do world.note(page); }
        state Busy { after 2s => Ready; }
    }
}

fn print_three_pages(world: &World) -> Vec<(u64, &'static str)> {
    let pages = ["a", "b", "c"].map(|page| (100, PrinterEvent::Print(page)));
    world.drive(&mut Printer::start(&mut &*world), pages, 2 * MINUTE);
    world.log()
}

#[test]
fn a_stored_event_comes_back_when_a_timer_frees_it_and_costs_no_wake_up() {
    let world = World::default();
    assert_eq!(print_three_pages(&world), [(1_000, "a"), (3_000, "b"), (5_000, "c")]);
    // For the pages, and for each of four timers.
    assert_eq!(world.wake_ups.get(), 5);
}

#[test]
fn stored_events_keep_their_pace_after_a_stall() {
    let world = World::default();
    world.suspension.set(Some((500, MINUTE)));
    let expected = [(MINUTE, "a"), (MINUTE + 2_000, "b"), (MINUTE + 4_000, "c")];
    assert_eq!(print_three_pages(&world), expected);
}

#[test]
fn a_guard_that_reads_the_time_frees_a_stored_event_in_time() {
    fsm! {
        machine Gate {
            context world: &'_ World;
            events { Knock, Ring }

            state Outer {
                defer Knock if elapsed!() < 1s;
                on Knock => Inner do world.note("outer");
            }
            state Inner {
                on Knock if elapsed!() >= 1s => Yard do world.note("inner");
                defer Knock;
            }
            state Yard { on Ring if elapsed!() < 1min => Outer; }
        }
    }
    let world = World::default();
    let mut gate = Gate::start(&mut &world);
    world.drive(&mut gate, [(100, GateEvent::Knock), (1_100, GateEvent::Knock)], MINUTE);
    assert_eq!(world.log(), [(1_000, "outer"), (2_000, "inner")]);
    assert!(!gate.is_polling(), "nothing defers a `Ring`");
    assert_eq!(gate.step(GateEvent::Ring, &mut &world), Outcome::Transitioned);
}

#[test]
fn an_every_that_a_stored_event_starts_beats_once() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Siren {
            context world: &'_ World;
            events { Wail, Poke }

            on Poke do world.note("poked");

            state Quiet {
                defer Wail if world.millis() < 1_000;
                on Wail => Wailing;
            }
            state Wailing { every 1s do world.note("wail"); }
        }
    }
    let world = World::default();
    let events = [(0, SirenEvent::Wail), (5_000, SirenEvent::Poke)];
    world.drive(&mut Siren::start(&mut &world), events, 6_500);
    assert_eq!(world.log(), [(5_000, "wail"), (5_000, "poked"), (6_000, "wail")]);
}
