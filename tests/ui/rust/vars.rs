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

fn main() {
    *Counter::start().count_mut() = 3;
}
