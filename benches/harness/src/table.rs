//! Figures by row and column, printed as Markdown.

use std::fmt::{self, Display};

use crate::OURS;

/// The column of the hand-written code.
pub const HAND: &str = "hand";

/// The column of the chart that has its sub-machines written out.
pub const WRITTEN_OUT: &str = "written_out";

/// The column of the chart that has a `let` in place of each `var`.
pub const WITH_LET: &str = "with_let";

pub struct Table {
    decimals: usize,
    rows: Vec<String>,
    columns: Vec<String>,
    cells: Vec<Cell>,
}

struct Cell {
    row: String,
    column: String,
    figure: f64,
}

impl Table {
    pub fn new(decimals: usize) -> Self {
        Self { decimals, rows: Vec::new(), columns: Vec::new(), cells: Vec::new() }
    }

    /// Adds a figure. `hand_x` is another hand-written version, and the best of them counts.
    pub fn add(&mut self, row: &str, column: &str, figure: f64) {
        let column = if column.starts_with(HAND) { HAND } else { column };
        for (names, name) in [(&mut self.rows, row), (&mut self.columns, column)] {
            if !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        }
        self.cells.push(Cell { row: row.into(), column: column.into(), figure });
    }

    pub fn rows(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(String::as_str)
    }

    pub fn get(&self, row: &str, column: &str) -> Option<f64> {
        let cells = self.cells.iter().filter(|cell| cell.row == row && cell.column == column);
        cells.map(|cell| cell.figure).min_by(f64::total_cmp)
    }

    /// Our figure divided by that of `column`.
    pub fn ratio(&self, row: &str, column: &str) -> Option<f64> {
        Some(self.get(row, OURS)? / self.get(row, column)?)
    }

    fn cell(&self, row: &str, column: &str) -> String {
        let Some(figure) = self.get(row, column) else {
            return "–".into();
        };
        let shown = format!("{figure:.*}", self.decimals);
        let mut baselines = [HAND, WRITTEN_OUT, WITH_LET].into_iter();
        let baseline = baselines.find(|it| self.get(row, it).is_some()).unwrap_or(HAND);
        match self.get(row, baseline) {
            Some(base) if column != baseline && base > 0.0 => {
                format!("{shown} ({:.2}×)", figure / base)
            }
            _ => shown,
        }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = |first: &str, cell: &dyn Fn(&str) -> String| {
            let cells = self.columns.iter().map(|column| cell(column));
            [first.to_owned()].into_iter().chain(cells).collect()
        };
        let mut lines = vec![line("", &|column| heading(column).to_owned())];
        lines.extend(self.rows().map(|row| line(row, &|column| self.cell(row, column))));
        f.write_str(&markdown(&lines))
    }
}

/// How a contender is named to readers.
fn heading(column: &str) -> &str {
    match column {
        OURS => "`fsm!`",
        HAND => "by hand",
        WRITTEN_OUT => "written out",
        WITH_LET => "with `let`",
        "one_use" => "`fsm!`, one use",
        "rust_fsm" => "rust-fsm",
        "sml" => "stateforward-sml",
        _ => column,
    }
}

/// Lays out a heading and the lines below it, in columns that also line up in a terminal.
fn markdown(lines: &[Vec<String>]) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<_> = (0..lines[0].len()).filter_map(width).collect();
    let rule: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    let mut text = String::new();
    for line in [&lines[0], &rule].into_iter().chain(&lines[1..]) {
        for (cell, width) in line.iter().zip(&widths) {
            text += &format!("| {cell:width$} ");
        }
        text += "|\n";
    }
    text
}
