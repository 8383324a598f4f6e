//! What an observer hears, and when.

use fsm_runtime::{Elapsed, Observer, Rule, State, fsm};

use crate::support::{Log, ms};

/// Writes down every notice.
struct Everything(Log);

impl<S: State> Observer<S> for Everything {
    fn exited(&mut self, state: S) {
        self.0.exited(state);
    }

    fn fired(&mut self, rule: Rule<S>) {
        self.0.say(format_args!("[{rule:?}]"));
    }

    fn entered(&mut self, state: S) {
        self.0.entered(state);
    }

    fn stepped(&mut self) {
        self.0.say(".");
    }

    fn ignored(&mut self, event: Option<&'static str>) {
        self.0.say(format_args!("?{}", event.unwrap_or_default()));
    }

    fn waited(&mut self, time: Elapsed) {
        self.0.say(format_args!("{time:?}"));
    }
}

fsm! {
    machine Alarm {
        context log: Log;
        events { Arm, Trip, Echo, Noise }
        on Echo do raise!(Noise);

        state Off {
            exit { log.say("exit") }
            on Arm => Armed do log.say("do");
        }
        parallel state Armed {
            entry { log.say("entry") }
            after 5ms => Off;
            state Siren {
                state Quiet { on Trip => Loud; }
                state Loud { on Noise; }
            }
            state Dialler { on Trip; }
        }
    }
}

/// A log that is the machine's context, and an observer that writes to it too.
fn watched() -> (Alarm, Log, Everything) {
    let mut log = Log::default();
    let mut observer = Everything(log.clone());
    let alarm = Alarm::start_with(&mut log, &mut observer);
    assert_eq!(log.take(), "+Off .");
    (alarm, log, observer)
}

#[test]
fn a_step_is_reported_whole_between_its_actions_and_its_entries() {
    let (mut alarm, mut log, mut observer) = watched();
    alarm.step_with(AlarmEvent::Arm, &mut log, &mut observer);
    assert_eq!(
        log.take(),
        "exit do -Off [Off: on Arm => Armed] +Armed +Siren +Quiet +Dialler . entry"
    );
    alarm.step_with(AlarmEvent::Trip, &mut log, &mut observer);
    assert_eq!(log.take(), "-Quiet [Quiet: on Trip => Loud] [Dialler: on Trip] +Loud .");
}

#[test]
fn ignored_events_are_named_whether_given_or_raised() {
    let (mut alarm, mut log, mut observer) = watched();
    alarm.step_with(AlarmEvent::Trip, &mut log, &mut observer);
    alarm.step_with(AlarmEvent::Echo, &mut log, &mut observer);
    assert_eq!(log.take(), "?Trip [Alarm: on Echo] . ?Noise");
}

#[test]
fn a_tick_is_cut_at_each_timer() {
    let (mut alarm, mut log, mut observer) = watched();
    alarm.step(AlarmEvent::Arm, &mut log);
    log.take();
    alarm.tick_with(ms(7), &mut log, &mut observer);
    assert_eq!(
        log.take(),
        "Time(5ms) -Dialler -Quiet -Siren -Armed [Armed: after 5ms => Off] +Off . Time(2ms)"
    );
}

#[test]
fn observers_may_be_paired_optional_or_trait_objects() {
    let (first, second) = (Log::default(), Log::default());
    let mut all = (first.clone(), (Some(second.clone()), None::<Log>));
    Alarm::start_with(&mut Log::default(), &mut all as &mut dyn Observer<AlarmState>);
    assert_eq!([first.take(), second.take()], ["+Off", "+Off"]);
}
