//! `graph`: its formats, and where it writes.

use serde_json::{Value, json};

use crate::charts::awkward::Graph;
use crate::charts::player::Player;
use crate::project::{AWKWARD, DOOR, PLAYER, Project, Run, cargo_fsm, switch, with_bom_and_crlf};

#[test]
fn the_output_is_the_macros_constant_however_the_file_is_saved() {
    let charts = [(PLAYER, Player::DOT, Player::MERMAID), (AWKWARD, Graph::DOT, Graph::MERMAID)];
    for (source, dot, mermaid) in charts {
        let decomposed = source.replace("Éveillé", "E\u{301}veille\u{301}");
        for saved in
            [source, &with_bom_and_crlf(source), &source.replace("    ", "\t"), &decomposed]
        {
            let project = Project::new(saved);
            assert_eq!(project.fsm("graph").ok(), dot);
            assert_eq!(project.fsm("graph --format mermaid").ok(), mermaid);
        }
    }
}

#[test]
fn the_format_follows_the_extension_unless_it_is_given() {
    let project = Project::new(PLAYER);
    project.fsm("graph --out new/a.mmd").exits(0, &["Wrote", "a.mmd"]);
    project.fsm("graph --out new/a.mmd").exits(0, &["Fresh"]);
    assert_eq!(project.fsm("graph --out b.mmd --format dot -q").exits(0, &[]).1, "");
    assert_eq!(
        (&*project.read("new/a.mmd"), &*project.read("b.mmd")),
        (Player::MERMAID, Player::DOT)
    );
    project.fsm("graph --out b.mmd/c.dot").exits(101, &["could not write `b.mmd/c.dot`"]);
}

#[test]
fn a_folder_gets_a_file_for_each_machine() {
    let (lamp, fan) = (switch("Lamp"), switch("Fan"));
    let twins = format!("fn f() {{ {{ {fan} }} {{ {fan} }} }}");
    let project = Project::new(&format!("{} {lamp} mod a {{ {lamp} }} {twins}", switch("Door")));
    project.fsm("graph --out all/").ok();
    let names = ["Door", "app.Lamp", "app.a.Lamp", "app.f.Fan.1", "app.f.Fan.2"];
    assert_eq!(project.files("all"), names.map(|name| format!("{name}.dot")));
    project.fsm("graph a::Lamp --out one/").ok();
    assert_eq!(project.files("one"), ["app.a.Lamp.dot"]);
}

#[test]
fn check_fails_on_a_missing_or_stale_file_and_writes_nothing() {
    let project = Project::new(PLAYER);
    project.fsm("graph --check").exits(1, &["--out"]);
    project.fsm("graph --check --out a.dot").exits(1, &["`a.dot` is missing"]);
    project.write("a.dot", with_bom_and_crlf(Player::DOT));
    project.fsm("graph --check --out a.dot").exits(0, &["up to date"]);
    project.write("src/lib.rs", PLAYER.replace("after 5s", "after 6s"));
    project
        .fsm("graph --check --out a.dot")
        .exits(1, &["out of date from line", "without `--check`"]);
    assert_eq!(project.read("a.dot"), with_bom_and_crlf(Player::DOT));
}

#[test]
fn a_picture_without_graphviz_says_how_to_install_it() {
    let project = Project::new(PLAYER);
    for format in ["svg", "png"] {
        let mut command = cargo_fsm(&project.path(""), &format!("graph --out a.{format}"));
        command.env("PATH", "").said().exits(101, &["`dot`", "apt install graphviz", "brew"]);
    }
    assert_eq!(project.files(""), ["Cargo.toml", "src"]);
}

#[test]
fn json_holds_the_whole_chart() {
    let text = Project::new(PLAYER).fsm("graph --format json").ok();
    let chart: Value = serde_json::from_str(&text).unwrap();
    let find = |list: &str, key: &str, name: &str| {
        chart[list].as_array().unwrap().iter().find(|it| it[key] == name).unwrap().clone()
    };
    assert_eq!((&chart["version"], &chart["diagnostics"]), (&json!(1), &json!([])));
    assert_eq!(chart["events"][0], json!({ "name": "Power", "doc": "The power button." }));
    assert_eq!(
        find("states", "name", "On"),
        json!({
            "name": "On", "kind": "compound", "parent": "Player", "doc": "", "initial": ["Running"],
            "histories": [{ "name": "Resume", "deep": true, "default": ["Stopped"] }],
            "fields": [], "guards": [], "tick": [],
            "entry": ["deck.wake(deck.volume);"], "exit": ["deck.sleep();"],
        })
    );
    assert_eq!(
        find("rules", "source", "Stopped"),
        json!({
            "source": "Stopped", "trigger": "on", "operand": "Play", "guard": "loaded",
            "reenter": false, "action": null, "doc": "",
            "arms": [
                { "weight": "3", "targets": ["Playing"] },
                { "weight": "1", "targets": ["Shuffling"] },
            ],
        })
    );
}

#[test]
fn check_fails_if_it_skipped_what_it_was_asked_to_check() {
    for command in ["graph", "doc"] {
        let project = Project::new(&(switch("Lamp") + "mod fan;"));
        let fsm = |options| project.fsm(&format!("{command} {options}"));
        project.write("src/fan.rs", switch("Fan"));
        fsm("--out d/").ok();
        fsm("Lamp --out lamp").ok();
        project.write("src/fan.rs", switch("Fan") + "{");
        for options in ["--out d/ --check", "--out lamp --check", "--out d/"] {
            fsm(options).exits(101, &["fan.rs", "not every machine could be read"]);
        }
        fsm("Fan --out d/ --check").exits(101, &["found no machine `Fan`"]);
        fsm("Lamp --out d/ --check").ok();
    }
}

#[test]
fn the_file_of_a_machine_that_has_gone_is_named_and_kept() {
    for (command, file) in [("graph", "Fan.dot"), ("doc", "Fan.md")] {
        let project = Project::new(&(switch("Lamp") + &switch("Fan")));
        project.write("d/guide.md", "# Guide").fsm(&format!("{command} --out d/")).ok();
        project.write("src/lib.rs", switch("Lamp"));
        for options in ["--out d/", "--out d/ --check"] {
            let (_, said) = project.fsm(&format!("{command} {options}")).exits(0, &[file]);
            assert_eq!(said.matches("belongs to no machine").count(), 1, "{said}");
        }
        assert_eq!(project.files("d").len(), 3);
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let project = Project::new(DOOR);
    project.write("run.trace", crate::recorder::trace());
    project.fsm("graph --out a.pdf").exits(1, &["`.pdf`", ".dot, .mmd, .svg, .png, .json"]);
    project.fsm("doc --out a.pdf").exits(1, &["writes Markdown, not `.pdf`"]);
    project.fsm("replay Door run.trace --out a.pdf").exits(1, &["a web page, not `.pdf`"]);
    assert_eq!(project.files(""), ["Cargo.toml", "run.trace", "src"]);
    project.fsm("graph --out a.txt --format dot").ok();
    assert!(project.read("a.txt").starts_with("digraph"));
}

#[test]
fn a_dash_is_standard_output() {
    let project = Project::new(PLAYER);
    assert_eq!(project.fsm("graph --out -").ok(), Player::DOT);
    assert!(project.fsm("doc Player --out -").ok().starts_with("# Player"));
    project.fsm("graph --out - --check").exits(1, &["a file or a folder"]);
    assert_eq!(project.files(""), ["Cargo.toml", "src"]);
}

#[cfg(unix)]
#[test]
fn what_graphviz_warns_of_is_passed_on() {
    use std::os::unix::fs::symlink;

    let project = Project::new(PLAYER);
    std::fs::create_dir(project.path("bin")).unwrap();
    symlink(
        crate::project::checkout().join("cargo-fsm/tests/cli/grumbling-dot.sh"),
        project.path("bin/dot"),
    )
    .unwrap();
    let mut command = cargo_fsm(&project.path(""), "graph --format svg");
    command.env("PATH", project.path("bin"));
    let (picture, _) = command.said().exits(0, &["warning: `dot` says: Warning: no such font"]);
    assert_eq!(picture, "<svg/>\n");
}

#[test]
fn a_diagram_too_long_for_mermaid_is_written_with_a_warning() {
    let ring = |states: usize| {
        let state = |at| format!("state Number{at} {{ after 1s => Number{}; }}", (at + 1) % states);
        format!("fsm! {{ machine Ring {{ {} }} }}", (0..states).map(state).collect::<String>())
    };
    let long = Project::new(&ring(1500));
    let warning = ["`Ring` has", "Mermaid refuses more than 50000"];
    let (text, _) = long.fsm("graph --format mermaid").exits(0, &warning);
    assert!(text.contains("Number1499"));
    long.fsm("doc").exits(0, &[warning[1], "--image"]);
    for command in ["graph", "doc --image ring.svg"] {
        assert_eq!(long.fsm(command).exits(0, &[]).1, "");
    }
    // Bytes are not what Mermaid counts.
    let wide = Project::new(&ring(400).replace("Number", &"状".repeat(40)));
    let (text, said) = wide.fsm("graph --format mermaid").exits(0, &[]);
    assert!(text.len() > 50_000 && said.is_empty(), "{said}");
}
