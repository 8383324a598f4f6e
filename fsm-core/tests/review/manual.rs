//! The manual's examples draw the reports that it says they do.

use fsm_core::lint::Lint;

use crate::reports::{on, says, source_gets};

/// The code blocks from `heading` on. Of Rust, only the input of `fsm!` is kept.
fn blocks_after(heading: &str) -> Vec<String> {
    let page = include_str!("../../../docs/checks.md").replace("\r\n", "\n");
    let blocks = page.split_once(heading).unwrap().1.split("```").skip(1).step_by(2);
    let content = |block: &str| match block.split_once("fsm! {") {
        Some((_, call)) => call.rsplit_once('}').unwrap().0.to_owned(),
        None => block.split_once('\n').unwrap().1.to_owned(),
    };
    blocks.map(content).collect()
}

#[test]
fn each_lint_has_an_example_and_its_mend() {
    for lint in Lint::ALL {
        let blocks = blocks_after(&format!("### `{}`", lint.name()));
        let found: Vec<_> = on(&blocks[0]).iter().map(|report| report.lint).collect();
        assert_eq!(found, [Some(lint)]);
        source_gets(&blocks[1], &[]);
    }
}

#[test]
fn the_story_is_the_one_that_the_compiler_tells() {
    for heading in ["## A first proof", "### Reading a counterexample"] {
        let blocks = blocks_after(heading);
        says(&on(&blocks[0])[0].text(), &blocks[1]);
        source_gets(&blocks[2], &[]);
    }
}
