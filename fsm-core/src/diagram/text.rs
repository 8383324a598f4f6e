//! Makes the user's text fit for a label.

use std::borrow::Cow;

/// `text` with escapes for what can't be shown, or would reorder the text around it.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_hidden = |mark: char| {
        mark.is_control()
            || matches!(mark, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut shown = String::new();
    for mark in text.chars() {
        if is_hidden(mark) { shown.extend(mark.escape_default()) } else { shown.push(mark) }
    }
    shown.into()
}
