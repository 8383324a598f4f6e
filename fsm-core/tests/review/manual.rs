//! The manual's examples draw the reports that it says they do.

use fsm_core::lint::Lint;

use crate::reports::{on, says, source_gets};

const CHECKS: &str = include_str!("../../../docs/checks.md");
const README: &str = include_str!("../../../README.md");

/// The code blocks from `heading` on. Of Rust, only the input of `fsm!` is kept.
fn blocks_after(page: &str, heading: &str) -> Vec<String> {
    let page = page.replace("\r\n", "\n");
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
        let blocks = blocks_after(CHECKS, &format!("### `{}`", lint.name()));
        let found: Vec<_> = on(&blocks[0]).iter().map(|report| report.lint).collect();
        assert_eq!(found, [Some(lint)]);
        source_gets(&blocks[1], &[]);
    }
}

#[test]
fn the_story_is_the_one_that_the_compiler_tells() {
    for heading in ["## A first proof", "### Reading a counterexample"] {
        let blocks = blocks_after(CHECKS, heading);
        says(&on(&blocks[0])[0].text(), &blocks[1]);
        source_gets(&blocks[2], &[]);
    }
}

#[test]
fn the_readme_proves_its_claim_and_quotes_the_run_that_breaks_it() {
    let chart = &blocks_after(README, "# fsm!")[0];
    source_gets(chart, &[]);
    let broken = chart.replace("on Satisfied => Purging", "on Satisfied => Ready");
    says(&on(&broken)[0].text(), &blocks_after(README, "## The compiler reviews")[0]);
}
