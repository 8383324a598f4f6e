#!/usr/bin/env bash
# Builds for bare-metal Arm and for WebAssembly, and checks the oldest supported Rust.
#
# Needs the `rust-src` component. OLD_CARGO is the command that runs cargo 1.88.
set -euo pipefail
cd "$(dirname "$0")"

read -ra old_cargo <<<"${OLD_CARGO:-cargo +1.88}"
"${old_cargo[@]}" --version | grep '^cargo 1\.88\.'
"${old_cargo[@]}" test --quiet --manifest-path ../Cargo.toml --workspace --target-dir target/old --no-run
"${old_cargo[@]}" build --quiet --package fsm-proofs --target-dir target/old

# Building `core` from source lets one toolchain serve every target.
export RUSTC_BOOTSTRAP=1
proofs/link.sh --profile firmware -Zbuild-std=core,alloc --target thumbv7em-none-eabihf
# An undefined function is an import in WebAssembly, so linking would prove nothing there.
cargo build --quiet --package fsm-proofs --profile firmware -Zbuild-std=core --target wasm32-unknown-unknown
echo "Built for thumbv7em-none-eabihf, for wasm32-unknown-unknown and with Rust 1.88"
