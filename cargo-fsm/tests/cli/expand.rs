//! `--expand`: which machine a `use` leads to, and what is said when it leads to none.

use serde_json::Value;

use crate::project::{OGRE, Project, assert_holds};

/// A public machine whose only state tells it from its namesakes.
fn part(name: &str, state: &str) -> String {
    format!("fsm! {{ pub machine {name} {{ final state {state}; }} }}\n")
}

fn user(name: &str, ty: &str) -> String {
    format!(
        "fsm! {{ pub machine {name} {{ state A {{ use it: {ty}; done => B; }} final state B; }} }}\n"
    )
}

/// The first state of the machine that `Outer` is drawn with, and the warnings.
fn inside(project: &Project, options: &str) -> (Option<String>, String) {
    let (json, said) =
        project.fsm(&format!("graph Outer --expand --format json {options}")).exits(0, &[]);
    let chart: Value = serde_json::from_str(&json).unwrap();
    let first = &chart["states"][1]["sub_machine"]["chart"]["states"][1]["name"];
    (first.as_str().map(str::to_owned), said)
}

/// Has a `Part` in the modules `right` and `wrong`. In `source`, `USE(Type)` stands for `Outer`.
fn with_namesakes(source: &str) -> Project {
    let (before, rest) = source.split_once("USE(").unwrap();
    let (ty, after) = rest.split_once(')').unwrap();
    let source = format!("{before}{}{after}", user("Outer", ty))
        .replace("RIGHT", &part("Part", "Right"))
        .replace("WRONG", &part("Part", "Wrong"));
    let project = Project::new(&format!("pub mod right; pub mod wrong; {source}"));
    project
        .write("src/right.rs", part("Part", "Right"))
        .write("src/wrong.rs", part("Part", "Wrong"));
    project
}

#[test]
fn a_path_means_what_it_means_to_rustc() {
    for source in [
        "RIGHT USE(Part)",
        "USE(right::Part)",
        "USE(self::right::r#Part<u8>)",
        "mod a { USE(crate::right::Part::<u8>) }",
        "mod a { mod b { fn f() { USE(super::super::right::Part) } } }",
        "use right::Part; USE(Part)",
        "use crate::{right::Part as Other, wrong::Part}; USE(Other)",
        "mod a { use crate::right::{self as wrong}; USE(wrong::Part) }",
        "use right::*; USE(Part)",
        "use wrong::*; use right::Part; USE(Part)",
        "use wrong::*; RIGHT USE(Part)",
        "use right::Part; mod a { use super::*; USE(Part) }",
        "mod a { pub mod b { pub use crate::right::*; } } use b::*; use a::*; USE(Part)",
        "mod z { pub mod a { pub mod b { pub use crate::right::*; } } } use a::*; use b::*; use z::*; USE(Part)",
        "mod a { pub use crate::right::Part; } use a::*; use right::*; USE(Part)",
        "mod a { use crate::wrong::Part; } use a::*; use right::*; USE(Part)",
        "mod a { fsm! { machine Part { state Wrong; } } } use a::*; use right::*; USE(Part)",
        "mod a { pub use super::b::*; } mod b { pub use super::{a::*, right::*}; } USE(a::Part)",
        "type Short<T = u8> = right::Part<T>; USE(Short)",
        "use right::Part; impl Trait for X { type Part = wrong::Part; } USE(Part)",
        "WRONG fn f() { RIGHT { USE(Part) } }",
        "WRONG fn f() { use right::Part; USE(Part) }",
        "RIGHT fn f() { WRONG USE(self::Part) }",
        "RIGHT fn f() { { WRONG } USE(Part) }",
        "RIGHT macro_rules! m { () => { use wrong::Part; } } USE(Part)",
        "cfg_if! { if #[cfg(unix)] { use right::Part; } } USE(Part)",
        "extern crate self as me; USE(me::right::Part)",
        "#[path = \"right.rs\"] mod again; USE(again::Part)",
    ] {
        let (state, said) = inside(&with_namesakes(source), "");
        assert_eq!(state.as_deref(), Some("Right"), "{source}\n{said}");
        assert!(!said.contains("not drawn"), "{source}\n{said}");
    }
}

#[test]
fn a_path_that_leads_to_no_one_machine_is_reported_and_not_guessed() {
    const NONE: &str = "this path leads to no machine";
    for (source, pieces) in [
        ("USE(Part)", &[NONE, "app::right::Part", "app::wrong::Part"][..]),
        ("USE(Other)", &["the inside of `Other` is not drawn", NONE, "a macro makes"]),
        ("RIGHT mod a { USE(Part) }", &[NONE]),
        ("use wrong::*; use made::Part; USE(Part)", &[NONE]),
        ("use self::A as B; use self::B as A; USE(A)", &[NONE]),
        ("use right::*; use wrong::*; USE(Part)", &["could mean 2 machines", "src/wrong.rs:1"]),
        (
            "#[cfg(unix)] use right::Part; #[cfg(windows)] use wrong::Part; USE(Part)",
            &["could mean 2 machines"],
        ),
        (
            "use fsm_runtime::Part; USE(Part)",
            &["from `fsm_runtime`, which is not in the workspace"],
        ),
        ("USE(<u8 as Has>::Part)", &["only the compiler can tell"]),
    ] {
        let (state, said) = inside(&with_namesakes(source), "");
        assert_eq!(state, None, "{source}");
        assert_holds(&said, pieces);
        assert_holds(&said, &["warning: the inside of", "--> src/lib.rs:"]);
    }
    let generic = Project::new(&(part("Part", "Wrong") + &user("Outer<Part>", "Part")));
    assert_holds(&inside(&generic, "").1, &["depends on a type parameter"]);
}

#[test]
fn globs_that_all_lead_to_each_other_come_to_an_end() {
    let globs: String = (0..30).map(|at| format!("pub use crate::m{at}::*;")).collect();
    let modules: String = (0..30).map(|at| format!("mod m{at} {{ {globs} }}")).collect();
    let (state, said) = inside(&with_namesakes(&format!("{modules} USE(m0::Part)")), "");
    assert!(state.is_none() && said.contains("leads to no machine"), "{said}");
    let modules = modules.replace("mod m29 {", "mod m29 { RIGHT");
    let (state, said) = inside(&with_namesakes(&format!("{modules} USE(m0::Part)")), "");
    assert_eq!(state.as_deref(), Some("Right"), "{said}");
}

#[test]
fn features_pick_among_machines_of_one_path() {
    let gated = |cfg, state| part("Part", state).replace("pub", &format!("#[cfg({cfg})] pub"));
    let source = gated("unix", "Right") + &gated("windows", "Wrong") + &user("Outer", "Part");
    let project = Project::new(&source);
    assert_holds(&inside(&project, "").1, &["could mean 2 machines"]);
    assert_eq!(inside(&project, "--cfg unix").0.as_deref(), Some("Right"));
}

#[test]
fn other_members_are_searched_for_sub_machines_alone() {
    let project =
        Project::new(&(user("Outer", "arms::Part") + &user("Second", "::deep_lib::Part")));
    let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    let dependencies = "[dependencies]\narms = { package = 'kit', path = 'kit' }\n";
    project
        .write("Cargo.toml", package("app") + dependencies + "deep.path = 'deep'\n[workspace]")
        .write("src/main.rs", user("Main", "app::Outer"))
        .write("kit/Cargo.toml", package("kit") + "[dependencies]\ndeep.path = '../deep'")
        .write(
            "kit/src/lib.rs",
            "pub use deep_lib::Part; fsm! { machine }".to_owned() + &part("Outer", "Wrong"),
        )
        .write("deep/Cargo.toml", package("deep") + "[lib]\nname = 'deep_lib'")
        .write("deep/src/lib.rs", part("Part", "Right"));
    assert_eq!(inside(&project, "").0.as_deref(), Some("Right"));
    assert_holds(&project.fsm("graph Second --expand").ok(), &["\"A/Right\""]);
    assert_holds(&project.fsm("graph Main --expand").ok(), &["\"A/A/Right\""]);
    project.fsm("graph --expand --out all/").ok();
    assert_eq!(project.files("all"), ["Main.dot", "Outer.dot", "Second.dot"]);
}

#[test]
fn a_machine_inside_itself_is_drawn_once() {
    let project = Project::new(&(user("Outer", "Inner") + &user("Inner", "crate::Outer")));
    let pieces =
        ["`crate::Outer` is not drawn: it is inside itself, as Outer uses Inner uses Outer"];
    let (dot, _) = project.fsm("graph Outer --expand").exits(0, &pieces);
    assert!(dot.contains("\"A/A\" [") && !dot.contains("A/A/"), "{dot}");
}

#[test]
fn a_picture_that_doubles_at_each_level_is_bounded() {
    let level = |at: usize| {
        let host =
            |name, next| format!("state {name} {{ use it: M{}; after 1s => {next}; }}", at + 1);
        format!("fsm! {{ machine M{at} {{ {} {} }} }}\n", host("A", "B"), host("B", "A"))
    };
    let project = Project::new(&((0..40).map(level).collect::<String>() + &part("M40", "End")));
    let (dot, said) = project.fsm("graph M0 --expand").exits(0, &["more than 500 states"]);
    assert_eq!(dot.matches("(sub-machine)").count(), 250);
    assert!(dot.contains("cluster B/B/B/B/B/B/\""), "the outer levels are whole");
    assert!(said.matches("not drawn").count() <= 4, "{said}");
}

#[test]
fn a_long_chain_is_bounded() {
    let chain: String =
        (0..20).map(|at| user(&format!("M{at}"), &format!("M{}", at + 1))).collect();
    let pieces = ["`M13` is not drawn: it is more than 12 machines deep", "graph app::M13"];
    let (dot, _) = Project::new(&chain).fsm("graph M0 --expand").exits(0, &pieces);
    assert_eq!(dot.matches("(sub-machine)").count(), 12);
}

#[test]
fn each_use_is_drawn_inside_its_host() {
    let project = Project::new(OGRE);
    let (dot, said) = project.fsm("graph Ogre --expand").exits(0, &[]);
    assert_eq!(said, "");
    let clusters: Vec<_> =
        dot.lines().filter_map(|line| line.strip_prefix("subgraph \"cluster ")).collect();
    let expected =
        "Alive Brain Slam Slam/ Slam/Strike Slam/Strike/ Jab Jab/ Jab/Strike Jab/Strike/ Body";
    assert_eq!(clusters.join(" ").replace("\" {", ""), expected);
    assert_holds(
        &dot,
        &["\"Jab/Strike/Falling\" -> \"Jab/Strike/Down\"", "lhead=\"cluster Slam\""],
    );
    let mermaid = project.fsm("graph Ogre --expand --format mermaid").ok();
    let pieces = [
        "state Slam {\n",
        "state \"Attack (sub-machine)\" as s_9 {\n[*] --> s_10\n",
        "\"re-enter\"",
    ];
    assert_holds(&mermaid, &pieces);
    assert_holds(&project.fsm("doc Ogre --expand").ok(), &[&mermaid]);
    project.fsm("doc Ogre --expand --image a.svg").exits(1, &["cannot be used with"]);
    assert_eq!(project.fsm("graph Swing --expand").ok(), project.fsm("graph Swing").ok());
}
