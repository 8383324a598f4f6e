//! The web page that `replay` and `sim` share: a diagram, a log and a table, which step together.

use crate::graphviz;
use crate::report::Failure;

/// What one command adds to the page.
pub struct Page<'a> {
    /// The command's name.
    pub purpose: &'a str,
    pub style: &'a str,
    pub html: &'a str,
    /// Runs after the shared scripts, in the same module.
    pub script: &'a str,
}

impl Page<'_> {
    pub fn write(&self) -> String {
        format!(
            include_str!("page.html"),
            purpose = self.purpose,
            style = [include_str!("viewer.css"), self.style].concat(),
            html = self.html,
            script = [
                include_str!("basics.js"),
                include_str!("timeline.js"),
                include_str!("diagram.js"),
                include_str!("log.js"),
                include_str!("table.js"),
                include_str!("viewer.js"),
                self.script
            ]
            .join("\n"),
        )
    }
}

/// The `<svg>` element, with the ids by which the page lights it up.
pub fn picture(dot_with_ids: &str) -> Result<String, Failure> {
    let svg = graphviz::render(dot_with_ids, "svg")?;
    let svg = String::from_utf8_lossy(&svg);
    Ok(svg[svg.find("<svg").unwrap_or(0)..].to_owned())
}
