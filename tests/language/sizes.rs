//! A machine is plain data, and carries no byte for what it doesn't use. The compiler checks these.
#![expect(dead_code, reason = "these machines never run")]

use std::cell::Cell;
use std::rc::Rc;

use fsm_runtime::{Millis, Ticks, fsm};
use static_assertions::{assert_eq_size, assert_impl_all, assert_not_impl_any, const_assert};

fsm! {
    pub machine Deep {
        events { Go }
        state A {
            state B {
                state C {
                    state D {
                        state E {
                            state F {
                                state G { on Go => H; }
                                state H { on Go => J; }
                            }
                        }
                    }
                }
                state I {
                    state J { on Go => K; }
                }
            }
        }
        state K { on Go => A; }
    }

    /// Has everything that needs no memory between calls.
    pub machine Busy<C: fsm_runtime::Random + AsRef<bool>> {
        context world: C;
        events { Go(String), Again }
        error: String;
        guard ready = *world.as_ref();

        state Job {
            done => Rest;
            entry { raise!(Again) }
            state First { on Go(_) | Again => random { 1 => First, 1 => Second }; }
            state Second {
                always if ready => Last;
                tick {}
            }
            final state Last;
        }
        state Rest { when ready && !active!(Job) => Job; }
    }

    pub machine Regions {
        events { Go }
        parallel state All {
            state A {
                state A1 { on Go => A2; }
                state A2 { on Go => A1; }
            }
            state B {
                state B1 { on Go => B2; }
                state B2 { on Go => B1; }
            }
            state C { on Go; }
        }
    }

    pub machine Remembering {
        events { Go, Back }
        state A {
            history H;
            on Back => B;
            state A1 { on Go => A2; }
            state A2;
        }
        state B { on Back => H; }
    }

    /// Timers of states that are never active together share their place.
    pub machine Timed {
        state A { after 1s => B; }
        state B { after 2s => C; }
        state C { every 3s => A; }
    }

    pub machine TimedInMillis {
        time: Millis;
        state A { after 1s => B; }
        state B { after 2s => A; }
    }

    pub machine Aged {
        time: Ticks;
        state A { when elapsed!().0 > 3 => B; }
        state B { when elapsed!().0 > 5 => A; }
    }

    /// So does data, and `move` needs no room of its own.
    pub machine Holding<T> {
        events<T> { Put(T), Pass }
        state Empty { on Put(item) => Left(item); }
        state Left(item: T) { on Pass => Right(move item); }
        state Right(item: T) { on Pass => Empty; }
    }
}

/// A context that is neither `Send` nor small.
pub struct World(Rc<bool>, [u8; 100]);

impl AsRef<bool> for World {
    fn as_ref(&self) -> &bool {
        &self.0
    }
}

impl fsm_runtime::Random for World {
    fn below(&mut self, _: u32) -> u32 {
        self.1[0].into()
    }
}

assert_eq_size!(Deep, Option<Deep>, DeepState, u8);
assert_eq_size!(Busy<World>, u8);
assert_eq_size!(Regions, [u8; 2]);
assert_eq_size!(Remembering, [u8; 2]);
assert_eq_size!(Timed, (u8, u64));
assert_eq_size!(TimedInMillis, Aged, (u8, u32));
assert_eq_size!(Holding<u32>, (u8, u32));
const_assert!(!std::mem::needs_drop::<Busy<World>>());

assert_impl_all!(Busy<World>: Send, Sync, Unpin, std::panic::UnwindSafe);
assert_impl_all!(Holding<String>: Send, Sync);
assert_impl_all!(Holding<Cell<u8>>: Send);
assert_not_impl_any!(Holding<Cell<u8>>: Sync);
assert_not_impl_any!(Holding<Rc<u8>>: Send, Sync);
