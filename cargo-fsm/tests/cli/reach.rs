//! In a package that rustc builds, `check` passes, and finds each machine or says that it can't.

use crate::project::{Project, Run, switch};

/// Builds the package, and asserts the machines found and the pieces of what `check` says.
#[track_caller]
fn reaches(project: &Project, machines: &[&str], notes: &[&str]) {
    project.cargo("check").said().ok();
    let listing = project.fsm("list").ok();
    let names = listing.lines().map(|line| line.split(' ').next().unwrap());
    let paths: Vec<_> = names.map(|path| path.split_once("::").unwrap().1).collect();
    assert_eq!(paths, machines);
    let (_, said) = project.fsm("check --deny-warnings").exits(0, notes);
    assert!(!notes.is_empty() || said.lines().count() == 1, "{said}");
}

fn called(name: &str, machine: &str) -> String {
    switch(machine).replace("fsm_runtime::fsm", name)
}

#[test]
fn an_alias_counts_wherever_it_is_imported() {
    let project = Project::new(&format!(
        "{} {} mod early; mod names; use names::{{chart as again}}; use fsm_runtime::{{fsm as late}};",
        called("late", "Late"),
        called("again", "Again"),
    ))
    .named("aliases");
    project.write("src/names.rs", "pub use fsm_runtime::fsm as chart;");
    let namesake = "macro_rules! late { ($n:literal) => {} } late!(1);";
    project.write("src/early.rs", called("crate::names::chart", "Early") + namesake);
    reaches(&project, &["Late", "Again", "early::Early"], &[]);
}

#[test]
fn a_machine_given_to_an_unknown_macro_gets_a_note() {
    let library = Project::new("pub use fsm_runtime::fsm as chart;").named("renamer");
    let project = Project::new(&called("renamer::chart", "Lamp")).named("renamed");
    let dependency = format!("[dependencies.renamer]\npath = '{}'", library.path("").display());
    project.write("Cargo.toml", project.read("Cargo.toml") + &dependency);
    reaches(&project, &[], &["may not be `fsm!`", "lib.rs:1:10", "1 place left to the compiler"]);
}

#[test]
fn an_include_is_followed_if_its_path_needs_no_build() {
    let project = Project::new(
        r#"include!(concat!("part", 1, '.', "rs"));
           std::include!(core::concat!(env!("CARGO_MANIFEST_DIR"), "/far.rs",),);"#,
    )
    .named("included");
    project.write("src/part1.rs", switch("Near")).write("far.rs", switch("Far"));
    reaches(&project, &["Near", "Far"], &[]);
}

#[test]
fn a_file_that_only_a_build_can_name_gets_a_note() {
    let project = Project::new(
        "include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));
         macro_rules! part { ($file:literal) => { include!($file); } } part!(\"../part.rs\");
         macro_rules! far { ($file:literal) => { #[path = $file] mod far; } } far!(\"../far.rs\");",
    )
    .named("generated");
    let made = r#"std::env::var("OUT_DIR").unwrap() + "/made.rs""#;
    let script = format!("fn main() {{ std::fs::write({made}, {:?}).unwrap() }}", switch("Made"));
    project.write("build.rs", script);
    project.write("part.rs", switch("Part")).write("far.rs", switch("Far"));
    let notes = ["only a build can tell", "lib.rs:1:1", "lib.rs:2:", "lib.rs:3:", "3 places left"];
    reaches(&project, &[], &notes);
}

#[test]
fn a_machine_in_a_module_that_a_macro_declares_gets_a_note() {
    let project = Project::new(
        "macro_rules! declare { ($($name:ident)*) => { mod fixed; $(mod $name;)* } }
         declare!(given empty);",
    )
    .named("declared");
    project.write("src/fixed.rs", switch("Fixed")).write("src/empty.rs", "// No machine.");
    project.write("src/given/mod.rs", format!("fn f() {{ {} }}", switch("Given")));
    project.write("src/other/Cargo.toml", "").write("src/other/lib.rs", switch("Other"));
    reaches(&project, &[], &["fixed.rs`", "mod.rs`", "2 places left to the compiler"]);
}

#[test]
fn the_syntax_of_older_editions_is_accepted() {
    let bare = "pub type Callback = Box<Fn(u8) + Send>;";
    let anonymous = "pub trait Old { fn async(u8); } pub fn dyn() {}";
    for (edition, code) in [("2018", bare), ("2015", anonymous)] {
        let project = Project::new(&format!("{code} extern crate core; {}", switch("Lamp")))
            .named(&format!("edition{edition}"));
        project.write(
            "Cargo.toml",
            project.read("Cargo.toml").replace("'2024'", &format!("'{edition}'")),
        );
        reaches(&project, &["Lamp"], &[]);
    }
}

#[test]
fn a_file_with_unknown_syntax_is_still_searched() {
    let project = Project::new(&format!("struct = 3; {}", switch("Lamp")));
    project.fsm("check").exits(0, &["may not be valid Rust", "Checked 1 machine"]);
}

#[test]
fn a_file_may_be_missing_wherever_it_can_be_switched_off() {
    let project = Project::new(
        r#"#![cfg_attr(any(), no_std)]
           #[cfg(any())] mod inline { mod gone; }
           #[cfg(any())] mod outer;
           mod inner;
           mod own { #![cfg(any())] mod gone; }
           #[cfg_attr(all(), cfg(any()))] pub(crate) mod gone;
           #[cfg(any())] fn f<A, B>() { #[path = "gone.rs"] mod gone; }
           #[cfg(any())] include!("gone.rs");
           macro_rules! drop { ($($any:tt)*) => {} } drop! { if #[cfg(any())] { mod gone; } }"#,
    )
    .named("switched");
    project.write("src/outer.rs", "mod gone;").write("src/inner.rs", "#![cfg(any())] mod gone;");
    reaches(&project, &[], &[]);

    project.write("src/lib.rs", project.read("src/lib.rs") + "#[cfg(test)] use a::{b}; mod lost;");
    project.fsm("check").exits(101, &["`lost`", "1 file skipped"]);
}

#[test]
fn a_path_inside_a_block_starts_where_rustc_starts_it() {
    let project = Project::new("mod hall;").named("blocks");
    project.write(
        "src/hall.rs",
        r#"fn f() { #[path = "a.rs"] mod a; mod inline { #[path = "b.rs"] mod b; } }
           const _: () = { mod inline { #[path = "c.rs"] mod c; } };
           mod inline { #[path = "d.rs"] mod d; }
           mod moved { #![path = "there"] mod e; }"#,
    );
    for (file, name) in
        [("a", "A"), ("inline/b", "B"), ("inline/c", "C"), ("hall/inline/d", "D"), ("there/e", "E")]
    {
        project.write(&format!("src/{file}.rs"), switch(name));
    }
    let machines = ["f::a::A", "f::inline::b::B", "inline::c::C", "inline::d::D", "moved::e::E"]
        .map(|it| format!("hall::{it}"));
    reaches(&project, &machines.each_ref().map(String::as_str), &[]);
}
