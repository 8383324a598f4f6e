//! Writes the random charts that the test compiles. `FSM_SOUNDNESS_SEEDS=100..600` picks others.

#[path = "src/charts.rs"]
mod charts;
#[path = "src/claims/charts.rs"]
mod claims;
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

/// `S4` is entered only by a `done`, `S5` only if a forwarded event is refused, `S8` only because
/// `S7` is paused, and `S10` only if no arm can win.
const COMPOSED: &str = "
    context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks;
    entry { probe.enter(0) }
    parallel state S1 {
        state S2 {
            state S3 {
                entry { probe.enter(3) } exit { probe.exit(3) }
                use job: crate::hosting::Job;
                forward C;
                on C => S5 do probe.fire(1);
                done => S4 do probe.fire(2);
            }
            state S4 { entry { probe.enter(4) } }
            state S5 { entry { probe.enter(5) } }
        }
        state S6 {
            after 3 if active!(S7) => S8 do probe.fire(4);
            state S7 {
                entry { probe.enter(7) } exit { probe.exit(7) }
                pause while active!(S5);
                after 2 => S9 do probe.fire(5);
            }
            state S8 { entry { probe.enter(8) } }
            state S9 {
                entry { probe.enter(9) } exit { probe.exit(9) }
                on Next => choose { probe.score(0) => S9 } do probe.fire(6);
                on Next => S10 do probe.fire(7);
            }
            state S10 { entry { probe.enter(10) } }
        }
    }";

/// On its own, the first never gets `A` in `S4`, and the second raises `I` only once. So only a host
/// can bring them to `S5` while `S7` is active.
const UPSET_BY_HOST: [&str; 2] = [
    "state S3 { entry { probe.enter(3) } exit { probe.exit(3) } after 1 => S4 do probe.fire(1); }
     state S4 {
         entry { probe.enter(4) } exit { probe.exit(4) }
         when true => S3 do probe.fire(2);
         on A => S5 do probe.fire(3);
     }",
    "entry { raise!(I); }
     state S3 { entry { probe.enter(3) } exit { probe.exit(3) } on I => S4 do probe.fire(1); }
     state S4 { entry { probe.enter(4) } exit { probe.exit(4) } on I => S5 do probe.fire(2); }",
];

/// The chart around each of those. `B` leads to `S5` and leaves `S7`.
const AROUND_UPSET: &str = "
    context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks; internal events { I }
    parallel state S1 {
        state S2 { on B => S5 do probe.fire(0); … state S5 { entry { probe.enter(5) } } }
        state S6 {
            state S7 { entry { probe.enter(7) } exit { probe.exit(7) } on B => S8; }
            state S8 { entry { probe.enter(8) } }
        }
    }";

/// It does all that a host can: it pauses the chart and sends it events in the middle of a tick, has
/// its leaving cancelled, and catches its errors.
const HOST: &str = "
    context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks; error: crate::Failure;
    parallel state Both {
        state Using {
            pause while active!(Holding);
            use chart: Chart;
            on Sized(1) if probe.flag(2) => reenter Using do Err(Failure::Refused)?;
            forward _;
            every 1 do if probe.flag(3) && probe.flag(4) { _ = send!(chart, probe.event()); };
            catch Failure::Refused do {}
            catch _ if probe.flag(5) do probe.has_handed_on_error = true;
        }
        state Holder {
            state Free { always if probe.level() == 3 && probe.flag(2) => Holding; }
            state Holding { on _ => Free do probe.shake(); }
        }
    }";

fn definition(name: &str, items: &str) -> String {
    format!(
        "fsm_runtime::fsm! {{
            #[allow(fsm::all, dead_code, unreachable_patterns, unused_variables, nonstandard_style, clippy::all)]
            #[derive(Clone, PartialEq, Eq, Hash)]
            #[fsm(deferred = 2)]
            machine {name} {{ {items} }}
        }}
        impl Watched for {name} {{
            fn step_watched(&mut self, event: Event, probe: &mut Probe, alarm: &mut Alarm) {{
                self.step_with(event, probe, alarm).report(alarm)
            }}
            fn tick_watched(&mut self, dt: Ticks, probe: &mut Probe, alarm: &mut Alarm) {{
                self.tick_with(dt, probe, alarm).report(alarm)
            }}
        }}"
    )
}

fn starter(name: &str, items: &str) -> String {
    let unwrap = if items.contains("error:") { ".ok()?" } else { "" };
    format!("|probe, alarm| Some(Box::new({name}::start_with(probe, alarm){unwrap}))")
}

/// An expression that defines the machine, and comes to its `Case`.
fn case(seed: u64, is_opaque: bool, is_hosted: bool, items: &str) -> String {
    let (chart, start) = (definition("Chart", items), starter("Chart", items));
    let (host, start_host) = if is_hosted {
        (definition("Host", HOST), format!("Some({})", starter("Host", HOST)))
    } else {
        (String::new(), "None".to_owned())
    };
    format!(
        "{{
            {chart} {host}
            Case {{ seed: {seed}, is_opaque: {is_opaque}, items: {items:?}, start: {start}, start_host: {start_host} }}
        }},"
    )
}

fn main() {
    println!("cargo::rerun-if-env-changed=FSM_SOUNDNESS_SEEDS");
    let seeds = env::var("FSM_SOUNDNESS_SEEDS").unwrap_or_else(|_| "0..24".to_owned());
    let (first, end) = seeds.split_once("..").expect("seeds are written `first..end`");
    let random = |seed: u64, is_composed| {
        let is_opaque = seed % 2 == 1;
        case(
            seed,
            is_opaque,
            is_composed && seed % 8 >= 5,
            &charts::items(seed, is_opaque, is_composed),
        )
    };
    let (first, end): (u64, u64) = (first.parse().unwrap(), end.parse().unwrap());
    let plain = (first..end).map(|seed| random(seed, false));
    let cases = plain.chain((first..first + (end - first) / 3).map(|seed| random(seed, true)));
    // Clippy has nothing to say of these, and takes long to say it.
    let cases: String = cases.map(|case| format!("#[cfg(not(clippy))] {case}")).collect();
    let composed = case(0, true, false, COMPOSED);
    let upset =
        UPSET_BY_HOST.map(|it| case(0, false, true, &AROUND_UPSET.replace('…', it))).concat();
    let control = case(0, false, false, CONTROL);
    let protocol = case(0, true, false, PROTOCOL);
    let proved = format!("{RACE} assert never active!(S4) && active!(S8);");
    let races = case(0, false, false, RACE) + &case(0, false, false, &proved);
    let twins = |trap: traps::Trap| {
        format!("[{}],", trap.items().map(|it| case(0, true, false, &it)).concat())
    };
    let traps = traps::TRAPS.map(twins).concat();
    let code = format!(
        "const CASES: &[Case] = &[{cases}];
         const CONTROL: &[Case] = &[{control}];
         const PROTOCOL: &[Case] = &[{protocol}];
         const COMPOSED: &[Case] = &[{composed}];
         const UPSET_BY_HOST: &[Case] = &[{upset}];
         const RACES: &[Case; 2] = &[{races}];
         const TRAPS: &[[Case; 2]] = &[{traps}];"
    );
    let folder = env::var_os("OUT_DIR").unwrap();
    fs::write(Path::new(&folder).join("cases.rs"), code).unwrap();
    fs::write(Path::new(&folder).join("claims.rs"), claims::cases(first..end)).unwrap();
}
