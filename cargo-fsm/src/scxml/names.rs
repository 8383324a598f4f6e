//! Makes identifiers of any text, and keeps them apart.

use std::collections::HashMap;

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

/// The names that are taken, each with the last number that was added to it.
#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    /// `reserved` is a list of words.
    pub fn without(reserved: &str) -> Self {
        let mut names = Self::default();
        names.reserve(reserved);
        names
    }

    pub fn reserve(&mut self, words: &str) {
        for word in words.split_whitespace() {
            self.0.entry(word.to_owned()).or_insert(1);
        }
    }

    /// `wanted`, with a number if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let is_camel = wanted.starts_with(char::is_uppercase);
        let gap = if is_camel && !wanted.ends_with(char::is_numeric) { "" } else { "_" };
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wanted}{gap}{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// `DoorOpen`. `prefix` goes before a name that can't start an identifier.
pub fn camel(text: &str, prefix: &str) -> String {
    let mut name = String::new();
    for word in words(text) {
        let word = if word.contains(char::is_lowercase) { word } else { word.to_lowercase() };
        if name.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            name.push('_');
        }
        let mut letters = word.chars();
        name.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    let prefix = if name.starts_with(is_xid_start) { "" } else { prefix };
    prefix.nfc().chain(name.nfc()).collect()
}

/// `door_open`, of the first few words.
pub fn snake(text: &str, prefix: &str) -> String {
    let mut words = words(text);
    words.truncate(8);
    if !words.first().is_some_and(|word| word.starts_with(is_xid_start)) {
        words.insert(0, prefix.to_owned());
    }
    words.join("_").to_lowercase().nfc().collect()
}

/// `tries_below_3` for `tries < 3`.
pub fn of_condition(code: &str) -> String {
    const OPERATORS: [(&str, &str); 11] = [
        ("->", " "),
        ("===", " is "),
        ("!==", " is not "),
        ("==", " is "),
        ("!=", " is not "),
        ("<=", " at most "),
        (">=", " at least "),
        ("<", " below "),
        (">", " above "),
        ("&&", " and "),
        ("||", " or "),
    ];
    // The `!` of a macro is no negation.
    let mut text = String::new();
    for letter in code.chars() {
        let negates = letter == '!' && !text.ends_with(is_xid_continue);
        text.push(if letter == '!' && !negates { '\0' } else { letter });
    }
    let text = text.replace("\0=", "!=");
    let spoken = OPERATORS.iter().fold(text, |text, (sign, word)| text.replace(sign, word));
    snake(&spoken.replace('!', " not "), "condition")
}

fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_after_lowercase = false;
    for letter in text.nfkc() {
        let is_gap = letter == '_' || !is_xid_continue(letter);
        if is_gap || (is_after_lowercase && letter.is_uppercase()) {
            words.push(String::new());
        }
        if let (false, Some(word)) = (is_gap, words.last_mut()) {
            word.push(letter);
        }
        is_after_lowercase = letter.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}
