//! A chart with regions, any of whose actions can be made to fail.

/// Counts the actions, and fails those whose numbers it has.
pub struct Faults {
    pub count: usize,
    pub failing: [usize; 2],
}

impl Faults {
    pub fn act(&mut self) -> Result<u8, ()> {
        self.count += 1;
        if self.failing.contains(&self.count) { Err(()) } else { Ok(0) }
    }
}

fsm_runtime::fsm! {
    pub machine Rig {
        context faults: Faults;
        error: ();
        events { Go, Load }
        catch _ => Fault;

        parallel state Running {
            entry { faults.act()?; }
            exit { faults.act()?; }
            state Arm {
                catch _ do {}
                state Low {
                    exit { faults.act()?; }
                    on Go => High(faults.act()?);
                    defer Load;
                }
                state High(height: u8) {
                    entry { faults.act()?; }
                    on Load => Low;
                }
            }
            state Belt {
                timer lap = 1s;
                timeout lap do {
                    start!(lap);
                    faults.act()?;
                }
                state Slow { on Go => Fast do { faults.act()?; } }
                state Fast {
                    tick { faults.act()?; }
                    after 1500ms => Fault;
                }
            }
        }
        state Fault {
            entry { faults.act()?; }
            on Go => Running;
        }
    }
}
