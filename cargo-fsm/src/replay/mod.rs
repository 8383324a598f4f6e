//! Turns a recorded run into a web page.

mod follower;
mod part;
mod run;
mod trace;

use serde_json::json;

use self::run::Run;
pub use self::trace::{Recorded, Trace, fingerprint};

/// `svg` is the picture of `Expansion::dot_with_ids`.
pub fn page(name: &str, run: &Run, svg: &str) -> String {
    // With no `<` in it, the data can't end its script element.
    let data = json!(run).to_string().replace('<', "\\u003c");
    let picture = &svg[svg.find("<svg").unwrap_or(0)..];
    format!(
        include_str!("page.html"),
        name = name,
        style = include_str!("page.css"),
        picture = picture,
        data = data,
        script = include_str!("page.js"),
    )
}
