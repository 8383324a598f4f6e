//! Logging through `defmt`.

use defmt::{Format, Formatter, debug, error, trace, write};

use crate::place::Place;
use crate::{Inside, Observer, Overrun, Path, Rule, State};

/// Logs what any machine does through [`defmt`], in lines such as `Switch: entered On`.
///
/// Exits, rules and entries are at the level `debug`, ignored events and refused rules at `trace`,
/// and overruns at `error`. Choose with `DEFMT_LOG=fsm_runtime=debug` at build time. The wording is
/// interned, but the names of states and rules are kept in flash and sent as text.
///
/// A sub-machine's lines have a path: `Boss: entered Slam/Windup`.
///
/// ```
/// use fsm_runtime::{DefmtObserver, fsm};
///
/// fsm! {
///     machine Switch {
///         events { Flip }
///         state Off { on Flip => On; }
///         state On { on Flip => Off; }
///     }
/// }
///
/// fn on_button(switch: &mut Switch) {
///     switch.step_with(SwitchEvent::Flip, &mut DefmtObserver);
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct DefmtObserver;

impl<S: State> Observer<S> for DefmtObserver {
    fn exited(&mut self, state: S) {
        debug!("{=str}: exited {=str}", S::MACHINE, state.name());
    }

    fn fired(&mut self, rule: Rule<S>) {
        debug!("{=str}: fired {=str}", S::MACHINE, rule.text());
    }

    fn entered(&mut self, state: S) {
        debug!("{=str}: entered {=str}", S::MACHINE, state.name());
    }

    fn ignored(&mut self, event: Option<&'static str>) {
        trace!("{=str}: ignored {=str}", S::MACHINE, event.unwrap_or("an event"));
    }

    fn overran(&mut self, cause: Overrun) {
        match cause {
            Overrun::QueueFull => error!("{=str}: overran, the queue is full", S::MACHINE),
            Overrun::TooManySteps => error!("{=str}: overran, too many steps", S::MACHINE),
            Overrun::DeferredFull => error!("{=str}: overran, no room to defer", S::MACHINE),
        }
    }

    fn refused(&mut self, rule: Rule<S>) {
        trace!("{=str}: refused {=str}", S::MACHINE, rule.text());
    }

    fn inside(&mut self, _: S, path: Path<'_>, what: Inside) {
        let machine = S::MACHINE;
        let place = Place(path);
        match what {
            Inside::Exited => debug!("{=str}: exited {}", machine, place),
            Inside::Fired(rule) => {
                debug!("{=str}: fired {=str} in {}", machine, rule.text(), place)
            }
            Inside::Entered => debug!("{=str}: entered {}", machine, place),
            Inside::Ignored(event) => {
                trace!("{=str}: ignored {=str} in {}", machine, event.unwrap_or("an event"), place);
            }
            Inside::Refused(rule) => {
                trace!("{=str}: refused {=str} in {}", machine, rule.text(), place);
            }
            Inside::Stepped | Inside::Upheld(_) => {}
        }
    }
}

impl Format for Place<'_> {
    fn format(&self, f: Formatter<'_>) {
        self.pieces().for_each(|(name, slash)| write!(f, "{=str}{=str}", name, slash));
    }
}
