//! No attribute is ignored in silence, inside `cfg_attr` or outside.

use fsm_runtime::fsm;

fsm! {
    #[cfg_attr(all(), serde(deny_unknown_fields))]
    machine Login(#[cfg_attr(all(), cfg_attr(all(), serde(skip)))] pub user: u32) {
        events { Cancel }

        #[cfg_attr(all(), serde(rename = "typing"))]
        state Typing {
            #[cfg_attr(all(), serde(skip))]
            #[cfg_attr(any(), serde(default))]
            pub let pin: u32 = 918273;
            on Cancel => Expired;
            after 1min => Expired;
        }
        final state Expired;
    }
}

fsm! {
    machine Plain(#[serde(skip)] pub user: u32) {
        final state Only;
    }
}

fsm! {
    machine Warned(#[zeroize::skip] pub user: u32, #[cfg_attr(all(), inline)] pub pin: u32) {
        final state Only;
    }
}

fn main() {}
