//! The integration guides quote crates that this workspace doesn't build.

use std::fs;
use std::path::Path;

fn without_spaces(code: &str) -> String {
    code.split_whitespace().collect()
}

#[test]
fn the_guides_quote_the_real_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for name in ["bevy", "embassy", "tokio"] {
        let files = fs::read_dir(root.join(format!("integrations/{name}/src"))).unwrap();
        let source: String =
            files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        let source = without_spaces(&source);
        let guide = fs::read_to_string(root.join(format!("docs/{name}.md"))).unwrap();
        let quotes: Vec<_> =
            guide.split("```").filter_map(|block| block.strip_prefix("rust,ignore")).collect();
        assert!(!quotes.is_empty(), "docs/{name}.md quotes nothing");
        for quote in quotes {
            assert!(source.contains(&without_spaces(quote)), "docs/{name}.md misquotes:{quote}");
        }
    }
}
