//! What `cargo run --example` prints and records.

use fsm_runtime::{Recorder, State};

use crate::examples::{boss, drone, enemies, flashlight, mqtt, tank};
use crate::shared::cli::Story;

/// Checks that the story is the same each time, recorded or not, and has `milestones` in order.
fn check<S: State>(story: Story<S>, milestones: &[&str]) {
    let mut recorder = Recorder::new(Vec::new());
    let text = story(Some(&mut recorder)).to_string();
    assert_eq!(text, story(None).to_string());

    let mut lines = text.lines();
    for milestone in milestones {
        assert!(lines.any(|line| line.contains(milestone)), "no `{milestone}` in turn:\n{text}");
    }
    let trace = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert!(trace.contains(S::MACHINE) && trace.contains("\nfire "), "{trace}");
}

#[test]
fn the_flashlights_story_is_told() {
    let milestones = ["Off -> On", "On -> Lit", "Lit -> Dark", "-> Off", "31:00.00", "Off -> On"];
    check(flashlight::story::tell, &milestones);
}

#[test]
fn the_drones_story_is_told() {
    let milestones = ["Move -> Turn", "-> Chase", "faces right", "hurts the", "kills the player"];
    check(drone::story::tell, &milestones);
}

#[test]
fn the_enemies_story_is_told() {
    let milestones = [
        "Rest -> Roam",
        "-> Dodge",
        "hurt by a touch",
        "sends a bullet back",
        "ShieldUp -> ShieldDown",
        "-> Dead",
        "Normal -> Dashing",
        "hurt by a blast",
        "drops the weapons",
        "picks the weapons up",
        "-> Dead",
    ];
    check(enemies::story::tell, &milestones);
}

#[test]
fn the_bosses_story_is_told() {
    let milestones = [
        "Stalking -> Slam",
        "Steady -> Stunned",
        "Stunned -> Steady",
        "Slam/Windup -> Recovery",
        "Rush -> Dazed",
        "Proud -> Angry",
        "hound   appears",
        "Angry -> Desperate",
        "Rampage/Lunge/Windup -> Running",
        "-> Dead",
    ];
    check(boss::story::tell, &milestones);
}

#[test]
fn the_mqtt_clients_story_is_told() {
    let milestones = [
        "defers 18",
        "18 has arrived",
        "gets PingReq",
        "catch fault",
        "dup: true, message: 19",
        "20 has arrived",
        "timeout answer",
        "21 has arrived",
        "22 has arrived",
        "-> Finished",
    ];
    check(mqtt::story::tell, &milestones);
}

#[test]
fn the_tanks_story_is_told() {
    let milestones = [
        "Dormant -> Patrol",
        "player_in_view",
        "fires a shell",
        "is blown apart",
        "after 10s",
        "PlayerFired",
        "-> BackingOff",
        "Ready -> Stunned",
        "Sound -> Smoking",
        "is crushed",
        "Returning -> Patrol",
        "fireball",
    ];
    check(tank::story::tell, &milestones);
}

/// Checks that each change of state that the story tells of `who` has that time in the trace.
fn check_times<S: State>(story: Story<S>, who: &str) {
    let mut recorder = Recorder::new(Vec::new());
    let text = story(Some(&mut recorder)).to_string();
    let (mut nanos, mut recorded) = (0_u64, Vec::new());
    for line in String::from_utf8(recorder.finish().unwrap()).unwrap().lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["wait", time, _] => nanos += time.parse::<u64>().unwrap(),
            ["fire", _, ..] => {
                let (seconds, hundredths) = (nanos / 1_000_000_000, nanos / 10_000_000 % 100);
                let time = format!("{}:{:02}.{hundredths:02} ", seconds / 60, seconds % 60);
                let rule = line.splitn(3, ' ').last().unwrap();
                recorded.push((time, rule.split(" => ").next().unwrap().to_owned()));
            }
            _ => {}
        }
    }
    let is_change = |line: &&str| line.contains(&format!("  {who} ")) && line.contains(" -> ");
    let told: Vec<_> = text.lines().map(str::trim).filter(is_change).collect();
    assert!(told.len() > 3, "{text}");
    for line in told {
        let fits =
            |(time, trigger): &(_, String)| line.starts_with(time) && line.ends_with(trigger);
        assert!(recorded.iter().any(fits), "the trace disagrees with: {line}");
    }
}

#[test]
fn a_story_and_its_trace_tell_the_same_times() {
    check_times(tank::story::tell, "tank");
    check_times(drone::story::tell, "drone 1");
    check_times(enemies::story::tell, "player");
}

#[test]
fn the_manual_quotes_the_bosses_story_as_it_is() {
    let (_, section) = include_str!("../../docs/examples.md").split_once("## The boss").unwrap();
    let (_, rest) = section.split_once("```text").unwrap();
    let story = boss::story::tell(None).to_string();
    for quoted in rest.lines().skip(1).take_while(|line| *line != "```") {
        assert!(story.lines().any(|line| line == quoted), "stale: {quoted}");
    }
}

#[test]
fn the_manual_quotes_the_tanks_story_and_chart_as_they_are() {
    let manual = include_str!("../../docs/examples.md");
    let chart = include_str!("../../examples/tank/machine.rs");
    for (language, source) in [("text", &*tank::story::tell(None).to_string()), ("rust", chart)] {
        let (_, rest) = manual.split_once(&format!("```{language}")).unwrap();
        for quoted in rest.lines().skip(1).take_while(|line| *line != "```") {
            assert!(source.lines().any(|line| line.trim() == quoted.trim()), "stale: {quoted}");
        }
    }
}
