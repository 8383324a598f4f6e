//! `cfg` inside a machine: everything, or one build.

use crate::project::{Project, Run, assert_holds};

const LINK: &str = r#"fsm_runtime::fsm! {
    pub machine Link {
        #[cfg(feature = "radio")] events { Go, Scan }
        #[cfg(not(feature = "radio"))] events { Go, Plug }
        #[cfg(feature = "radio")] initial Up;
        #[cfg(not(feature = "radio"))] initial Idle;
        #[cfg(not(feature = "log"))] assert never active!(Idle) && active!(Up);

        state Idle {
            #[cfg(feature = "log")] on Go => Logging;
            #[cfg(not(feature = "log"))] on Go => Up;
        }
        #[cfg(feature = "log")]
        state Logging { after 1s => Up; }
        #[cfg(feature = "radio")]
        state Up { entry {} state Wireless { on Scan => Idle; } }
        #[cfg(not(feature = "radio"))]
        state Up { entry {} state Wired { on Plug => Idle; } }
    }

    #[cfg(target_os = "none")]
    pub machine Bare { final state Only; }
}"#;

fn project(library: &str) -> Project {
    let project = Project::new(library);
    let features = "[features]\ndefault = ['log']\nlog = []\nradio = []\nfull = ['radio']\n";
    project.write("Cargo.toml", project.read("Cargo.toml") + features);
    project
}

#[test]
fn everything_is_shown_and_alternatives_are_no_mistakes() {
    let project = project(LINK);
    project.fsm("check").exits(0, &["2 machines: 0 errors, 0 warnings"]);
    let (graph, said) = project.fsm("graph Link").exits(0, &[]);
    assert_holds(&graph, &["Logging", "Wireless", "Wired", "Scan", "Plug"]);
    assert_eq!(said, "");
}

#[test]
fn flags_pick_one_build() {
    let project = project(LINK);
    let shown = |flags: &str| {
        let graph = project.fsm(&format!("graph Link {flags}")).ok();
        ["Logging", "Wireless", "Wired"].map(|state| graph.contains(state))
    };
    assert_eq!(shown("--features full"), [true, true, false]);
    assert_eq!(shown("--all-features"), [true, true, false]);
    assert_eq!(shown("--no-default-features"), [false, false, true]);
    assert_eq!(shown("--no-default-features -F app/radio"), [false, true, false]);
    assert_eq!(shown("--cfg unix"), [true, false, true]);
    assert!(!project.fsm("list --cfg unix").ok().contains("Bare"));
    assert!(project.fsm("list --cfg target_os=none").ok().contains("Bare"));
    project.fsm("list -F log,raido").exits(101, &["`raido`", "log, radio"]);
    project.fsm("list --cfg not(unix)").exits(1, &["write one option"]);
}

#[test]
fn a_mistake_in_an_alternative_is_reported_once() {
    let project = project(&LINK.replace("after 1s => Up;", "after 1s => Up; after 2s => Upp;"));
    project.fsm("check").exits(101, &["`Upp`", "1 error"]);
    project.fsm("check --no-default-features").exits(0, &["0 errors"]);
}

#[test]
fn options_that_exclude_each_other_are_no_mistake_however_many() {
    let state = |os| format!("#[cfg(target_os = \"{os}\")] state Up {{ after 1s => Idle; }}");
    let states: String = (0..10).map(state).collect();
    let chart = format!("fsm! {{ machine Link {{ state Idle {{ after 1s => Up; }} {states} }} }}");
    let project = Project::new(&chart);
    project.fsm("check").exits(0, &["0 errors, 0 warnings"]);
    project.fsm("check --cfg unix").exits(101, &["switches `Up` off"]);
}

#[test]
fn the_build_draws_what_the_same_flags_show() {
    let project = project(LINK).named("conditional");
    let mut cargo = project.cargo("check");
    cargo.args(["--features", "radio"]).env("FSM_DOT_DIR", project.path("dot"));
    cargo.said().exits(0, &[]);
    let files = project.files("dot");
    let file = files.iter().find(|file| file.contains("Link")).unwrap();
    assert_eq!(files.iter().filter(|file| file.contains("Link")).count(), 1);
    assert_eq!(project.read(&format!("dot/{file}")), project.fsm("graph Link -F radio").ok());
}
