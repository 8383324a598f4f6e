//! A machine with a forbidden action behind a timer, to show that the proof would find one.

use core::hint::black_box;

use crate::opaque::Opaque;

#[cfg(feature = "panics")]
fn forbidden() {
    black_box([0_u8; 4][black_box(0_usize)]);
}

#[cfg(not(feature = "panics"))]
fn forbidden() {
    extern crate alloc;
    black_box(alloc::boxed::Box::new(0_u8));
}

fsm_runtime::fsm! {
    pub machine Control {
        context world: Opaque;
        events { Arm }

        state Safe {
            on Arm => Armed;
        }
        state Armed {
            after 1s => Safe do forbidden();
        }
    }
}
