//! Turns a recorded run into a web page.

mod follower;
mod part;
mod referee;
mod run;
mod trace;

use serde_json::json;

pub use self::follower::Follower;
pub use self::run::Run;
pub use self::trace::{Recorded, Trace, fingerprint, follow_line};
use crate::page::Page;

pub fn page(name: &str, run: &Run, picture: &str) -> String {
    let data = json!({ "name": name, "run": run, "picture": picture });
    // With no `<` in it, the data can't end its script element.
    let data = data.to_string().replace('<', "\\u003c");
    let html = format!(r#"<script id="run" type="application/json">{data}</script>"#);
    Page { purpose: "replay", style: "", html: &html, script: include_str!("page.js") }.write()
}
