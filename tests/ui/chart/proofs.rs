use fsm_runtime::fsm;

fsm! {
    machine Heater {
        context has_gas: bool;
        events { Demand, NoFlame }
        var tries: u8 = 0;

        assert never *tries > 1;
        assert active!(Burning) for at most 30min;

        state Purging { after 10s => Ready; }
        state Ready { on Demand if *has_gas && *tries <= 1 => Burning do set!(tries, *tries + 1); }
        state Burning { on NoFlame => Purging; on Demand => Burning; after 30min => Purging; }
    }
}

fsm! {
    machine Slips {
        events { Go, Size(u8) }
        var level: f32 = 0.0;
        var count: u8 = 0;

        assert active!(Only) for at most LIMIT;

        state Only {
            on Go => Only do *count += 1;
            on Size(count) => Only;
        }
    }
}

fn main() {}
