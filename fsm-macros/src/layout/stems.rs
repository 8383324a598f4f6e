//! Snake-case stems for generated names, each used once in a machine.

use std::collections::HashSet;

use fsm_core::chart::Chart;

pub struct Stems {
    pub states: Vec<String>,
    pub fields: Vec<String>,
    pub guards: Vec<String>,
    pub histories: Vec<String>,
}

impl Stems {
    pub fn new(chart: &Chart) -> Self {
        let states = chart.states.iter().skip(1).map(|state| snake_case(&state.name));
        Self {
            states: distinct(["state".to_owned()].into_iter().chain(states)),
            fields: distinct(chart.fields.iter().map(|field| field.name.clone())),
            guards: distinct(chart.guards.iter().map(|guard| guard.name.clone())),
            histories: distinct(chart.histories.iter().map(|history| snake_case(&history.name))),
        }
    }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let make_free = |(position, mut name): (usize, String)| {
        while !taken.insert(name.clone()) {
            name = format!("{name}_{position}");
        }
        name
    };
    names.enumerate().map(make_free).collect()
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lowercase = false;
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && after_lowercase {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
        after_lowercase = letter.is_ascii_lowercase();
    }
    snake
}
