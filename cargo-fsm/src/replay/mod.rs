//! Turns a recorded run into a web page.

mod run;
mod trace;

use fsm_core::Machine;
use serde_json::{Value, json};

use self::run::Run;
pub use self::trace::Trace;

/// `svg` is the picture of `diagram::dot_with_ids`.
pub fn page(machine: &Machine, run: &Run, svg: &str) -> String {
    let chart = &machine.chart;
    let states = chart.state_ids().map(|id| {
        json!({
            "name": chart[id].name,
            "doc": chart[id].attributes.summary(),
            "depth": chart.lineage(id).count() - 1,
            "isLeaf": chart[id].children.is_empty(),
            "stays": run.stays[id.0],
        })
    });
    let transitions = machine.plan.transitions.iter().map(
        |it| json!({ "source": chart[it.rule].source.0, "text": chart.arm_text(it.rule, it.arm) }),
    );
    let data = json!({
        "states": Value::from_iter(states),
        "transitions": Value::from_iter(transitions),
        "steps": run.steps,
        "end": run.now,
        "inTicks": run.in_ticks,
        "isPartial": run.is_partial,
    });
    // With no `<` in it, the data can't end its script element.
    let data = data.to_string().replace('<', "\\u003c");
    let picture = &svg[svg.find("<svg").unwrap_or(0)..];
    format!(
        include_str!("page.html"),
        name = chart.root().name,
        style = include_str!("page.css"),
        picture = picture,
        data = data,
        script = include_str!("page.js"),
    )
}
