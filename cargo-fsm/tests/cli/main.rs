//! `cargo fsm` and the diagrams, with only Rust installed. `../rendering` has the tests that draw.

#[expect(dead_code, reason = "a machine has more functions than a test calls")]
mod charts {
    pub mod awkward;
    pub mod crane;
    pub mod door;
    pub mod modem;
    pub mod ogre;
    pub mod player;
    pub mod rig;
}

mod check;
mod compiler;
mod conditional;
mod doc;
mod expand;
mod export;
mod finding;
mod format;
mod games;
mod graph;
mod inside;
mod layout;
mod pictures;
mod project;
mod proofs;
mod protocols;
mod reach;
mod recorder;
mod replay;
mod rustdoc;
mod scxml_export;
mod scxml_import;
mod sim;
