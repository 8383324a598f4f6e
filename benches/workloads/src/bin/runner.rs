//! The program that the harness runs under callgrind and times.

fn main() {
    fsm_workloads::runner::main();
}
