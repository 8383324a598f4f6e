use fsm_runtime::fsm;

struct Panel {
    name: Option<String>,
    total: usize,
}

enum Button {
    Press,
}

fsm! {
    machine SharesAnEvent {
        context panel: Panel;
        events { Set(usize) }
        parallel state Both {
            after 1s => reenter Both;
            state Left { on Set(n) do panel.total = n; }
            state Right { on Set(n) do panel.total += n; }
        }
    }
}

fsm! {
    machine KeepsABorrow {
        context panel: Panel;
        state Idle { when let Some(name) = &panel.name => Busy do panel.total = name.len(); }
        state Busy { after 1s => Idle; }
    }
}

fsm! {
    machine MisspellsAVariant {
        events: Button;
        state Idle { on Pres => Idle; }
    }
}

fsm! {
    machine ForgetsMove(first: String) {
        initial Idle(first.clone());
        state Idle(text: String) { after 1s => Idle(text); }
    }
}

fn print(machine: SharesAnEvent, event: SharesAnEventEvent) {
    println!("{machine:?} {event:?}");
}

fn main() {}
