//! The world that the other tests measure the machines by.

use crate::assert_near;
use crate::shared::physics::{Disc, Impact, Obstacle, Shot, slide, turn_between, vec2};

const ROCK: Obstacle = Obstacle::rock(vec2(10.0, 0.0), 2.0);

#[test]
fn an_obstacle_blocks_only_the_lines_that_cross_it() {
    let origin = vec2(0.0, 0.0);
    assert!(ROCK.blocks(origin, vec2(20.0, 0.0)));
    assert!(ROCK.blocks(vec2(0.0, 1.9), vec2(20.0, 1.9)));
    assert!(!ROCK.blocks(vec2(0.0, 2.1), vec2(20.0, 2.1)), "passes beside it");
    assert!(!ROCK.blocks(origin, vec2(7.9, 0.0)), "ends before it");
    assert!(!ROCK.blocks(origin, vec2(-20.0, 0.0)), "leads away from it");
}

#[test]
fn a_fast_shot_stops_at_the_first_thing_on_its_path() {
    let shot = Shot { kind: (), at: vec2(0.0, 0.0), velocity: vec2(5000.0, 0.0), range: 500.0 };
    let body = |x| [("body", Disc { centre: vec2(x, 0.0), radius: 1.0 })];
    assert!(matches!({ shot }.fly(&[ROCK], body(5.0)), Some(Impact::Body("body"))));
    assert!(matches!({ shot }.fly(&[ROCK], body(15.0)), Some(Impact::Obstacle(0))));
}

#[test]
fn a_body_that_meets_an_obstacle_head_on_slides_round_it() {
    let mut body = Disc { centre: vec2(0.0, 0.0), radius: 1.0 };
    for _ in 0..400 {
        slide(&mut body, vec2(0.1, 0.0), &[ROCK]);
        assert!(body.centre.distance_to(ROCK.disc.centre) > 2.999);
    }
    assert!(body.centre.x > 13.0);
}

#[test]
fn turns_go_the_short_way_round() {
    assert_near(turn_between(350.0, 10.0), 20.0, 1e-3);
    assert_near(turn_between(10.0, 350.0), -20.0, 1e-3);
}
