//! What the DOT and the Mermaid say.

use crate::charts::awkward::Graph;
use crate::charts::player::Player;
use crate::project::{Project, assert_holds};

fn draw(chart: &str) -> (String, String) {
    let compilation = fsm_core::compile(format!("machine M {{ {chart} }}").parse().unwrap());
    fsm_core::diagram::dot_and_mermaid(&compilation.machines[0])
}

/// The one line of `text` that holds `piece`.
#[track_caller]
fn line<'t>(text: &'t str, piece: &str) -> &'t str {
    let lines: Vec<_> = text.lines().filter(|line| line.contains(piece)).collect();
    assert_eq!(lines.len(), 1, "`{piece}` in:\n{text}");
    lines[0]
}

#[test]
fn dot_shows_every_part_of_a_chart() {
    let holds = |piece, pieces: &[&str]| assert_holds(line(Player::DOT, piece), pieces);
    holds("<b>On<", &["entry / deck.wake(deck.volume)", "exit / deck.sleep()"]);
    holds("<b>Playing<", &["tick / deck.position += dt", "every 1s", "/ deck.blink()"]);
    holds("<b>Running<", &["(parallel)"]);
    holds("<b>Transport<", &["dashed"]);
    holds("<b>Gone<", &["peripheries=2"]);
    holds("label=\"H*\"", &["circle"]);
    holds("label=H ", &["circle"]);
    holds("on Play if loaded", &["\"Stopped\" ->"]);
    holds("weight 3", &["-> \"Playing\""]);
    holds("on Reset", &["ltail=\"cluster On\""]);
    assert!(!Player::DOT.contains("discs"), "a named guard goes by its name");
}

#[test]
fn mermaid_shows_every_part_of_a_chart() {
    assert_holds(
        Player::MERMAID,
        &[
            "stateDiagram-v2\n[*] --> Off\n",
            "state On {\n[*] --> Running\n",
            "state \"Running (parallel)\" as Running {\n",
            "class Transport,Display fsm_region\n",
            "entry / deck.wake(deck.volume)<br>exit / deck.sleep()\n",
            "Gone --> [*]\n",
            "state \"(H#42;)\" as m_0\n",
            "Off --> m_0 : ⚡ on Power\nOff --> ",
            "On --> Off : ⚡ on Power\n",
            "Playing --> Stopped : ◆ when ",
            "Bright --> Dim : ◷ after 5s\n",
            "Shuffling --> Playing : » always\n",
            " --> Playing : weight 3\n",
            "<<choice>>",
            "<<fork>>",
        ],
    );
}

#[test]
fn each_kind_of_rule_has_its_own_colour_and_line() {
    let arrow = |label| line(Player::DOT, label).split_once('[').unwrap().1;
    assert_holds(arrow("on Party"), &["#1d4ed8"]);
    assert_holds(arrow("when deck"), &["#047857", "dashed"]);
    assert_holds(arrow("after 5s"), &["#b45309", "dotted"]);
    assert_holds(arrow("always"), &["#7e22ce", "penwidth"]);
}

#[test]
fn an_arrow_ends_at_a_border_only_where_that_means_the_same() {
    let end = |inside: &str| {
        let chart = format!("state A {{ after 1s => B; }} state P {{ {inside} }}");
        line(&draw(&chart).1, "after 1s").split(' ').nth(2).unwrap().to_owned()
    };
    assert_eq!(end("entry { f() } state B; state C;"), "P");
    assert_eq!(end("entry { f() } state C; state B;"), "B");
    assert_eq!(end("entry { f() } initial C; state B; state C;"), "B");
    assert_eq!(end("state B; state C;"), "B");
}

#[test]
fn rules_that_are_asked_in_turn_are_numbered() {
    let (_, mermaid) = draw("when a() => A; when b() => B; state A { when c() => B; } state B;");
    assert_holds(&mermaid, &["A : ◆ 1. when a()\n", "B : ◆ 2. when b()\n", "B : ◆ when c()\n"]);
}

#[test]
fn long_code_is_shortened() {
    let long = "a_name_that_goes_on_and_on_and_on_and_on_and_on";
    for (code, shown) in [
        (format!("go(left, {long}, {long}, 3)"), "entry / go(left, …, 3)<br/>"),
        (format!("if {long} {{ stop(); rest(); }}"), "entry / if … { stop(); … }<br/>"),
        (format!("x = {long}"), "entry / x = a_name_that_goes_on_and_on_and_on_a…<br/>"),
        (format!("x = \"{}\"", "é".repeat(60)), "éé…<br/>"),
        ("a(); b(); c(); d()".to_owned(), "c(); …<br/>"),
    ] {
        assert_holds(&draw(&format!("state A {{ entry {{ {code} }} }}")).0, &[shown]);
    }
    let guard = vec!["ready()"; 500].join(" && ");
    let (_, mermaid) = draw(&format!("state A {{ when {guard} => B; }} final state B;"));
    let label = line(&mermaid, "when");
    assert!(label.matches("<br>").count() == 3 && label.ends_with('…'), "{label}");
}

#[test]
fn awkward_text_is_escaped() {
    assert_holds(
        Graph::DOT,
        &[
            "digraph \"Graph\" {",
            "\"Node\" -> \"Edge\"",
            r"\\&#34;q\\&#34; \\\\N",
            "&#60;b&#62;",
            "né 状態",
        ],
    );
    assert_holds(
        Graph::MERMAID,
        &["state \"State\" as s_3 {", "state \"Note\" as s_4\n", "#60;b#62;", "dire#99;tion LR"],
    );
    assert!(!Graph::DOT.contains("</script>") && !Graph::MERMAID.contains("</script>"));
    let (dot, _) = draw("state A { entry { f(\"a\nb\u{202e}\") } }");
    assert_holds(&dot, &[r"a\\nb\\u{202e}"]);
}

#[test]
fn spacing_and_comments_do_not_change_the_bytes() {
    let tidy = "state A { entry { f(&x, -1) } when x.y() < 2 => B; } final state B;";
    let untidy =
        "state A{entry{f( & x , - 1 , )}// why\nwhen x . y ()<2=>B;}/** End. */final state B;";
    assert_eq!(draw(tidy), draw(untidy));
    assert_ne!(draw(tidy), draw(&tidy.replace('2', "3")));
}

#[test]
fn a_chart_with_faults_is_drawn_with_them_marked() {
    let project = Project::new(
        "fsm! { machine M { events { Go }
            state A { on Go => Stuck; on Go if late() => A; }
            state Stuck;
            state Lost { on Go => A; }
        } }",
    );
    let (dot, _) = project.fsm("graph").exits(0, &["`M` has 2 errors", "cargo fsm check"]);
    assert_holds(line(&dot, "<b>Lost<"), &["error: unreachable_state", "color=\"#dc2626\""]);
    assert_holds(line(&dot, "<b>Stuck<"), &["warning: dead_end", "color=\"#a16207\""]);
    assert_holds(line(&dot, "late()"), &["error: dead_rule", "[color=\"#dc2626\""]);
    assert!(!line(&dot, "<b>A<").contains("color"));
    let mermaid = project.fsm("graph --format mermaid").ok();
    let marks = ["class Lost fsm_error", "class Stuck fsm_warning", "⚠ error#58; dead_rule"];
    assert_holds(&mermaid, &marks);
}

#[test]
fn a_half_written_chart_is_drawn_as_far_as_it_goes() {
    let source = crate::project::PLAYER.replace(';', " ; ");
    let chart = &source[source.find("pub machine").unwrap()..source.find("#[derive").unwrap()];
    let words: Vec<_> = chart.trim_end().trim_end_matches('}').split(' ').collect();
    let mut drawn = 0;
    for missing in (0..words.len()).filter(|&at| !words[at].is_empty()) {
        let text = [&words[..missing], &words[missing + 1..]].concat().join(" ");
        let Ok(tokens) = text.parse() else { continue };
        for machine in fsm_core::compile(tokens).machines {
            let (dot, mermaid) = fsm_core::diagram::dot_and_mermaid(&machine);
            for state in &machine.chart.states[1..] {
                assert_holds(&dot, &[&format!("<b>{}<", state.name)]);
                assert_holds(&mermaid.replace("#95;", "_"), &[&state.name]);
            }
            drawn += 1;
        }
    }
    assert!(drawn > 100, "{drawn}");
}

#[test]
fn rustdoc_lists_histories_among_the_states() {
    let chart =
        "machine M { state A { history Top;\n/// Where it was.\ndeep history Last; state B; } }";
    let page = fsm_core::diagram::rustdoc(&fsm_core::compile(chart.parse().unwrap()).machines[0]);
    let rows =
        ["| `Top` | `A` | history |  |\n", "| `Last` | `A` | deep history | Where it was. |\n"];
    assert_holds(&page, &rows);
}

#[test]
fn rules_of_one_kind_with_the_same_ends_share_an_arrow() {
    let rules = "when a() => B; when b() => C; when c() => B; after 1s => B;";
    let (dot, mermaid) = draw(&format!("state A {{ {rules} }} final state B; final state C;"));
    assert_holds(line(&dot, "1. when a()"), &["3. when c()"]);
    assert_holds(&mermaid, &["A --> B : ◆ 1. when a()<br>◆ 3. when c()\n", "B : ◷ after 1s\n"]);
}

#[test]
fn a_fork_stands_with_its_targets_and_has_grey_arms() {
    let fork = line(Player::MERMAID, "<<fork>>");
    let at = |piece| Player::MERMAID.find(piece).unwrap();
    assert!((at("as Running {")..at("state Transport")).contains(&at(fork)));
    let name = fork.split([' ', '_']).nth(2).unwrap();
    for target in ["Playing", "Bright"] {
        assert!(!line(Player::DOT, &format!("{name} -> \"{target}\"")).contains("color"));
    }
}
