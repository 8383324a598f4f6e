//! Attacks that any foe can use. None knows who uses it, or that it can be paused.

use core::time::Duration;

use fsm_runtime::fsm;

use super::{Blow, Fighter, Zone};
use crate::geometry::Vec2;

/// In m/s.
pub const CHARGE_SPEED: f32 = 30.0;

fsm! {
    /// Marks the ground around it, and then hits whoever is still there.
    #[derive(Debug, Clone)]
    pub machine Smash(radius: f32, windup: Duration, damage: u32) {
        context foe: impl Fighter;

        let zone: Zone = Zone { from: foe.position(), to: foe.position(), radius: *radius };

        state Windup {
            entry { foe.warn(Some(*zone)) }
            // This also runs if the host is left, so a foe that dies leaves no mark behind.
            exit { foe.warn(None) }
            after *windup => Recovery do foe.strike(*zone, *damage);
        }
        state Recovery { after 600ms => Over; }
        final state Over;
    }

    /// Marks a lane toward the hero, and runs down it. The final state says how that went.
    #[derive(Debug, Clone)]
    pub machine Charge(windup: Duration, run: Duration, damage: u32) {
        context foe: impl Fighter;

        let direction: Vec2 = foe.hero_direction();

        state Committed {
            entry {
                let from = foe.position();
                let to = from + *direction * CHARGE_SPEED * run.as_secs_f32();
                foe.warn(Some(Zone { from, to, radius: foe.radius() }));
            }
            exit { foe.warn(None) }

            state Windup { after *windup => Running; }
            state Running {
                tick(dt) { foe.walk(*direction * CHARGE_SPEED, dt) }
                when foe.touches_hero() => Landed do foe.ram(*damage);
                when foe.faces_wall(*direction) => Crashed;
                after *run => Missed;
            }
        }
        final state Landed;
        final state Crashed;
        final state Missed;
    }

    /// Fires fans of bolts: one at the hero, and `flanks` more on each side.
    #[derive(Debug, Clone)]
    pub machine Volley(fans: u8, flanks: i8) {
        context foe: impl Fighter;

        state Firing {
            always if *fans == 0 => Over;
            every 600ms do {
                for place in -*flanks..=*flanks {
                    foe.shoot(f32::from(place) * 24.0);
                }
                *fans -= 1;
            }
        }
        final state Over;
    }

    /// A chant that enough cuts will break.
    #[derive(Debug, Clone)]
    pub machine Ritual(poise: u8) {
        events: Blow;

        state Chanting {
            on Cut(_) if *poise > 1 do *poise -= 1;
            on Cut(_) => Broken;
            after 2s => Complete;
        }
        final state Complete;
        final state Broken;
    }

    /// A combo of other attacks: a charge and a smash, several times over.
    #[derive(Debug, Clone)]
    pub machine Frenzy(rounds: u8) {
        context foe: impl Fighter;

        state Lunge {
            use charge: Charge(650ms, 500ms, 10);
            done => Stomp;
        }
        state Stomp {
            use smash: Smash(6.0, 700ms, 15);
            done if *rounds > 1 => Lunge do *rounds -= 1;
            done => Over;
        }
        final state Over;
    }
}
