//! Boolean formulas, kept as binary decision diagrams so that equal formulas are equal numbers.

use std::ops::Not;

use crate::hash::{Map, Set};

/// A decision's position, doubled, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula(usize);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn is_constant(self) -> bool {
        self.0 < 2
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Greater variables are asked first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Decision {
    pub variable: usize,
    pub yes: Formula,
    pub no: Formula,
}

/// Diagrams can grow exponentially, so each operation has a limit, and all of them have one together.
const WORK_AT_ONCE: usize = 2_000;
const WORK_IN_ALL: usize = 500_000;
const CACHE: usize = 1 << 13;

pub struct Logic {
    decisions: Vec<Decision>,
    known: Map<Decision, Formula>,
    /// Recent conjunctions: two operands and their result.
    cache: Vec<[usize; 3]>,
    work_left: usize,
}

impl Logic {
    pub fn new() -> Self {
        let constant = Decision { variable: 0, yes: Formula::TRUE, no: Formula::TRUE };
        Self {
            decisions: vec![constant],
            known: Map::default(),
            cache: vec![[0; 3]; CACHE],
            work_left: WORK_IN_ALL,
        }
    }

    /// Lets the next check work, however much the last one used.
    pub fn renew(&mut self) {
        self.work_left = WORK_IN_ALL;
    }

    pub fn variable(&mut self, variable: usize) -> Formula {
        self.formula(Decision { variable, yes: Formula::TRUE, no: Formula::FALSE })
    }

    /// What a formula that is not constant asks first.
    pub fn decision(&self, formula: Formula) -> Decision {
        let Decision { variable, yes, no } = self.decisions[formula.0 / 2];
        let sign = formula.0 & 1;
        Decision { variable, yes: Formula(yes.0 ^ sign), no: Formula(no.0 ^ sign) }
    }

    /// `None` if the result is too large to work out.
    pub fn and(&mut self, a: Formula, b: Formula) -> Option<Formula> {
        let floor = self.work_left.saturating_sub(WORK_AT_ONCE);
        self.conjoin(a, b, floor)
    }

    pub fn or(&mut self, a: Formula, b: Formula) -> Option<Formula> {
        self.and(!a, !b).map(Formula::not)
    }

    /// Whether the two are known never to be true together.
    pub fn excludes(&mut self, a: Formula, b: Formula) -> bool {
        self.and(a, b) == Some(Formula::FALSE)
    }

    /// The variables that a formula depends on, from `least` upwards.
    pub fn variables(&self, formula: Formula, least: usize) -> Vec<usize> {
        if formula.is_constant() || self.decision(formula).variable < least {
            return Vec::new();
        }
        let mut open = vec![formula];
        let mut seen = Set::default();
        let mut variables = Vec::new();
        while let Some(formula) = open.pop() {
            let Decision { variable, yes, no } = self.decision(formula);
            if !formula.is_constant() && variable >= least && seen.insert(formula.0 / 2) {
                variables.push(variable);
                open.extend([yes, no]);
            }
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// What is left of a formula once the variables that `value_of` knows are filled in.
    pub fn restrict(
        &mut self,
        formula: Formula,
        value_of: &mut dyn FnMut(usize) -> Option<bool>,
        done: &mut Map<Formula, Formula>,
    ) -> Formula {
        if formula.is_constant() {
            return formula;
        }
        let Decision { variable, yes, no } = self.decision(formula);
        if let Some(value) = value_of(variable) {
            return self.restrict(if value { yes } else { no }, value_of, done);
        }
        if let Some(&known) = done.get(&formula) {
            return known;
        }
        let yes = self.restrict(yes, value_of, done);
        let no = self.restrict(no, value_of, done);
        let result = self.formula(Decision { variable, yes, no });
        done.insert(formula, result);
        result
    }

    /// Values of variables that make a formula true, if any do. It prefers false.
    pub fn example(&self, mut formula: Formula) -> Vec<(usize, bool)> {
        let mut values = Vec::new();
        while !formula.is_constant() {
            let Decision { variable, yes, no } = self.decision(formula);
            let value = no == Formula::FALSE || yes == Formula::TRUE;
            values.push((variable, value));
            formula = if value { yes } else { no };
        }
        values.reverse();
        values
    }

    fn conjoin(&mut self, a: Formula, b: Formula, floor: usize) -> Option<Formula> {
        match (a.0, b.0) {
            (0, _) | (_, 1) => return Some(b),
            (_, 0) | (1, _) => return Some(a),
            (x, y) if x == y => return Some(a),
            (x, y) if x == y ^ 1 => return Some(Formula::FALSE),
            _ => {}
        }
        let slot = ((a.0 % CACHE) * 181 + b.0) % CACHE;
        let [first, second, result] = self.cache[slot];
        if first == a.0 && second == b.0 {
            return Some(Formula(result));
        }
        if self.work_left == floor {
            return None;
        }
        self.work_left -= 1;
        let left = self.decision(a);
        let right = self.decision(b);
        let variable = left.variable.max(right.variable);
        let (a_yes, a_no) = if left.variable == variable { (left.yes, left.no) } else { (a, a) };
        let (b_yes, b_no) = if right.variable == variable { (right.yes, right.no) } else { (b, b) };
        let yes = self.conjoin(a_yes, b_yes, floor)?;
        let no = self.conjoin(a_no, b_no, floor)?;
        let result = self.formula(Decision { variable, yes, no });
        self.cache[slot] = [a.0, b.0, result.0];
        Some(result)
    }

    fn formula(&mut self, decision: Decision) -> Formula {
        let Decision { variable, yes, no } = decision;
        if yes == no {
            return yes;
        }
        // Only one of a formula and its negation is stored.
        if yes.0 & 1 == 1 {
            return !self.formula(Decision { variable, yes: !yes, no: !no });
        }
        *self.known.entry(decision).or_insert_with(|| {
            self.decisions.push(decision);
            Formula(2 * (self.decisions.len() - 1))
        })
    }
}
