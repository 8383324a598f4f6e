//! The manual's door.

fsm_runtime::fsm! {
    /// Shuts by itself.
    pub machine Door {
        events { Push }

        state Shut {
            on Push => Open;
        }
        state Open {
            after 5s => Shut;
        }
    }
}
