//! Draws a machine. `sketch` decides what the picture holds, and a module for each format spells it.
//!
//! All of this runs unoptimised in every user's build, so it is linear in the chart's text.

/// Appends several pieces of text. Unoptimised, this is several times faster than `write!`.
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($out.push_str($piece);)+
    }};
}

mod dot;
mod expansion;
mod label;
pub mod markdown;
mod mermaid;
mod rows;
mod sketch;
mod text;

pub use self::expansion::{Expansion, Part};
pub use self::markdown::rustdoc;
use self::sketch::Sketch;
use crate::Machine;

/// The machine as a Graphviz graph.
pub fn dot(machine: &Machine) -> String {
    dot::write(&Sketch::new(machine, &[]), false)
}

/// The machine as a Mermaid `stateDiagram-v2`.
pub fn mermaid(machine: &Machine) -> String {
    mermaid::write(&Sketch::new(machine, &[]))
}

/// Both, from one sketch, which is most of the work.
pub fn dot_and_mermaid(machine: &Machine) -> (String, String) {
    let sketch = &Sketch::new(machine, &[]);
    (dot::write(sketch, false), mermaid::write(sketch))
}
