//! Makes the user's text fit for a label.

use std::borrow::Cow;

/// `text` with escapes for what can't be shown, or would reorder the text around it.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_hidden = |mark: char| {
        mark.is_control()
            || matches!(mark, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if is_plain(text) {
        return text.into();
    }
    let mut shown = String::new();
    for mark in text.chars() {
        if is_hidden(mark) { shown.extend(mark.escape_default()) } else { shown.push(mark) }
    }
    shown.into()
}

/// `text` as at most `most` lines of at most `width` characters. An ellipsis stands for the rest.
pub fn wrap(text: &str, width: usize, most: usize, mut emit: impl FnMut(String)) {
    /// The best places to start a new line come first.
    const BREAKS: [&str; 9] = [" || ", " && ", " if ", " ==", " !=", " <", " >", " ", "."];
    let text = visible(text);
    let mut rest = &*text;
    for line in 1..=most {
        // No text has more characters than bytes, so most labels need no counting.
        let past_width = if rest.len() > width { rest.char_indices().nth(width) } else { None };
        let Some((limit, _)) = past_width else { return emit(rest.to_owned()) };
        let fits = &rest[..limit];
        if line == most {
            let (last, _) = fits.char_indices().next_back().unwrap_or_default();
            return emit([fits[..last].trim_end(), "…"].concat());
        }
        let late_enough = |&at: &usize| at > limit / 3;
        let breaks = BREAKS.iter().map(|mark| fits.rfind(mark));
        let cut = breaks.flatten().find(late_enough).unwrap_or(limit);
        emit(rest[..cut].to_owned());
        rest = rest[cut..].trim_start();
    }
}

/// Appends `text`. `spell` is shown each `special` byte in its place, and may give a stand-in.
pub fn escape(
    text: &str,
    special: &Bytes,
    out: &mut String,
    spell: fn(&[u8], usize) -> Option<String>,
) {
    let bytes = text.as_bytes();
    let mut copied = 0;
    let mut next = 0;
    while let Some(at) = special.find(bytes, next) {
        next = at + 1;
        if let Some(stand_in) = spell(bytes, at) {
            put!(out, &text[copied..at], &stand_in);
            copied = next;
        }
    }
    out.push_str(&text[copied..]);
}

/// A set of bytes. Unoptimised, a search for one takes a tenth of the time of any in `std`.
pub struct Bytes([bool; 256]);

impl Bytes {
    pub const fn of(members: &[u8]) -> Self {
        let mut set = [false; 256];
        let mut at = 0;
        while at < members.len() {
            set[members[at] as usize] = true;
            at += 1;
        }
        Self(set)
    }

    pub fn find(&self, text: &[u8], mut at: usize) -> Option<usize> {
        let end = text.len();
        while at < end {
            if self.0[text[at] as usize] {
                return Some(at);
            }
            at += 1;
        }
        None
    }
}

/// Whether `text` is all printable ASCII, as nearly all text is.
fn is_plain(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [b' '..=b'~', later @ ..] = rest {
        rest = later;
    }
    rest.is_empty()
}
