//! Charts whose Rust does not mean what it seems to, each beside a twin in which it does.

/// It seems that `S6` is never left before `S3`.
pub struct Trap {
    /// The rules of `S3`, and of `S6`.
    rules: [&'static str; 2],
    /// What misleads, and what takes its place in the twin.
    swap: [&'static str; 2],
}

pub const TRAPS: [Trap; 9] = [
    Trap { rules: ["on Sized(zero) => S4;", "on Sized(_) => S7;"], swap: ["zero", "size"] },
    Trap { rules: ["on Sized(零) => S4;", "on Sized(_) => S7;"], swap: ["零", "ref 数"] },
    Trap {
        rules: [
            "on Sized(N) if N > 0 do probe.fire(0); on Sized(_) => S4;",
            "on Sized(_) if let N = 0 && !(N > 0) => S7;",
        ],
        swap: ["N > 0", "probe.flag(0)"],
    },
    Trap {
        rules: [
            "on A if let Ok(n) = probe.wide().try_into() => S4 do fits(n, 0_u8);",
            "on A if let Ok(n) = probe.wide().try_into() => S7 do fits(n, 0_u16);",
        ],
        swap: ["let Ok(n) = probe.wide().try_into()", "probe.flag(0) && let n = 0"],
    },
    Trap {
        rules: ["on A if probe.now() > 0 => S4;", "on A if probe.now() > 0 => S7;"],
        swap: ["now", "level"],
    },
    Trap {
        rules: [
            "on A if probe.flag(0) => random { 1 => S3, 1 => S3 }; on A => S4;",
            "on A if !probe.flag(0) => S7;",
        ],
        swap: ["random { 1 => S3, 1 => S3 }", "S3"],
    },
    Trap {
        rules: [
            "on Sized(_) => S4;",
            "on A => S7 do raise!(Sized(if probe.flag(0) { return } else { 1 }));",
        ],
        swap: ["return", "0"],
    },
    Trap {
        rules: [
            "on A => S4;",
            "on B if { if probe.flag(0) { return true; } true } && active!(S4) => S7;",
        ],
        swap: ["return true", "probe.level()"],
    },
    Trap {
        rules: ["on A | B do probe.fire(0); on _ => S4;", "on A => S7 do raise!(SECOND);"],
        swap: ["SECOND", "C"],
    },
];

impl Trap {
    /// The inside of its machine, and of the twin's.
    pub fn items(&self) -> [String; 2] {
        let state = |id: u8, rules: &str| {
            format!(
                "state S{id} {{ entry {{ probe.enter({id}) }} exit {{ probe.exit({id}) }} {rules} }}"
            )
        };
        let left = state(3, self.rules[0]) + &state(4, "");
        let right = state(6, self.rules[1]) + &state(7, "");
        let items = format!(
            "context probe: crate::Probe; events: crate::Event; time: fsm_runtime::Ticks;
             parallel state S1 {{ state S2 {{ {left} }} state S5 {{ {right} }} }}"
        );
        [items.clone(), items.replace(self.swap[0], self.swap[1])]
    }
}
