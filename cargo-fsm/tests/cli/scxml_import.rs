//! `cargo fsm import`. `../rendering/scxml` compares imported charts with an SCXML engine.

use crate::project::{
    AWKWARD, MODEM, OGRE, PLAYER, Project, Run, assert_holds, cargo_fsm, with_bom_and_crlf,
};

const KETTLE: &str = include_str!("scxml/kettle.scxml");
const NAMES: &str = include_str!("scxml/awkward.scxml");
const WARNINGS: &str = include_str!("scxml/warnings.scxml");

/// Both outputs, from a folder with no package.
#[track_caller]
fn import(file: impl AsRef<[u8]>, code: i32, pieces: &[&str]) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kettle.scxml"), file).unwrap();
    cargo_fsm(folder.path(), "import kettle.scxml").said().exits(code, pieces)
}

/// The text of the first block of code in the manual's page that is marked so.
fn example(language: &str) -> String {
    let page = include_str!("../../../docs/scxml.md").replace("\r\n", "\n");
    let (_, rest) = page.split_once(&format!("````{language}\n")).unwrap();
    rest.split_once("````\n").unwrap().0.to_owned()
}

#[test]
fn the_manuals_example_is_what_it_prints() {
    assert_eq!(import(example("xml"), 0, &["0 warnings"]).0, example("rust"));
}

#[test]
fn imported_sources_compile_without_a_warning_and_run() {
    let project = Project::new("").named("imported");
    let charts = [PLAYER, MODEM, OGRE, AWKWARD].concat();
    project.write("src/lib.rs", charts).fsm("graph --format scxml --out charts/").ok();
    project.write("charts/Kettle.scxml", KETTLE).write("charts/names.scxml", NAMES);
    project.write("charts/warnings.scxml", WARNINGS);
    let mut library = "#![deny(warnings)]\n#![allow(mixed_script_confusables)]\n".to_owned();
    for file in project.files("charts") {
        let module = file.trim_end_matches(".scxml").to_lowercase();
        project.fsm(&format!("import charts/{file} --out src/{module}.rs")).ok();
        project.fsm(&format!("fmt --check --rustfmt src/{module}.rs")).ok();
        library += &format!("#[path = \"{module}.rs\"] pub mod {module};\n");
    }
    let test = "#[test] fn boils() {
        use {core::time::Duration, kettle::*, KettleState::*};
        struct Log(Vec<&'static str>);
        impl KettleContext for Log {
            fn litres_above_0_2(&self) -> bool { true }
            fn muted(&self) -> bool { false }
            fn enter_heating(&mut self) { self.0.push(\"heat\") }
            fn send_whistle(&mut self) { self.0.push(\"whistle\") }
        }
        let log = &mut Log(Vec::new());
        let mut kettle = Kettle::start(log);
        kettle.step(KettleEvent::SwitchOn, log);
        kettle.step(KettleEvent::SwitchOn, log);
        assert!(kettle.is_in(Heating) && kettle.is_in(Glühend));
        kettle.tick(Duration::from_secs(90), log);
        assert!(kettle.is_in(Hot));
        kettle.step(KettleEvent::SwitchOn, log);
        assert_eq!(kettle.state(), Off);
        kettle.step(KettleEvent::Résumé, log);
        assert!(kettle.is_in(Hot));
        assert_eq!(log.0, [\"heat\", \"whistle\", \"whistle\"]);
    }";
    project.write("src/lib.rs", library + test);
    let (said, warned) = project.cargo("test").arg("--lib").said().exits(0, &[]);
    assert_holds(&said, &["1 passed"]);
    assert!(!warned.contains("warning"), "{warned}");
}

#[test]
fn the_layout_follows_rustfmts_configuration_and_can_do_without_rustfmt() {
    let project = Project::new("");
    project.write("a.scxml", KETTLE).write("src/rustfmt.toml", "hard_tabs = true\nmax_width = 50");
    project.fsm("import a.scxml --out src/a.rs").exits(0, &["0 warnings"]);
    assert_holds(&project.read("src/a.rs"), &["\n\tfn muted(", "\n\t\tstate Off {"]);
    project.fsm("fmt --check --rustfmt src/a.rs").ok();

    let mut import = cargo_fsm(&project.path(""), "import a.scxml --out src/b.rs");
    import.env("RUSTFMT", "no-such-rustfmt").said().exits(0, &["is not formatted", "1 warning"]);
    project.fsm("fmt --rustfmt src/b.rs").ok();
    assert_eq!(project.read("src/b.rs"), project.read("src/a.rs"));
}

#[test]
fn each_warning_has_its_line() {
    let (source, said) = import(WARNINGS, 0, &[]);
    let lines: Vec<_> = said.lines().map(str::trim).collect();
    let warnings: Vec<_> = lines.windows(2).filter(|it| it[0].starts_with("warning")).collect();
    let expected = WARNINGS.lines().zip(1..).filter_map(|(text, line)| {
        Some((text.split_once("<!-- ")?.1.trim_end_matches(" -->"), format!("scxml:{line}:")))
    });
    assert_eq!(warnings.len(), expected.clone().count(), "{said}");
    for (warning, (message, place)) in warnings.into_iter().zip(expected) {
        assert!(warning[0].contains(message) && warning[1].contains(&place), "{message}: {said}");
    }
    assert_holds(&source, &["#[allow(fsm::unreachable_state)]\n        state Lost {"]);
}

#[test]
fn the_finish_of_a_parallel_state_has_warnings_of_its_own() {
    let chart = "<scxml><state id='top'><transition event='done.state.p' target='top'/>
        <parallel id='p'><transition event='done.state.r' target='p'/>
        <parallel id='q'><state id='r'><final/></state></parallel></parallel></state></scxml>";
    import(chart, 0, &["whichever region finishes last", "no longer finished", "other waiting"]);
}

#[test]
fn more_findings_than_the_macro_shows_are_all_allowed() {
    let states = "<state><transition event='a' target='end'/></state>".repeat(250);
    let (source, _) = import(format!("<scxml>{states}<final id='end'/></scxml>"), 0, &[]);
    Project::new(&source).fsm("check --deny-warnings").ok();
}

#[test]
fn text_stays_text() {
    let (source, _) = import(NAMES, 0, &[]);
    assert_holds(
        &source,
        &[
            "/// ````text\n    /// ```\n    /// not a test\\u{d}\\u{202e}\n    /// ```\n    /// ````\n",
            "/// n < 3\n",
            "/// In('1') ? x : In('1.1') || y\n",
            "if cx.or_is_s() && active!(State1) => 待機;",
            "// Names and text that Rust would trip over.",
            "pub machine Machine1stChart",
        ],
    );
    assert!(!source.contains("Drawing") && !source.contains("node-size"), "{source}");
}

#[test]
fn a_file_gives_the_same_source_however_it_is_saved() {
    let clean = import(KETTLE, 0, &["0 warnings"]);
    let windows = with_bom_and_crlf(KETTLE);
    let wide = windows.replace("UTF-8", "UTF-16");
    let latin = |text: &str| text.chars().map(|it| u8::try_from(it).unwrap()).collect::<Vec<_>>();
    for file in [
        windows.into_bytes(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        wide.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        latin(&KETTLE.replace("UTF-8", "ISO-8859-1")),
        KETTLE.replace(" xmlns=\"http://www.w3.org/2005/07/scxml\"", "").into_bytes(),
        KETTLE.replace("<parallel ", "<parallel xmlns=\"\" ").into_bytes(),
    ] {
        assert_eq!(import(file, 0, &[]), clean);
    }
    import(latin(KETTLE), 101, &["this is not UTF-8", "kettle.scxml:10:"]);
    assert_eq!(import(with_bom_and_crlf(WARNINGS), 0, &[]), import(WARNINGS, 0, &[]));
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let inside = |states: &str| format!("<scxml>\n{states}\n</scxml>");
    let nested = |depth| inside(&("<state>".repeat(depth) + &"</state>".repeat(depth)));
    for (file, message, line) in [
        (String::new(), "not well-formed XML", 1),
        ("<scxml>\n<state id='é'>".to_owned(), "not well-formed XML", 2),
        (inside("<state id='é'></final>"), "not well-formed XML", 2),
        ("<svg/>".to_owned(), "not an SCXML chart", 1),
        (inside(""), "has no states", 1),
        (inside("<state id='a'/>\n<final id='a'/>"), "already a state `a`", 3),
        (inside("<state><transition target='b'/></state>"), "no state has the id `b`", 2),
        (inside("<final id='a'/>\n<state initial='a'><state/></state>"), "must lie inside", 3),
        (
            inside("<state id='a'/><state id='b'>\n<transition target='a b'/></state>"),
            "together",
            3,
        ),
        (inside("<state/>\n<history/>"), "has no history", 3),
        (nested(100), "64", 2),
        (nested(20_000), "more than 256", 2),
    ] {
        let (source, _) = import(file, 101, &[message, &format!("kettle.scxml:{line}:")]);
        assert_eq!(source, "");
    }
}

#[test]
fn out_never_replaces_other_contents() {
    let project = Project::new("// Edited.");
    project.write("a.scxml", KETTLE);
    project.fsm("import a.scxml --out src/lib.rs").exits(101, &["exists, and has other contents"]);
    assert_eq!(project.read("src/lib.rs"), "// Edited.");
    project.fsm("import a.scxml --name tea-urn --out src/urn.rs").exits(0, &["Wrote"]);
    project.fsm("import a.scxml --name tea-urn --out src/urn.rs").exits(0, &["Fresh"]);
    assert_holds(&project.read("src/urn.rs"), &["pub machine TeaUrn {", "trait TeaUrnContext"]);
    project.fsm("import b.scxml").exits(101, &["could not read `b.scxml`"]);
}
