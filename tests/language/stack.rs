//! In a debug build, the stack that a step takes does not grow with the number of transitions.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Waker};

use fsm_runtime::fsm;

const PAGE: usize = 16 * 1024;

/// The lowest address at which a page was made.
struct Depth(usize);

impl Depth {
    #[inline(never)]
    fn sample(&mut self) {
        self.0 = self.0.min(here());
    }

    fn page(&mut self) -> [u8; PAGE] {
        self.sample();
        [0; PAGE]
    }
}

#[inline(never)]
fn here() -> usize {
    let marker = 0_u8;
    black_box(&raw const marker).addr()
}

/// The stack that the first rule's step takes, beside one more rule of each kind for each `$more`.
macro_rules! depth {
    ([$($words:tt)*] [$($wait:tt)*] [$($other_region:tt)*] $($more:literal)*) => {{
        fsm! {
            #[allow(fsm::all, dead_code)]
            $($words)* machine Pages {
                context depth: Depth;
                events { Turn(u8) }
                parallel state Open {
                    state Book {
                        state Front {
                            let page: [u8; PAGE] = { async {} $($wait)*; depth.page() };
                            on Turn(0) => Front;
                            $(on Turn($more) if depth.0 == 1 => Front;
                              on Turn($more) if depth.0 == 2 => Back([0; PAGE]);
                              on Turn($more) if depth.0 == 3 => Back(move page);
                              on Turn($more) => Shut;)*
                            on Turn(99) => Back(move page);
                        }
                        state Back(page: [u8; PAGE]);
                        state Shut;
                    }
                    state Reader { $($other_region)* }
                }
            }
        }
        let mut depth = Depth(usize::MAX);
        let mut pages = finish(async { Pages::start(&mut depth) $($wait)* });
        depth.0 = usize::MAX;
        let top = finish(async {
            let top = here();
            pages.step(PagesEvent::Turn(0), &mut depth) $($wait)*;
            top
        });
        top - depth.0
    }};
}

fn finish<T>(future: impl Future<Output = T>) -> T {
    let std::task::Poll::Ready(value) = pin!(future).poll(&mut Context::from_waker(Waker::noop()))
    else {
        panic!("nothing here waits")
    };
    value
}

macro_rules! test {
    ($name:ident: $($form:tt)*) => {
        #[test]
        #[allow(unused_must_use, reason = "a synchronous machine doesn't await its block")]
        fn $name() {
            let few = depth!($($form)* 1);
            let many = depth!($($form)* 1 2 3 4 5 6 7 8);
            assert!(many < few + PAGE, "28 more transitions took {few} bytes to {many}");
        }
    };
}

test!(for_rules_that_fire_alone: [] [] []);
test!(for_rules_that_fire_together: [] [] [on Turn(_);]);
test!(in_an_async_machine: [async] [.await] []);
test!(in_the_regions_of_an_async_machine: [async] [.await] [on Turn(_);]);
