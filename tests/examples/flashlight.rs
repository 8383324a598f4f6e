use fsm_runtime::{Coverage, Millis, Random};

use crate::examples::flashlight::machine::FlashlightState::{Flash, Off, On};
use crate::examples::flashlight::world::Torch;
use crate::shared::dice::Dice;

const HALF_HOUR: u32 = 30 * 60_000;

fn clicked(times: u32) -> Torch<'static> {
    let mut torch = Torch::new(Millis(0), None);
    (0..times).for_each(|_| torch.click());
    torch
}

#[test]
fn starts_dark_and_one_button_steps_through_off_on_and_flash() {
    let mut torch = clicked(0);
    assert!(torch.machine.is_in(Off) && !torch.board.lit);
    for expected in [On, Flash, Off, On] {
        torch.click();
        assert!(torch.machine.is_in(expected), "{:?}", torch.machine);
    }
}

#[test]
fn on_keeps_the_led_lit() {
    let mut torch = clicked(1);
    for _ in 0..100 {
        assert!(torch.board.lit);
        torch.wait(Millis(37));
    }
}

#[test]
fn flash_blinks_at_5_hz() {
    let mut torch = clicked(2);
    for millis in 0..1000 {
        assert_eq!(torch.board.lit, millis % 200 < 100, "after {millis} ms");
        torch.wait(Millis(1));
    }
}

#[test]
fn off_is_dark_from_either_half_of_a_blink() {
    for (millis, was_lit) in [(50, true), (150, false)] {
        let mut torch = clicked(2);
        torch.wait(Millis(millis));
        assert_eq!(torch.board.lit, was_lit);
        torch.click();
        assert!(!torch.board.lit);
        assert_eq!(torch.machine.next_timeout(), None, "no blink is left running");
    }
}

#[test]
fn on_and_flash_turn_off_after_30_minutes() {
    for (clicks, state) in [(1, On), (2, Flash)] {
        let mut torch = clicked(clicks);
        torch.wait(Millis(HALF_HOUR - 1));
        assert!(torch.machine.is_in(state));
        torch.wait(Millis(1));
        assert!(torch.machine.is_in(Off) && !torch.board.lit);
    }
}

#[test]
fn each_click_starts_the_30_minutes_again() {
    let mut torch = clicked(1);
    torch.wait(Millis(HALF_HOUR - 1));
    torch.click();
    torch.wait(Millis(HALF_HOUR - 1));
    assert!(torch.machine.is_in(Flash));
    torch.wait(Millis(1));
    assert!(torch.machine.is_in(Off));
}

#[test]
fn a_click_after_the_deadline_finds_the_light_off_and_turns_it_on() {
    for (clicks, counter) in [(1, 0), (2, 0), (1, u32::MAX - 1000)] {
        let mut torch = Torch::new(Millis(counter), None);
        (0..clicks).for_each(|_| torch.click());
        torch.oversleep(Millis(HALF_HOUR + 1));
        torch.click();
        assert!(torch.machine.is_in(On) && torch.board.lit);
    }
}

#[test]
fn random_use_matches_a_model_and_covers_every_rule() {
    let (mut coverage, mut dice) = (Coverage::new(), Dice(1));
    let mut torch = Torch::new(Millis(0), Some(&mut coverage));
    // Clicks since it was last off, and milliseconds since the last click.
    let (mut mode, mut idle) = (0, 0);
    for _ in 0..2000 {
        if dice.one_in(2) {
            torch.click();
            (mode, idle) = ((mode + 1) % 3, 0);
        } else {
            let longest = if dice.one_in(20) { 2 * HALF_HOUR } else { 500 };
            let span = dice.below(longest);
            torch.wait(Millis(span));
            idle += span;
            mode = if idle >= HALF_HOUR { 0 } else { mode };
        }
        assert!(torch.machine.is_in([Off, On, Flash][mode]));
        assert_eq!(torch.board.lit, [false, true, idle % 200 < 100][mode]);
    }
    coverage.assert_complete();
}
