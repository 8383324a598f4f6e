//! Writes the random charts that the test compiles. `FSM_SOUNDNESS_SEEDS=100..600` picks others.

#[path = "src/charts.rs"]
mod charts;
#[path = "src/traps.rs"]
mod traps;

use std::path::Path;
use std::{env, fs};

/// Two regions that are independent only because they hear different events.
const CONTROL: &str = "
    context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks;
    entry { probe.enter(0) }
    parallel state S1 {
        state S2 {
            state S3 { entry { probe.enter(3) } exit { probe.exit(3) } on A => S4 do probe.fire(0); }
            state S4 { entry { probe.enter(4) } }
        }
        state S5 {
            state S6 {
                entry { probe.enter(6) } exit { probe.exit(6) }
                on B => S7 do probe.fire(1);
                on C => S8 do probe.fire(2);
            }
            state S7 { entry { probe.enter(7) } }
            state S8 { entry { probe.enter(8) } }
        }
    }";

/// `S4` is over before `S8` begins, unless a stall holds up its timer.
const RACE: &str = "
    context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks;
    entry { probe.enter(0) }
    parallel state S1 {
        state S2 {
            state S3 { entry { probe.enter(3) } exit { probe.exit(3) } after 2 => S4 do probe.fire(0); }
            state S4 { entry { probe.enter(4) } exit { probe.exit(4) } after 2 => S5 do probe.fire(1); }
            state S5 { entry { probe.enter(5) } }
        }
        state S6 {
            state S7 { entry { probe.enter(7) } exit { probe.exit(7) } after 9 => S8 do probe.fire(2); }
            state S8 { entry { probe.enter(8) } on A if active!(S4) do probe.fire(3); }
        }
    }";

/// `S3`, `S5`, `S7` and `S8` each have one way in: a `catch`, a `timeout`, an event that was
/// deferred, and one that is offered after an error that nothing caught.
const PROTOCOL: &str = "
    context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks;
    error: crate::Failure; internal events { I }
    entry { probe.enter(0) }
    state S1 {
        entry { probe.enter(1) } exit { probe.exit(1) }
        on A => S2 do probe.fire(0);
        on B => S4 do probe.fire(1);
        on C => S6 do { probe.fire(2); raise!(I); }
        on Next => S9 do probe.fire(3);
    }
    state S2 {
        entry { probe.enter(2); probe.risk()?; } exit { probe.exit(2) }
        catch _ => S3 do probe.fire(4);
    }
    state S3 { entry { probe.enter(3) } }
    state S4 {
        entry { probe.enter(4); start!(t, 2); } exit { probe.exit(4) }
        timer t;
        timeout t => S5 do probe.fire(6);
    }
    state S5 { entry { probe.enter(5) } }
    state S6 {
        entry { probe.enter(6) } exit { probe.exit(6) }
        defer I;
        on A => S10 do probe.fire(8);
    }
    state S7 { entry { probe.enter(7) } }
    state S8 { entry { probe.enter(8) } }
    state S9 {
        entry { probe.enter(9) } exit { probe.exit(9) }
        always => S1 do { probe.fire(9); probe.risk() ?; }
        on A => S8 do probe.fire(10);
    }
    state S10 { entry { probe.enter(10) } exit { probe.exit(10) } on I => S7 do probe.fire(11); }";

/// An expression that defines the machine, and comes to its `Case`.
fn case(seed: u64, is_opaque: bool, items: &str) -> String {
    let unwrap = if items.contains("error:") { ".ok()?" } else { "" };
    format!(
        "{{
            fsm_runtime::fsm! {{
                #[allow(fsm::all, dead_code, unreachable_patterns, unused_variables, nonstandard_style)]
                #[derive(Clone, PartialEq, Eq, Hash)]
                #[fsm(deferred = 2)]
                machine Chart {{ {items} }}
            }}
            impl Watched for Chart {{
                fn step_watched(&mut self, event: Event, probe: &mut Probe, alarm: &mut Alarm) {{
                    self.step_with(event, probe, alarm).report(alarm)
                }}
                fn tick_watched(&mut self, dt: Ticks, probe: &mut Probe, alarm: &mut Alarm) {{
                    self.tick_with(dt, probe, alarm).report(alarm)
                }}
            }}
            Case {{
                seed: {seed},
                is_opaque: {is_opaque},
                items: {items:?},
                start: |probe, alarm| Some(Box::new(Chart::start_with(probe, alarm){unwrap})),
            }}
        }},"
    )
}

fn main() {
    println!("cargo::rerun-if-env-changed=FSM_SOUNDNESS_SEEDS");
    let seeds = env::var("FSM_SOUNDNESS_SEEDS").unwrap_or_else(|_| "0..24".to_owned());
    let (first, end) = seeds.split_once("..").expect("seeds are written `first..end`");
    let random = |seed| {
        let is_opaque = seed % 2 == 1;
        case(seed, is_opaque, &charts::items(seed, is_opaque))
    };
    let cases: String = (first.parse().unwrap()..end.parse().unwrap()).map(random).collect();
    let control = case(0, false, CONTROL);
    let protocol = case(0, true, PROTOCOL);
    let proved = format!("{RACE} assert never active!(S4) && active!(S8);");
    let races = case(0, false, RACE) + &case(0, false, &proved);
    let twins =
        |trap: traps::Trap| format!("[{}],", trap.items().map(|it| case(0, true, &it)).concat());
    let traps = traps::TRAPS.map(twins).concat();
    let code = format!(
        "const CASES: &[Case] = &[{cases}];
         const CONTROL: &[Case] = &[{control}];
         const PROTOCOL: &[Case] = &[{protocol}];
         const RACES: &[Case; 2] = &[{races}];
         const TRAPS: &[[Case; 2]] = &[{traps}];"
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("cases.rs"), code).unwrap();
}
