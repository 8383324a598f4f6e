//! Charts to and from W3C SCXML 1.0. docs/scxml.md says what becomes of each part.

mod export;
mod import;
mod names;

pub use self::export::export;
pub use self::import::Import;

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";

/// Spells out the characters that XML or rustc refuses in a comment.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        let turns_text = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_control = letter.is_control() && letter != '\n' && letter != '\t';
        if turns_text || is_control || matches!(letter, '\u{fffe}' | '\u{ffff}') {
            shown.extend(letter.escape_unicode());
        } else {
            shown.push(letter);
        }
    }
    shown
}
