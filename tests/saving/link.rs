//! A machine with one of everything that version 2 adds, and a seeded way to drive it.

use fsm_runtime::{Millis, Outcome, fsm};
use serde::{Deserialize, Serialize};

use crate::chart::Log;

/// Has no traits, which only a deferred payload needs.
pub struct Probe;

fsm! {
    #[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[fsm(deferred = 5)]
    pub machine Link(pub patience: Option<Millis>) {
        context log: Log;
        time: Millis;
        error: u8;
        events {
            Dial,
            Ack,
            Nak,
            Flush,
            Send(u8, Option<char>),
            Route { to: String, hops: u8 },
            Test(Probe),
            Quit
        }
        internal events { Audit(u32) }

        timer session = 60s;
        timeout session => Closed;
        catch code do log.push(format!("error {code}"));

        state Down {
            defer Send(..) | Route { .. } | Flush | Audit(_);
            on Dial => Dialling do raise!(Audit(7));
            on Quit if log.len() > 40 => Closed;
        }
        state Dialling {
            timer retry;
            defer Send(..) | Flush | Audit(_);
            on Route { to, hops } do log.push(format!("{to} in {hops}"));
            on Nak do start!(retry, 300ms);
            on Ack => Up(Millis(2_000));
            timeout retry do log.push("retry".to_owned());
            after? *patience => Down;
        }
        state Up(hold_time: Millis) {
            timer hold = *hold_time;
            timer idle = 900ms;
            let beats: u32 = 0;
            every? (*beats < 2).then_some(400ms) do {
                *beats += 1;
                log.push("beat".to_owned())
            }
            on Send(byte, mark) do {
                start!(hold);
                log.push(format!("{byte} {mark:?} {:?}", remaining!(idle)))
            }
            on Flush do {
                stop!(idle);
                Err(3)?
            }
            on Audit(number) do log.push(format!("audit {number}"));
            on Test(_) do start!(idle);
            timeout idle do log.push("idle".to_owned());
            timeout hold => Down;
        }
        final state Closed;
    }
}

/// One input drawn from `seed`, which it advances.
pub fn drive(link: &mut Link, seed: &mut u64, log: &mut Log) -> Result<Outcome, u8> {
    use LinkEvent::*;
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    let draw = (*seed >> 33) as u32;
    let byte = (draw >> 8) as u8;
    let event = match draw % 14 {
        0 => Dial,
        1 => Ack,
        2 => Nak,
        3 => Flush,
        4 => Send(byte, None),
        5 => Send(byte, Some('é')),
        6 => Route { to: format!("host {byte}"), hops: byte % 4 },
        7 => Test(Probe),
        8 => Quit,
        _ => return link.tick(Millis(draw % 1_100), log),
    };
    link.step(event, log)
}

/// With `session` running, `retry` stopped, an `after?` that is off and each shape of event stored.
pub fn dialling() -> Link {
    use LinkEvent::*;
    let log = &mut Log::new();
    let mut link = Link::start(None, log).unwrap();
    for event in [Send(1, Some('é')), Flush, Dial, Send(2, None)] {
        link.step(event, log).unwrap();
    }
    link.tick(Millis(250), log).unwrap();
    link
}
