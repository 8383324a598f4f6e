//! A guard only reads, and rustc offers no mend that would break the chart.

use fsm_runtime::fsm;

struct Radio;

impl Radio {
    fn poll(&mut self) -> bool {
        true
    }
}

fsm! {
    machine Listener {
        context radio: Radio;
        events { Check, Recheck }
        let own: Radio = Radio;
        guard has_news = radio.poll();

        state Waiting {
            let spare: Radio = Radio;
            on Check if has_news => Heard;
            on Recheck if radio.poll() => Heard;
            after 1s if own.poll() => Heard;
            when spare.poll() => Heard;
            when let true = radio.poll() => Heard;
        }
        final state Heard;
    }
}

fn main() {}
