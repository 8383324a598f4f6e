//! rustc's lint levels reach the arguments of an `initial`.

use fsm_runtime::fsm;

#[deprecated]
fn old() -> u8 {
    0
}

fsm! {
    #[allow(fsm::all)]
    #[deny(deprecated)]
    machine Counter {
        #[allow(deprecated)]
        initial Allowed(old());

        state Allowed(count: u8) {
            initial Denied(old());
            state Denied(count: u8);
        }
    }
}

fn main() {}
