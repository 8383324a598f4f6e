//! The player's character: two cooldowns, and a buffered button.

use core::time::Duration;

use fsm_runtime::fsm;

use crate::geometry::Vec2;

pub const FULL_HEALTH: u32 = 100;

/// What the hero can sense and do.
pub trait Avatar {
    /// Where the stick is pushed: a vector no longer than 1.
    fn stick(&self) -> Vec2;
    /// The direction in which the stick was last pushed.
    fn facing(&self) -> Vec2;

    /// Moves for `dt`.
    fn walk(&mut self, velocity: Vec2, dt: Duration);
    /// While this is set, foes and bolts pass through.
    fn set_evading(&mut self, is_evading: bool);
    /// Cuts every foe in reach.
    fn swing(&mut self);
    /// Dazzles every foe.
    fn flash(&mut self);
}

fsm! {
    /// Obeys the controls.
    #[derive(Debug, Clone)]
    pub machine Hero {
        context hero: impl Avatar;
        #[derive(Debug, Clone, Copy, PartialEq)]
        events { Swing, Dash, Flash, Hurt(u32) }

        pub let health: u32 = FULL_HEALTH;

        timer dash_cooldown;
        timer flash_cooldown;
        /// Runs while a swing that came too early still counts.
        timer early_swing;

        on Swing do start!(early_swing, 150ms);
        on Dash if remaining!(dash_cooldown).is_none() => Dashing do start!(dash_cooldown, 1200ms);
        on Flash if remaining!(flash_cooldown).is_none() do {
            hero.flash();
            start!(flash_cooldown, 15s);
        }
        on Hurt(damage) do *health = health.saturating_sub(damage);
        always if *health == 0 => Dead;

        state Free {
            tick(dt) { hero.walk(hero.stick() * 12.0, dt) }
            always if remaining!(early_swing).is_some() => Swinging do stop!(early_swing);
        }
        /// Rooted to the spot, unless a dash cuts it short.
        state Swinging {
            entry { hero.swing() }
            after 360ms => Free;
        }
        state Dashing {
            let direction: Vec2 = hero.facing();
            entry { hero.set_evading(true) }
            exit { hero.set_evading(false) }
            tick(dt) { hero.walk(*direction * 32.0, dt) }
            after 280ms => Free;
        }
        final state Dead;
    }
}
