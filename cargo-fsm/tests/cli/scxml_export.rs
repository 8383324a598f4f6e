//! `cargo fsm graph --format scxml`. `../rendering/scxml` runs exported charts on an SCXML engine.

use roxmltree::Document;

use crate::project::{AWKWARD, Project, assert_holds};

fn export(items: &str) -> (String, String) {
    let project =
        Project::new(&format!("fsm_runtime::fsm! {{ #[allow(fsm::all)] machine M {{{items}}} }}"));
    project.fsm("graph --format scxml").exits(0, &[])
}

/// Each as `source: event [cond] target type`.
fn transitions(xml: &str) -> Vec<String> {
    let document = Document::parse(xml).unwrap();
    let all = document.descendants().filter(|it| it.has_tag_name("transition"));
    let line = |it: roxmltree::Node| {
        let [event, cond, target, kind] =
            ["event", "cond", "target", "type"].map(|name| it.attribute(name).unwrap_or(""));
        let source = it.parent().unwrap().attribute("id").unwrap();
        format!("{source}: {event} [{cond}] {target} {kind}").trim_end().to_owned()
    };
    all.map(line).collect()
}

#[test]
fn conditions_make_up_for_what_scxml_picks_differently() {
    let (xml, said) = export(
        "context cx: Cx; events { Go, Key(char), Stop } internal events { Inner }
        guard is_near = cx.distance() < 2;
        on Stop => End;
        parallel state P {
            on Go | Inner => Q;
            state L { on Go if is_near do raise!(Inner); }
            state R {
                always if cx.hurt => R1;
                always if cx.new => R2;
                when cx.tired => reenter R2;
                state R1 { when true => R2; }
                state R2 { on Key('a') => R1; on Key(key) if key.is_numeric() => R2; }
            }
        }
        state Q { pause while active!(L); on _ => P; }
        final state End;",
    );
    assert_eq!(said, "");
    assert_eq!(
        transitions(&xml),
        [
            "M: Stop [] End",
            "P: Go Inner [!(_event.name == 'Go' && In('L') && is_near)] Q",
            "L: Go [is_near]",
            "R:  [cx_hurt && !In('R1')] R1 internal",
            "R:  [cx_new && !In('R2') && !cx_hurt] R2 internal",
            "R: tick [cx_tired] R2",
            "R1: tick [!cx_tired] R2",
            "R2: Key [is_key_a] R1",
            "R2: Key [key_is_numeric] R2",
            "Q: Go Key Stop [!In('L')] P",
        ]
    );
}

#[test]
fn each_warning_has_its_line() {
    let items = "context cx: Cx; events { A, B } error: E;
        var n: u8 = 0;
        state S {
            use inner: Other; // leaves out this sub-machine
            forward B; // no sub-machine for this
            defer A; // can't defer
            catch _ => T; // an error doesn't stop its step
            after cx.time() => T; // can't compute this time
            after 1500us => P; // rounds this time up
        }
        state T {
            deep history H;
            var m: u8 = *n; // computed later
            pause while active!(S); // timers run on
            tick { raise!(A) } // leaves out this `tick` block
            entry { for _ in 0..2 { raise!(A) } } // leaves out what this code does
            exit { if cx.is_off { return Ok(()); } raise!(B) } // doesn't end at its `return`
            every 1s do set!(n, cx.count); // leaves out this value
            on A => random { 1 => S, 2 => P }; // has no `random`
            state T1 { on B => H; } // may leave fewer states
        }
        parallel state P {
            done => S; // rises only one level
            parallel state Q { state R { final state F; } }
        }";
    let (_, said) = export(items);
    let lines: Vec<_> = said.lines().map(str::trim).collect();
    let warnings: Vec<_> = lines.windows(2).filter(|it| it[1].starts_with("-->")).collect();
    let expected = items.lines().zip(1..);
    let expected = expected.filter_map(|(text, line)| Some((text.split_once("// ")?.1, line)));
    assert_eq!(warnings.len(), expected.clone().count(), "{said}");
    for (warning, (message, line)) in warnings.into_iter().zip(expected) {
        assert_holds(&warning.concat(), &[message, &format!("lib.rs:{line}:")]);
    }
}

#[test]
fn text_stays_text() {
    let (xml, _) = export(
        r#"context cx: Cx; events { done, Tick }
        #[doc = "--> <a> & ---\u{1}-"]
        state M { on done if cx.is("<!-- ]]> --") => Wait5µs; }
        state Wait5µs { on Tick if class => M do cx.say("--->"); }"#,
    );
    assert_eq!(
        transitions(&xml),
        ["M: done_2 [cx_is_below_not_above] Wait5μs", "Wait5μs: Tick [class_2] M"]
    );
    assert_holds(&xml, &[r"<!-- - -> <a> & - - -\u{1}- -->"]);
    assert!(!transitions(&Project::new(AWKWARD).fsm("graph --format scxml").ok()).is_empty());
}

#[test]
fn the_extension_picks_the_format_and_a_chart_comes_back() {
    let states = "state Shut {\n            on Push => Open;\n        }\n\n        \
        state Open {\n            after 1500ms => Shut;\n        }";
    let project = Project::new(&format!(
        "fsm_runtime::fsm! {{ machine Door {{ events {{ Push }} {states} }} }}"
    ));
    project.fsm("graph --out door.scxml").ok();
    project.fsm("graph --out door.scxml --check").ok();
    assert_holds(&project.fsm("import door.scxml").exits(0, &["0 warnings"]).0, &[states]);
    project.fsm("graph --out door.scxml --expand").exits(1, &["holds one machine"]);
}
