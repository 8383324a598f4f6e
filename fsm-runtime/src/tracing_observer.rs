//! Logging through `tracing`.

use tracing::{debug, error, trace};

use crate::place::Place;
use crate::{Inside, Observer, Overrun, Path, Rule, State};

const TARGET: &str = "fsm_runtime";

/// Logs what any machine does as [`tracing`] events with the target `fsm_runtime`.
///
/// | Level | Message | Fields, beside `machine` |
/// |---|---|---|
/// | `DEBUG` | `exited`, `entered` | `state` |
/// | `DEBUG` | `fired` | `rule`, and its `state` unless it is on the machine itself |
/// | `TRACE` | `ignored` | `event`, if the chart knows its name |
/// | `TRACE` | `refused` | The same as `fired` |
/// | `ERROR` | `overran` | `cause` |
///
/// In a sub-machine, `machine` is still the outermost one, and `state` is a path: `Slam/Windup`, or
/// `Slam/` for the sub-machine's own rules and for the events that it ignores.
///
/// To tell two machines of one type apart, call each inside a span.
///
/// ```
/// use fsm_runtime::{TracingObserver, fsm};
///
/// fsm! {
///     machine Switch {
///         events { Flip }
///         state Off { on Flip => On; }
///         state On { on Flip => Off; }
///     }
/// }
///
/// let mut switch = Switch::start_with(&mut TracingObserver);
/// switch.step_with(SwitchEvent::Flip, &mut TracingObserver);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct TracingObserver;

impl<S: State> Observer<S> for TracingObserver {
    fn exited(&mut self, state: S) {
        debug!(target: TARGET, machine = S::MACHINE, state = state.name(), "exited");
    }

    fn fired(&mut self, rule: Rule<S>) {
        let state = rule.source().map(S::name);
        debug!(target: TARGET, machine = S::MACHINE, state, rule = rule.text(), "fired");
    }

    fn entered(&mut self, state: S) {
        debug!(target: TARGET, machine = S::MACHINE, state = state.name(), "entered");
    }

    fn ignored(&mut self, event: Option<&'static str>) {
        trace!(target: TARGET, machine = S::MACHINE, event, "ignored");
    }

    fn overran(&mut self, cause: Overrun) {
        error!(target: TARGET, machine = S::MACHINE, ?cause, "overran");
    }

    fn refused(&mut self, rule: Rule<S>) {
        let state = rule.source().map(S::name);
        trace!(target: TARGET, machine = S::MACHINE, state, rule = rule.text(), "refused");
    }

    fn inside(&mut self, _: S, path: Path<'_>, what: Inside) {
        let machine = S::MACHINE;
        let state = Place(path);
        match what {
            Inside::Exited => debug!(target: TARGET, machine, %state, "exited"),
            Inside::Fired(rule) => {
                debug!(target: TARGET, machine, %state, rule = rule.text(), "fired")
            }
            Inside::Entered => debug!(target: TARGET, machine, %state, "entered"),
            Inside::Ignored(event) => trace!(target: TARGET, machine, %state, event, "ignored"),
            Inside::Refused(rule) => {
                trace!(target: TARGET, machine, %state, rule = rule.text(), "refused");
            }
            Inside::Stepped | Inside::Upheld(_) => {}
        }
    }
}
