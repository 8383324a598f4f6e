//! Writes large machines, to time the compiler on.
//!
//! Every state has three rules: a plain one, one with a guard and one with an action.

const EVENTS: &str = "pub enum Event { Next, Try, Count }\n";

/// The targets of the three rules of `state`, among `states`.
fn targets(state: usize, states: usize) -> [usize; 3] {
    [state + 1, state * 7 + 3, state * 3 + 2].map(|target| target % states)
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn states(prefix: &str, count: usize) -> String {
    each(count, |state| {
        let [next, tried, counted] = targets(state, count);
        format!(
            "state {prefix}{state} {{
                on Next => {prefix}{next};
                on Try if *total > {state} => {prefix}{tried};
                on Count => {prefix}{counted} do *total ^= {state};
            }}\n"
        )
    })
}

/// The function makes `cargo build` generate the machine's code, as a program that used it would.
fn machine(states: &str) -> String {
    format!(
        "{EVENTS}
        fsm_runtime::fsm! {{ pub machine Big {{ context total: u32; events: Event; {states} }} }}
        #[inline(never)]
        pub fn step(big: &mut Big, event: Event, total: &mut u32) {{ big.step(event, total); }}"
    )
}

pub fn plain(count: usize) -> String {
    machine(&states("S", count))
}

pub fn regions(regions: usize, count: usize) -> String {
    let region = |index| format!("state R{index} {{ {} }}", states(&format!("R{index}S"), count));
    machine(&format!("parallel state All {{ {} }}", each(regions, region)))
}

/// One state, with a rule for each of its fields.
pub fn fields(count: usize) -> String {
    let field = |at| format!("let f{at}: u32 = {at}; on Try if *total == {at} do *f{at} += 1;\n");
    machine(&format!(
        "state A {{ on Next => B; {} }} state B {{ on Next => A; }}",
        each(count, field)
    ))
}

pub fn timers(count: usize) -> String {
    let timer = |at| format!("every {}ms do *total ^= {at};\n", 7 + at * 13);
    machine(&format!(
        "state A {{ on Next => B; {} }} state B {{ on Next => A; }}",
        each(count, timer)
    ))
}

pub fn by_hand(count: usize) -> String {
    let variants = each(count, |state| format!("S{state}, "));
    let arms = each(count, |state| {
        let [next, tried, counted] = targets(state, count);
        format!(
            "Self::S{state} => match event {{
                Event::Next => *self = Self::S{next},
                Event::Try => if *total > {state} {{ *self = Self::S{tried} }},
                Event::Count => {{ *total ^= {state}; *self = Self::S{counted} }}
            }},\n"
        )
    });
    format!(
        "{EVENTS}
        pub enum Big {{ {variants} }}
        impl Big {{
            pub fn step(&mut self, event: Event, total: &mut u32) {{ match self {{ {arms} }} }}
        }}"
    )
}

pub fn statig(count: usize) -> String {
    let states = each(count, |state| {
        let [next, tried, counted] = targets(state, count);
        format!(
            "#[state]
            fn s{state}(context: &mut u32, event: &Event) -> Outcome<State> {{
                match event {{
                    Event::Next => Transition(State::s{next}()),
                    Event::Try if *context > {state} => Transition(State::s{tried}()),
                    Event::Count => {{ *context ^= {state}; Transition(State::s{counted}()) }}
                    _ => Handled,
                }}
            }}\n"
        )
    });
    format!(
        "use statig::prelude::*;
        {EVENTS}
        pub struct Big;
        #[state_machine(initial = \"State::s0()\")]
        impl Big {{ {states} }}"
    )
}
