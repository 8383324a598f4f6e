//! Tables and sets for small keys. The standard hasher is slow in an unoptimised build,
//! which is how a macro runs.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

pub type Map<K, V> = HashMap<K, V, BuildHasherDefault<Multiplier>>;
pub type Set<K> = HashSet<K, BuildHasherDefault<Multiplier>>;

#[derive(Default)]
pub struct Multiplier(u64);

impl Hasher for Multiplier {
    fn write(&mut self, mut bytes: &[u8]) {
        while let [byte, rest @ ..] = bytes {
            self.write_usize(*byte as usize);
            bytes = rest;
        }
    }

    fn write_usize(&mut self, word: usize) {
        let product = (self.0 ^ word as u64 ^ 1 << 40) as u128 * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn write_i128(&mut self, word: i128) {
        self.write_usize(word as usize);
    }

    fn write_isize(&mut self, word: isize) {
        self.write_usize(word as usize);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Adds to a short sorted list, unless it is there already. Every user compiles this crate, and a
/// `BTreeSet` of each type would cost them thousands of lines.
pub fn insert_sorted<T: Ord>(sorted: &mut Vec<T>, item: T) -> bool {
    let Err(place) = sorted.binary_search(&item) else { return false };
    sorted.insert(place, item);
    true
}
