//! A chart with `catch`, named timers, and internal, ignored and deferred events.

use core::time::Duration;

#[derive(Default)]
pub struct Line {
    pub is_dead: bool,
    pub patience: Option<Duration>,
    pub sent: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub enum LineError {
    Dead,
    Busy,
}

impl Line {
    fn send(&mut self, byte: u8) -> Result<(), LineError> {
        match byte {
            _ if self.is_dead => return Err(LineError::Dead),
            b'#' => return Err(LineError::Busy),
            _ => self.sent.push(byte),
        }
        Ok(())
    }
}

fsm_runtime::fsm! {
    #[fsm(deferred = 2)]
    pub machine Modem {
        context line: Line;
        error: LineError;
        events { Dial, Carrier, Send(u8), Noise, HangUp }
        internal events {
            /// The <far> end is gone.
            Lost,
        }

        catch _ => Broken;

        state Idle {
            on Dial => Dialling;
            defer Send(_);
            ignore Noise;
        }
        state Dialling {
            entry { line.send(b'D')?; }
            after? line.patience => Idle;
            on Carrier => Online;
            defer Send(_);
        }
        state Online {
            /// Ends a silent call.
            timer silence = 30s;
            timer resend;

            on Send(byte) do {
                start!(silence);
                line.send(byte)?;
            }
            catch LineError::Busy do start!(resend, 1s);
            timeout resend do line.send(b'R')?;
            timeout silence do raise!(Lost);
            on HangUp | Lost => Idle;
        }
        state Broken {
            every? line.patience do raise!(Lost);
            on Lost => Idle;
        }
    }
}
