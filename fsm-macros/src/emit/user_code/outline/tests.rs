//! What completion needs of an outline. `.ci/editor` asks a real editor.

use quote::quote;

const CHART: &str = "machine Link {
    context line: Line;
    error: Fault;
    events { Send(u8), Noise }
    internal events { Lost(u8) }
    state Up { timer hold = 5s; timer retry; HERE
        on Noise => Up;
    }
    state Down { THERE }
}";

/// The outline without its spaces.
fn outline(chart: &str) -> String {
    let input: proc_macro2::TokenStream = chart.parse().unwrap();
    let tree = fsm_core::syntax::parse(input.clone()).remove(0).0.unwrap();
    let machine = &fsm_core::compile(input).machines[0];
    let items = crate::emit::items(machine, Some(&tree.root), &quote!(runtime));
    items[0].to_string().replace(' ', "")
}

fn with(item: &str) -> String {
    outline(&CHART.replace("HERE", item).replace("THERE", ""))
}

/// In each item, `$` is the cursor.
#[test]
fn a_marker_at_the_cursor_changes_nothing_before_it() {
    for (item, before_cursor) in [
        ("timer other = line.$", "Duration=line."),
        ("timer other = 1s + line.$;", "::default()+line."),
        ("after? line.$", "Duration>=line."),
        ("timeout ho$", "__Timers0::ho"),
        ("timeout hold if line.$", "ifline."),
        ("catch Fault::$ => Down;", "identity::<Fault>(loop{}){Fault::"),
        ("catch error if error.$", "identity::<Fault>(loop{}){erroriferror."),
        ("ignore No$", "LinkEvent::No"),
        ("defer Send(byte) if byte.$", "LinkEvent::Send(byte))ifbyte."),
        ("on Lo$", "LinkEvent::Lo"),
        ("on Lost(code) do code.$", "{code."),
        ("entry { raise!(Lost(line.$)) }", "__raise_internal!(Lost(line."),
        ("entry { start!(ho$) }", "__Timers0::ho"),
        ("entry { stop!(hold$) }", "__Timers0::hold"),
        ("entry { start!(retry, line.$) }", "Duration=line."),
        ("when remaining!(hold).$", "::default())})."),
        ("when 2s.$", "::default()."),
        ("use probe: Probe(1, line.$);", "<Probe>::__arguments(1,line."),
        ("use probe: Probe with line.$;", "&mutline."),
        ("use probe: Probe; tick { send!(pro$) }", "let_=&pro"),
        ("use probe: Probe; tick { send!(probe, Ping::$) }", "<Probe>::__offer_of(Ping::"),
        ("use probe: Probe; forward No$", "LinkEvent::No"),
        ("var n: u8 = line.$;", "u8=line."),
        ("var n: u8 = 0; entry { set!(n, line.$) }", "u8=line."),
        ("var count: u8 = 0; assert *cou$ for at most 1s;", "*cou"),
        ("pause while active!(Do$);", "active!(Do"),
        ("when true => random { line.$ => Down };", "u32=line."),
        ("when true => choose { line.$ => Down };", "let_:_=line."),
        ("when true => choose { 1 if line.$ => Down };", "_ifline."),
        ("when true => choose { 1 => Down, line.$ };", "let_:_=line."),
    ] {
        let marked = with(&item.replace('$', "marker"));
        let (before, _) = marked.split_once("marker").unwrap_or_else(|| panic!("{item}: {marked}"));
        assert!(before.ends_with(before_cursor), "{item}: {before}");
        assert!(with(&item.replace('$', "")).starts_with(before), "{item}");
    }
}

#[test]
fn the_names_on_offer_are_the_internal_events_and_the_timers_in_scope() {
    let chart = CHART.replace("THERE", "entry { stop!(hold) }");
    let outline = outline(&chart.replace("HERE", "state In { timer hold; timer own; }"));
    for piece in [
        "enum__Timers0{retry,hold}",
        "enum__Timers1{own,hold,retry}",
        "trait__InternalEvents{constLost:()=();}",
        "{stop!(hold);}",
    ] {
        assert!(outline.contains(piece), "{piece}: {outline}");
    }
}

#[test]
fn the_users_own_macros_are_kept() {
    let outline =
        with("entry { start!(motor, 2s); own::stop!(hold); log!(3s, remaining!(hold)); }");
    for piece in ["start!(motor,2s)", "own::stop!(hold)", "log!(3s,({let_=__Timers0::hold;"] {
        assert!(outline.contains(piece), "{piece}: {outline}");
    }
}

#[test]
fn a_sub_machine_is_only_lent_to_be_read() {
    let outline = with("use probe: Probe; entry { probe.ping() }");
    assert!(outline.contains("letprobe:&Probe=loop{};"), "{outline}");
    assert!(!outline.contains("&mut*probe"), "{outline}");
}
