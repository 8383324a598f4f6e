use fsm_runtime::fsm;

fsm! {
    machine Part {
        events { Go }
        state Going { on Go => Gone; }
        final state Gone;
    }
}

fsm! {
    machine Snake {
        state Eating { use tail: Snake; done => Eating; }
    }

    machine NotAsync {
        state Host { use async part: Part; done => Host; }
    }

    machine Crowded {
        state Host { use one: Part; use two: Part; done => Host; }
    }

    machine Parent {
        state Host { use part: Part; state Child { after 1s => Child; } }
    }

    machine Elsewhere {
        context world: [u8; 2];
        state Host { use part: Part with world[1 + 1]; done => Host; }
    }

    machine Early {
        state Host { use part: Part; entry { send!(part, PartEvent::Go); } done => Host; }
    }

    machine Hostless {
        events: PartEvent;
        state Alone { forward _; after 1s => Alone; }
    }

    machine Importing {
        use core::mem;
        state Alone { after 1s => Alone; }
    }

    machine OnData {
        context is_stunned: bool;
        state Brain { pause while *is_stunned; after 1s => Brain; }
    }

    machine Deaf {
        timer alarm = 1s;
        parallel state Both {
            state Ear { pause while active!(Asleep); timeout alarm do (); }
            state Head {
                state Awake { after 1s => Asleep; }
                state Asleep { after 1s => Awake; }
            }
        }
    }
}

fn main() {}
