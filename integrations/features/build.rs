//! Lays out defmt's strings in the test binary as they are in firmware, where an address is an index.

fn main() {
    let directory = std::env::var("CARGO_MANIFEST_DIR").unwrap();
    println!("cargo::rustc-link-arg-tests=-no-pie");
    println!("cargo::rustc-link-arg-tests=-T{directory}/host.x");
    println!("cargo::rerun-if-changed=host.x");
}
