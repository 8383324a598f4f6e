#!/usr/bin/env python3
"""Checks over LSP what docs/editor.md says of rust-analyzer. In each case, `|` is the cursor."""

import sys
from pathlib import Path

from client import Editor

ROOT = Path(__file__).resolve().parent
FILE = ROOT / "src" / "lib.rs"
SOURCE = FILE.read_text()

# A machine with `cfg` inside is expanded by nested calls, which the editor has to follow.
if "--cfg" in sys.argv:
    ITEMS = '#[cfg(target_os = "none")] state Bare; #[cfg(panic = "unwind")] initial Patrol;'
    SOURCE = SOURCE.replace("guard player_near", f"{ITEMS}\nguard player_near")

# Text of the file, and something that hovering must show.
HOVERS = [
    ("= body.dis|tance() < 6", "How far away the player is."),
    ("= bo|dy.distance() < 6", "&Body"),
    ("entry { bo|dy.walk", "&mut Body"),
    ("entry { body.wa|lk", "Walks on."),
    ("do { body.wa|lk(Duration::MAX)", "Walks on."),
    ("*la|ps += 1", "&mut u32"),
    ("body.walk(d|t)", "Duration"),
    ("if sho|oter.bearing", "Target"),
    ("= se|en.bearing", "Target"),
    ("== tar|get.bearing", "&Target"),
    ("+= ec|ho.bearing", "Target"),
    ("if bl|ip.bearing", "Target"),
    ("if player_ne|ar", "bool"),
    ("active!(Gu|ns)", "Guns"),
    ("raise!(Rec|all)", "Recall"),
    ("on Sh|ot", "Someone hit it."),
    ("machine Dr|one", "Patrols, then gives chase."),
    ("DroneState::Pat|rol", "Walks up and down."),
    ("=> Pat|rol;", "Walks up and down."),
    ("drone.st|ep", "Handles one event."),
    ("if fau|lt.is_grave", "Fault"),
    ("if tri|es < 3", "u8"),
    ("if co|de > 0", "u16"),
    ("if by|te > 0", "u8"),
    ("on Lo|st", "The far end is gone."),
    ("raise!(Lo|st", "The far end is gone."),
    ("attack: Att|ack(", "Winds up, then strikes."),
    ("600ms, *for|ce", "&u32"),
    ("with arena.bo|ss", "The one to beat."),
    ("done if att|ack", "&Attack"),
    ("+= att|ack.damage", "&Attack"),
    ("send!(att|ack, Combat::Stun", "&Attack"),
    ("attack, Combat::Par|ried", "The blow was turned aside."),
    ("forward Par|ried", "The blow was turned aside."),
    ("if lev|el < 9", "u8"),
    ("while is_da|zed", "bool"),
    ("if je|er > 3", "u8"),
    ("arena.boss.ang|er * 2.0", "f32"),
]

# Text of the file, and the place that go-to-definition must lead to.
DEFINITIONS = [
    ("= body.dis|tance() < 6", "fn |distance"),
    ("always if body.fu|el", "pub |fuel"),
    ("entry { body.wa|lk", "fn |walk"),
    ("do { body.wa|lk(Duration::MAX)", "fn |walk"),
    ("{ body.dis|tance() => Patrol", "fn |distance"),
    ("u32 = body.fu|el", "pub |fuel"),
    ("from_secs(body.fu|el", "pub |fuel"),
    ("entry { bo|dy.walk", "context |body"),
    ("= bo|dy.distance() < 6", "context |body"),
    ("context body: Bo|dy", "struct |Body"),
    ("*la|ps += 1", "let |laps"),
    ("== tar|get.bearing", "pub |target"),
    ("if sho|oter.bearing", "on Shot { |shooter }"),
    ("= se|en.bearing", "Some(|seen)"),
    ("+= ec|ho.bearing", "Ping(|echo)"),
    ("on Sh|ot", "|Shot { shooter: "),
    ("raise!(Rec|all)", "|Recall,\n"),
    ("if player_ne|ar", "guard |player_near"),
    ("=> Pat|rol;", "state |Patrol"),
    ("=> Cha|se(seen)", "state |Chase"),
    ("active!(Gu|ns)", "state |Guns"),
    ("DroneState::Pat|rol", "state |Patrol"),
    ("DroneEvent::Rec|all", "|Recall,\n"),
    ("Dro|ne::start", "machine |Drone"),
    ("timeout sil|ence", "timer |silence"),
    ("start!(res|end", "timer |resend"),
    ("remaining!(sil|ence", "timer |silence"),
    ("on Lo|st", "|Lost(u16)"),
    ("raise!(Lo|st", "|Lost(u16)"),
    ("catch Fault::Jam|med", "|Jammed { tries: "),
    ("attack: Att|ack(", "machine |Attack"),
    ("champion: Bo|ss", "machine |Boss"),
    ("600ms, *for|ce", "let |force"),
    ("with are|na.boss", "context |arena"),
    ("with arena.bo|ss", "pub |boss"),
    ("done if att|ack", "use |attack"),
    ("+= att|ack.damage", "use |attack"),
    ("send!(att|ack, Combat::Stun", "use |attack"),
    ("attack, Combat::Par|ried", "|Parried,\n"),
    ("forward Par|ried", "|Parried,\n"),
    ("AttackState::Mis|sed", "state |Missed"),
    ("while is_da|zed", "guard |is_dazed"),
    ("!active!(Ste|ady)", "state |Steady"),
    ("if arena.od|ds > 1", "pub |odds"),
    ("arena.boss.ang|er * 2.0", "pub |anger"),
]

# Text of the file, what it is changed to, and something that completion must offer.
COMPLETIONS = [
    ("= body.distance() < 6;", "= body.|;", "distance"),
    ("= body.distance() < 6;", "= body.dis|;", "distance"),
    ("= body.distance() < 6;", "= body.| < 6;", "distance"),
    ("= body.distance() < 6;", "= body.|", "distance"),
    ("= body.distance() < 6;", "= bo|;", "body"),
    ("u32 = body.fuel;", "u32 = body.|;", "fuel"),
    ("u32 = body.fuel;", "u32 = body.|", "fuel"),
    ("{ body.walk(Duration::ZERO); }", "{ body.| }", "walk"),
    ("{ body.walk(Duration::ZERO); }", "{ body.|\n body.walk(Duration::ZERO); }", "walk"),
    ("{ body.walk(Duration::ZERO); }", "{ body.walk(Duration::|); }", "ZERO"),
    ("{ body.walk(Duration::ZERO); }", "{ | }", "body"),
    ("*laps += 1;", "la|", "laps"),
    ("*laps += 1;", "|", "laps"),
    ("*laps += 1;", "laps.|", "pow"),
    ("body.walk(dt)", "dt.|", "as_millis"),
    ("if shooter.bearing > 2 =>", "if shooter.| =>", "bearing"),
    ("if player_near do", "if player_near && body.| do", "distance"),
    ("if shooter.bearing > 2 =>", "if sho| =>", "shooter"),
    ("if player_near do", "if player_|  do", "player_near"),
    ("do { body.walk(Duration::MAX); }", "do { body.| }", "walk"),
    ("do { body.walk(Duration::MAX); }", "do body.|;", "walk"),
    ("do { body.walk(Duration::MAX); }", "do body.|", "walk"),
    ("= body.aim() =>", "= body.| =>", "aim"),
    ("Chase(seen) do", "Chase(body.|) do", "aim"),
    ("body.fuel = seen.bearing;", "seen.|;", "bearing"),
    ("from_secs(body.fuel.into())", "from_secs(body.|)", "fuel"),
    ("{ body.distance() => Patrol", "{ body.| => Patrol", "distance"),
    ("== target.bearing =>", "== target.| =>", "bearing"),
    ("+= echo.bearing;", "+= echo.|;", "bearing"),
    ("if blip.bearing > 0", "if blip.|", "bearing"),
    ("on Recall if", "on Re| if", "Recall"),
    ("raise!(Recall)", "raise!(Re|)", "Recall"),
    ("== target.bearing => Patrol;", "== target.bearing => Pa|;", "Patrol"),
    ("drone.is_in(DroneState::Patrol)", "drone.|", "next_timeout"),
    ("DroneState::Patrol)", "DroneState::|)", "Wings"),
    ("Patrol, 1 => Landed", "Patrol, 1 => La|", "Landed"),
    ("active!(Guns)", "active!(Gu|)", "Guns"),
    ("= body.distance() < 6;", "= elapsed!().|;", "as_millis"),
    # A new item, typed before the rest of it exists.
    ("guard player_near", "guard other = body.|\n guard player_near", "distance"),
    ("let laps", "let other: u32 = body.|\n let laps", "fuel"),
    ("parallel state Chase", "guard other = body.|\n parallel state Chase", "distance"),
    ("tick(dt)", "guard other = body.|\n tick(dt)", "distance"),
    ("exit { *laps", "when body.|\n exit { *laps", "distance"),
    ("exit { *laps", "on Recall if body.|\n exit { *laps", "distance"),
    ("exit { *laps", "every 1s do body.|\n exit { *laps", "walk"),
    ("final state Landed;", "final state Landed;\n when body.|", "distance"),
    ("final state Landed;", "final state Landed;\n state New { entry { body.| } }", "walk"),
    ("final state Landed;", "final state Landed { entry { body.| } }\n on Recall => Nowhere;", "walk"),
    # Errors, named timers, and internal, ignored and deferred events.
    ("= wire.delay + 2s;", "= wire.|;", "delay"),
    ("timer resend;", "timer resend = wire.|", "delay"),
    ("+ 2s;", "+ 2s.|;", "as_millis"),
    ("after? wire.patience", "after? wire.|", "patience"),
    ("timeout silence => Offline;", "timeout si|", "silence"),
    ("timeout silence => Offline;", "timeout silence if wire.|", "delay"),
    ("start!(silence)", "start!(si|)", "silence"),
    ("stop!(resend)", "stop!(re|)", "resend"),
    ("remaining!(silence) <", "remaining!(si|) <", "silence"),
    ("remaining!(silence) <", "remaining!(silence).| <", "is_some"),
    ("1s + wire.delay)", "1s + wire.|)", "delay"),
    ("Fault::Jammed { tries } if tries < 3 do", "Fault::| do", "Cut"),
    ("if tries < 3 do", "if tries.| do", "pow"),
    ("if fault.is_grave() => Offline;", "if fault.|", "is_grave"),
    ("on Lost(code) if code > 0", "on Lo|", "Lost"),
    ("on Lost(code) if code > 0", "on No|", "Noise"),
    ("if code > 0", "if code.|", "pow"),
    ("raise!(Lost(1))", "raise!(Lo|)", "Lost"),
    ("raise!(Lost(1))", "raise!(Lost(wire.|))", "delay"),
    ("ignore Noise;", "ignore No|", "Noise"),
    ("defer Byte(byte) if byte > 0;", "defer Lo|", "Lost"),
    ("if byte > 0;", "if byte.|", "pow"),
    # Sub-machines, pauses and choices.
    ("attack: Attack(600ms", "attack: Att|(600ms", "Attack"),
    ("champion: Boss;", "champion: Bo|", "Boss"),
    ("champion: Boss;", "champion: moves::At|;", "Attack"),
    ("champion: Boss;", "champion: moves::|;", "Attack"),
    ("*force + arena.odds)", "arena.|)", "odds"),
    ("*force + arena.odds)", "*fo|)", "force"),
    ("with arena.boss;", "with ar|;", "arena"),
    ("with arena.boss;", "with arena.|;", "boss"),
    ("with arena.boss;", "with arena.|", "boss"),
    ("attack.is_in(AttackState::Missed)", "attack.|", "is_in"),
    ("attack.is_in(AttackState::Missed)", "att|", "attack"),
    ("attack.damage();", "attack.|;", "damage"),
    ("send!(attack, Combat::Parried)", "send!(at|)", "attack"),
    ("send!(attack, Combat::Parried)", "send!(attack, Combat::|)", "Parried"),
    ("Combat::Stun) == fsm_runtime::Outcome::Ignored", "Combat::Stun).|", "clone"),
    ("forward Parried;", "forward Pa|", "Parried"),
    ("if level < 9;", "if level.|", "pow"),
    ("is_dazed && !active!(Steady);", "is_d|", "is_dazed"),
    ("!active!(Steady)", "!active!(St|)", "Steady"),
    ("arena.boss.anger * 2.0 if", "arena.boss.| if", "anger"),
    ("if arena.odds > 1 =>", "if arena.| =>", "odds"),
    ("if jeer > 3 =>", "if jeer.| =>", "pow"),
    ("0.5 => Sizing", "0.5 => Si|", "Sizing"),
    ("0.5 => Sizing", "arena.|", "odds"),
    ("0.5 => Sizing", "0.5 if arena.|", "odds"),
]

# The only hidden names that completion may offer on a machine, or after its path.
HIDDEN = [
    ("attack.damage();", "attack.|;", {"__running"}),
    ("Drone::start(body)", "Boss::|", {"__outline", "__arguments", "__offer_of", "__running", "__formula_is_dazed", "__is_paused_brain"}),
]

# Text of the file, what it is changed to, and something that must be reported before it is saved.
REPORTS = [
    ("1 => Landed", "1 => Landde|", "did you mean `Landed`"),
    ("body.walk(dt)", "body.walk(true|)", "found bool"),
    ("1s + wire.delay)", "wire.patience|)", "found Option"),
    ("after? wire.patience", "after? wire.delay|", "found Duration"),
    ("*force + arena.odds)", "true|)", "found bool"),
    ("send!(attack, Combat::Parried)", "send!(attack, true|)", "found bool"),
    ("arena.odds if jeer", "arena.boss.anger| if jeer", "found f32"),
]


def edit(old, new):
    """The file with `old` changed to `new`, and the cursor's position in it."""
    assert SOURCE.count(old) == 1, f"`{old}` must be in the file once"
    before, after = SOURCE.replace(old, new).split("|")
    lines = before.split("\n")
    return before + after, {"line": len(lines) - 1, "character": len(lines[-1])}


def place(marked):
    return edit(marked.replace("|", ""), marked)[1]


def completions(editor, old, new):
    text, position = edit(old, new)
    editor.show(text)
    items = (editor.ask("completion", position=position) or {"items": []})["items"]
    return [item.get("filterText", item["label"]).split("(")[0] for item in items]


def failures(editor):
    for diagnostic in editor.ask("diagnostic")["items"]:
        yield f"false report: {diagnostic['message']}"

    for marked, expected in HOVERS:
        hover = editor.ask("hover", position=place(marked))
        shown = hover["contents"]["value"] if hover else ""
        if expected not in shown:
            yield f"hover at `{marked}` shows {shown[:300]!r}"

    for marked, expected in DEFINITIONS:
        found = [it["range"]["start"] for it in editor.ask("definition", position=place(marked)) or []]
        if not found or any(start != place(expected) for start in found):
            yield f"definition of `{marked}` is at {found}, not `{expected}`"

    for old, new, expected in COMPLETIONS:
        offered = completions(editor, old, new)
        if expected not in offered:
            yield f"completion at {new!r} lacks `{expected}`: {offered[:6]}"

    for old, new, expected in HIDDEN:
        offered = completions(editor, old, new)
        hidden = {name for name in offered if name.startswith("__")}
        if not offered or hidden - expected:
            yield f"completion at {new!r} offers {sorted(hidden)}"

    # Each of these is a control for the first check, which finds no report.
    for old, new, expected in REPORTS:
        editor.show(edit(old, new)[0])
        reports = [diagnostic["message"] for diagnostic in editor.ask("diagnostic")["items"]]
        if not any(expected in report for report in reports):
            yield f"{new!r} is not reported as `{expected}`: {reports}"


def main():
    editor = Editor(ROOT, FILE)
    editor.show(SOURCE)
    found = list(failures(editor))
    editor.close()
    cases = len(HOVERS) + len(DEFINITIONS) + len(COMPLETIONS) + len(HIDDEN) + len(REPORTS)
    print(*found, f"{cases} cases, {len(found)} failures", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
