//! What the page can ask of the server. Each request and each answer is JSON.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::script::{self, Script};
use super::source::Source;
use super::{panel, parts, retrace};
use crate::replay::Trace;

/// An error is a message for the user.
type Handler = fn(&mut Source, &[u8]) -> Result<Value, String>;

pub fn handler(path: &str) -> Option<Handler> {
    Some(match path {
        "/version" => version,
        "/chart" => chart,
        "/run" => |source, body| play(source, body, true),
        "/panel" => |source, body| play(source, body, false),
        "/trace" => trace,
        "/load" => load,
        _ => return None,
    })
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    serde_json::from_slice(body).map_err(|error| format!("the request is not understood: {error}"))
}

/// Only this reads the source again. The page asks for it twice a second.
fn version(source: &mut Source, _: &[u8]) -> Result<Value, String> {
    source.refresh();
    Ok(json!(source.version()))
}

fn chart(source: &mut Source, _: &[u8]) -> Result<Value, String> {
    Ok(json!({
        "version": source.version(),
        "name": source.found().name(),
        "path": source.found().path,
        "picture": source.picture(),
        "reports": source.reports,
        "isStale": source.is_stale,
    }))
}

fn play(source: &Source, body: &[u8], with_steps: bool) -> Result<Value, String> {
    let script: Script = parse(body)?;
    let expansion = source.expansion();
    let parts = parts::of(&expansion, &source.stub, &script.closed);
    let programs = parts::programs(&parts);
    let mut played = script::play(&script, &expansion, &parts, &programs)?;
    let mut answer = json!({ "version": source.version(), "panel": panel::describe(&mut played) });
    if with_steps {
        answer["run"] = json!(played.follower.run);
        answer["ends"] = json!(played.ends);
        answer["skipped"] = json!(played.skipped);
    }
    Ok(answer)
}

fn trace(source: &mut Source, body: &[u8]) -> Result<Value, String> {
    let script: Script = parse(body)?;
    let expansion = source.expansion();
    let parts = parts::of(&expansion, &source.stub, &script.closed);
    let programs = parts::programs(&parts);
    Ok(json!(script::play(&script, &expansion, &parts, &programs)?.trace))
}

fn load(source: &mut Source, body: &[u8]) -> Result<Value, String> {
    #[derive(Deserialize)]
    struct File {
        name: String,
        text: String,
    }
    let File { name, text } = parse(body)?;
    let (script, shortfall) = retrace::retrace(source, &Trace::new(name, &text))?;
    Ok(json!({ "script": script, "shortfall": shortfall }))
}
