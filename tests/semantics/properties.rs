//! What holds in every run, checked on seeded random runs of one large chart.

use std::collections::BTreeSet;
use std::rc::Rc;

use fsm_runtime::{Coverage, Millis, Random, State};

use crate::plant::plain::{Chart, ChartState};
use crate::plant::{LEASING, PARALLEL, fallible, waiting};
use crate::rig::{Call, Dice, Signal, Site, Subject};

const RUNS: u64 = 16;

type Names = BTreeSet<String>;

fn names<M: Subject>(machine: &M) -> Names {
    machine.active().map(|state| state.name().to_owned()).collect()
}

/// The calls of one run, and the site that it starts with.
fn script(seed: u64) -> (Site, Vec<Call>) {
    let mut dice = Dice(seed);
    let call = |_| match dice.below(12) {
        0 | 1 => Call::Step(Signal::Go),
        2 | 3 => Call::Step(Signal::Next),
        4 => Call::Step(Signal::Back),
        5 => Call::Step(Signal::Load(dice.below(4))),
        6 => Call::Step(Signal::Halt),
        7 => Call::Tick(dice.below(120)),
        _ => Call::Tick(dice.below(12)),
    };
    let calls = (0..80).map(call).collect();
    (Site { dice, polls: true, ..Site::default() }, calls)
}

/// The machine and each active compound state have one active child, an active parallel state has
/// all, and any other state has none.
fn is_legal(active: &Names) -> bool {
    ChartState::ALL.map(Some).into_iter().chain([None]).all(|parent| {
        let children = ChartState::ALL.into_iter().filter(|child| child.parent() == parent);
        let expected = match parent.map(ChartState::name) {
            Some(name) if !active.contains(name) => 0,
            Some(name) if PARALLEL.contains(&name) => children.clone().count(),
            _ => children.clone().count().min(1),
        };
        children.filter(|child| active.contains(child.name())).count() == expected
    })
}

/// Follows the words that start with `enter` and `leave`; `None` if two of them don't pair up.
fn follow<'w>(
    mut active: Names,
    words: impl IntoIterator<Item = &'w str>,
    [enter, leave]: [&str; 2],
) -> Option<Names> {
    let mut pairs_up = |word: &str| match (word.strip_prefix(enter), word.strip_prefix(leave)) {
        (Some(state), _) => active.insert(state.to_owned()),
        (_, Some(state)) => active.remove(state),
        _ => true,
    };
    words.into_iter().all(&mut pairs_up).then_some(active)
}

const ACTIONS: [&str; 2] = ["in:", "out:"];
const NOTICES: [&str; 2] = ["+", "-"];

#[test]
fn the_checks_reject_what_they_should() {
    let set = |names: &str| names.split_whitespace().map(str::to_owned).collect::<Names>();
    assert!(is_legal(&set("Running Tank Empty Works Resting")));
    let illegal = [
        "",
        "Stopped Empty",
        "Running Tank Empty",
        "Running Tank Works Resting",
        "Running Tank Empty Filling Works Resting",
    ];
    assert!(!illegal.into_iter().any(|names| is_legal(&set(names))));
    assert_eq!(follow(set("A"), ["-A", "+B"], NOTICES), Some(set("B")));
    assert_eq!(follow(set("A"), ["+A"], NOTICES), None);
    assert_eq!(follow(set("A"), ["-B"], NOTICES), None);
}

#[test]
fn the_scripts_reach_every_state_and_rule() {
    let mut coverage = Coverage::new();
    for seed in 0..RUNS {
        let (site, calls) = &mut script(seed);
        let mut machine = Chart::start_with(site, &mut coverage);
        for &call in &*calls {
            match call {
                Call::Step(signal) => machine.step_with(signal, site, &mut coverage),
                Call::Tick(dt) => machine.tick_with(Millis(dt), site, &mut coverage),
            };
        }
    }
    coverage.assert_complete();
}

#[test]
fn the_configuration_is_legal_entries_and_exits_pair_up_and_data_lives_with_its_state() {
    for seed in 0..RUNS {
        let (site, calls) = &mut script(seed);
        let (mut machine, mut before) = (Chart::launch(site).unwrap(), Names::new());
        for &call in &*calls {
            machine.call(call, site);
            let (log, now) = (site.log.take(), names(&machine));
            assert!(is_legal(&now), "seed {seed}: {now:?}");
            for marks in [ACTIONS, NOTICES] {
                let followed = follow(before.clone(), log.split(' '), marks);
                assert_eq!(followed.as_ref(), Some(&now), "seed {seed}: {log}");
            }
            let leasing = LEASING.iter().filter(|&&state| now.contains(state)).count();
            assert_eq!(Rc::strong_count(&site.lease) - 1, leasing, "seed {seed}: {log}");
            before = now;
        }
    }
}

#[test]
fn errors_async_and_observers_change_nothing_in_a_run_without_faults() {
    fn story<M: Subject>(seed: u64) -> Vec<String> {
        let (site, calls) = &mut script(seed);
        let mut machine = M::launch(site).unwrap();
        let line =
            |&call| format!("{:?} {} {machine:?}", machine.call(call, site), site.log.take());
        calls.iter().map(line).collect()
    }

    for seed in 0..RUNS {
        let plain = story::<Chart>(seed);
        assert_eq!(plain, story::<fallible::Chart>(seed), "seed {seed}");
        assert_eq!(plain, story::<waiting::Chart>(seed), "seed {seed}");

        let (site, calls) = &mut script(seed);
        let mut unobserved = Chart::start(site);
        for (&call, line) in calls.iter().zip(plain) {
            match call {
                Call::Step(signal) => unobserved.step(signal, site),
                Call::Tick(dt) => unobserved.tick(Millis(dt), site),
            };
            assert!(line.ends_with(&format!("{unobserved:?}")), "seed {seed}");
        }
    }
}

/// Whether a run stays the same when each of its ticks is cut into random pieces.
fn survives_splitting(seed: u64, polls: bool) -> bool {
    let (mut site, calls) = script(seed);
    site.polls = polls;
    let (mut split_site, mut knife) = (site.fork(), Dice(!seed));
    let mut whole = Chart::launch(&mut site).unwrap();
    let mut split = Chart::launch(&mut split_site).unwrap();
    calls.into_iter().all(|mut call| {
        whole.call(call, &mut site);
        while let Call::Tick(left) = &mut call
            && knife.below(4) > 0
        {
            let piece = knife.below(*left + 1);
            *left -= piece;
            split.call(Call::Tick(piece), &mut split_site);
        }
        split.call(call, &mut split_site);
        whole == split && site.log.take() == split_site.log.take()
    })
}

#[test]
fn splitting_a_tick_changes_no_timers_effect() {
    for seed in 0..RUNS {
        assert!(survives_splitting(seed, false), "seed {seed}");
    }
    assert!(!survives_splitting(0, true), "conditions and work do depend on the frame rate");
}

/// Repeats the calls of each run with each fault, once for each point in each configuration.
fn strike_everywhere<M: Subject>() {
    let mut tried = BTreeSet::new();
    for seed in 0..RUNS {
        let (site, calls) = &mut script(seed);
        let mut machine = M::launch(site).unwrap();
        site.log.take();
        for (index, &call) in calls.iter().enumerate() {
            let (before, site_before) = (machine.clone(), site.fork());
            machine.call(call, site);
            let log = site.log.take();
            let words: Vec<_> = log.split_whitespace().collect();
            let points = (0..words.len()).filter(|&at| words[at].contains(':'));
            let (mut written, mut heard) = (names(&before), 0);
            for (passed, at) in points.enumerate() {
                // The observer hears of a step when it is written, and not before.
                written = follow(written, words[heard..at].iter().copied(), NOTICES).unwrap();
                heard = at;
                if !tried.insert(format!("{} {written:?}", words[at])) {
                    continue;
                }
                for &fault in M::FAULTS {
                    let place = format!("seed {seed}, call {index}: {fault:?} at {}", words[at]);
                    let (mut struck, mut site) = (before.clone(), site_before.fork());
                    site.fuse = Some((passed, fault));
                    assert_eq!(struck.call(call, &mut site), None, "{place}");
                    assert_eq!(site.log.take(), words[..=at].join(" "), "{place}");
                    assert_eq!(names(&struck), written, "{place}");
                    assert_is_usable(struck, site, &calls[index..], &place);
                }
            }
        }
    }
    assert!(tried.len() > 300, "only {} places were tried", tried.len());
}

fn assert_is_usable<M: Subject>(mut machine: M, mut site: Site, calls: &[Call], place: &str) {
    let before = names(&machine);
    assert!(is_legal(&before), "{place}");
    for &call in calls.iter().take(2).chain(&[Call::Step(Signal::Halt)]) {
        assert!(machine.call(call, &mut site).is_some(), "{place}");
    }
    let followed = follow(before, site.log.take().split(' '), ACTIONS);
    assert_eq!(followed, Some(Names::from(["Stopped".to_owned()])), "{place}");
}

#[test]
fn a_panic_at_any_point_leaves_a_usable_machine() {
    strike_everywhere::<Chart>();
}

#[test]
fn an_error_at_any_point_leaves_a_usable_machine() {
    strike_everywhere::<fallible::Chart>();
}

#[test]
fn a_dropped_future_at_any_point_leaves_a_usable_machine() {
    strike_everywhere::<waiting::Chart>();
}
