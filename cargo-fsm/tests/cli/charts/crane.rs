//! Sub-machines two deep, in which any action may fail, with and without a `catch` to take it.

use fsm_runtime::fsm;

use super::rig::Faults;

fsm! {
    #[allow(fsm::all)]
    pub machine Crane {
        context faults: Faults;
        error: ();
        events { Swap }

        state Careless {
            use hoist: Hoist;
            entry { faults.act()?; }
            exit { faults.act()?; }
            on Swap => Careful do faults.act()?;
        }
        state Careful {
            use hoist: Hoist;
            entry { faults.act()?; }
            exit { faults.act()?; }
            on Swap => Fleeing do faults.act()?;
            catch _ do {}
        }
        state Fleeing {
            use hoist: Hoist;
            entry { faults.act()?; }
            on Swap => Careless;
            catch _ => Careless;
        }
    }

    #[allow(fsm::all)]
    machine Hoist {
        context faults: Faults;
        error: ();

        entry { faults.act()?; }
        exit { faults.act()?; }

        state Up {
            use motor: Motor;
            entry { faults.act()?; }
            after 3s => Down do faults.act()?;
        }
        state Down { after 1s => Up; }
    }

    #[allow(fsm::all)]
    machine Motor {
        context faults: Faults;
        error: ();

        state Slow {
            entry { faults.act()?; }
            after 1s => Fast;
        }
        state Fast {
            exit { faults.act()?; }
            after 1s => Slow;
        }
    }
}
