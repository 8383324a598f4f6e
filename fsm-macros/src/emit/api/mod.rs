//! What users see of a machine: its enums, methods and trait impls.

mod calls;
mod contexts;
mod derives;
mod event_enum;
mod event_loop;
mod hosted;
mod prelude;
mod queries;
mod saving;
mod saving_events;
mod state_enum;
mod stored_derives;
mod traits;

pub use self::calls::calls;
pub use self::derives::derives;
pub use self::event_enum::event_enums;
pub use self::hosted::{hidden_methods, sub_machine_traits};
pub use self::prelude::{prelude_traits, serve_alone};
pub use self::queries::queries;
pub use self::state_enum::state_enum;
pub use self::traits::runtime_traits;
