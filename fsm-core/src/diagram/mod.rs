//! Draws a machine.

pub mod markdown;
mod text;

pub use self::markdown::rustdoc;
use crate::Machine;

pub fn dot(machine: &Machine) -> String {
    format!("digraph {:?} {{}}\n", machine.chart.root().name)
}

pub fn mermaid(_machine: &Machine) -> String {
    "stateDiagram-v2\n".to_owned()
}
