//! `cargo fsm fmt`: its flags, its files and its errors. `layout.rs` has what it makes of a chart.

use std::fs::{self, File};

use crate::project::{Project, Run, Said, assert_holds, cargo_fsm, with_bom_and_crlf};

const MESSY: &str = "fsm!{machine Door{state Open{after 5s=>Shut do log(1+2);}state Shut;}}\n";
const TIDY: &str = "\
fsm! {
    machine Door {
        state Open { after 5s => Shut do log(1 + 2); }
        state Shut;
    }
}
";

pub fn piped(project: &Project, flags: &str, source: &str) -> Said {
    project.write("input", source);
    let input = File::open(project.path("input")).unwrap();
    cargo_fsm(&project.path(""), &format!("fmt --stdin {flags}")).stdin(input).said()
}

#[test]
fn it_formats_every_chart_that_a_crate_reaches_and_nothing_else() {
    let root = "use fsm_runtime::fsm as chart;\nmod a;\n#[rustfmt::skip]\nmod kept;\nfn  f( ){}\n";
    let project = Project::new(root);
    project.write("src/a.rs", MESSY.replace("fsm!", "crate::chart!"));
    project.write("examples/é.rs", format!("#!/usr/bin/env run\n{MESSY}"));
    project.write("src/kept.rs", MESSY).write("src/stray.rs", MESSY);

    let (diff, _) = project.fsm("fmt --check").exits(1, &["would change 2 files"]);
    assert_holds(&diff, &["--- src/a.rs", "-crate::chart!{machine", "+        state Shut;"]);
    assert!(project.read("examples/é.rs").ends_with(MESSY));

    project.fsm("fmt").exits(0, &["Formatted src/a.rs", "Left out 1 file", "src/stray.rs"]);
    assert_eq!(project.read("src/a.rs"), TIDY.replace("fsm!", "crate::chart!"));
    assert_eq!(project.read("examples/é.rs"), format!("#!/usr/bin/env run\n{TIDY}"));
    assert_eq!(project.read("src/lib.rs"), root);
    assert_eq!([project.read("src/kept.rs"), project.read("src/stray.rs")], [MESSY; 2]);
    assert_eq!(project.files("src"), ["a.rs", "kept.rs", "lib.rs", "stray.rs"]);
    assert_eq!(project.fsm("fmt --check").ok(), "");

    project.fsm("fmt missing.rs src/stray.rs").exits(101, &["could not read `missing.rs`"]);
    assert_eq!(project.read("src/stray.rs"), TIDY);
}

#[test]
fn rustfmt_formats_the_rest_and_line_endings_stay() {
    let messy = with_bom_and_crlf(&format!("async fn  f( ){{}}\n{MESSY}"));
    let tidy = with_bom_and_crlf(&format!("async fn f() {{}}\n{TIDY}"));
    let project = Project::new(&messy);
    assert_eq!(piped(&project, "--rustfmt", &messy).ok(), tidy);
    assert_eq!(piped(&project, "", &messy).ok(), tidy.replace("fn f() {}", "fn  f( ){}"));
    piped(&project, "--check", &messy).exits(1, &[]);
    project.fsm("fmt --rustfmt").ok();
    assert_eq!(project.read("src/lib.rs"), tidy);
}

#[test]
fn it_follows_the_configuration_of_the_files_folder() {
    let project = Project::new("");
    let options = "hard_tabs = true\ntab_spaces = 2\nmax_width = 40\nuse_try_shorthand = true\n";
    project.write("src/rustfmt.toml", options);
    let source = "fsm!{machine M{state A{entry{send(first_argument,r#try!(second_argument));}}}}";
    let expected = "fsm! {\n\tmachine M {\n\t\tstate A {\n\t\t\tentry {\n\t\t\t\tsend(\n\
        \t\t\t\t\tfirst_argument,\n\t\t\t\t\tr#try!(second_argument)\n\t\t\t\t);\n\t\t\t}\n\t\t}\n\t}\n}";
    assert_eq!(piped(&project, "src/new/unsaved.rs", source).ok(), expected);

    project.write("rustfmt.toml", "disable_all_formatting = true");
    assert_eq!(piped(&project, "", source).ok(), source);
    project.write("rustfmt.toml", "max_width = 'wide'");
    assert_eq!(piped(&project, "", source).exits(101, &["max_width"]).0, source);
}

#[test]
fn a_chart_that_does_not_parse_stays_and_gets_its_error() {
    let bad_chart = "fsm!{machine A{state B{on Go->B;}}}\n";
    let bad_rust = "fsm!{machine A{state B{entry{let x=;}}}}\n";
    let project = Project::new(&format!("{bad_chart}{bad_rust}{MESSY}"));
    let errors =
        ["expected `=>`, found `->`", "lib.rs:1:29", "expected an expression", "lib.rs:2:36"];
    project.fsm("fmt").exits(101, &errors);
    assert_eq!(project.read("src/lib.rs"), format!("{bad_chart}{bad_rust}{TIDY}"));

    let unclosed = format!("{MESSY}fn f() {{");
    assert_eq!(piped(&project, "", &unclosed).exits(101, &["unmatched"]).0, unclosed);
    assert_eq!(piped(&project, "--rustfmt", &unclosed).exits(101, &["unclosed"]).0, unclosed);
}

#[test]
fn a_missing_rustfmt_is_named_and_nothing_is_written() {
    let project = Project::new(MESSY);
    let said = cargo_fsm(&project.path(""), "fmt").env("RUSTFMT", project.path("absent")).said();
    said.exits(101, &["could not run", "rustup component add rustfmt"]);
    assert_eq!(project.read("src/lib.rs"), MESSY);
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_and_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new("mod link;\nmod locked;\n");
    project.write("real.rs", MESSY).write("src/locked.rs", MESSY);
    symlink("../real.rs", project.path("src/link.rs")).unwrap();
    fs::set_permissions(project.path("real.rs"), PermissionsExt::from_mode(0o751)).unwrap();
    fs::set_permissions(project.path("src/locked.rs"), PermissionsExt::from_mode(0o444)).unwrap();
    let reader = File::open(project.path("real.rs")).unwrap();

    project.fsm("fmt").exits(101, &["could not write `src/locked.rs`: it is read-only"]);
    assert_eq!([project.read("real.rs"), project.read("src/locked.rs")], [TIDY, MESSY]);
    assert_eq!(std::io::read_to_string(reader).unwrap(), MESSY);
    assert!(project.path("src/link.rs").is_symlink());
    assert_eq!(fs::metadata(project.path("real.rs")).unwrap().permissions().mode() & 0o777, 0o751);
}

#[cfg(unix)]
#[test]
fn many_pieces_share_a_call_of_rustfmt() {
    use std::os::unix::fs::PermissionsExt;

    let states: String = (0..50).map(|n| format!("state S{n}{{entry{{f({n}+1)}}}}")).collect();
    let project = Project::new(&format!("fsm!{{machine M{{{states}}}}}"));
    project.write("counting", "#!/bin/sh\necho \"$1\" >> calls\nexec rustfmt \"$@\"\n");
    fs::set_permissions(project.path("counting"), PermissionsExt::from_mode(0o755)).unwrap();
    cargo_fsm(&project.path(""), "fmt").env("RUSTFMT", "./counting").said().ok();
    assert_holds(&project.read("src/lib.rs"), &["state S49 { entry { f(49 + 1) } }"]);
    assert!(project.read("src/calls").lines().count() <= 3, "{}", project.read("src/calls"));
}
