//! rustc's own errors point into the user's code, and name nothing that is generated.

use fsm_runtime::fsm;

struct Npc;

impl Npc {
    fn distance(&self) -> f32 {
        0.0
    }

    fn swing(&mut self) {}
}

// A machine for each, so that the errors come in this order.
fsm! {
    machine NamedGuard {
        context npc: Npc;
        guard near = npc.distance();
        state Calm { when near => reenter Calm; }
    }
    machine Guard {
        context npc: Npc;
        state Calm { when npc.distance() < 2 => reenter Calm; }
    }
    machine Action {
        context npc: Npc;
        state Calm { after 1s => Calm do npc.swng(); }
    }
    machine Argument {
        events { Noise { at: f32 } }
        on Noise { at } => Angry(at);
        state Calm;
        state Angry(rage: u8);
    }
    machine Field {
        let blows: u8 = 0;
        state Calm { after 1s => Calm do blows += 1; }
    }
    machine Initialiser {
        let blows: u8 = 0.0;
        final state Calm;
    }
    machine Time {
        context npc: Npc;
        state Calm { after npc.distance() => Calm; }
    }
    machine Pattern {
        events { Hit(u8) }
        state Calm { on Hit("hard") => Calm; }
    }
}

fn main() {}
