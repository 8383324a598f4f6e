//! What a workload and its contenders provide.
#![cfg_attr(feature = "firmware", allow(dead_code, reason = "firmware has no inputs to make"))]

/// A behaviour, and the inputs that exercise it.
pub trait Workload {
    /// What a machine acts on.
    type World;
    type Input: Copy;

    /// How many machines get each input.
    const MACHINES: usize = 1;
    /// How many inputs a run has: too many for a branch predictor to learn.
    const INPUTS: usize = 200_000;

    fn world(dice: &mut Dice) -> Self::World;
    fn inputs(dice: Dice) -> impl Iterator<Item = Self::Input>;
    /// Moves the world on before a machine gets `input`. Its instructions are not counted.
    fn prepare(_world: &mut Self::World, _input: &Self::Input) {}
    /// A digest of everything that was done to the world, in order.
    fn checksum(world: &Self::World) -> u32;
}

/// One implementation of a workload.
pub trait Contender<W: Workload>: Sized {
    /// The size of the machine, without any world that it has to own.
    const BYTES: usize = size_of::<Self>();

    fn begin(world: &mut W::World) -> Self;
    /// Always inlined, so that adapting to this trait costs no call even in a debug build.
    fn feed(&mut self, input: W::Input, world: &mut W::World);
    /// Hands the world back, for libraries that own their context.
    fn end(self, _world: &mut W::World) {}
}

/// A world that only records actions. Each costs two instructions, so dispatch dominates.
#[derive(Clone, Copy, Default)]
pub struct Log(pub u32);

impl Log {
    #[inline(always)]
    pub fn act(&mut self, action: u32) {
        self.0 = self.0.rotate_left(action).wrapping_add(action);
    }

    #[inline(always)]
    pub fn enter(&mut self, state: u32) {
        self.0 = self.0.rotate_left(state).wrapping_sub(state);
    }

    #[inline(always)]
    pub fn exit(&mut self, state: u32) {
        self.0 = self.0.rotate_left(state) ^ state;
    }
}

/// A world whose actions also have a value. Each costs three or four instructions.
#[derive(Default)]
pub struct Trace(u64);

impl Trace {
    #[inline(always)]
    pub fn act(&mut self, action: u8, value: u32) {
        self.0 = (self.0 ^ ((value as u64) << 8 | action as u64)).wrapping_mul(0x0100_0193);
    }

    pub fn checksum(&self) -> u32 {
        (self.0 ^ self.0 >> 32) as u32
    }
}

/// One input to a machine with timers: an event, or some milliseconds.
#[derive(Clone, Copy)]
pub enum Call<E> {
    Step(E),
    Tick(u32),
}

/// Runs a hand-written timer down. If it expires, `dt` is left with the time after that.
#[inline]
pub fn expires(timer: &mut u32, dt: &mut u32) -> bool {
    if *timer > *dt {
        *timer -= *dt;
        false
    } else {
        *dt -= *timer;
        true
    }
}

/// The unit that hand-written timers count in. It saturates after 136 years.
#[inline(always)]
pub fn nanoseconds(time: core::time::Duration) -> u64 {
    let seconds = if time.as_secs() > u32::MAX as u64 { u32::MAX as u64 } else { time.as_secs() };
    seconds * 1_000_000_000 + time.subsec_nanos() as u64
}

/// A seeded linear congruential generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.below(chances) == 0
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 16) as f32 / 65536.0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}
