//! An evening with the flashlight.

use fsm_runtime::Millis;

use super::machine::FlashlightState;
use super::world::Torch;
use crate::shared::timeline::{Guest, Timeline};

const MINUTE: u32 = 60_000;

pub fn tell(guest: Guest<'_, FlashlightState>) -> Timeline {
    let mut torch = Torch::new(Millis(0), guest);
    let timeline = torch.board.timeline.clone();

    timeline.chapter("Three clicks go once round.");
    for pause in [1000, 2000, 450] {
        torch.wait(Millis(pause));
        torch.click();
    }

    timeline.chapter("Left on, it turns itself off.");
    torch.wait(Millis(MINUTE - 3450));
    torch.click();
    torch.wait(Millis(39 * MINUTE));

    timeline.chapter("The chip oversleeps. The next click finds the light off, and turns it on.");
    torch.click();
    torch.oversleep(Millis(45 * MINUTE));
    torch.click();
    timeline
}
