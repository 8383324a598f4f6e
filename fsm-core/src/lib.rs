//! Parses, checks and draws `fsm!` charts.
