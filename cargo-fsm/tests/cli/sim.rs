//! The simulator's server, as its page uses it. With no `dot` to be found, it runs without a diagram.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::project::{DOOR, MODEM, OGRE, PLAYER, Project, Run, assert_holds, cargo_fsm, switch};
use crate::replay::ACCEPTED;

struct Simulator {
    project: Project,
    server: Child,
    /// `127.0.0.1:PORT`
    address: String,
}

impl Simulator {
    fn start(source: &str, machine: &str) -> Self {
        let project = Project::new(source);
        let mut command = cargo_fsm(&project.path(""), &format!("sim --no-open {machine}"));
        command.env("PATH", "").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut simulator =
            Self { server: command.spawn().unwrap(), project, address: String::new() };
        let mut line = String::new();
        BufReader::new(simulator.server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let port = line.trim_end().strip_prefix("http://127.0.0.1:").expect("its address");
        simulator.address = format!("127.0.0.1:{}", port.trim_end_matches('/'));
        simulator
    }

    /// Gives the status and the body.
    fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let rest = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}{rest}").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
    }

    fn try_ask(&self, path: &str, question: &Value) -> (u16, String) {
        let headers = format!("Host: {}\r\nContent-Type: application/json\r\n", self.address);
        self.request(&format!("POST {path}"), &headers, &question.to_string())
    }

    #[track_caller]
    fn ask(&self, path: &str, question: &Value) -> Value {
        let (status, answer) = self.try_ask(path, question);
        assert_eq!(status, 200, "{answer}\n{question}");
        serde_json::from_str(&answer).unwrap()
    }

    #[track_caller]
    fn panel(&self, calls: &[Value]) -> Value {
        self.ask("/panel", &script(calls))["panel"].take()
    }

    #[track_caller]
    fn trace(&self, script: &Value) -> String {
        self.ask("/trace", script).as_str().unwrap().to_owned()
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// The start, and then these.
fn script(calls: &[Value]) -> Value {
    json!({ "calls": ([&[json!({ "input": "start" })], calls].concat()) })
}

fn event(name: &str) -> Value {
    json!({ "input": { "event": name } })
}

fn tick(time: &str) -> Value {
    json!({ "input": { "tick": time } })
}

fn next_timer() -> Value {
    json!({ "input": "nextTimer" })
}

fn answering(mut call: Value, answers: &[(&str, &str)]) -> Value {
    for &(question, answer) in answers {
        call["answers"][question] = json!([answer]);
    }
    call
}

/// The active leaves, with those of sub-machines.
fn leaves(panel: &Value) -> Vec<String> {
    let mut names = Vec::new();
    for machine in panel["machines"].as_array().unwrap() {
        for state in machine["states"].as_array().unwrap() {
            names
                .push([&machine["prefix"], &state["name"]].map(|it| it.as_str().unwrap()).concat());
        }
    }
    names
}

#[test]
fn only_the_page_is_served_and_only_under_a_local_name() {
    let simulator = Simulator::start(DOOR, "");
    let own = &simulator.address;
    let get = |path: &str, headers: &str| simulator.request(&format!("GET {path}"), headers, "");
    for host in [own, "localhost:1", "LOCALHOST"] {
        let (status, page) = get("/", &format!("Host: {host}\r\n"));
        assert!(status == 200 && page.contains("<html"), "{host}: {page}");
    }
    for host in ["example.test", "localhost.example.test", "127.0.0.1.example.test:80", ""] {
        assert_eq!(get("/", &format!("Host: {host}\r\n")).0, 403, "{host}");
    }
    assert_eq!(get("/", "").0, 403);
    for path in ["/Cargo.toml", "/src/lib.rs", "/../Cargo.toml", "/chart"] {
        assert_eq!(get(path, &format!("Host: {own}\r\n")).0, 404, "{path}");
    }
    let post = |origin: &str, kind: &str| {
        let headers = format!("Host: {own}\r\nOrigin: http://{origin}\r\nContent-Type: {kind}\r\n");
        simulator.request("POST /chart", &headers, "").0
    };
    assert_eq!(post(own, "application/json"), 200);
    assert_eq!(post("example.test", "application/json"), 403);
    assert_eq!(post(own, "text/plain"), 415);
}

#[test]
fn it_says_why_it_cannot_start_or_draw() {
    let simulator = Simulator::start(DOOR, "");
    let chart = simulator.ask("/chart", &Value::Null);
    assert_holds(chart["reports"].as_str().unwrap(), &["apt install graphviz"]);
    let port = simulator.address.rsplit(':').next().unwrap();
    let taken = simulator.project.fsm(&format!("sim --no-open --port {port}"));
    taken.exits(101, &["could not listen on port", "choose another `--port`"]);
    let two = Project::new(&(switch("A") + &switch("B")));
    two.fsm("sim --no-open").exits(101, &["there are 2 machines", "app::A", "app::B"]);
}

#[test]
fn its_calls_make_the_trace_that_the_compiled_machine_records() {
    let simulator = Simulator::start(DOOR, "");
    let panel = simulator.panel(&[event("Push"), tick("1.5s")]);
    assert_eq!(leaves(&panel), ["Open"]);
    assert_eq!(panel["machines"][0]["timers"][0]["left"], "3.5s");
    let trace = simulator.trace(&script(&[event("Push"), event("Push"), next_timer(), tick("1s")]));
    assert_eq!(trace, crate::recorder::trace().replace("trace 1", "trace 2"));
}

#[test]
fn guards_arms_and_times_are_answered_and_explained() {
    let simulator = Simulator::start(OGRE, "Ogre");
    let reasons = simulator.panel(&[event("Provoke")])["reasons"].to_string();
    assert_holds(&reasons, &["the guard of every arm is false"]);
    let answers = [("`arena.ogre.is_near`", "true"), ("Slam/ the time `*windup`", "250ms")];
    let provoke = answering(event("Provoke"), &answers);
    let panel = simulator.panel(std::slice::from_ref(&provoke));
    assert_eq!(leaves(&panel), ["Slam", "Fine", "Slam/Windup"]);
    assert_eq!(panel["nextTimer"], "250ms", "{panel}");
    let panel = simulator.panel(&[provoke, next_timer()]);
    assert_eq!(leaves(&panel), ["Slam", "Fine", "Slam/Strike", "Slam/Strike/Falling"]);
}

#[test]
fn events_are_deferred_and_actions_fail() {
    let simulator = Simulator::start(MODEM, "");
    assert_eq!(simulator.panel(&[event("Send")])["machines"][0]["deferred"], json!(["Send"]));
    let asked = &simulator.panel(&[event("Dial")])["asked"];
    let failure = asked.as_array().unwrap().iter().find(|it| it["group"] == "failure").unwrap();
    let dial = answering(event("Dial"), &[(failure["text"].as_str().unwrap(), "true")]);
    assert_eq!(leaves(&simulator.panel(&[dial])), ["Broken"]);
}

#[test]
fn a_counterexample_loads_with_its_vars() {
    let source = "fsm! { machine M {
        events { Go } var tries: u8 = 0; assert never *tries == 2;
        state A { after 1s => B; }
        state B { on Go if *tries < 3 && is_fit() => A do set!(tries, *tries + 1); }
    } }";
    let simulator = Simulator::start(source, "");
    let (text, _) = simulator.project.fsm("check --counterexample -").exits(101, &[]);
    let loaded = simulator.ask("/load", &json!({ "name": "run.trace", "text": text }));
    assert_eq!(loaded["shortfall"], Value::Null);
    let machine = &simulator.ask("/panel", &loaded["script"])["panel"]["machines"][0];
    assert_eq!(machine["vars"], json!([{ "name": "tries", "value": "2" }]));
    assert_eq!(machine["broken"].as_array().unwrap().len(), 1);
}

#[test]
fn a_run_loads_though_a_var_is_counted_down_from_a_payload() {
    let source = "fsm! { machine M {
        events { Set(u16), Stop } var left: u16 = 0;
        state Idle { on Set(n) => Run do set!(left, n); }
        state Run { every 1s do set!(left, *left - 7); on Stop => Idle; always if *left < 20 => Idle; }
    } }";
    let simulator = Simulator::start(source, "");
    let set = |value| answering(event("Set"), &[("`left = n`", value)]);
    let calls =
        [set("300"), tick("1min"), set("90"), tick("8s"), event("Stop"), set("5000"), tick("2min")];
    let text = simulator.trace(&script(&calls));
    assert_eq!(text.matches("every 1s").count(), 41 + 8 + 120);
    let loaded = simulator.ask("/load", &json!({ "name": "run.trace", "text": text }));
    assert_eq!(loaded["shortfall"], Value::Null);
    assert_eq!(simulator.trace(&loaded["script"]), text);
}

#[test]
fn an_enabled_rule_that_does_not_fire_has_one_reason() {
    let source = "fsm! {
        machine Inner { events: Ev; state Only { on Known do {} } }
        machine M {
            events: Ev; error: E;
            parallel state Both {
                state Left { on Leave => Out; on Try do f()?; use inner: Inner; forward Known | Strange; }
                state Right { on Leave => Away; }
            }
            state Out; state Away;
        }
    }";
    let simulator = Simulator::start(source, "M");
    let why = |call: Value, rule: &str| {
        let reasons = simulator.panel(&[call])["reasons"].take();
        let is_meant = |it: &&Value| it["rule"].as_str().unwrap().starts_with(rule);
        reasons.as_array().unwrap().iter().find(is_meant).unwrap()["why"].clone()
    };
    assert_eq!(
        why(event("Leave"), "on Leave => Away"),
        "enabled, but `on Leave` of Left fired instead"
    );
    let failing = answering(event("Try"), &[("Left: the `do` of `on Try`", "true")]);
    assert_eq!(why(failing, "on Try"), "enabled, but an error cancelled its step");
    assert_eq!(why(event("Known"), "forward"), "fired");
    assert_eq!(
        why(event("Strange"), "forward"),
        "not enabled: the sub-machine has no rule for the event"
    );
}

#[test]
fn a_recorded_run_loads_though_a_computed_time_runs_through_a_pause() {
    let simulator = Simulator::start(OGRE, "Ogre");
    let text = include_str!("charts/ogre.trace");
    let loaded = simulator.ask("/load", &json!({ "name": "run.trace", "text": text }));
    assert_eq!(loaded["shortfall"], Value::Null);
    assert_holds(&loaded["script"].to_string(), &[r#""Slam/ the time `*windup`":["600ms"]"#]);
}

#[test]
fn a_save_reloads_the_chart_and_a_broken_one_keeps_the_last() {
    let simulator = Simulator::start(DOOR, "");
    let save = |source: String| {
        let before = simulator.ask("/version", &Value::Null);
        simulator.project.write("src/lib.rs", source);
        assert_ne!(simulator.ask("/version", &Value::Null), before);
        let call = simulator.panel(&[event("Push"), next_timer()])["call"].take();
        (simulator.ask("/chart", &Value::Null), call)
    };
    assert_eq!(save(DOOR.replace("5s", "70s")).1, "tick(70s)");
    let (chart, call) = save(DOOR.replace("=> Open", "=> Elsewhere"));
    assert_eq!((&chart["isStale"], call), (&json!(true), json!("tick(70s)")));
    assert_holds(chart["reports"].as_str().unwrap(), &["Elsewhere"]);
    // The parser goes on after this, with a rule that has no target.
    assert_eq!(save(DOOR.replace("=> Open", "=> ")).0["isStale"], true);
    let unproved = DOOR.replacen("state ", "assert never true; state ", 1).replace("5s", "9s");
    let (chart, call) = save(unproved);
    assert_eq!((&chart["isStale"], call), (&json!(false), json!("tick(9s)")));
}

#[test]
fn a_bad_request_is_explained_and_the_server_goes_on() {
    let simulator = Simulator::start(DOOR, "");
    for (path, question, message) in [
        ("/run", json!("nonsense"), "the request is not understood"),
        ("/run", json!({}), "a script begins with the start"),
        ("/load", json!({ "name": "a.png", "text": "PNG" }), "this is not a trace"),
    ] {
        let (status, answer) = simulator.try_ask(path, &question);
        assert!(status == 400 && answer.contains(message), "{status}: {answer}");
    }
    let skipped = &simulator.ask("/run", &script(&[tick("soon")]))["skipped"];
    assert_holds(skipped.as_str().unwrap(), &["`soon` is not a time"]);
}

/// `replay` must refuse no run that the interpreter can make.
#[test]
fn random_runs_are_saved_as_traces_that_replay_takes() {
    let crane = include_str!("charts/crane.rs");
    let mut random = fastrand::Rng::with_seed(1);
    for (source, name) in [(OGRE, "Ogre"), (MODEM, "Modem"), (PLAYER, "Player"), (crane, "Crane")] {
        let simulator = Simulator::start(source, name);
        let panel = simulator.panel(&[]);
        let [events, questions] = ["events", "questions"].map(|it| panel[it].as_array().unwrap());
        let switches: Vec<_> = questions.iter().filter(|it| it["group"] != "value").collect();
        let mut call = |_| {
            let call = match random.u8(..4) {
                0 => next_timer(),
                1 => tick(&format!("{}ms", random.u32(..3000))),
                _ => event(random.choice(events).unwrap()["name"].as_str().unwrap()),
            };
            let Some(switch) = random.choice(&switches) else { return call };
            let answer = if random.u8(..4) == 0 { "true" } else { "false" };
            answering(call, &[(switch["text"].as_str().unwrap(), answer)])
        };
        let mut fired = 0;
        for _ in 0..6 {
            let trace = simulator.trace(&script(&(0..50).map(&mut call).collect::<Vec<_>>()));
            fired += trace.matches("\nfire ").count();
            let folder = simulator.project.write("run.trace", trace).path("");
            let mut replay = cargo_fsm(&folder, &format!("replay {name} run.trace"));
            let (_, said) = replay.env("PATH", "").said().exits(101, ACCEPTED);
            assert!(!said.contains("goes past"), "{said}");
        }
        assert!(fired > 10, "{name}: {fired}");
    }
}
