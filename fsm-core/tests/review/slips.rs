//! A new user's slips in a realistic machine. Each gives one error, at the slip, with its mend.

use crate::reports::{gets, says, source_gets};

const SENTRY: &str = include_str!("sentry.fsm");

/// Each row has the right text, the slip, what is underlined, and a part of the report.
#[track_caller]
fn each_gives_one_error(slips: &[[&str; 4]]) {
    for [right, slip, underlined, advice] in slips {
        assert!(SENTRY.contains(right), "{right}");
        let chart = SENTRY.replacen(right, slip, 1);
        says(&source_gets(&chart, &[&format!("error: {underlined}")]), advice);
    }
}

#[test]
fn the_machine_itself_is_sound() {
    source_gets(SENTRY, &[]);
}

#[test]
fn misspelt_names() {
    each_gives_one_error(&[
        ["=> Fight", "=> Figth", "Figth", "did you mean `Fight`?"],
        ["on Relieved", "on Releived", "Releived", "did you mean `Relieved`?"],
        ["when in_reach", "when in_raech", "in_raech", "did you mean `in_reach`?"],
        ["active!(Calm)", "active!(calm)", "calm", "did you mean `Calm`?"],
        ["events {", "event {", "event", "did you mean `events`?"],
        ["entry {", "on_enter {", "on_enter", "did you mean `entry`?"],
        ["recoverable", "recoverabel", "recoverabel", "did you mean `recoverable`?"],
        ["history Resume;", "", "Resume", "declare it with `state Resume;`"],
    ]);
}

#[test]
fn times() {
    each_gives_one_error(&[
        ["20s", "20sec", "20sec", "did you mean `20s`?"],
        ["20s", "20", "20", "write `20s` or `20ms`"],
        ["20s", "20 seconds", "20 seconds", "write `20s`"],
        ["800ms", "0s", "0s", "would fire for ever"],
        ["when in_reach", "when elapsed!() > 0.5ns", "0.5ns", "nanoseconds"],
    ]);
}

#[test]
fn punctuation() {
    each_gives_one_error(&[
        ["=> Fight", "-> Fight", "->", "write `=>`"],
        ["=> OffDuty;", "=> OffDuty", "OffDuty", "add `;`"],
        ["=> Fight;", "=> Fight,", ",", "end with `;`"],
        ["do npc.swing()", "npc.swing()", "npc", "put `do` before the action"],
        ["do npc.swing()", "=> npc.swing()", "npc", "`do action;` with no `=>`"],
        ["=> OffDuty", "OffDuty", "OffDuty", "put `=>` before the target"],
        ["=> OffDuty", "=> OffDuty / npc.swing()", "/", "=> Target do action;"],
        ["=> OffDuty", "do npc.swing() => OffDuty", "=>", "target comes before its action"],
        ["String), Relieved", "String) Relieved", "Relieved", "separated by commas"],
        ["String), Relieved", "String); Relieved;", ";", "separated by commas"],
        ["events {", "events = {", "=", "`events { First, Second }`"],
        ["state Walk {", "state Walk: {", ":", "write `state Walk { … }`"],
    ]);
}

#[test]
fn guards() {
    each_gives_one_error(&[
        ["always if", "always", "wounded", "starts with `if`"],
        ["always if", "always when", "when", "starts with `if`"],
        ["always if", "on", "wounded", "write `when wounded`"],
        ["always if", "if", "if", "did you mean `when`?"],
        ["{ damage } if", "{ damage } &&", "&&", "starts with `if`"],
        ["on Relieved", "on Relieved [wounded]", "[wounded]", "starts with `if`"],
        ["!in_reach", "not in_reach", "not", "write `!`"],
        ["&& *hits", "and *hits", "and", "write `&&`"],
        ["health < 20", "health = 20", "=", "to compare, write `==`"],
        ["when let Some", "when Some", "=", "write `let Some(at) = …`"],
        ["when in_reach", "when in_reach()", "in_reach()", "write `in_reach` alone"],
        ["when in_reach", "when in_reach == true", "in_reach", "use it bare"],
        ["when in_reach", "when npc.reach()? > 1", "?", "can't use `?`"],
        ["5 => Flee", "5 => Flee else Fight", "else", "each case is a rule of its own"],
        ["active!(Calm)", "Calm", "Calm", "write `active!(Calm)`"],
        ["active!(Calm)", "active(Calm)", "active", "write `active!(…)`"],
    ]);
}

#[test]
fn actions() {
    each_gives_one_error(&[
        ["npc.swing()", "self.swing()", "self", "through the context, `npc`"],
        ["npc.swing()", "npc.swing()?", "?", "add `error: Type;`"],
        ["npc.swing()", "npc.swing().await", "await", "write `async machine Sentry`"],
        ["npc.swing()", "if wounded { npc.swing() }", "wounded", "one with `if wounded`"],
        ["npc.swing()", "raise(Relieved)", "raise", "write `raise!(…)`"],
        ["npc.swing()", "raise!(Noise)", "Noise", "write `Noise(…)`"],
        ["npc.walk(dt)", "npc.walk(dt); => Flee", "=>", "only a rule can change the state"],
        ["tick(dt)", "tick", "dt", "`tick(dt) { … }`"],
        ["tick(dt)", "tick(dt: f32)", ": f32", "write `tick(dt)`"],
        ["entry {", "on entry {", "on", "remove `on`"],
        ["*post", "*target", "target", "`target` exists only inside `Alert`"],
    ]);
}

#[test]
fn events_and_targets() {
    each_gives_one_error(&[
        ["on Relieved", "on SentryEvent::Relieved", "SentryEvent::", "write `Relieved`"],
        ["on Relieved", "Relieved", "Relieved", "`on Relieved => Target;`"],
        ["on Relieved", "on Relieved()", "Relieved", "has no payload"],
        ["on Order(text)", "on Order", "Order", "write `Order(..)`"],
        ["on Hit { damage }", "on Hit(damage)", "Hit", "write `Hit { .. }`"],
        ["on Hit { damage }", "on Hit { damge }", "damge", "did you mean `damage`?"],
        ["on Hit { .. }", "on Hit {}", "{}", "add `damage`, or `..`"],
        ["Order(String)", "Order(&str)", "&", "write `events<'a> { … }`"],
        ["=> Fight", "=> SentryState::Fight", "SentryState::", "write only the last name"],
        ["=> Fight", "=> if wounded { Flee } else { Fight }", "if", "a guarded rule for each case"],
        ["=> Fight", "=> (if wounded { Flee } else { Fight })", "if", "a guarded rule for each"],
        [
            "=> Fight",
            "=> match *hits { 0 => Fight, _ => Flee }",
            "match",
            "a guarded rule for each",
        ],
        ["1 => Doze", "1 => if tired { Doze } else { Walk }", "if", "chooses with guarded rules"],
        ["=> Fight", "=> Fight(3)", "Fight", "takes 0 arguments, and is given 1"],
        ["Alert(at) do", "Alert do", "Alert", "write `Alert(target)`"],
        ["Alert(at) do", "Alert(at, 1) do", "Alert", "takes 1 argument, and is given 2"],
        ["Alert(at) do", "Alert { at } do", "{ at }", "write `Alert(…)`"],
        ["3 => Walk, 1 => Doze", "Walk, Doze", ",", "a weight and a target"],
        ["3 => Walk, 1 => Doze", "3 => Walk, Doze", "Doze", "a weight and a target"],
    ]);
}

#[test]
fn declarations() {
    each_gives_one_error(&[
        ["pub machine", "pub", "Sentry", "`machine Name { … }`"],
        ["Debug, Clone", "Debug, Default", "Default", "would skip `start`"],
        ["context npc: Npc", "context: Npc", "context", "write `context name: Npc;`"],
        ["context npc: Npc", "context npc = Npc", "=", "write `context name: Npc;`"],
        ["hits: u8", "hits", "hits", "`hits: Type`"],
        ["let hits", "let mut hits", "mut", "needs no `mut`"],
        ["target: Spot", "Spot", "Spot", "`name: Spot`"],
        ["(target: Spot) {", " { target: Spot,", "target", "`state Name(target: Type)`"],
        ["state Doze", "Doze", "Doze", "`state Doze { … }`"],
        ["final state", "final", "OffDuty", "write `final state Name`"],
        ["state Stand", "initial state Stand", "initial", "add `initial Stand;`"],
    ]);
}

/// The tests for slips in Rust code must let through whatever compiles.
#[test]
fn rust_that_resembles_a_slip_is_left_alone() {
    for action in [
        "let dt = c.step(); c.walk(dt)",
        "let dt: f32 = c.step(); c.walk(dt)",
        "c.walk(c.dt, Step { dt: 1 }, time::dt)",
        "let near: bool = c.near(); if near { c.swing() }",
        "if near(c) { c.list.retain(near) }",
        "c.each(|target: &Spot| target.draw())",
        "for target in c.spots() { target.draw() }",
        "let parse = || -> Option<u8> { c.read()?.checked_add(1) };",
        "fn parse<T: ?Sized>(it: &T) -> Option<u8> { read(it)? }",
        "c.spawn(async { read().await? })",
        "query!(name = ?; => x)",
        "raise(SIGINT); active(c)",
        "c.aim(target { x: 1 })",
    ] {
        let chart = format!(
            "guard near = near();
             state A {{ on Go if near => B(c.spot()) do {{ {action} }} }}
             state B(target: Spot) {{ on Go => A; }}"
        );
        gets(&chart, &[]);
    }
}

#[test]
fn a_block_after_a_guard_is_not_taken_for_a_struct_literal() {
    for rule in ["on Go if ready { c.swing() }", "on Go if c.ready { swing }"] {
        let reports = crate::reports::on(&crate::reports::machine(&format!(
            "state A {{ {rule} on Stop => A; }}"
        )));
        says(&reports[0].text(), "put `do` before the action");
    }
}

#[test]
fn a_mutable_reference_as_the_context_is_explained() {
    let chart = |ty| SENTRY.replace("npc: Npc", &format!("npc: {ty}"));
    says(&source_gets(&chart("&mut Npc"), &["warning: &mut"]), "write `context npc: Npc;`");
    source_gets(&chart("&'_ mut Npc"), &[]);
    source_gets(&chart("&Npc"), &[]);
}

#[test]
fn a_bare_field_as_an_argument_is_told_to_move_unless_it_could_compile() {
    let chart = |rule| {
        format!("initial A(1); state A(n: u8) {{ {rule} }} state B(m: u8) {{ on Go => A(*m); }}")
    };
    says(&gets(&chart("on Go => B(n);"), &["error: n"]), "write `move n`");
    gets(&chart("on Set(n) => B(n);"), &[]);
    gets(&chart("when let Some(n) = c.next() => B(n);"), &[]);
    gets(&chart("on Go => B(n);").replace("u8", "&'static str"), &[]);
}
