use super::{WALL, east, frame_at, strike};
use crate::assert_near;
use crate::examples::enemies::machines::Hit;
use crate::examples::enemies::machines::normal::NormalState::*;
use crate::examples::enemies::world::Level;
use crate::geometry::Vec2;
use crate::shared::frames;
use crate::shared::physics::vec2;

fn quadrants(velocities: &[Vec2]) -> usize {
    let quadrant = |velocity: &Vec2| (velocity.x > 0.0, velocity.y > 0.0);
    velocities.iter().map(quadrant).collect::<std::collections::BTreeSet<_>>().len()
}

#[test]
fn idle_alternates_between_resting_and_roaming_at_50_px_s() {
    let level = &mut Level::new(1);
    let mut normal = level.normal(east(5000.0), None);
    let mut walks = Vec::new();
    for _ in 0..20 {
        for (state, distance) in [(Rest, 0.0), (Roam, 50.0)] {
            assert_eq!(normal.machine.state(), state);
            let from = level.enemies[0].disc.centre;
            level.run(1.0, &mut [&mut normal]);
            let walk = level.enemies[0].disc.centre - from;
            assert_near(walk.length(), distance, 0.1);
            walks.extend((state == Roam).then_some(walk));
        }
    }
    assert_eq!(quadrants(&walks), 4);
}

#[test]
fn is_alert_only_with_a_line_of_sight_within_150_px() {
    let level = &mut Level::new(1);
    let mut normal = level.normal(east(151.0), None);
    for (distance, is_walled, state) in [
        (151.0, false, Idle),
        (149.0, false, Alert),
        (149.0, true, Idle),
        (91.0, false, Alert),
        (151.0, false, Idle),
    ] {
        level.walls = Vec::from_iter(is_walled.then_some(WALL));
        frame_at(level, east(distance), &mut normal);
        assert!(normal.machine.is_in(state), "{:?} at {distance}", normal.machine);
    }
}

#[test]
fn alert_picks_a_run_or_a_dodge_every_200_ms() {
    let level = &mut Level::new(1);
    let mut normal = level.normal(east(120.0), None);
    let mut last = frame_at(level, east(120.0), &mut normal);
    let moves = [vec2(-50.0, 0.0), vec2(0.0, -100.0), vec2(0.0, 100.0)];
    let mut picks = [0; 3];
    for frame in 1..=4000 {
        let velocity = frame_at(level, east(120.0), &mut normal);
        if frame % 10 == 0 {
            let pick = moves.iter().position(|&it| it.distance_to(velocity) < 0.01);
            picks[pick.expect("a run at the player, or a dodge at 90°")] += 1;
        } else {
            assert_eq!(velocity, last, "changed its mind in frame {frame}");
        }
        last = velocity;
    }
    for (count, expected) in picks.into_iter().zip([200.0, 100.0, 100.0]) {
        assert_near(count as f32, expected, 30.0);
    }
}

#[test]
fn within_90_px_seen_or_not_it_darts_about_at_75_px_s() {
    for walls in [vec![], vec![WALL]] {
        let level = &mut Level { walls, ..Level::new(1) };
        let mut normal = level.normal(east(89.0), None);
        let darts = Vec::from_iter(frames(10.0).map(|_| frame_at(level, east(89.0), &mut normal)));
        assert_eq!(normal.machine.state(), Attack);
        darts.iter().for_each(|dart| assert_near(dart.length(), 75.0, 0.01));
        assert_eq!(quadrants(&darts), 4);
    }
}

#[test]
fn its_touch_costs_the_player_1_health_and_kills_it() {
    let level = &mut Level::new(1);
    let mut normal = level.normal(east(5.0), None);
    level.run(1.0, &mut [&mut normal]);
    assert_eq!((level.player.health, normal.machine.state()), (9, Dead));
    assert!(level.enemies[0].removed);
}

#[test]
fn one_bullet_kills_it() {
    let level = &mut Level::new(1);
    let mut normal = level.normal(east(200.0), None);
    strike(level, Hit::Bullet, &mut normal);
    assert!(level.enemies[0].removed);
}
