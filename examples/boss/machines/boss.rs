//! The boss. It picks attacks and strings them together; `attacks.rs` carries them out.

use core::time::Duration;

use fsm_runtime::fsm;

use super::attacks::{Charge, ChargeState, Frenzy, Ritual, RitualState, Smash, Volley};
use super::minions::Kind;
use super::{Blow, Fighter};

pub const FULL_HEALTH: u32 = 2400;

/// What the boss can do that its minions can't.
pub trait Master: Fighter {
    /// How many minions are alive.
    fn minions(&self) -> u8;
    fn summon(&mut self, kinds: &[Kind]);
}

/// All that a phase changes, but for which attacks it allows.
#[derive(Clone, Copy, Debug)]
struct Temper {
    /// The time between attacks.
    rest: Duration,
    windup: Duration,
    /// The bolts on each side of a fan.
    flanks: i8,
    pack: &'static [Kind],
}

fsm! {
    /// Grows quicker and learns new attacks as it is hurt.
    #[derive(Debug, Clone)]
    #[fsm(deferred = 2)]
    pub machine Boss {
        context boss: impl Master;
        events: Blow;
        internal events { Enraged }

        pub let health: u32 = FULL_HEALTH;

        assert never active!(Stunned) && active!(Roaring);
        assert never active!(Proud) && (active!(Summoning) || active!(Rampage));
        assert recoverable active!(Dead);
        /// A second flash doesn't prolong a stun.
        assert active!(Stunned) for at most 2s;
        /// Nothing hurts it while it roars. One attack can see it through two phases, and then it roars twice.
        assert active!(Roaring) for at most 3s;

        always if *health == 0 => Dead;

        parallel state Alive {
            let temper: Temper = Temper { rest: 1400ms, windup: 1200ms, flanks: 1, pack: &[] };

            /// How far the fight has come.
            state Phase {
                state Proud {
                    always if *health <= FULL_HEALTH * 2 / 3 => Angry do raise!(Enraged);
                }
                state Angry {
                    entry {
                        let pack = &[Kind::Hound, Kind::Archer];
                        *temper = Temper { rest: 1100ms, windup: 1s, flanks: 2, pack };
                    }
                    always if *health <= FULL_HEALTH / 3 => Desperate do raise!(Enraged);
                }
                state Desperate {
                    entry {
                        let pack = &[Kind::Wisp, Kind::Hound, Kind::Wisp];
                        *temper = Temper { rest: 800ms, windup: 850ms, flanks: 3, pack };
                    }
                }
            }

            /// What it is doing.
            state Brain {
                // Attacks and cooldowns stop where they are, and go on from there afterwards.
                pause while active!(Stunned);
                // A new phase waits for the attack, or the stun, to end.
                defer Enraged;

                /// The hero always gets the whole opening.
                assert active!(Dazed) for at least 2s;
                /// It roars once for each new phase.
                assert never *roars > 2;

                var roars: u8 = 0;

                timer slam_cooldown;
                timer rush_cooldown;
                timer barrage_cooldown;
                timer summon_cooldown;
                timer rampage_cooldown;

                guard may_slam = remaining!(slam_cooldown).is_none() && boss.hero_distance() < 8.0;
                guard may_rush = remaining!(rush_cooldown).is_none();
                guard may_shoot = remaining!(barrage_cooldown).is_none();
                guard may_summon = remaining!(summon_cooldown).is_none() && boss.minions() < 3;
                guard may_rampage = remaining!(rampage_cooldown).is_none();

                /// Walks at the hero, and weighs up its attacks. If none is ready, it walks on.
                state Stalking {
                    tick(dt) {
                        if boss.hero_distance() > 4.0 {
                            boss.walk(boss.hero_direction() * 5.0, dt);
                        }
                    }
                    on Enraged => Roaring do set!(roars, *roars + 1);
                    every temper.rest => choose {
                        14.0 - boss.hero_distance() if may_slam => Slam,
                        boss.hero_distance() * 0.6 if may_rush => Rush,
                        1.0 + boss.hero_distance() * 0.3 if may_shoot => Barrage,
                        8.0 - 3.0 * f32::from(boss.minions()) if may_summon && !active!(Proud)
                            => Summoning,
                        12.0 if may_rampage && active!(Desperate) => Rampage,
                    };
                }

                state Slam {
                    pub use smash: Smash(8.0, temper.windup, 20);
                    entry { start!(slam_cooldown, 5s) }
                    done => Stalking;
                }
                state Rush {
                    pub use charge: Charge(temper.windup, 900ms, 15);
                    entry { start!(rush_cooldown, 10s) }
                    done if charge.is_in(ChargeState::Crashed) => Dazed;
                    done => Stalking;
                }
                state Barrage {
                    pub use volley: Volley(3, temper.flanks);
                    entry { start!(barrage_cooldown, 9s) }
                    done => Stalking;
                }
                state Summoning {
                    pub use ritual: Ritual(5);
                    entry { start!(summon_cooldown, 15s) }
                    forward Cut(_);
                    done if ritual.is_in(RitualState::Broken) => Dazed;
                    done => Stalking do boss.summon(temper.pack);
                }
                state Rampage {
                    pub use frenzy: Frenzy(3);
                    entry { start!(rampage_cooldown, 20s) }
                    done => Dazed;
                }

                /// Open to attack.
                state Dazed { after 2s => Stalking; }
                /// Begins a phase. Nothing hurts it meanwhile.
                state Roaring {
                    entry { start!(summon_cooldown, 10s) }
                    after 1500ms => Stalking do boss.summon(temper.pack);
                }
            }

            /// What a blow does to it.
            state Body {
                guard is_open = active!(Stunned) || active!(Dazed);

                on Cut(damage) if is_open do *health = health.saturating_sub(damage * 2);
                on Cut(damage) if !active!(Roaring) do *health = health.saturating_sub(damage);

                state Steady { on Flash if !active!(Roaring) => Stunned; }
                state Stunned {
                    timer stun = 2s;
                    timeout stun => Steady;
                }
            }
        }

        final state Dead;
    }
}
