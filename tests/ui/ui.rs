//! What rustc prints for a faulty machine. `TRYBUILD=overwrite` rewrites the `.stderr` files.

#[test]
fn reports_are_as_pinned() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("chart/*.rs");
    // These are in rustc's own words, which change with its version.
    if rustversion::cfg!(stable(1.95)) {
        cases.compile_fail("rust/*.rs");
    }
}
