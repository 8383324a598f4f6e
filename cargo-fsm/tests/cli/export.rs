//! `FSM_DOT_DIR`, in real builds.

use std::fs;
use std::time::SystemTime;

use crate::charts::awkward::Graph;
use crate::charts::player::Player;
use crate::project::{AWKWARD, PLAYER, Project, Run, Said, checkout, switch, with_bom_and_crlf};

fn build(project: &Project, folder: &str) -> Said {
    project.cargo("check").arg("--all-targets").env("FSM_DOT_DIR", folder).said()
}

fn contents(project: &Project, folder: &str) -> Vec<String> {
    project.files(folder).iter().map(|file| project.read(&format!("{folder}/{file}"))).collect()
}

#[test]
fn files_are_written_only_when_asked_for_and_hold_the_constant() {
    let project = Project::new("pub mod awkward; pub mod player;").named("asked");
    project.write("src/player.rs", PLAYER).write("src/awkward.rs", with_bom_and_crlf(AWKWARD));
    project.cargo("check").arg("--all-targets").said().ok();
    build(&project, "").ok();
    assert_eq!(project.files(""), ["Cargo.lock", "Cargo.toml", "src"]);

    // No source has changed since the last build.
    build(&project, "new/dots").ok();
    assert_eq!(contents(&project, "new/dots"), [Graph::DOT, Player::DOT]);
    let files = project.files("new/dots");
    assert!(files[1].starts_with("asked.Player.") && files[1].ends_with(".dot"), "{files:?}");
}

#[test]
fn machines_of_one_name_each_get_a_file() {
    let lamp = |seconds: u8| switch("Lamp").replace("1s", &format!("{seconds}0s"));
    let template = switch("Lamp").replace("1s", "$delay");
    let project = Project::new(&format!(
        "{} #[cfg(test)] pub mod a {{ {} }} pub mod b {{ {} }}
         macro_rules! lamp {{ ($module:ident, $delay:tt) => {{ pub mod $module {{ {template} }} }} }}
         lamp!(c, 40s); lamp!(d, 50s); pub mod e;",
        lamp(1), lamp(2), lamp(3),
    ))
    .named("twins");
    project.write("src/e.rs", lamp(6)).write("src/main.rs", lamp(7) + "fn main() {}");
    build(&project, "dots").ok();
    let pictures = contents(&project, "dots");
    assert_eq!(pictures.len(), 7);
    for seconds in 1..=7 {
        assert!(pictures.iter().any(|it| it.contains(&format!("after {seconds}0s"))), "{seconds}");
    }
}

#[test]
fn a_file_is_replaced_whole_and_only_when_it_differs() {
    let project = Project::new(&switch("Lamp")).named("replaced");
    build(&project, "dots").ok();
    let files = project.files("dots");
    let file = project.path("dots").join(&files[0]);
    let long_ago = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    fs::File::options().write(true).open(&file).unwrap().set_modified(long_ago).unwrap();

    project.write("src/lib.rs", format!("// Moved down.\n{}", switch("Lamp")));
    build(&project, "dots").exits(0, &["Checking replaced"]);
    assert_eq!(fs::metadata(&file).unwrap().modified().unwrap(), long_ago);

    // Writing in place would show through the link, as it would to a reader.
    fs::hard_link(&file, project.path("old.dot")).unwrap();
    project.write("src/lib.rs", switch("Lamp").replace("1s", "7s"));
    build(&project, "dots").ok();
    assert_eq!(project.files("dots"), files);
    assert!(contents(&project, "dots")[0].contains("after 7s"));
    assert!(project.read("old.dot").contains("after 1s"));

    fs::remove_file(&file).unwrap();
    fs::create_dir(&file).unwrap();
    project.write("src/lib.rs", switch("Lamp"));
    build(&project, "dots").exits(0, &["could not write the diagram"]);
    assert_eq!(project.files("dots"), files, "no draft is left behind");
}

#[test]
fn a_failed_write_is_a_warning_at_the_machine() {
    let project = Project::new(&switch("Lamp")).named("refused");
    let warning = ["warning: ", "could not write the diagram", "lib.rs:1:33", "`FSM_DOT_DIR`"];
    build(&project, "Cargo.toml/dots").exits(0, &warning);
}

#[test]
fn a_chart_that_fails_the_build_is_still_drawn() {
    let project = Project::new(&switch("Lamp").replace("=> On", "=> Off")).named("faulty");
    build(&project, "dots").exits(101, &["`On`"]);
    assert_eq!(contents(&project, "dots"), [project.fsm("graph").ok()]);
    assert!(contents(&project, "dots")[0].contains("error: unreachable_state"));
}

#[test]
fn a_dependency_outside_the_workspace_is_drawn_only_into_an_absolute_folder() {
    let library = Project::new(&switch("Theirs")).named("library");
    let project = Project::new(&switch("Ours")).named("dependent");
    let dependency = format!("[dependencies.library]\npath = '{}'", library.path("").display());
    project.write("Cargo.toml", project.read("Cargo.toml") + &dependency);
    build(&project, "dots").ok();
    assert_eq!(project.files("dots").len(), 1);
    assert_eq!(library.files(""), ["Cargo.toml", "src"]);
    build(&project, project.path("all").to_str().unwrap()).ok();
    assert_eq!(project.files("all").len(), 2);
}

#[test]
fn a_relative_folder_starts_from_the_root_wherever_a_member_lies() {
    let project = Project::new("");
    let manifest = project.read("Cargo.toml");
    fs::remove_file(project.path("Cargo.toml")).unwrap();
    project.write(
        "root/Cargo.toml",
        "workspace = { members = ['below', '../beside'], resolver = '3' }",
    );
    project.write("root/Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
    for (folder, name, root) in [("root/below", "below", ".."), ("beside", "beside", "../root")] {
        let package = format!("'{name}'\nworkspace = '{root}'");
        let manifest = manifest.replace("'app'", &package).replace("[workspace]", "");
        project.write(&format!("{folder}/Cargo.toml"), manifest);
        project.write(&format!("{folder}/src/lib.rs"), switch("Lamp"));
    }
    for member in ["root/below", "beside"] {
        let mut cargo = project.cargo("check");
        cargo.current_dir(project.path(member)).env("FSM_DOT_DIR", "dots").said().ok();
        assert_eq!(project.files(member), ["Cargo.toml", "src"]);
    }
    assert_eq!(project.files("root/dots").len(), 2);
}

#[test]
fn a_relative_folder_leaves_cargos_own_copies_alone() {
    let project = Project::new(&switch("Lamp")).named("packaged");
    let patch = "fsm-runtime = '*'\n[patch.crates-io]\nfsm-runtime.path";
    let manifest = project.read("Cargo.toml").replace("fsm-runtime.path", patch);
    // A package's manifest loses its patches, and a configuration's stay.
    let (manifest, patch) = manifest.split_at(manifest.find("[patch").unwrap());
    project.write("Cargo.toml", format!("{manifest}[workspace]"));
    project.write("patch.toml", patch.replace("[workspace]", ""));
    let run = |subcommand| {
        let mut cargo = project.cargo(subcommand);
        cargo.arg("--config=patch.toml").env("FSM_DOT_DIR", "dots").said()
    };
    run("package").exits(0, &["Compiling packaged"]);

    // With this file, cargo marks what it has checked out for `cargo install --git`.
    project.write(".cargo-ok", "");
    run("check").exits(0, &["Checking packaged"]);
    assert!(!project.path("dots").exists());
}
