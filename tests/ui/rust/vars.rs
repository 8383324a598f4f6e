use fsm_runtime::fsm;

fn bump(count: &mut u8) {
    *count += 1;
}

fsm! {
    machine Counter {
        events { Lend, Wide }
        pub var count: u8 = 0;

        state Only {
            on Lend => Only do bump(count);
            on Wide do set!(count, 1_u16);
        }
    }
}

macro_rules! swap {
    ($a:ident, $b:ident) => {
        let _ = [&mut $a, &mut $b];
    };
}

fsm! {
    machine Swapper {
        events { Go }
        var a: u8 = 0;
        var b: u8 = 0;
        assert never *a == 2;
        state Only { on Go => Only do { set!(a, 0); swap!(a, b); set!(b, 2); } }
    }
}

fn main() {
    *Counter::start().count_mut() = 3;
}
