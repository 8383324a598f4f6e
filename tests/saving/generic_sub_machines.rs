//! A derive asks of a parameter only what the sub-machine asks of it.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};

trait Sink {
    fn take(&mut self);
}

/// Has none of the derived traits.
struct Counter(u8);

impl Sink for Counter {
    fn take(&mut self) {
        self.0 += 1;
    }
}

fsm! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    machine Parcel<'a, S: Sink, T>(pub label: &'a str, pub load: T) {
        context sink: S;
        state Moving { after 1s => Arrived do sink.take(); }
        final state Arrived;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    machine Van<'a, S: Sink, T: Default>(label: &'a str) {
        context sink: S;
        state Driving {
            pub use parcel: Parcel<'a, S, T>(*label, T::default());
            done => Parked;
        }
        final state Parked;
    }

    /// More public than its sub-machine.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[allow(private_bounds)]
    pub machine Depot<S: Sink, T: Default> {
        context sink: S;
        state Open {
            use van: Van<'static, S, T>("north");
            done => Shut;
        }
        final state Shut;
    }
}

static_assertions::assert_impl_all!(
    Depot<Counter, u8>: std::fmt::Debug, Copy, Eq, std::hash::Hash, Serialize, Deserialize<'static>
);
static_assertions::assert_impl_all!(Depot<Counter, String>: Clone);
static_assertions::assert_not_impl_any!(Depot<Counter, String>: Copy);
static_assertions::assert_not_impl_any!(Depot<Counter, f32>: Eq, std::hash::Hash);

#[test]
fn a_generic_sub_machine_loads_and_borrows_from_the_save() {
    let sink = &mut Counter(0);
    let saved = Van::<_, u8>::start("south", sink);
    let save = serde_json::to_string(&saved).unwrap();
    let mut van: Van<Counter, u8> = serde_json::from_str(&save).unwrap();
    assert_eq!(van, saved);
    assert!(save.as_bytes().as_ptr_range().contains(&van.parcel().unwrap().label().as_ptr()));
    van.tick(std::time::Duration::from_secs(1), sink);
    assert_eq!((van.is_done(), sink.0), (true, 1));
}
