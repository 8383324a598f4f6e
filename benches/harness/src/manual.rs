//! Puts fresh tables into docs/performance.md.

use anyhow::{Context, Result};
use xshell::Shell;

use crate::section::Results;

const PAGE: &str = "../docs/performance.md";
const END: &str = "<!-- end -->";

pub fn rewrite(shell: &Shell, results: &Results) -> Result<()> {
    let mut page = shell.read_file(PAGE)?;
    for (section, table) in results {
        page = with_table(&page, &section.name(), &table.to_string())?;
    }
    Ok(shell.write_file(PAGE, page)?)
}

fn with_table(page: &str, name: &str, table: &str) -> Result<String> {
    let start = format!("<!-- {name} -->");
    let missing = || format!("docs/performance.md needs `{start}`, then `{END}`");
    let (before, rest) = page.split_once(&start).with_context(missing)?;
    let (_, after) = rest.split_once(END).with_context(missing)?;
    Ok(format!("{before}{start}\n\n{table}\n{END}{after}"))
}

#[test]
fn only_the_named_table_changes() {
    let page = "a <!-- time -->old<!-- end --> b <!-- size -->kept<!-- end -->";
    assert_eq!(
        with_table(page, "time", "new\n").unwrap(),
        "a <!-- time -->\n\nnew\n\n<!-- end --> b <!-- size -->kept<!-- end -->"
    );
    assert!(with_table(page, "cold", "new\n").is_err());
}
