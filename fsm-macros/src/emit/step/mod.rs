//! One step: picking rules by the program's trees, and firing them by its operations.

mod alone;
mod enabled;
mod gather;
mod operations;
mod peek;
mod pick;
mod prepare;
mod recovery;
mod routines;
mod split;
mod write;

pub use self::operations::Operations;
pub use self::peek::picked;
pub use self::pick::Picker;
pub use self::prepare::Builder;
pub use self::split::Arm;
