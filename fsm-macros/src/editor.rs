//! Tells an editor from the compiler.

use std::env;
use std::sync::LazyLock;

/// Whether the macro runs in rust-analyzer. The program's name can't be inherited by a real build,
/// as an environment variable could.
pub fn is_rust_analyzer() -> bool {
    static IS_RUST_ANALYZER: LazyLock<bool> = LazyLock::new(|| {
        let program = env::current_exe().unwrap_or_default();
        program
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"rust-analyzer"))
    });
    *IS_RUST_ANALYZER
}
