//! `check`. That its messages are the macro's own is tested in `compiler`.

use crate::project::{PLAYER, Project, switch, with_bom_and_crlf};

const LOST: &str = "fsm! { machine Maze {
    state Start { after 1s => Start; }
    /* 状態 */ state Égaré { after 1s => Start; }
} }";

#[test]
fn a_sound_chart_passes() {
    let project = Project::new(PLAYER);
    project.fsm("check --deny-warnings").exits(0, &["Checked 1 machine: 0 errors, 0 warnings"]);
}

#[test]
fn an_error_points_at_the_users_tokens_however_the_file_is_saved() {
    let pieces = ["error: ", "`Égaré`", "lib.rs:3:20", "|                      ^^^^^\n", "1 error"];
    let (_, report) = Project::new(LOST).fsm("check").exits(101, &pieces);
    assert_eq!(Project::new(&with_bom_and_crlf(LOST)).fsm("check").stderr, report);
}

#[test]
fn a_finding_that_only_rustc_can_confirm_is_a_warning() {
    let chart =
        "fsm! { machine Pad { events { Key(u8) } state A { on Key(k) => A; on Key(_) => A; } } }";
    Project::new(chart).fsm("check").exits(0, &["never fires", "a build verifies", "1 warning"]);
    Project::new(&chart.replace("(k)", "(k @ _)")).fsm("check").exits(101, &["never fires"]);
}

#[test]
fn one_machine_can_be_checked_alone() {
    let project = Project::new(&(switch("Lamp") + LOST));
    project.fsm("check Lamp").exits(0, &["1 machine"]);
    project.fsm("check Maze").exits(101, &["`Égaré`"]);
}

#[test]
fn warnings_fail_only_when_denied() {
    let unused = Project::new(&PLAYER.replace("Volume(u8),", "Volume(u8), Skip,"));
    unused.fsm("check").exits(0, &["warning: ", "0 errors, 1 warning"]);
    unused.fsm("check --deny-warnings").exits(101, &["the check failed"]);
}

#[test]
fn a_skipped_file_fails_the_check_once_the_rest_is_checked() {
    let project = Project::new(&format!("mod half; mod gone; mod maze; {}", switch("Lamp")));
    project.write("src/half.rs", "fn f(").write("src/maze.rs", "");
    project.fsm("check").exits(101, &["half.rs", "`gone`", "0 warnings, 2 files skipped"]);
    project.fsm("check Lamp").ok();
    project.write("src/maze.rs", LOST).fsm("check").exits(101, &["`Égaré`", "1 error"]);
}

#[test]
fn a_call_that_holds_no_machine_is_an_error() {
    for call in ["fsm! {}", "fsm! { struct Lamp; }"] {
        let project = Project::new(&format!("{}{call}", switch("Fan")));
        project.fsm("check").exits(101, &["lib.rs:2:"]);
        project.fsm("graph --out all/").exits(101, &["not every machine could be read"]);
    }
}
