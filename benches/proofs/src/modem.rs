//! Data and faults: generics, borrowed events, `move`, errors and `async`.

use core::time::Duration;

use fsm_runtime::fsm;

pub struct Dropped;

pub trait Line {
    type Call;

    fn dial(&mut self) -> impl Future<Output = Result<Self::Call, Dropped>>;
    fn send(&mut self, call: &mut Self::Call, bytes: &[u8]) -> Result<(), Dropped>;
}

fsm! {
    pub async machine Modem<L> where L: Line {
        context line: L;
        error: Dropped;
        events<'a> { Dial, Carrier, Send(&'a [u8]), HangUp }

        state Idle {
            on Dial => Ringing(line.dial().await?);
        }
        state Ringing(call: L::Call) {
            on Carrier => Online(move call);
            after Duration::from_secs(30) => Idle;
        }
        state Online(call: L::Call) {
            on Send([]) | HangUp => Idle;
            on Send(bytes) do line.send(call, bytes)?;
        }
    }
}
