//! The parser goes on after each slip, and none of them causes a second error.

use fsm_runtime::fsm;

struct Lamp {
    level: u8,
}

fsm! {
    machine Dimmer {
        context: Lamp;
        events { Click; Turn(u8) }

        state Off {
            on Click -> On(5);
            on Turn(level) level > 0 => On(level);
        }
        state On(level: u8) {
            on entry { lamp.level = *level }
            on Click => Off
            every 1s lamp.level -= 1;
            after 30 min => Off;
        }
    }
}

fn main() {
    let mut lamp = Lamp { level: 0 };
    let mut dimmer = Dimmer::start(&mut lamp);
    dimmer.step(DimmerEvent::Turn(3), &mut lamp);
}
