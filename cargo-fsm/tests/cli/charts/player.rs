//! A chart with one of everything that a diagram can show.

fsm_runtime::fsm! {
    /// Plays music, and remembers where it was.
    pub machine Player {
        context deck: Deck;
        events {
            /// The power button.
            Power,
            Play,
            Pause,
            Eject,
            Reset,
            Party,
            Volume(u8),
        }

        /// There is a disc in the tray.
        guard loaded = deck.discs > 0;

        /// It is silent while it is off.
        assert never active!(Off) && active!(Playing);

        on Eject => Gone;
        on Volume(level) do deck.volume = level;

        /// Draws no power.
        state Off {
            on Power => Resume;
            on Party => Playing + Bright;
        }
        state On {
            entry { deck.wake(deck.volume); }
            exit { deck.sleep(); }
            deep history Resume => Stopped;
            on Power => Off;
            on Reset => On;

            parallel state Running {
                state Transport {
                    state Stopped {
                        on Play if loaded => random { 3 => Playing, 1 => Shuffling };
                    }
                    state Shuffling {
                        always => Playing;
                    }
                    state Playing {
                        tick(dt) { deck.position += dt }
                        every 1s do deck.blink();
                        on Pause => Stopped;
                        when deck.position.as_secs() > 180 => Stopped;
                    }
                }
                state Display {
                    history Last;
                    on Pause => Last;
                    state Dim {
                        on Play => Bright;
                    }
                    state Bright {
                        after 5s => Dim;
                    }
                }
            }
        }
        final state Gone;
    }
}

#[derive(Default)]
pub struct Deck {
    pub discs: u8,
    volume: u8,
    position: std::time::Duration,
}

impl Deck {
    fn wake(&mut self, _volume: u8) {}
    fn sleep(&mut self) {}
    fn blink(&mut self) {}
}

impl fsm_runtime::Random for Deck {
    fn below(&mut self, _bound: u32) -> u32 {
        0
    }
}
