//! What rustc prints for a faulty machine. `TRYBUILD=overwrite` rewrites the `.stderr` files.

mod any_compiler;

#[test]
fn reports_are_as_pinned() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("chart/*.rs");
    // rustc's notes and labels change with its version. `any_compiler` checks the rest.
    if rustversion::cfg!(stable(1.95)) {
        cases.compile_fail("rust/*.rs");
    }
}
