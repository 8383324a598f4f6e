//! A coarse clock that wraps round: one that steps back, and stalls among timers of a few counts.

use std::cell::Cell;
use std::future::pending;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fsm_runtime::{Clock, EventLoop, Machine, Sleep, Ticks, Wake, fsm};

type Log = Vec<&'static str>;

/// A clock that only the test moves.
struct Counter<'a>(&'a Cell<u32>);

impl Clock<Ticks> for Counter<'_> {
    fn now(&self) -> Ticks {
        Ticks(self.0.get())
    }
}

impl Sleep<Ticks> for Counter<'_> {
    async fn sleep(&mut self, _: Ticks) {
        pending().await
    }
}

/// Sends an event at each of the later readings, and gives what is logged until it is handed over.
fn logs<M: Machine<Log, Time = Ticks>>(mut machine: M, start: u32, later: &[u32]) -> Vec<Log> {
    let now = Cell::new(start);
    let mut event_loop = EventLoop::new(Counter(&now), Ticks(2));
    let log_at = |&reading: &u32| {
        let mut log = Log::new();
        now.set(reading);
        loop {
            let wake = pin!(event_loop.next(&mut machine, async |_| Some(())))
                .poll(&mut Context::from_waker(Waker::noop()));
            let Poll::Ready(Some(Wake::Tick(dt))) = wake else { return log };
            machine.tick(dt, &mut log);
        }
    };
    later.iter().map(log_at).collect()
}

fsm! {
    machine Fuse {
        context log: Log;
        time: Ticks;
        state Lit { after 100 => Out do log.push("bang"); }
        final state Out;
    }
}

#[test]
fn a_step_back_is_no_time_and_the_loop_counts_on_from_it() {
    for (start, back) in [(1_000, 1), (100_000, 1 << 16), (0, 1)] {
        let earlier = u32::wrapping_sub(start, back);
        let readings = [0, 99, 100].map(|later| earlier.wrapping_add(later));
        let logs = logs(Fuse::start(&mut Log::new()), start, &readings);
        assert_eq!(logs, [vec![], vec![], vec!["bang"]]);
    }
}

#[test]
fn a_longer_step_back_is_a_wrap() {
    let earlier = 100_000 - (1 << 16) - 1;
    assert_eq!(logs(Fuse::start(&mut Log::new()), 100_000, &[earlier]), [["bang"]]);
}

#[test]
fn a_short_every_beats_once_after_a_stall_and_the_order_is_kept() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Busy {
            context log: Log;
            time: Ticks;
            state Running {
                after 30 do log.push("30");
                after 10 do log.push("10");
                after 20 do log.push("20");
                every 2 do log.push("slow");
                every 1 do log.push("fast");
                after 1001 do log.push("1001");
            }
        }
    }
    assert_eq!(
        logs(Busy::start(&mut Log::new()), 0, &[1_000, 1_001, 1_002]),
        [vec!["fast", "slow", "10", "20", "30"], vec!["fast", "1001"], vec!["slow", "fast"]]
    );
}

#[test]
fn what_an_overdue_timer_starts_runs_from_the_present() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Relay {
            context log: Log;
            time: Ticks;
            after 40 do log.push("40");
            after 30 do log.push("30");
            state Waiting {
                #[expect(fsm::dead_rule)]
                after 20 do log.push("left behind");
                after 10 => Beating do log.push("10");
            }
            state Beating {
                every 2 do log.push("slow");
                every 1 do log.push("fast");
            }
        }
    }
    assert_eq!(
        logs(Relay::start(&mut Log::new()), 0, &[1_000, 1_001, 1_002]),
        [vec!["10", "30", "40"], vec!["fast"], vec!["slow", "fast"]]
    );
}
