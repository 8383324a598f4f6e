//! `list`, and how every command finds and picks machines.

use crate::project::{Project, Run, cargo_fsm, checkout, switch};

/// The first column of `list`.
fn paths(listing: &str) -> Vec<&str> {
    listing.lines().map(|line| line.split(' ').next().unwrap()).collect()
}

#[test]
fn list_gives_path_place_and_size_without_building() {
    let project = Project::new(&format!("{}mod hall;\nuse missing::Type;", switch("Lamp")));
    project.write("src/hall.rs", format!("\n\n{}", switch("Fan")));
    assert_eq!(
        project.fsm("list").ok().replace('\\', "/"),
        "app::Lamp       src/lib.rs:1   2 states, 2 rules\n\
         app::hall::Fan  src/hall.rs:3  2 states, 2 rules\n"
    );
    assert_eq!(project.files(""), ["Cargo.toml", "src"]);
}

#[test]
fn machines_are_found_in_every_target_and_in_function_bodies() {
    let project = Project::new(&format!("impl X {{ fn run() {{ if x {{ {} }} }} }}", switch("A")));
    project.write("src/bin/tool.rs", format!("#!/usr/bin/env run\n{}", switch("B")));
    project.write("examples/demo/main.rs", switch("C"));
    project.write("tests/unit.rs", format!("#[test] fn works() {{ {} }}", switch("D")));
    project.write("benches/speed.rs", switch("E"));
    let expected = ["app::run::A", "tool::B", "demo::C", "unit::works::D", "speed::E"];
    assert_eq!(paths(&project.fsm("list").ok()), expected);
}

#[test]
fn modules_are_followed_as_rustc_follows_them() {
    let project = Project::new(
        r#"mod a; #[cfg(test)] pub(crate) mod b { mod r#loop; } #[path = "../far.rs"] mod c;
           include!("part.rs"); cfg_if! { if #[cfg(unix)] { mod d; } } mod a_cycle;"#,
    );
    project.write("src/a.rs", "mod inner;").write("src/a/inner/mod.rs", switch("A"));
    project.write("src/b/loop.rs", switch("B")).write("far.rs", switch("C"));
    project.write("src/part.rs", switch("Part")).write("src/d.rs", switch("D"));
    project.write("src/a_cycle.rs", r#"#[path = "lib.rs"] mod again;"#);
    project.write("src/orphan.rs", switch("Orphan"));
    let expected = ["app::a::inner::A", "app::b::loop::B", "app::c::C", "app::Part", "app::d::D"];
    assert_eq!(paths(&project.fsm("list").ok()), expected);
}

#[test]
fn a_renamed_macro_counts_and_quoted_text_does_not() {
    let project = Project::new(
        r#"use fsm_runtime::fsm as chart;
           chart! { machine A { state S; } machine B { state S; } }
           // fsm! { machine Comment { state S; } }
           const TEXT: &str = "fsm! { machine Text { state S; } }";
           fn f() { quote! { fsm! { machine Quoted { state S; } } }; }"#,
    );
    assert_eq!(paths(&project.fsm("list").ok()), ["app::A", "app::B"]);
}

#[test]
fn a_file_that_does_not_parse_is_named() {
    let project = Project::new("mod open; mod odd; mod latin; mod gone; mod good;");
    project.write("src/open.rs", "fn f() {").write("src/odd.rs", "\nstruct = 3;");
    project.write("src/latin.rs", b"// caf\xe9").write("src/good.rs", switch("Lamp"));
    let warnings = [
        "open.rs`, which does not parse",
        "odd.rs:2:8",
        "latin.rs`, which can't be read",
        "`gone`",
    ];
    let (listing, _) = project.fsm("list").exits(0, &warnings);
    assert_eq!(paths(&listing), ["app::good::Lamp"]);
}

#[test]
fn a_machine_inside_macro_rules_gets_a_note() {
    let project = Project::new(
        "macro_rules! lamp { ($name:ident) => {\nfsm! { machine $name { state S; } } } }\nlamp!(Desk);",
    );
    let note = ["only after `macro_rules!` expansion", "lib.rs:2:1", "FSM_DOT_DIR"];
    project.fsm("list").exits(0, &note);
    project.fsm("check").exits(0, &note);
    project.fsm("graph Desk").exits(101, &note);
}

#[test]
fn an_unknown_machine_lists_the_choices() {
    let project = Project::new(&(switch("Lamp") + &switch("Fan")));
    project.write("run.trace", "");
    for command in ["graph Lmap", "doc Lmap", "check Lmap", "replay Lmap run.trace"] {
        project.fsm(command).exits(101, &["found no machine `Lmap`", "app::Lamp", "app::Fan"]);
    }
    project.fsm("graph").exits(101, &["there are 2 machines", "app::Lamp", "app::Fan"]);
    Project::new("").fsm("graph").exits(101, &["found no machine", "--workspace"]);
}

#[test]
fn an_ambiguous_machine_lists_choices_that_all_work() {
    let project = Project::new("mod a; mod ba;");
    project.write("src/a.rs", switch("Lamp"));
    project.write("src/ba.rs", switch("Lamp").replace("1s", "7s"));
    project.fsm("graph Lamp").exits(101, &["could mean 2", "app::a::Lamp", "app::ba::Lamp"]);
    for name in ["a::Lamp", "app::a::Lamp", "src/a.rs:1", "./src/a.rs", "a.rs"] {
        assert!(project.fsm(&format!("graph {name}")).ok().contains("after 1s"), "{name}");
    }
    assert!(project.fsm("graph ba::Lamp").ok().contains("after 7s"));
}

#[test]
fn packages_are_chosen_as_cargo_chooses_them() {
    let project = Project::new(&switch("Root"));
    project.write("Cargo.toml", project.read("Cargo.toml") + "members = ['game-*']");
    for name in ["game-ai", "game-ui"] {
        project.write(&format!("{name}/Cargo.toml"), format!("package.name = '{name}'"));
        project.write(&format!("{name}/src/lib.rs"), switch("M"));
    }
    let chosen = |options: &str| {
        let listing = project.fsm(&format!("list {options}")).ok();
        let mut paths = paths(&listing);
        paths.sort_unstable();
        paths.join(" ")
    };
    assert_eq!(chosen(""), "app::Root");
    assert_eq!(chosen("--workspace"), "app::Root game_ai::M game_ui::M");
    assert_eq!(chosen("--workspace --exclude game-ai"), "app::Root game_ui::M");
    assert_eq!(chosen("-p game-ui -p app@1.2"), "app::Root game_ui::M");
    assert_eq!(chosen("-p game-*"), "game_ai::M game_ui::M");
    assert_eq!(chosen("--manifest-path game-ai/Cargo.toml"), "game_ai::M");
    assert_eq!(paths(&cargo_fsm(&project.path("game-ui/src"), "list").said().ok()), ["game_ui::M"]);
    project.fsm("list -p app@2").exits(101, &["no package matches `app@2`", "game-ai"]);
    project.fsm("list --manifest-path none/Cargo.toml").exits(101, &["does not exist"]);
}

#[test]
fn usage_and_colours_follow_cargo() {
    let project = Project::new("");
    project.fsm("draw").exits(1, &["unrecognized subcommand"]);
    project.fsm("graph --format gif").exits(1, &["dot, mermaid, svg, png, json"]);
    assert!(project.fsm("--help").ok().contains("Usage: cargo fsm"));
    let is_coloured = |options: &str, variable: &str| {
        let mut command = cargo_fsm(&project.path(""), &format!("graph {options}"));
        command.env("CARGO_TERM_COLOR", variable).said().stderr.contains('\x1b')
    };
    assert!(!is_coloured("", "auto") && !is_coloured("--color never", "always"));
    assert!(is_coloured("", "always") && is_coloured("--color always", "never"));
}

#[test]
fn a_machine_is_named_from_its_crate_or_by_any_path_and_line() {
    let project = Project::new(
        "mod a;\nfsm! {\nmachine Lamp {\nstate Top;\n}\n/// Turns.\nmachine Fan {\nstate Blade; }\n}\n\n",
    );
    project.write("src/a.rs", switch("Lamp"));
    let graph = |wanted: &str| cargo_fsm(&project.path("src"), "graph").arg(wanted).said();
    let absolute = project.path("src/a.rs").display().to_string();
    for (wanted, state) in [
        ("crate::Lamp", "Top"),
        ("crate::a::Lamp", "Off"),
        (&absolute, "Off"),
        (&format!("{absolute}:1"), "Off"),
        ("../src/a.rs", "Off"),
        ("src/lib.rs:2", "Top"),
        ("src/lib.rs:5", "Top"),
        ("src/lib.rs:6", "Blade"),
        ("src/lib.rs:8:3", "Blade"),
    ] {
        assert!(graph(wanted).ok().contains(&format!("<b>{state}<")), "{wanted}");
    }
    for wanted in ["src/lib.rs:1", "src/lib.rs:10", "src/lib.rs:x", "crate::a::Fan"] {
        graph(wanted).exits(101, &["found no machine"]);
    }
}

#[test]
fn the_examples_go_by_their_bare_names_in_the_checkout() {
    let listing = cargo_fsm(checkout(), "list").said().ok();
    for name in ["::Tank", "::Drone", "::Flashlight"] {
        let named = paths(&listing).into_iter().filter(|path| path.ends_with(name));
        assert_eq!(named.count(), 1, "{name}");
    }
}

#[test]
fn cargos_flags_for_the_lock_file_and_the_network_are_taken() {
    let project = Project::new(&switch("Lamp"));
    for command in ["list --locked", "list --offline", "--frozen list", "list --locked --offline"] {
        assert_eq!(paths(&project.fsm(command).ok()), ["app::Lamp"], "{command}");
    }
    assert_eq!(project.files(""), ["Cargo.toml", "src"]);
}
