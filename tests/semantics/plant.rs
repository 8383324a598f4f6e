//! A chart that uses every kind of state and rule, for the property tests.
//!
//! Each state has an `entry` and an `exit` that pass the points `in:State` and `out:State`.

use crate::rig::in_every_form;

/// The children of these are all active together.
pub const PARALLEL: [&str; 2] = ["Running", "Pumps"];

/// Each of these holds one lease.
pub const LEASING: [&str; 4] = ["Running", "Filling", "Holding", "Draining"];

macro_rules! chart {
    ([$($words:tt)*] [$($header:tt)*] $at:ident [$($then:tt)*]) => {
        fsm! {
            #[derive(Clone, Debug, PartialEq)]
            pub $($words)* machine Chart {
                context site: Site;
                events: Signal;
                time: Millis;
                $($header)*
                every 13ms do { site.level = (site.level + 1) % 4; site.$at("do:level")$($then)* }
                on Halt => Stopped;

                state Stopped {
                    entry { site.$at("in:Stopped")$($then)* } exit { site.$at("out:Stopped")$($then)* }
                    on Go => Running;
                    on Back => Everything;
                    on Next => random { 1 => Stage, site.level => Fast + Warm };
                    after 20ms => Everything;
                }
                parallel state Running {
                    entry { site.$at("in:Running")$($then)* } exit { site.$at("out:Running")$($then)* }
                    let power: Rc<()> = { site.$at("let:power")$($then)*; site.lease.clone() };
                    deep history Everything;
                    on Back => reenter Everything;
                    after 90ms if site.level > 1 => Stopped;
                    tick { if site.polls { site.$at("tick:Running")$($then)*; raise!(Echo) } }

                    state Tank {
                        entry { site.$at("in:Tank")$($then)* } exit { site.$at("out:Tank")$($then)* }
                        history Stage;
                        done if site.level == 0 => Stopped;
                        done => Filling do raise!(Echo);

                        state Filling {
                            entry { site.$at("in:Filling")$($then)* } exit { site.$at("out:Filling")$($then)* }
                            let valve: Rc<()> = { site.$at("let:valve")$($then)*; site.lease.clone() };
                            on Load(amount) if amount > 0 => Holding do site.level = amount;
                            after { site.plain("timer:Filling"); Millis(5 + site.level) } => Holding;
                        }
                        state Holding {
                            entry { site.$at("in:Holding")$($then)* } exit { site.$at("out:Holding")$($then)* }
                            let lid: Rc<()> = site.lease.clone();
                            on Next => Draining do site.$at("do:drain")$($then)*;
                            when site.polls && site.level == 2 => Filling;
                            every 4ms if elapsed!() >= Millis(12) => Draining;
                        }
                        state Draining {
                            entry { site.$at("in:Draining")$($then)* } exit { site.$at("out:Draining")$($then)* }
                            let hose: Rc<()> = { site.$at("let:hose")$($then)*; site.lease.clone() };
                            always if site.level == 3 && active!(Fast) => Empty;
                            on Go => Stopped;
                            after 9ms => Empty;
                        }
                        final state Empty {
                            entry { site.$at("in:Empty")$($then)* } exit { site.$at("out:Empty")$($then)* }
                        }
                    }
                    state Works {
                        entry { site.$at("in:Works")$($then)* } exit { site.$at("out:Works")$($then)* }

                        parallel state Pumps {
                            entry { site.$at("in:Pumps")$($then)* } exit { site.$at("out:Pumps")$($then)* }
                            done => Resting do site.$at("do:rest")$($then)*;

                            state Motor {
                                entry { site.$at("in:Motor")$($then)* } exit { site.$at("out:Motor")$($then)* }
                                state Slow {
                                    entry { site.$at("in:Slow")$($then)* } exit { site.$at("out:Slow")$($then)* }
                                    on Next | Echo => Fast;
                                    when site.polls && site.level == 2 => Fast;
                                }
                                state Fast {
                                    entry { site.$at("in:Fast")$($then)* } exit { site.$at("out:Fast")$($then)* }
                                    on Go => Resting;
                                    every { site.plain("timer:Fast"); Millis(3 + site.level) }
                                        => random { 2 => Slow, 1 => Still };
                                }
                                final state Still {
                                    entry { site.$at("in:Still")$($then)* } exit { site.$at("out:Still")$($then)* }
                                }
                            }
                            state Heater {
                                entry { site.$at("in:Heater")$($then)* } exit { site.$at("out:Heater")$($then)* }
                                state Cold {
                                    entry { site.$at("in:Cold")$($then)* } exit { site.$at("out:Cold")$($then)* }
                                    on Load(amount) => Warm do { raise!(Next); site.level = amount }
                                    on Go => reenter Holding;
                                }
                                state Warm {
                                    entry { site.$at("in:Warm")$($then)* } exit { site.$at("out:Warm")$($then)* }
                                    after 2ms do site.$at("do:warm")$($then)*;
                                    after 7ms => Hot;
                                }
                                final state Hot {
                                    entry { site.$at("in:Hot")$($then)* } exit { site.$at("out:Hot")$($then)* }
                                }
                            }
                        }
                        state Resting {
                            entry { site.$at("in:Resting")$($then)* } exit { site.$at("out:Resting")$($then)* }
                            after 0ms if site.level == 1 => Pumps;
                            after 11ms => Fast + Warm;
                        }
                    }
                }
            }
        }
    };
}

in_every_form!(chart);
