//! Where code can go several ways, as by failing, the step is taken again for each way.

/// Goes through every combination of the ways that one step can go.
#[derive(Default)]
pub struct Ways {
    /// For each choice so far: the way taken, and how many there are.
    choices: Vec<(usize, usize)>,
    next: usize,
}

/// Past so many combinations in one step, what it does next is only summed up.
const MANY: usize = 256;

impl Ways {
    pub fn choose(&mut self, count: usize) -> usize {
        if count < 2 {
            return 0;
        }
        if self.next == self.choices.len() {
            self.choices.push((0, count));
        }
        self.next += 1;
        self.choices[self.next - 1].0
    }

    pub fn are_many(&self) -> bool {
        self.choices[..self.next].iter().fold(1, |all: usize, it| all.saturating_mul(it.1)) >= MANY
    }

    /// Moves on to the next combination, if there is one.
    pub fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((taken, count)) = self.choices.pop() {
            if taken + 1 < count {
                self.choices.push((taken + 1, count));
                return true;
            }
        }
        false
    }
}
