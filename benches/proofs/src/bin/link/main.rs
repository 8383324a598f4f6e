//! Links only if neither the pump nor a machine of the examples can panic or allocate.
//! It is never run.
//!
//! There is no allocator, and the panic handler calls a function that doesn't exist, so any path
//! to it that survives optimisation is an undefined symbol.
#![no_std]
#![no_main]
#![allow(dead_code, reason = "nothing is called, so no event is ever made")]

#[cfg(any(feature = "panics", feature = "allocates"))]
mod controls;
#[path = "../../../../../examples/drone/machine.rs"]
mod drone;
#[path = "../../../../../examples/enemies/machines/mod.rs"]
mod enemies;
#[path = "../../../../../examples/boss/machines/mod.rs"]
mod fight;
#[path = "../../../../../examples/flashlight/machine.rs"]
mod flashlight;
#[path = "../../../../../examples/shared/geometry.rs"]
mod geometry;
#[path = "../../../../../examples/mqtt/machine.rs"]
mod mqtt;
mod opaque;
#[path = "../../../../../examples/tank/machine.rs"]
mod tank;

use core::hint::black_box;

// If anything that the library depends on used `std`, its panic handler would clash with ours.
use fsm_proofs::pump::Pump;
use opaque::Opaque;

/// Keeps the code of these methods, for any state of the machine and any arguments.
macro_rules! keep {
    ($($machine:ty),*) => {$(
        black_box(<$machine>::start as fn(&mut Opaque) -> _);
        black_box(<$machine>::step as fn(&mut _, _, &mut Opaque) -> _);
        black_box(<$machine>::tick as fn(&mut _, _, &mut Opaque) -> _);
    )*};
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    keep!(flashlight::Flashlight, tank::Tank, enemies::player::Player);
    keep!(enemies::normal::Normal, enemies::shield::Shield);
    keep!(enemies::bomber::Bomber, enemies::brute::Brute);
    keep!(fight::boss::Boss, fight::minions::Hound, fight::minions::Archer, fight::minions::Wisp);
    black_box(fight::boss::Boss::next_timeout as fn(&_) -> _);
    // A drone takes its bounds, and has no events.
    black_box(drone::Drone::start as fn(_, _, &mut Opaque) -> _);
    black_box(drone::Drone::tick as fn(&mut _, _, &mut Opaque) -> _);
    black_box(mqtt::Client::<u32>::start as fn(_, &mut Opaque) -> _);
    black_box(mqtt::Client::<u32>::step as fn(&mut _, _, &mut Opaque) -> _);
    black_box(mqtt::Client::<u32>::tick as fn(&mut _, _, &mut Opaque) -> _);
    keep!(Pump);
    black_box(Pump::next_timeout as fn(&_) -> _);
    black_box(Pump::deferred as fn(&_) -> _);
    #[cfg(any(feature = "panics", feature = "allocates"))]
    keep!(controls::Control);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn a_machine_can_panic() -> !;
    }
    a_machine_can_panic()
}
