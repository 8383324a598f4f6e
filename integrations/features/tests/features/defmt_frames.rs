//! Captures the bytes that a probe would, and decodes them with this binary's own string table.

use std::cell::RefCell;

use defmt_decoder::Table;
use fsm_runtime::DefmtObserver;

thread_local! {
    static WIRE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[defmt::global_logger]
struct Probe;

// SAFETY: each thread has a wire of its own, so there is nothing to lock.
unsafe impl defmt::Logger for Probe {
    fn acquire() {}
    unsafe fn flush() {}
    unsafe fn release() {}
    unsafe fn write(bytes: &[u8]) {
        WIRE.with_borrow_mut(|wire| wire.extend(bytes));
    }
}

defmt::timestamp!("");

fn decoded() -> Vec<String> {
    let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let table = Table::parse(&program).unwrap().unwrap();
    let mut wire = WIRE.take();
    let mut log = Vec::new();
    while !wire.is_empty() {
        let (frame, length) = table.decode(&wire).unwrap();
        log.push(format!("{} {}", frame.level().unwrap().as_str(), frame.display_message()));
        wire.drain(..length);
    }
    log
}

#[test]
fn the_frames_decode_to_each_notice_with_its_level() {
    crate::tell_story(DefmtObserver);
    assert_eq!(
        decoded(),
        [
            "debug Door: entered Shut",
            "debug Door: exited Shut",
            "debug Door: fired on Push => Open",
            "debug Door: entered Open",
            "trace Door: ignored Push",
            "debug Door: fired on Knock",
            "error Door: overran, the queue is full",
        ]
    );
}

#[test]
fn deferred_events_and_caught_errors_are_logged() {
    crate::tell_pump_story(DefmtObserver);
    assert_eq!(
        decoded(),
        [
            "debug Pump: fired defer Fill",
            "error Pump: overran, no room to defer",
            "debug Pump: exited Priming",
            "debug Pump: fired catch _ => Dry",
            "debug Pump: entered Dry",
            "debug Pump: fired ignore Fill",
        ]
    );
}

#[test]
fn refusals_and_sub_machines_are_logged() {
    crate::tell_boss_story(DefmtObserver);
    assert_eq!(
        decoded(),
        [
            "debug Boss: entered Slam",
            "debug Boss: entered Slam/Windup",
            "trace Boss: refused on Stun if !*is_armoured => Gone",
            "trace Boss: ignored Stun",
            "trace Boss: refused on Parry if !*is_armoured => Landed in Slam/",
            "trace Boss: ignored Parry in Slam/",
            "debug Boss: fired on Poke(event)",
            "debug Boss: exited Slam/Windup",
            "debug Boss: fired after 1s => Landed in Slam/Windup",
            "debug Boss: entered Slam/Landed",
        ]
    );
}
