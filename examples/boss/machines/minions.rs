//! Three minions. Each uses one of the boss's attacks, with smaller numbers.

use fsm_runtime::fsm;

use super::attacks::{Charge, Smash, Volley};
use super::{Blow, Fighter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Hound,
    Archer,
    Wisp,
}

fsm! {
    /// Runs up and pounces. It takes two cuts.
    #[derive(Debug, Clone)]
    pub machine Hound {
        context hound: impl Fighter;
        events: Blow;

        var is_wounded: bool = false;
        assert never active!(Dead) && !*is_wounded;

        on Cut(_) if *is_wounded => Dead;
        on Cut(_) do set!(is_wounded, true);
        // Unlike the boss, it forgets its attack.
        on Flash => Panting;

        state Chasing {
            tick(dt) { hound.walk(hound.hero_direction() * 8.0, dt) }
            when hound.hero_distance() < 8.0 => Pouncing;
        }
        state Pouncing {
            use charge: Charge(800ms, 350ms, 6);
            done => Panting;
        }
        state Panting { after 2s => Chasing; }
        final state Dead;
    }

    /// Keeps its distance, and shoots.
    #[derive(Debug, Clone)]
    pub machine Archer {
        context archer: impl Fighter;
        events: Blow;

        on Cut(_) => Dead;

        state Retreating {
            tick(dt) {
                if archer.hero_distance() < 18.0 {
                    archer.walk(archer.hero_direction() * -5.0, dt);
                }
            }
            after 2500ms => Shooting;
        }
        state Shooting {
            use volley: Volley(2, 0);
            done => Retreating;
        }
        final state Dead;
    }

    /// Drifts up to the hero, and bursts.
    #[derive(Debug, Clone)]
    pub machine Wisp {
        context wisp: impl Fighter;
        events: Blow;

        on _ => Dead;

        state Drifting {
            tick(dt) { wisp.walk(wisp.hero_direction() * 6.0, dt) }
            when wisp.hero_distance() < 5.0 => Bursting;
        }
        state Bursting {
            use smash: Smash(6.0, 1s, 10);
            done => Dead;
        }
        final state Dead;
    }
}
