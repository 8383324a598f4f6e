//! The likely mistakes with `cfg` inside a machine.
#![allow(unexpected_cfgs)]

use fsm_runtime::fsm;

fsm! {
    machine NamesWhatIsOff {
        events { Go, #[cfg(radio)] Scan }
        state Idle { on Go => Listening; on Scan => Idle; }
        #[cfg(radio)]
        state Scanning { state Listening; }
    }

    machine Predicates {
        #[cfg(feature = radio)]
        #[cfg(unix, windows)]
        #[cfg(not(unix, windows))]
        #[cfg(either(unix, windows))]
        #[cfg(unix && windows)]
        #[cfg]
        final state Only;
    }

    machine Parameter(#[cfg(radio)] band: u8) {
        final state Only;
    }

    machine LostSemicolon {
        state Idle {
            #[cfg(radio)]
            after 1s => Idle
            after 2s => Idle;
            after 3s => Over;
        }
        final state Over;
    }

    machine Grouped {
        final state Only;
        #[cfg(radio)] { state First; state Second; }
    }

    machine Dangling {
        final state Only;
        #[cfg(radio)]
    }
}

macro_rules! wide {
    ($($option:ident)*) => {
        fsm! {
            machine Wide {
                $(#[cfg(any($option, $option = "1", $option = "2", $option = "3"))] state $option;)*
                #[cfg(one_more)]
                final state Only;
            }
        }
    };
}
wide!(a b c d e f g h i j k l m n o p);

fn main() {}
