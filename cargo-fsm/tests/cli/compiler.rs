//! Compares `cargo fsm` with what the compiler makes of the same source.

use serde_json::Value;

use crate::project::{Project, Run, assert_holds};

#[test]
fn check_gives_the_macros_own_messages() {
    let project = Project::new(
        "fsm_runtime::fsm! {
            pub machine A { events { Go, Spare } state B { on Go => B; } state Lost { on Go => B; } }
            pub machine C { state Idle { after 1s => Idel; } }
        }",
    )
    .named("messages");
    let (built, _) = project.cargo("check").arg("--message-format=json").said().exits(101, &[]);
    let (_, checked) = project.fsm("check").exits(101, &["2 errors, 1 warning"]);
    let lines = built.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let reports: Vec<_> = lines
        .filter(|line| {
            line["target"]["name"] == "messages" && line["message"]["spans"][0].is_object()
        })
        .map(|line| line["message"].clone())
        .collect();
    assert_eq!(reports.len(), 3, "{reports:#?}");
    for report in reports {
        let (text, at) = (report["message"].as_str().unwrap(), &report["spans"][0]);
        // The compiler can only warn of a macro's lint as a deprecation.
        let text =
            if report["level"] == "warning" { text.split_once("`: ").unwrap().1 } else { text };
        assert_holds(&checked, &text.lines().map(str::trim).collect::<Vec<_>>());
        assert_holds(&checked, &[&format!("lib.rs:{}:{}", at["line_start"], at["column_start"])]);
    }
}

#[test]
fn cap_lints_lowers_lints_and_leaves_other_errors() {
    let linted = "fsm_runtime::fsm! {
        #[forbid(fsm::dead_end)] #[allow(fsm::from_a_later_release)]
        pub machine A { state B { after 1s => End; } state End; state Lost { after 1s => B; } }
    }";
    let project = Project::new(linted).named("capped");
    let build = |options: &str| {
        let mut cargo = project.cargo("rustc");
        cargo.args(["--profile=check", "--"]).args(options.split(' ')).said()
    };
    project.write("arguments", "--cap-lints\nallow\n");
    for options in ["--cap-lints allow", "--cap-lints=allow --cap-lints=deny", "@arguments"] {
        let (_, said) = build(options).exits(0, &[]);
        assert!(!said.contains("warning"), "{said}");
    }
    let reports = ["`Lost` is never entered", "no way out of `End`", "from_a_later_release"];
    build("--cap-lints warn").exits(0, &reports);
    build("--cap-lints deny").exits(101, &["from_a_later_release"]);

    project.write("src/lib.rs", linted.replace("state End;", "state End; assert never End;"));
    build("--cap-lints allow").exits(101, &["never End", "1 previous error"]);
}
