// Machines that between them make the macro write every kind of code. `surroundings.rs` includes them.

use crate::bench::{Bench, Duration, Found, Jam, Number, Part, finish};

crate::fsm! {
    #[derive(Debug, Clone, PartialEq, Eq, Hash, ::serde::Serialize, ::serde::Deserialize)]
    pub machine Lathe<'a, T: ?::core::marker::Sized, const LIMIT: Number>(pub spare: Number) {
        context bench: Bench;
        #[derive(::core::clone::Clone)]
        events<'e> { Load(Part), Mark { digit: &'e Number }, Stop, Resume, Echo }
        assert never active!(Cutting) && active!(Paused);
        guard is_busy = bench.notes > 0 && !active!(Paused);
        #[cfg(all(unix, not(unix)))]
        on Echo do missing();
        on Echo do bench.note(9);

        state Idle {
            on Load(part) if part.0 < LIMIT => Working(part.0) + Holding(part);
        }
        state Paused {
            on Resume => Working(0) + Holding(Part(5));
            after 1s => Off;
        }
        parallel state Working(pub size: Number) {
            let twice: Number = size * 2;
            entry { bench.note(*twice) }
            exit { *spare += 1; }
            on Stop => Paused;
            done => Paused do raise!(Echo);

            state Chuck {
                initial Released;
                state Holding(part: Part) {
                    after 1min => Released;
                    on Mark { digit } if is_busy => Cutting(move part) do bench.note(*digit);
                }
                state Cutting(pub part: Part) {
                    every Duration::from_millis(3) do bench.note(part.0);
                    when elapsed!() > Duration::from_millis(5)
                        && let Found::Digit(digit) = bench.last()
                        => Released do bench.note(digit + 1);
                }
                final state Released;
            }
            state Spindle {
                deep history Speed;
                after 1s => Speed;
                state Slow {
                    on Mark { digit } => random { 1 => Slow, *size => Fast }
                        do bench.note(digit + 1);
                }
                state Fast {
                    tick(dt) {
                        if dt.is_zero() {
                            return;
                        }
                        bench.note(7);
                    }
                    always if active!(Released) => Still;
                }
                final state Still;
            }
        }
        final state Off;
    }

    /// Its proof has rustc confirm that `digit` is a binding.
    pub machine Latch {
        context bench: Bench;
        events { Key(Number) }
        assert never active!(Armed) && active!(Open);
        parallel state Closed {
            state Alarm {
                state Armed { on Key(digit) => Quiet do bench.note(digit); }
                final state Quiet;
            }
            state Bolt {
                state Shot { on Key(_) => Open; }
                final state Open;
            }
        }
    }

    pub async machine Modem<T>(pub spare: Number) {
        context bench: Bench;
        events<T> { Dial, Send(T, Number), Noise { level: Number }, Hangup }
        internal events { Carrier(Number) }
        time: crate::Millis;
        error: Jam;
        timer guard_time;
        catch _ if remaining!(guard_time).is_none() => Offline do start!(guard_time, 1s + 5ms);
        timeout guard_time do *spare += 1;

        state Offline {
            defer Send(..) | Carrier(0);
            ignore Noise { level } if level > 0;
            on Dial do raise!(Carrier(1));
            on Carrier(speed) => Online(speed);
        }
        parallel state Online(speed: Number) {
            timer idle = 2s;
            entry { async { bench.try_note(*speed) }.await? }
            exit { bench.try_note(1)? }
            timeout idle => Offline do stop!(guard_time);
            on Hangup => Offline;

            state Sender {
                on Send(_, digit) do {
                    start!(idle);
                    bench.try_note(digit)?
                }
                catch Jam if active!(Listener) && *speed > 5 do *spare = 0;
            }
            state Listener {
                every? (*speed > 1).then_some(3ms) do bench.try_note(2)?;
                after? remaining!(idle) do bench.note(3);
                tick { bench.try_note(4)? }
                always if *spare > 9 do {
                    *spare = 0;
                    bench.try_note(5)?
                }
            }
        }
    }

    pub async machine Feeder {
        context bench: Bench;
        events { Feed(Number) }
        time: crate::Millis;
        error: Jam;
        initial Feeding(async { 1 }.await);

        state Feeding(first: Number) {
            let second: Number = async { first + 1 }.await;
            entry { bench.try_note(*second)? }
            on Feed(digit) => Feeding(digit) do async { bench.try_note(digit) }.await?;
            after 2ms => Empty;
        }
        final state Empty;
    }

    // Most of what is generated for a private machine goes unused, and rustc must not say so.
    #[derive(Clone, Copy)]
    machine Lamp {
        events { Flip }
        state Dark { on Flip => Lit; }
        state Lit { on Flip => Dark; }
    }
}

/// Runs the machines, and returns what they noted.
#[must_use]
pub fn run() -> Bench {
    let mut bench = Bench { notes: 0 };
    let mut lathe = Lathe::<'_, [Number], 5>::start(0, &mut bench);
    lathe.step(LatheEvent::Load(Part(1)), &mut bench);
    lathe.step(LatheEvent::Mark { digit: &3 }, &mut bench);
    lathe.tick(Duration::from_millis(4), &mut bench);
    lathe.tick(Duration::from_millis(4), &mut bench);
    if let ::core::result::Result::Ok(mut feeder) = finish(Feeder::start(&mut bench)) {
        let fed = finish(feeder.step(FeederEvent::Feed(5), &mut bench));
        bench.note(if fed.is_ok() { 8 } else { 0 });
    }
    Lamp::start().step(LampEvent::Flip);
    bench
}
