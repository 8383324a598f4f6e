//! The drone's chart, and the part of the world that it is lent.

use bevy_ecs::prelude::*;
use fsm_runtime::fsm;

use crate::{Blast, Position};

const WALKING_SPEED: f32 = 2.0;
const CHASING_SPEED: f32 = 4.0;

/// One drone's view of the world, borrowed from a system's parameters for one call.
pub struct Body<'a, 'w> {
    /// `Mut`, so that only a drone that moves counts as `Changed`.
    pub position: Mut<'a, Position>,
    pub player: Option<Position>,
    pub blasts: &'a mut MessageWriter<'w, Blast>,
}

impl Body<'_, '_> {
    fn player_within(&self, range: f32) -> bool {
        self.player.is_some_and(|player| (player.0 - self.position.0).abs() < range)
    }

    fn approach(&mut self, goal: f32, stride: f32) {
        self.position.0 += (goal - self.position.0).clamp(-stride, stride);
    }
}

fsm! {
    /// Walks between two posts, then chases the player with a lit fuse.
    #[derive(Component, Debug)]
    pub machine Drone(post: f32, other_post: f32) {
        context body: Body<'_, '_>;
        events { Shot }

        on Shot => Exploded;

        state Patrol {
            when body.player_within(6.0) => Chase;

            state Walk {
                when body.position.0 == *post => Turn do core::mem::swap(post, other_post);
                tick(dt) { body.approach(*post, WALKING_SPEED * dt.as_secs_f32()) }
            }
            state Turn {
                after 400ms => Walk;
            }
        }
        state Chase {
            when body.player_within(0.5) => Exploded;
            after 5s => Exploded;
            tick(dt) {
                if let Some(player) = body.player {
                    body.approach(player.0, CHASING_SPEED * dt.as_secs_f32());
                }
            }
        }
        final state Exploded {
            entry { body.blasts.write(Blast { at: *body.position }) }
        }
    }
}
