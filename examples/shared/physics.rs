//! A small 2D world: round bodies, obstacles, lines of sight and shots.

use super::FRAME;
use super::geometry::Vec2;

pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

// These need `std`, which is why they are not in `geometry`.
impl Vec2 {
    pub fn from_degrees(angle: f32) -> Self {
        let (y, x) = angle.to_radians().sin_cos();
        Self { x, y }
    }

    pub fn degrees(self) -> f32 {
        self.y.atan2(self.x).to_degrees()
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn distance_to(self, point: Self) -> f32 {
        (point - self).length()
    }

    /// A vector of length 1, even if the two points are the same.
    pub fn direction_to(self, point: Self) -> Self {
        let distance = self.distance_to(point);
        if distance > 0.0 { (point - self) * distance.recip() } else { vec2(1.0, 0.0) }
    }
}

/// The shortest turn from one heading to another, from -180° to 180°.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// The shape of everything in the world.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub centre: Vec2,
    pub radius: f32,
}

impl Disc {
    pub fn overlaps(self, other: Self) -> bool {
        self.centre.distance_to(other.centre) < self.radius + other.radius
    }

    /// How far the line from `from` to `to` gets before it meets this disc.
    fn met_by(self, from: Vec2, to: Vec2) -> Option<f32> {
        let offset = self.centre - from;
        if offset.length() < self.radius {
            return Some(0.0);
        }
        let along = offset.dot(from.direction_to(to));
        // A line that misses gives NaN here, which no range contains.
        let entry = along - (self.radius.powi(2) - offset.dot(offset) + along.powi(2)).sqrt();
        (0.0..=from.distance_to(to)).contains(&entry).then_some(entry)
    }
}

/// The first of `things` on the line from `from` to `to`, and the point where the line meets it.
pub fn first_on_line<T>(
    from: Vec2,
    to: Vec2,
    things: impl IntoIterator<Item = (T, Disc)>,
) -> Option<(T, Vec2)> {
    let met = things.into_iter().filter_map(|(thing, disc)| Some((thing, disc.met_by(from, to)?)));
    let (thing, distance) = met.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((thing, from + from.direction_to(to) * distance))
}

/// Something that blocks sight, shots and movement.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub disc: Disc,
    pub destructible: bool,
}

impl Obstacle {
    pub const fn rock(centre: Vec2, radius: f32) -> Self {
        Self { disc: Disc { centre, radius }, destructible: false }
    }

    pub const fn shed(centre: Vec2, radius: f32) -> Self {
        Self { disc: Disc { centre, radius }, destructible: true }
    }

    pub fn blocks(&self, from: Vec2, to: Vec2) -> bool {
        self.disc.met_by(from, to).is_some()
    }
}

/// Moves `body` by `step`, sliding it round the obstacles that it runs into.
pub fn slide(body: &mut Disc, step: Vec2, obstacles: &[Obstacle]) {
    body.centre = body.centre + step;
    for Obstacle { disc, .. } in obstacles {
        if body.overlaps(*disc) {
            // The nudge gets a body that hits dead centre moving round one side.
            let outward = disc.centre.direction_to(body.centre + vec2(-step.y, step.x) * 0.2);
            body.centre = disc.centre + outward * (disc.radius + body.radius);
        }
    }
}

/// A bullet, shell or rocket in flight.
#[derive(Clone, Copy, Debug)]
pub struct Shot<Kind> {
    pub kind: Kind,
    pub at: Vec2,
    pub velocity: Vec2,
    /// How much further it can fly.
    pub range: f32,
}

/// How a shot's flight ended.
pub enum Impact<Target> {
    Body(Target),
    /// With the obstacle's index.
    Obstacle(usize),
    OutOfRange,
}

impl<Kind> Shot<Kind> {
    /// Flies for one frame. The whole path is tested, so no shot is fast enough to skip a body.
    pub fn fly<Target>(
        &mut self,
        obstacles: &[Obstacle],
        targets: impl IntoIterator<Item = (Target, Disc)>,
    ) -> Option<Impact<Target>> {
        let step = self.velocity * FRAME.as_secs_f32();
        let from = self.at;
        (self.at, self.range) = (from + step, self.range - step.length());

        let bodies = targets.into_iter().map(|(target, disc)| (Impact::Body(target), disc));
        let obstacles = obstacles.iter().enumerate().map(|(i, it)| (Impact::Obstacle(i), it.disc));
        let Some((impact, point)) = first_on_line(from, self.at, bodies.chain(obstacles)) else {
            return (self.range <= 0.0).then_some(Impact::OutOfRange);
        };
        self.at = point;
        Some(impact)
    }
}
