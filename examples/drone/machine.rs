//! A self-destructing robot from a platform game. Distances are in metres.

use fsm_runtime::fsm;

/// How fast it patrols, in m/s.
pub const WALK_SPEED: f32 = 2.0;
/// How fast it chases, in m/s.
pub const CHASE_SPEED: f32 = 3.0;
/// How far its blast reaches.
pub const BLAST_RADIUS: f32 = 3.0;
/// The health that the blast takes from a player who is near but not touching.
pub const BLAST_DAMAGE: u8 = 40;
/// The distance at which the explosion fades to silence.
pub const EARSHOT: f32 = 40.0;

/// What a drone can sense and do.
pub trait Body {
    /// Its place along the ledge, growing to the right.
    fn x(&self) -> f32;
    /// Whether it faces right.
    fn faces_right(&self) -> bool;
    /// The player's place along the ledge.
    fn player_x(&self) -> f32;
    /// The distance to the player, height included.
    fn player_distance(&self) -> f32;

    /// Keeps moving the way it faces, at `speed` m/s.
    fn set_speed(&mut self, speed: f32);
    /// Faces the other way.
    fn turn_round(&mut self);
    /// Shows the burning fuse.
    fn light_fuse(&mut self);
    /// Takes `damage` from the player's health.
    fn hurt_player(&mut self, damage: u8);
    /// Takes all of the player's health.
    fn kill_player(&mut self);
    /// Shows a blast where it stands.
    fn spawn_blast(&mut self);
    /// Plays the explosion's sound, at a `volume` from 0 to 1.
    fn play_explosion(&mut self, volume: f32);
    /// Takes the drone out of the level.
    fn remove(&mut self);
}

fsm! {
    /// Patrols from `left` to `right`, then chases the player with a lit fuse.
    #[derive(Debug, Clone)]
    pub machine Drone(left: f32, right: f32) {
        context body: impl Body;

        /// The player is close enough to notice.
        guard player_near = body.player_distance() < 6.0;
        /// It has run into the player.
        guard touching_player = body.player_distance() < 0.5;
        /// It is past a bound, and facing outward.
        guard past_bound = (body.faces_right() && body.x() > *right)
            || (!body.faces_right() && body.x() < *left);

        /// Has not noticed the player.
        state Patrol {
            when player_near => Chase;

            /// Walks straight ahead, and stops for whatever comes next.
            state Move {
                entry { body.set_speed(WALK_SPEED) }
                exit { body.set_speed(0.0) }
                when past_bound => Turn;
            }
            /// Turns on the spot.
            state Turn {
                after 400ms => Move do body.turn_round();
            }
        }

        /// Follows the player either way. Nothing leads back here, so the fuse is never reset.
        state Chase {
            entry {
                body.light_fuse();
                body.set_speed(CHASE_SPEED);
            }
            tick {
                if body.faces_right() != (body.player_x() > body.x()) {
                    body.turn_round();
                }
            }
            /// `always` is asked before timers are, so contact kills even as the fuse ends.
            always if touching_player => Explode do body.kill_player();
            after 5s => Explode do {
                if body.player_distance() < BLAST_RADIUS {
                    body.hurt_player(BLAST_DAMAGE);
                }
            }
        }

        /// Ends the machine, so it can only happen once.
        final state Explode {
            entry {
                body.spawn_blast();
                body.play_explosion((1.0 - body.player_distance() / EARSHOT).max(0.0));
                body.remove();
            }
        }
    }
}
