//! The task on embassy's host executor, with its mock clock. That clock is global, hence one test.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use embassy_executor::Executor;
use embassy_flashlight::{Clicks, FlashlightEvent, Led};
use embassy_futures::yield_now;
use embassy_time::{Duration, Instant, MockDriver};

const MINUTE: u64 = 60_000;

static CLICKS: Clicks = Clicks::new();
static WRITES: Mutex<Vec<(u64, bool)>> = Mutex::new(Vec::new());
static WAKE_UPS: AtomicUsize = AtomicUsize::new(0);
static FINISHED: AtomicBool = AtomicBool::new(false);

struct RecordedLed;

impl Led for RecordedLed {
    fn set_lit(&mut self, lit: bool) {
        WRITES.lock().unwrap().push((Instant::now().as_millis(), lit));
    }
}

#[embassy_executor::task]
async fn flashlight() {
    let mut run = pin!(embassy_flashlight::run(RecordedLed, &CLICKS));
    poll_fn(|task| {
        WAKE_UPS.fetch_add(1, Relaxed);
        run.as_mut().poll(task)
    })
    .await;
}

/// Clicks, then moves the clock on in `steps` of `millis`. Returns the LED's writes, timed from
/// the clicks, and how often the task woke.
async fn play(clicks: usize, steps: u64, millis: u64) -> (Vec<(u64, bool)>, usize) {
    let start = Instant::now().as_millis();
    (0..clicks).for_each(|_| CLICKS.try_send(FlashlightEvent::Click).unwrap());
    let_the_flashlight_run().await;
    for _ in 0..steps {
        MockDriver::get().advance(Duration::from_millis(millis));
        let_the_flashlight_run().await;
    }
    let writes = WRITES.lock().unwrap().drain(..).map(|(at, lit)| (at - start, lit)).collect();
    (writes, WAKE_UPS.swap(0, Relaxed))
}

/// An embassy timer that is due may still want one more turn of the executor.
async fn let_the_flashlight_run() {
    for _ in 0..3 {
        yield_now().await;
    }
}

#[embassy_executor::task]
async fn script() {
    let off_for_an_hour = play(0, 60, MINUTE).await;
    assert_eq!(off_for_an_hour, (vec![(0, false)], 1));

    let left_on = play(1, 60, MINUTE).await;
    assert_eq!(left_on, (vec![(0, true), (30 * MINUTE, false)], 2));

    let double_click = play(2, 350, 1).await;
    assert_eq!(
        double_click,
        (vec![(0, true), (0, true), (100, false), (200, true), (300, false)], 4)
    );

    let (stalled_for_a_minute, _) = play(0, 1, MINUTE).await;
    assert_eq!(stalled_for_a_minute, [(MINUTE, true)], "one blink, not 600");

    let (stalled_past_the_timeout, _) = play(0, 3, 40 * MINUTE).await;
    assert_eq!(stalled_past_the_timeout, [(40 * MINUTE, false), (40 * MINUTE, false)]);

    let to_the_wrap = (1 << 32) - Instant::now().as_millis();
    play(0, 1, to_the_wrap - MINUTE).await;
    let (left_on_across_the_wrap, _) = play(1, 60, MINUTE).await;
    assert_eq!(left_on_across_the_wrap, [(0, true), (30 * MINUTE, false)]);

    FINISHED.store(true, Relaxed);
}

#[test]
fn the_task_wakes_only_for_clicks_and_timers() {
    Box::leak(Box::new(Executor::new())).run_until(
        |spawner| {
            spawner.spawn(flashlight().unwrap());
            spawner.spawn(script().unwrap());
        },
        || FINISHED.load(Relaxed),
    );
}
