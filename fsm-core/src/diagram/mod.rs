//! Draws a machine. [`sketch`] decides what the picture holds, and a module for each format spells it.
//!
//! All of this runs unoptimised in every user's build, so it is linear in the chart's text.

/// Appends several pieces of text. Unoptimised, this is several times faster than `write!`.
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($out.push_str($piece);)+
    }};
}

mod dot;
mod label;
pub mod markdown;
mod mermaid;
mod rows;
mod sketch;
mod text;

pub use self::dot::{dot, dot_with_ids};
pub use self::markdown::rustdoc;
pub use self::mermaid::mermaid;
