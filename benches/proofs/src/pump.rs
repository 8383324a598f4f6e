//! Firmware: `catch`, named and optional timers, unit literals, internal, ignored and deferred
//! events, and `cfg`. Every kind of code that can fail does.

use fsm_runtime::{Millis, Random, fsm};

pub enum BusError {
    Busy,
    Nack(u8),
}

pub trait Board: Random {
    fn limit(&self) -> Option<Millis>;
    fn is_dry(&self) -> bool;
    fn set_valve(&mut self, is_open: bool) -> Result<(), BusError>;
    fn pressure(&mut self) -> Result<u32, BusError>;
    fn show(&mut self, time: Option<Millis>) -> Result<(), BusError>;
}

fsm! {
    #[fsm(deferred = 5)]
    #[allow(fsm::endless_loop, reason = "too many configurations to search, and it is never run")]
    pub machine Pump {
        context board: impl Board;
        time: Millis;
        error: BusError;
        events { Dose(u32), Flush { seconds: u8 }, Feed, Reset, Retire, #[cfg(any())] Dump }
        internal events { Dosed, Pressure(u32) }

        pub let missed: u32 = 0;
        timer watchdog = 1min;

        assert never active!(Dosing) && active!(Fault);

        catch BusError::Busy if *missed < 3 do *missed = missed.saturating_add(1);
        catch error => Fault(error) do board.set_valve(false)?;
        on Feed do start!(watchdog);
        timeout watchdog => Fault(BusError::Busy);
        on Retire => Retired;
        defer Dose(_) | Flush { .. };
        #[cfg(any())]
        on Dump => Retired;

        parallel state Working {
            state Valve {
                state Idle {
                    ignore Dose(0);
                    defer Dose(_) if board.is_dry();
                    on Dose(amount) => Dosing(10ms * amount / board.pressure()?);
                    on Flush { seconds } => Dosing(1s * u32::from(seconds) + 250ms);
                }
                state Dosing(span: Millis) {
                    let before: u32 = board.pressure()?;
                    timer dose = *span - 5ms;
                    timer grace;

                    entry { board.set_valve(true)? }
                    exit { board.set_valve(false)? }
                    tick { board.show(remaining!(dose))? }
                    catch BusError::Nack(0) do start!(grace, 100ms);
                    on Pressure(now) if now > *before do stop!(grace);
                    timeout dose => Idle do raise!(Dosed);
                    timeout grace if elapsed!() > 2s => Idle;
                    after? board.limit() => Idle do board.show(None)?;
                    when board.is_dry() => Idle;
                }
            }
            state Gauge {
                done => Sampling;

                state Sampling {
                    every? board.limit() do raise!(Pressure(board.pressure()?));
                    every refresh_period(active!(Dosing)) do board.show(remaining!(watchdog))?;
                    on Dosed => random { u32::from(active!(Dosing)) => Checked, 1 => Sampling };
                    always if board.is_dry() && active!(Dosing) => Resting do board.show(None)?;
                }
                state Resting {
                    after 1s => Sampling;
                }
                final state Checked {
                    entry { board.show(None)? }
                }
            }
        }
        state Fault(pub cause: BusError) {
            entry { stop!(watchdog) }
            ignore Feed;
            on Reset => Working do start!(watchdog);
        }
        final state Retired;
    }
}

fn refresh_period(is_dosing: bool) -> Millis {
    Millis(if is_dosing { 50 } else { 500 })
}
