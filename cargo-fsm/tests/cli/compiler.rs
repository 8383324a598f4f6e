//! Compares `cargo fsm` with what the compiler and rustdoc make of the same source.

use serde_json::Value;

use crate::project::{AWKWARD, PLAYER, Project, Run, assert_holds, shared_target};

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
fn rustdoc_shows_tables_of_states_and_rules() {
    let project = Project::new("pub mod awkward; pub mod player;").named("documented");
    project.write("src/player.rs", PLAYER).write("src/awkward.rs", AWKWARD);
    let (_, warnings) = project.cargo("doc").arg("--no-deps").said().exits(0, &[]);
    let page =
        |file| std::fs::read_to_string(shared_target().join("doc/documented").join(file)).unwrap();
    assert_holds(
        &page("player/struct.Player.html"),
        &[
            "<p>Plays music, and remembers where it was.</p>",
            "<td><code>Off</code></td><td></td><td></td><td>Draws no power.</td>",
            "<td><code>Transport</code></td><td><code>Running</code></td><td>region</td>",
            "<td><code>Bright</code></td><td><code>after 5s</code></td><td><code>Dim</code></td>",
        ],
    );
    let awkward = page("awkward/struct.Graph.html");
    assert_holds(&awkward, &["<td>&lt;/script&gt;&lt;img src=x", "LR\" || text"]);
    assert!(!warnings.contains("in the macro `"), "the tables caused a warning:\n{warnings}");
}
