//! The same machines, among different names.
// Under `forbid`, an `#[allow]` in the expansion would be an error too.
#![forbid(unused, nonstandard_style, rust_2018_idioms, clippy::all, clippy::pedantic)]
#![forbid(unreachable_pub, unused_qualifications, unused_lifetimes, trivial_numeric_casts)]

/// With the prelude, and with all of the runtime's traits in scope.
pub mod ordinary {
    pub use charts::{Clock, Machine, Observer, Random, State, Statechart, Time};

    include!("everything.rs");
}

/// With no prelude.
#[no_implicit_prelude]
pub mod bare {
    ::core::include!("everything.rs");
}

/// Beside other things that have the standard library's names.
pub mod impostors {
    macro_rules! impostors {
        ($($name:ident)*; $($module:ident)*) => {
            $(#[doc = "An impostor."] pub struct $name;)*
            $(#[doc = "An impostor."] pub mod $module {})*
        };
    }
    impostors! {
        Option Some None Result Ok Err Default Clone Copy Debug PartialEq Eq Hash Iterator Sized
        Send From Into Future PhantomData Infallible Formatter Outcome Observer Machine State;
        core std alloc fmt serde charts fsm_runtime
    }
    pub use self::{Outcome as bool, Outcome as str, Outcome as usize};
    pub use self::{Outcome as u8, Outcome as u16, Outcome as u32, Outcome as u64};
    pub use ::core::{line as cfg, line as matches, line as option_env, line as panic};
    pub use ::core::{line as assert, line as compile_error, line as unreachable, line as write};

    include!("everything.rs");
}

#[test]
fn the_machines_run_alike_in_all_of_them() {
    let notes = [ordinary::run().notes, bare::run().notes, impostors::run().notes];
    assert_eq!(notes, [234_171_292_568; 3]);
}

#[test]
fn a_machine_in_a_function_sees_its_local_items() {
    enum Order {
        Brew(Cups),
    }
    #[derive(Debug, PartialEq)]
    struct Cups(u8);
    struct Tank(u8);
    const EXTRA: u8 = 1;
    fn is_enough(tank: &Tank, cups: &Cups) -> bool {
        tank.0 >= cups.0
    }
    crate::fsm! {
        #[derive(Debug, PartialEq)]
        machine Kettle {
            context tank: Tank;
            events: Order;
            on Brew(cups) if is_enough(tank, &cups) => Brewing(Cups(cups.0 + EXTRA));
            state Idle;
            state Brewing(pub(self) cups: Cups);
        }
    }

    let mut kettle = Kettle::start(&mut Tank(2));
    kettle.step(Order::Brew(Cups(2)), &mut Tank(2));
    assert_eq!(kettle.cups(), Some(&Cups(3)));
}
