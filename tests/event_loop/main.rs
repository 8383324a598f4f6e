//! `EventLoop`, on a mock timer and executor.

mod events;
mod sleeping;
mod stalls;
mod world;
