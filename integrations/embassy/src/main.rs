//! Clicks through the flashlight's modes on embassy's host executor.

use embassy_executor::Spawner;
use embassy_flashlight::{Clicks, FlashlightEvent, Led};
use embassy_time::{Instant, Timer};

static CLICKS: Clicks = Clicks::new();

/// On a board, this would hold an output pin.
struct PrintedLed;

impl Led for PrintedLed {
    fn set_lit(&mut self, lit: bool) {
        println!("{:4} ms  LED {}", Instant::now().as_millis(), if lit { "lit" } else { "dark" });
    }
}

#[embassy_executor::task]
async fn flashlight(led: PrintedLed) {
    embassy_flashlight::run(led, &CLICKS).await;
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    spawner.spawn(flashlight(PrintedLed).expect("the task is spawned only once"));
    for _ in 0..3 {
        // On a board: `button.wait_for_falling_edge().await`.
        Timer::after_millis(450).await;
        println!("{:4} ms  click", Instant::now().as_millis());
        CLICKS.send(FlashlightEvent::Click).await;
    }
    Timer::after_millis(450).await;
    std::process::exit(0);
}
