//! Reviews a chart's design.

use crate::chart::Chart;
use crate::diagnostic::Diagnostics;
use crate::plan::Plan;

pub fn review(_chart: &Chart, _plan: &Plan, _diagnostics: &mut Diagnostics) {}
