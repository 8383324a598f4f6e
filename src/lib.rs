//! Compiles and runs the code in the README and the manual.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    cargo_fsm: "docs/cargo-fsm.md",
    diagrams: "docs/diagrams.md",
    checks: "docs/checks.md",
    event_loop: "docs/event-loop.md",
    formatting: "docs/formatting.md",
    games: "docs/games.md",
    language: "docs/language.md",
    observers: "docs/observers.md",
    protocols: "docs/protocols.md",
    readme: "README.md",
    runtime_readme: "fsm-runtime/README.md",
    saving: "docs/saving.md",
    scxml: "docs/scxml.md",
    semantics: "docs/semantics.md",
    sub_machines: "docs/sub-machines.md",
    tutorial: "docs/tutorial.md",
}
