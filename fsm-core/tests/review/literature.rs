//! Systems whose properties are known from the literature, each with a twin that has a known fault.

use crate::reports::{gets, headline, machine, on, says};

/// The chart passes. With `fault` in place of `sound`, the assertion fails. Gives that report.
#[track_caller]
fn fails_only_with(chart: &str, [sound, fault]: [&str; 2], assertion: &str) -> String {
    assert_eq!(chart.matches(sound).count(), 1, "`{sound}` should be in the chart once");
    gets(chart, &[]);
    let reports = on(&format!("#[allow(fsm::all)] {}", machine(&chart.replace(sound, fault))));
    let report = reports.iter().find(|it| headline(it) == format!("error: assert {assertion}"));
    let text = report.expect("the twin should fail").text();
    says(&text, "assertion failed");
    text
}

/// Alur and Dill, "A theory of timed automata" (1994), section 7.5, with a time unit of one minute. The
/// train enters more than 2 after its signal and is gone within 5. The controller lowers after exactly 1,
/// and raises within 1. The gate is down within 1, and up in 1 to 2. An event stands for "at any time".
const CROSSING: &str = "
    internal events { Approach, Exit, Lower, Raise }
    assert never active!(Inside) && !active!(Down);
    assert active!(Down) for at most 5min;
    parallel state Crossing {
        state Train {
            state Far { on Come if active!(Up) && active!(Idle) => Passing do raise!(Approach); }
            state Passing {
                after 5min => Far do raise!(Exit);
                state Near { after 2min => MayEnter; }
                state MayEnter { on Enter => Inside; }
                state Inside { on Leave => Far do raise!(Exit); }
            }
        }
        state Controller {
            state Idle { on Approach => Lowering; }
            state Lowering { after 1min => Waiting do raise!(Lower); }
            state Waiting { on Exit => Raising; }
            state Raising { on Act => Idle do raise!(Raise); after 1min => Idle do raise!(Raise); }
        }
        state Gate {
            state Up { on Lower => Closing; }
            state Closing { on Shut => Down; after 59s => Down; }
            state Down { on Raise => Opening; }
            state Opening { after 2min => Up; state Slow { after 1min => Almost; } state Almost { on Open => Up; } }
        }
    }";

#[test]
fn the_gate_is_down_while_a_train_is_inside() {
    let text = fails_only_with(
        CROSSING,
        ["after 59s", "after 61s"],
        "never active!(Inside) && !active!(Down)",
    );
    says(&text, "`on Enter => Inside` in `MayEnter`, at 2min");
    says(&text, "it is now in `Inside`, `Waiting` and `Closing`");
    let late = ["after 1min => Idle do", "after 61s => Idle do"];
    fails_only_with(CROSSING, late, "active!(Down) for at most 5min");
}

/// Chaochen, Hoare and Ravn, "A calculus of durations" (1991). If a leak is stopped within 1 s, and leaks are
/// 30 s apart, gas leaks for at most a twentieth of any interval of 60 s or more. The worst such interval has
/// three leaks, so the second region counts the leaks that begin in 60 s from any instant.
const BURNER: &str = "
    internal events { Leaked }
    assert leaking for at most 1s;
    guard leaking = active!(Igniting) || active!(FlameOut);
    parallel state All {
        state Burner {
            state Idle { on Heat => Igniting do raise!(Leaked); }
            state Igniting { on Flame => Settling; after 1s => Purging; }
            state Settling { after 30s => Burning; }
            state Burning { on Lost => FlameOut do raise!(Leaked); on Satisfied => Idle; }
            state FlameOut { after 1s => Purging; }
            state Purging { after 30s => Idle; }
        }
        state Observer {
            state Away { on Watch => Watching; }
            state Watching {
                var leaks: u8 = 0;
                assert never *leaks > 2;
                after 60s => Away;
                on Leaked do set!(leaks, *leaks + 1);
            }
        }
    }";

#[test]
fn the_burner_leaks_for_a_twentieth_of_the_time_at_most() {
    gets(&format!("assert !leaking for at least 30s; initial Purging; {BURNER}"), &[]);
    // The fault in the first design of the case study: it lights again without purging.
    let text = fails_only_with(
        BURNER,
        ["on Flame => Settling; after 1s => Purging", "on Flame => Settling; after 1s => Idle"],
        "never *leaks > 2",
    );
    says(&text, "`leaks` is 3");
    fails_only_with(
        BURNER,
        ["FlameOut { after 1s", "FlameOut { after 2s"],
        "leaking for at most 1s",
    );
}

/// Bartlett, Scantlebury and Wilkinson (1969), over channels of one place that may lose what they hold.
/// `ahead` is the messages accepted from the user, less those delivered.
const ALTERNATING_BIT: &str = "
    var sent: bool = false; var expected: bool = false; var ahead: i8 = 0;
    var has_frame: bool = false; var frame: bool = false;
    var has_ack: bool = false; var ack: bool = false;
    assert never *ahead < 0 || *ahead > 1 || (active!(Ready) && *ahead != 0);
    assert recoverable active!(Ready);
    on LoseFrame do set!(has_frame, false);
    on LoseAck do set!(has_ack, false);
    on Frame if *has_frame && *ahead >= 0 do {
        if *frame == *expected { set!(ahead, *ahead - 1); set!(expected, !*expected); }
        set!(has_frame, false); set!(has_ack, true); set!(ack, *frame);
    }
    state Ready { on Send if *ahead < 2 => Waiting do set!(ahead, *ahead + 1); }
    state Waiting {
        entry { set!(has_frame, true); set!(frame, *sent); }
        after 1s => Waiting;
        on Ack if *has_ack && *ack == *sent => Ready do { set!(has_ack, false); set!(sent, !*sent); }
    }";

#[test]
fn the_alternating_bit_delivers_each_message_once() {
    let assertion = "never *ahead < 0 || *ahead > 1 || (active!(Ready) && *ahead != 0)";
    let duplicate =
        fails_only_with(ALTERNATING_BIT, ["if *frame == *expected", "if true"], assertion);
    says(&duplicate, "`after 1s => Waiting` in `Waiting`, at 1s");
    says(&duplicate, "`ahead` is -1");
    // Lynch's fault (1968): an acknowledgement with no number is taken for that of the next message.
    let loss = fails_only_with(ALTERNATING_BIT, [" && *ack == *sent", ""], assertion);
    says(&loss, "it is now in `Ready`");
}

/// D'Argenio, Katoen, Ruys and Tretmans, "The bounded retransmission protocol must be on time!" (1997), for a
/// file of two chunks, MAX = 2 and a delay TD of up to 10 ms. It needs T1 > 2 TD, and SYNC >= TR >= 2 MAX T1 + 3 TD.
const RETRANSMISSION: &str = "
    internal events { Put, Got, Reply, Acked }
    var is_last: bool = false; var frame_is_last: bool = false;
    assert never active!(Trying) && *collided;
    assert never active!(Idle) && active!(Receiving);
    assert never active!(Ack) && *gave_up;
    var collided: bool = false; var gave_up: bool = false;
    parallel state All {
        state Sender {
            state Idle { on File => Trying do { set!(is_last, false); set!(gave_up, false); } }
            state Trying {
                var retries: u8 = 0;
                entry { raise!(Put) }
                every 21ms if *retries == 2 => Syncing;
                every 21ms do { set!(retries, *retries + 1); raise!(Put) }
                on Acked if *is_last => Idle;
                on Acked => Trying do set!(is_last, true);
            }
            state Syncing { after 114ms => Idle; }
        }
        state Channel {
            on Put do set!(collided, true);
            state Empty { on Put => Frame do set!(frame_is_last, *is_last); }
            state Frame { on Lose => Empty; on Arrive => Empty do raise!(Got); after 10ms => Empty do raise!(Got); }
            state Ack { on Lose => Empty; on Arrive => Empty do raise!(Acked); after 10ms => Empty do raise!(Acked); }
            on Reply => Ack;
        }
        state Receiver {
            on Got if *frame_is_last => Waiting do raise!(Reply);
            on Got => Receiving do raise!(Reply);
            state Waiting;
            state Receiving { after 114ms => Waiting do set!(gave_up, true); on Got if !*frame_is_last do raise!(Reply); }
        }
    }";

#[test]
fn bounded_retransmission_must_be_on_time() {
    let chart = RETRANSMISSION.replace("on Put do", "#[expect(fsm::dead_rule)] on Put do");
    let early = chart.replace("every 21ms if", "every 20ms if");
    let text = gets(
        &early.replace("every 21ms", "every 20ms").replace("expect(", "allow("),
        &["error: assert never active!(Trying) && *collided"],
    );
    says(&text, "at 20ms");
    fails_only_with(
        &chart,
        ["Syncing { after 114ms", "Syncing { after 40ms"],
        "never active!(Idle) && active!(Receiving)",
    );
    fails_only_with(
        &chart,
        ["Receiving { after 114ms", "Receiving { after 113ms"],
        "never active!(Ack) && *gave_up",
    );
}
