//! Every form that a context's type can take, called directly and through `Machine`.

use std::fmt::Write;

use fsm_runtime::{Machine, Outcome, Random, fsm};

use crate::support::ms;

trait Counter {
    fn count(&self) -> u32;
    fn add(&mut self, amount: u32) -> u32;
}

impl Counter for u32 {
    fn count(&self) -> u32 {
        *self
    }

    fn add(&mut self, amount: u32) -> u32 {
        *self += amount;
        *self
    }
}

impl Counter for [u32] {
    fn count(&self) -> u32 {
        self[0]
    }

    fn add(&mut self, amount: u32) -> u32 {
        self[0].add(amount)
    }
}

struct Borrowed<'a, 'b, C: ?Sized = u32>(&'a mut &'b mut C);

impl<C: Counter + ?Sized> Counter for Borrowed<'_, '_, C> {
    fn count(&self) -> u32 {
        self.0.count()
    }

    fn add(&mut self, amount: u32) -> u32 {
        self.0.add(amount)
    }
}

/// Tests a machine whose every kind of code uses a context of type `[…]`, lent as `$lent`.
macro_rules! context_form {
    ($test:ident, [$($head:tt)*], [$($type:tt)*], |$count:ident| $lent:expr) => {
        #[test]
        fn $test() {
            fsm! {
                machine $($head)* {
                    context counter: $($type)*;
                    events { Go }
                    guard started = counter.count() > 0;

                    state Idle {
                        entry { counter.add(1); }
                        exit { counter.add(10); }
                        on Go if started => Busy(counter.add(100)) do counter.add(1_000);
                    }
                    state Busy(given: u32) {
                        let made: u32 = counter.add(10_000);
                        after ms(counter.add(100_000).into()) => Idle;
                        when counter.count() < *given + *made => Idle;
                        tick { counter.add(1_000_000); }
                    }
                }
            }

            let (mut direct, mut generic) = (0_u32, 0_u32);
            let $count = &mut direct;
            let mut machine = Meter::start($lent);
            machine.step(MeterEvent::Go, $lent);
            machine.tick(ms(1), $lent);

            let $count = &mut generic;
            let mut machine = Meter::start($lent);
            Machine::step(&mut machine, MeterEvent::Go, $lent);
            Machine::tick(&mut machine, ms(1), $lent);
            assert_eq!((direct, generic), (1_111_111, 1_111_111));
        }
    };
}

context_form!(concrete, [Meter], [u32], |count| &mut *count);
context_form!(lifetimes, [Meter], [Borrowed<'_, '_>], |count| &mut Borrowed(&mut &mut *count));
context_form!(reference, [Meter], [&mut u32], |count| &mut &mut *count);
context_form!(slice, [Meter], [[u32]], |count| std::slice::from_mut(count));
context_form!(impl_trait, [Meter], [impl Counter], |count| &mut *count);
context_form!(impl_traits, [Meter], [impl Counter + Send + 'static], |count| &mut *count);
context_form!(impl_unsized, [Meter], [impl Counter + ?Sized], |count| std::slice::from_mut(count));
context_form!(impl_inside, [Meter], [Borrowed<'_, '_, impl Counter>], |count| &mut Borrowed(
    &mut &mut *count
));
context_form!(dyn_trait, [Meter], [dyn Counter], |count| count as &mut dyn Counter);
context_form!(dyn_traits, [Meter], [dyn Counter + Send], |count| count
    as &mut (dyn Counter + Send));
context_form!(dyn_with_lifetime, [Meter], [dyn Counter + '_], |count| count as &mut dyn Counter);
context_form!(parameter, [Meter<C: Counter>], [C], |count| &mut *count);
context_form!(unsized_parameter, [Meter<C> where C: Counter + ?Sized], [C], |count| {
    std::slice::from_mut(count)
});

#[test]
fn a_dyn_context_may_borrow() {
    fsm! {
        machine Greeter {
            context out: dyn Write;
            state Greeting { tick { out.write_str("hello").unwrap() } }
        }
    }

    let mut text = String::new();
    let mut greeter = Greeter::start(&mut &mut text);
    greeter.tick(ms(1), &mut &mut text);
    Machine::<dyn Write>::tick(&mut greeter, ms(1), &mut &mut text);
    assert_eq!(text, "hellohello");
}

#[test]
fn a_closure_is_a_context() {
    fsm! {
        machine Doubler {
            context map: impl FnMut(u32) -> u32;
            pub let value: u32 = map(1);
            state Working { tick { *value = map(*value) } }
        }
    }

    let mut doubler = Doubler::start(&mut |value| value * 2);
    doubler.tick(ms(1), &mut |value| value + 5);
    assert_eq!(*doubler.value(), 7);
}

#[test]
fn a_trait_object_draws_through_its_supertrait() {
    trait Brain: Random {}
    struct Last;
    impl Brain for Last {}
    impl Random for Last {
        fn below(&mut self, bound: u32) -> u32 {
            bound - 1
        }
    }
    fsm! {
        machine Coin {
            context brain: dyn Brain;
            state Spinning { after 1s => random { 1 => Heads, 1 => Tails }; }
            final state Heads;
            final state Tails;
        }
    }

    let mut coin = Coin::start(&mut Last);
    coin.tick(ms(1_000), &mut Last);
    assert_eq!(coin.state(), CoinState::Tails);
}

#[test]
fn without_a_context_no_method_takes_one() {
    fsm! {
        machine Switch {
            events { Flip }
            state Off { on Flip => On; }
            state On { after 1s => Off; }
        }
    }

    let mut switch = Switch::start();
    assert_eq!(switch.step(SwitchEvent::Flip), Outcome::Transitioned);
    assert_eq!(switch.tick(ms(1_000)), Outcome::Transitioned);
    assert_eq!(Machine::step(&mut switch, SwitchEvent::Flip, &mut "any"), Outcome::Transitioned);
}

#[test]
fn guards_get_a_shared_reference_and_other_code_an_exclusive_one() {
    fn kind<T>(_: &T) -> &'static str {
        std::any::type_name::<T>()
    }
    fsm! {
        machine Probe {
            context it: u8;
            pub let seen: Vec<&'static str> = vec![kind(&it)];

            state First {
                always if kind(&it) == "&u8" => Second(kind(&it)) do seen.push(kind(&it));
            }
            final state Second(argument: &'static str) {
                entry { seen.extend([*argument, kind(&it)]) }
            }
        }
    }

    assert_eq!(Probe::start(&mut 0).seen(), &["&mut u8"; 4]);
}
