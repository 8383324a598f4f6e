//! `doc`: the design document.

use crate::charts::player::Player;
use crate::project::{
    AWKWARD, PLAYER, Project, Run, assert_holds, cargo_fsm, checkout, switch, with_bom_and_crlf,
};

#[test]
fn the_document_has_its_tables_and_the_diagram() {
    let page = Project::new(PLAYER).fsm("doc").ok();
    assert_holds(
        &page,
        &[
            "# Player\n\nPlays music, and remembers where it was.\n",
            &format!("```mermaid\n{}```\n", Player::MERMAID),
            "| `Off` |  | Draws no power. |  |  |\n",
            "| `On` |  |  | `volume` | entry: `deck.wake(deck.volume)`<br>exit: `deck.sleep()` |\n",
            "| `Stopped` | `Transport` |  | `discs` |  |\n",
            "| `Resume` (deep history) | `On` |",
            "| `Power` | The power button. |\n",
            "| `loaded` | There is a disc in the tray. | `deck.discs > 0` |\n",
            "| `Stopped` | `on Play if loaded` | `random { 3 => Playing, 1 => Shuffling }` |",
            "active!(Playing)` | It is silent while it is off. | Proved |\n",
        ],
    );
    assert_eq!(Project::new(&with_bom_and_crlf(PLAYER)).fsm("doc").ok(), page);
}

#[test]
fn a_failed_assertion_is_not_called_proved() {
    let project = Project::new(&PLAYER.replace("active!(Off) &&", "active!(Dim) &&"));
    let (page, _) = project.fsm("doc").exits(0, &["`Player` has 1 error"]);
    assert_holds(&page, &["## Problems", "| error |", "Not proved"]);
    assert!(!page.contains("Proved"));
}

#[test]
fn a_state_reads_what_it_uses_for_its_value() {
    for (code, reads) in [
        ("entry { c.stop(); c.speed = c.limit; }", "`limit`"),
        ("tick { if c.hot() { c.cool(c.rate) } }", "`hot()`, `rate`"),
        ("entry { if let Some(x) = c.next() { c.take(x); } }", "`next()`"),
        ("entry { match c.mode { 0 => c.stop(), _ => c.go() } }", "`mode`"),
        ("let x: u8 = c.first(); after c.delay do other.c.y();", "`delay`, `first()`"),
        ("guard a = c.x; guard b = !a; every 1s if b do c.beep();", "`x`"),
    ] {
        let project =
            Project::new(&format!("fsm! {{ machine M {{ context c: C; state A {{ {code} }} }} }}"));
        assert_holds(&project.fsm("doc").ok(), &[&format!("| `A` |  |  | {reads} |")]);
    }
}

#[test]
fn awkward_text_stays_in_its_cell() {
    let page = Project::new(AWKWARD).fsm("doc --image a(1).svg").ok();
    assert_holds(&page, &["&#60;b&#62;tags", r"a \| bar, `a \| b`", "](a%281%29.svg)"]);
    assert!(!page.contains("<img") && !page.contains("```mermaid"));
    for table in page.split("\n\n").filter(|part| part.starts_with('|')) {
        let cells = |row: &str| row.replace(r"\|", "").matches('|').count();
        let head = cells(table.lines().next().unwrap());
        assert!(table.lines().all(|row| cells(row) == head), "{table}");
    }
}

#[test]
fn check_notices_a_changed_doc_comment() {
    let project = Project::new(PLAYER);
    project.fsm("doc --out docs/").ok();
    project.fsm("doc --out docs/Player.md --check").ok();
    project.write("src/lib.rs", PLAYER.replace("Draws no power", "Sleeps"));
    project.fsm("doc --out docs/ --check").exits(1, &["Player.md` is out of date"]);
}

#[test]
fn a_proof_that_rests_on_a_guess_says_so() {
    for (pattern, result) in [
        ("_", "| Proved |"),
        ("k", "| Proved, if the lower-case names in patterns are bindings |"),
        ("上", "| Not proved: it rests on a guess |"),
    ] {
        let chart = format!(
            "fsm! {{ machine Pad {{
                events {{ Key(u8) }}
                assert never active!(A) && active!(D);
                parallel state P {{
                    state L {{ state A {{ on Key({pattern}) => B; }} final state B; }}
                    state R {{ state C {{ on Key(_) => D; }} final state D; }}
                }}
            }} }}"
        );
        assert_holds(&Project::new(&chart).fsm("doc").ok(), &[result]);
    }
}

#[test]
fn the_tanks_document_is_up_to_date() {
    let command = "doc Tank --image images/tank.svg --out docs/tank.md --check";
    cargo_fsm(checkout(), command).said().exits(0, &["up to date"]);
}

#[test]
fn one_image_is_not_put_in_several_documents() {
    let project = Project::new(&(switch("Lamp") + &switch("Fan")));
    project.fsm("doc --image a.svg --out d/").exits(1, &["one machine, and there are 2"]);
    assert_holds(&project.fsm("doc Fan --image a.svg").ok(), &["](a.svg)"]);
}
