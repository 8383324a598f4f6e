use std::io::{pipe, read_to_string};
use std::sync::Mutex;

use fsm_runtime::TracingObserver;
use tracing::Level;

fn logged(story: impl FnOnce()) -> String {
    let (log, writer) = pipe().unwrap();
    let subscriber = tracing_subscriber::fmt()
        .without_time()
        .with_max_level(Level::TRACE)
        .with_writer(Mutex::new(writer));
    tracing::subscriber::with_default(subscriber.finish(), story);
    read_to_string(log).unwrap()
}

#[test]
fn a_subscriber_gets_each_notice_with_its_level_fields_and_span() {
    let log = logged(|| {
        tracing::info_span!("door", id = 7).in_scope(|| crate::tell_story(TracingObserver));
    });
    assert_eq!(
        log.lines().collect::<Vec<_>>(),
        [
            r#"DEBUG door{id=7}: fsm_runtime: entered machine="Door" state="Shut""#,
            r#"DEBUG door{id=7}: fsm_runtime: exited machine="Door" state="Shut""#,
            r#"DEBUG door{id=7}: fsm_runtime: fired machine="Door" state="Shut" rule="on Push => Open""#,
            r#"DEBUG door{id=7}: fsm_runtime: entered machine="Door" state="Open""#,
            r#"TRACE door{id=7}: fsm_runtime: ignored machine="Door" event="Push""#,
            r#"DEBUG door{id=7}: fsm_runtime: fired machine="Door" rule="on Knock""#,
            r#"ERROR door{id=7}: fsm_runtime: overran machine="Door" cause=QueueFull"#,
        ]
    );
}

#[test]
fn deferred_events_and_caught_errors_are_logged() {
    assert_eq!(
        logged(|| crate::tell_pump_story(TracingObserver)).lines().collect::<Vec<_>>(),
        [
            r#"DEBUG fsm_runtime: fired machine="Pump" state="Priming" rule="defer Fill""#,
            r#"ERROR fsm_runtime: overran machine="Pump" cause=DeferredFull"#,
            r#"DEBUG fsm_runtime: exited machine="Pump" state="Priming""#,
            r#"DEBUG fsm_runtime: fired machine="Pump" state="Priming" rule="catch _ => Dry""#,
            r#"DEBUG fsm_runtime: entered machine="Pump" state="Dry""#,
            r#"DEBUG fsm_runtime: fired machine="Pump" state="Dry" rule="ignore Fill""#,
        ]
    );
}

#[test]
fn refusals_and_sub_machines_are_logged() {
    assert_eq!(
        logged(|| crate::tell_boss_story(TracingObserver)).lines().collect::<Vec<_>>(),
        [
            r#"DEBUG fsm_runtime: entered machine="Boss" state="Slam""#,
            r#"DEBUG fsm_runtime: entered machine="Boss" state=Slam/Windup"#,
            r#"TRACE fsm_runtime: refused machine="Boss" state="Slam" rule="on Stun if !*is_armoured => Gone""#,
            r#"TRACE fsm_runtime: ignored machine="Boss" event="Stun""#,
            r#"TRACE fsm_runtime: refused machine="Boss" state=Slam/ rule="on Parry if !*is_armoured => Landed""#,
            r#"TRACE fsm_runtime: ignored machine="Boss" state=Slam/ event="Parry""#,
            r#"DEBUG fsm_runtime: fired machine="Boss" state="Slam" rule="on Poke(event)""#,
            r#"DEBUG fsm_runtime: exited machine="Boss" state=Slam/Windup"#,
            r#"DEBUG fsm_runtime: fired machine="Boss" state=Slam/Windup rule="after 1s => Landed""#,
            r#"DEBUG fsm_runtime: entered machine="Boss" state=Slam/Landed"#,
        ]
    );
}
