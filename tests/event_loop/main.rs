//! `EventLoop`, on a mock timer and executor.

mod events;
mod guides;
mod sleeping;
mod stalls;
mod world;
