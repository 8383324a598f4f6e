//! Sub-machines, `pause` and the choices, in diagrams, documents and JSON.

use serde_json::{Value, json};

use crate::charts::ogre::Ogre;
use crate::project::{OGRE, Project, assert_holds};

fn machine(source: &str) -> fsm_core::Machine {
    fsm_core::compile(source.parse().unwrap()).machines.remove(0)
}

#[test]
fn diagrams_show_each_item() {
    assert_holds(
        Ogre::MERMAID,
        &[
            "n_0 : exit / arena.ogre.rage = 0\n",
            "n_2 : ◆ pause while active!(Stunned)\n",
            "Slam : ▣ use attack#58; Attack(600ms)<br>\u{a0}\u{a0}\u{a0}with arena.ogre<br>⚡ forward Parry\n",
            " --> Slam : score arena.ogre.rage<br>if arena.ogre.is_near\n",
            " --> Slam : weight 2<br>if arena.ogre.is_near\n",
            " --> Jab : weight 1\n",
        ],
    );
    assert_holds(Ogre::DOT, &["<b>use attack: moves::Attack(100ms)</b>", "pause while", "score 3"]);
    assert_eq!(Ogre::DOT.matches("use attack").count(), 2);
    assert_eq!(Project::new(OGRE).fsm("graph Ogre").ok(), Ogre::DOT);
}

#[test]
fn a_host_keeps_its_type_when_its_arguments_are_cut_and_its_text_stays_text() {
    let long = "a_name_that_goes_on_and_on_and_on_and_on";
    let chart =
        format!("async machine M {{ state A {{ use async it: Part<u8>(\"<i>\", {long}); }} }}");
    let (dot, mermaid) = fsm_core::diagram::dot_and_mermaid(&machine(&chart));
    assert_holds(&dot, &["<b>use async it: Part&#60;u8&#62;(&#34;&#60;i&#62;&#34;, …)</b>"]);
    assert_holds(&mermaid, &["Part#60;u8#62;(#34;#60;i#62;#34;, …)"]);
}

#[test]
fn rustdoc_has_tables_of_sub_machines_and_pauses() {
    let page = fsm_core::diagram::rustdoc(&machine(
        "async machine M { context c: C; events { Go }
            state A {
                /// Does the <work>.
                use async it: parts::Part(1, 2) with c.left;
                /// Never.
                pause while active!(B) || false;
                forward _;
                when c.late => choose { c.x if c.y => A, 2 => B };
            }
            final state B;
        }",
    ));
    assert_holds(
        &page,
        &[
            "| `it` | `A` | `parts::Part(1, 2) with c.left` (async) | Does the &#60;work&#62;. |\n",
            "| `A` | `active!(B) \\|\\| false` | Never. |\n",
            "| `A` | `forward _` |  |  |\n",
            "| `choose { c.x if c.y => A, 2 => B }` |",
        ],
    );
}

#[test]
fn the_design_document_shows_each_item() {
    let page = Project::new(OGRE).fsm("doc Ogre").ok();
    assert_holds(
        &page,
        &[
            "| `Ogre` (machine) |  |  |  | exit: `arena.ogre.rage = 0` |",
            "| `Slam` | `Brain` |  |  | `forward Parry` |",
            "| `attack` | `Slam` | `Attack(600ms) with arena.ogre` | Slow and heavy. |",
            "| `Brain` | `active!(Stunned)` | A stun keeps the attack where it was. |",
            "| `random { 2 if arena.ogre.is_near => Slam, 1 => Jab }` |",
        ],
    );
    assert!(!page.contains("## Data") && !page.contains("## Problems"), "{page}");
    let guarded =
        "fsm! { machine M { context c: C; state A { every 1s => choose { c.x if c.y => A }; } } }";
    assert_holds(&Project::new(guarded).fsm("doc").ok(), &["| `A` |  |  | `x`, `y` |"]);
}

#[test]
fn the_json_gains_keys_only_where_they_apply() {
    let project = Project::new(OGRE);
    assert_holds(&project.fsm("list").ok(), &["8 states, 8 rules"]);
    let chart: Value = serde_json::from_str(&project.fsm("graph Ogre --format json").ok()).unwrap();
    let having = |list: &str, key| -> Vec<_> {
        (0..9).filter(|&at| chart[list][at].get(key).is_some()).collect()
    };
    assert_eq!(having("states", "sub_machine"), [4, 5]);
    assert_eq!(having("states", "pause"), [2]);
    assert_eq!(having("rules", "choose"), [0]);
    let slam = &chart["states"][4];
    assert_eq!(slam["fields"], json!([]));
    assert_eq!(
        slam["sub_machine"],
        json!({
            "name": "attack", "type": "Attack", "arguments": "600ms", "with": "arena.ogre",
            "async": false, "doc": "Slow and heavy.",
        })
    );
    assert_eq!(chart["states"][0]["exit"], json!(["arena.ogre.rage = 0"]));
    assert_eq!(chart["states"][2]["pause"]["formula"], "active!(Stunned)");
    assert_eq!(
        chart["rules"][1]["arms"],
        json!([
            { "weight": "2", "guard": "arena.ogre.is_near", "targets": ["Slam"] },
            { "weight": "1", "targets": ["Jab"] },
        ])
    );
    assert_eq!(chart["rules"][2]["trigger"], "forward");
}
