//! `EventLoop`, on a mock timer and executor.

mod counters;
mod events;
mod guides;
mod protocols;
mod sleeping;
mod stalls;
mod sub_machines;
mod unsettled;
mod world;
