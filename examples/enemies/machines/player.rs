//! Who is in control of the player's character: the player, or its momentum.

use fsm_runtime::fsm;

use crate::geometry::Vec2;

/// How fast it walks, in px/s.
pub const WALK_SPEED: f32 = 100.0;
/// How fast it dashes, in px/s.
pub const DASH_SPEED: f32 = 400.0;
/// How fast a punch throws it, in px/s.
pub const FLIGHT_SPEED: f32 = 300.0;
/// How quickly the floor slows it, in px/s².
pub const FRICTION: f32 = 750.0;

/// What the player's character can sense and do.
pub trait Avatar {
    /// Where the stick is pushed: a vector no longer than 1.
    fn stick(&self) -> Vec2;
    /// The direction in which the player aims.
    fn aim(&self) -> Vec2;
    /// Whether it is carrying its weapons.
    fn is_armed(&self) -> bool;

    /// Keeps moving at `velocity` px/s.
    fn set_velocity(&mut self, velocity: Vec2);
    /// Fires a bullet.
    fn shoot(&mut self, direction: Vec2);
    /// Casts a bolt of lightning.
    fn cast_lightning(&mut self, direction: Vec2);
    /// Leaves its weapons on the floor, to be picked up again.
    fn drop_weapons(&mut self);
}

fsm! {
    /// Obeys the controls, except while dashing or punched.
    #[derive(Debug, Clone)]
    pub machine Player {
        context avatar: impl Avatar;
        #[derive(Debug, Clone, Copy)]
        events {
            /// The dash button was pressed.
            Dash,
            /// The gun's trigger was pulled.
            Shoot,
            /// The lightning button was pressed.
            Cast,
            /// A Brute's punch has landed.
            Punch {
                /// The way the Brute faces.
                direction: Vec2,
            },
        }

        /// It has not dropped its weapons, or has picked them up again.
        guard armed = avatar.is_armed();

        on Punch { direction } => Punched(direction) do avatar.drop_weapons();

        /// Full control. No other state reads the stick or the buttons.
        state Normal {
            tick { avatar.set_velocity(avatar.stick() * WALK_SPEED) }
            on Dash => Dashing;
            on Shoot if armed do avatar.shoot(avatar.aim());
            on Cast if armed do avatar.cast_lightning(avatar.aim());
        }

        /// A short burst of speed, the way the player was aiming.
        state Dashing {
            entry { avatar.set_velocity(avatar.aim() * DASH_SPEED) }
            after 0.2s => Normal;
        }

        /// Thrown in `direction`.
        state Punched(direction: Vec2) {
            /// Through the air, at full speed.
            state Flying {
                entry { avatar.set_velocity(*direction * FLIGHT_SPEED) }
                after 0.3s => Sliding;
            }
            /// Along the floor, slowing to a stop.
            state Sliding {
                let speed: f32 = FLIGHT_SPEED;
                tick(dt) {
                    *speed = (*speed - FRICTION * dt.as_secs_f32()).max(0.0);
                    avatar.set_velocity(*direction * *speed);
                }
                when *speed <= 0.0 => Normal;
            }
        }
    }
}
