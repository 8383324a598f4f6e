//! Version 1 of the format is a promise: these files must load for good, so never rewrite them.

use crate::chart::{Washer, mid_cycle};

pub const JSON: &str = include_str!("fixtures/v1.json");
pub const POSTCARD: &[u8] = include_bytes!("fixtures/v1.postcard");

#[test]
fn version_1_loads() {
    assert_eq!(serde_json::from_str::<Washer>(JSON).unwrap(), mid_cycle());
    assert_eq!(postcard::from_bytes::<Washer>(POSTCARD).unwrap(), mid_cycle());
}

#[test]
fn version_1_is_what_is_written() {
    assert!(serde_json::to_string_pretty(&mid_cycle()).unwrap().lines().eq(JSON.lines()));
    assert_eq!(postcard::to_allocvec(&mid_cycle()).unwrap(), POSTCARD);
}
