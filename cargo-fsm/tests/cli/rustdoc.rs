//! What rustdoc makes of a machine.

use crate::project::{AWKWARD, MODEM, PLAYER, Project, Run, assert_holds, shared_target, switch};

fn page(file: &str) -> String {
    std::fs::read_to_string(shared_target().join("doc").join(file)).unwrap()
}

#[test]
fn a_machine_has_tables_of_states_and_rules() {
    let project =
        Project::new("pub mod awkward; pub mod modem; pub mod player;").named("documented");
    project.write("src/modem.rs", MODEM);
    project.write("src/player.rs", PLAYER).write("src/awkward.rs", AWKWARD);
    let (_, warnings) = project.cargo("doc").arg("--no-deps").said().exits(0, &[]);
    assert_holds(
        &page("documented/player/struct.Player.html"),
        &[
            "<p>Plays music, and remembers where it was.</p>",
            "<td><code>Off</code></td><td></td><td></td><td>Draws no power.</td>",
            "<td><code>Transport</code></td><td><code>Running</code></td><td>region</td>",
            "<td><code>Bright</code></td><td><code>after 5s</code></td><td><code>Dim</code></td>",
        ],
    );
    let modem = page("documented/modem/struct.Modem.html");
    assert_holds(
        &modem,
        &[
            "<td><code>silence</code></td><td><code>Online</code></td><td><code>30s</code></td>",
            "<td><code>Lost</code></td><td>The &lt;far&gt; end is gone.</td>",
            "<td><code>on Lost</code> (internal)</td>",
            "<td><code>catch _</code></td><td><code>Broken</code></td>",
        ],
    );
    assert!(!modem.contains("<code>timer "));
    let awkward = page("documented/awkward/struct.Graph.html");
    assert_holds(&awkward, &["<td>&lt;/script&gt;&lt;img src=x", "LR\" || text"]);
    assert!(!warnings.contains("in the macro `"), "the tables caused a warning:\n{warnings}");
}

#[test]
fn a_machine_from_another_crate_keeps_its_tables() {
    let library = Project::new(&switch("Lamp")).named("lamps");
    let project = Project::new("#[doc(inline)] pub use lamps::Lamp;").named("facade");
    let dependency = format!("[dependencies.lamps]\npath = '{}'", library.path("").display());
    project.write("Cargo.toml", project.read("Cargo.toml") + &dependency);
    project.cargo("doc").arg("--no-deps").said().ok();
    assert_holds(&page("facade/struct.Lamp.html"), &["<td><code>after 1s</code></td>"]);
}

#[test]
fn prose_stays_prose_and_each_doctest_runs_once() {
    let styles = [
        "/// Usual.\n///\n///    Still prose.",
        "///Tight.\n///\n///   Still prose.",
        "///      Wide.\n///\n///         Still prose.",
        "/**\n        A block.\n\n           Still prose.\n        */",
        "#[doc = concat!(\"Made.\")]\n///\n///       let code = 1;",
        "/// Fenced.\n/// ```\n/// let code = 1;\n/// ```",
        "#[cfg_attr(all(), doc = \"Maybe.\")]\n///\n///       let code = 1;",
    ];
    let machine = |(number, docs)| {
        format!(
            "fsm_runtime::fsm! {{\n{docs}\npub machine M{number} {{
                initial Off(0);
                state Off(\n{docs}\npub count: u8) {{ after 1s => Off(1); }}
            }} }}\n"
        )
    };
    let source: String = styles.into_iter().enumerate().map(machine).collect();
    let project = Project::new(&source).named("indented");
    let tested = project.cargo("test").arg("--doc").said().ok();
    assert_holds(
        &tested,
        &["M4 ", "M4::count ", "M5 ", "M5::count ", "M6 ", "M6::count ", " 6 passed"],
    );

    project.cargo("doc").arg("--no-deps").said().ok();
    for number in 0..styles.len() {
        let page = page(&format!("indented/struct.M{number}.html"));
        assert_holds(&page, &["<td><code>after 1s</code></td>"]);
        assert_eq!(page.matches("<p>The <code>count</code> of").count(), 2, "M{number}");
    }
    assert_eq!(page("indented/struct.M0.html").matches("<p>Still prose.</p>").count(), 3);
}
