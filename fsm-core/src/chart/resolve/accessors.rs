//! Finds the fields whose accessors would clash with another method.

use std::collections::HashMap;

use super::Resolver;
use crate::chart::FieldId;
use crate::diagnostic::Diagnostic;

impl Resolver<'_> {
    pub(super) fn check_accessors(&mut self) {
        const METHODS: [&str; 14] = [
            "start",
            "start_with",
            "step",
            "step_with",
            "tick",
            "tick_with",
            "state",
            "is_in",
            "active",
            "is_done",
            "next_timeout",
            "is_polling",
            "DOT",
            "MERMAID",
        ];
        let mut owners: HashMap<String, FieldId> = HashMap::new();
        for id in self.chart.field_ids() {
            let field = &self.chart[id];
            if field.visibility.is_empty() {
                continue;
            }
            let mut methods = vec![field.name.clone()];
            methods.extend(field.var.is_none().then(|| format!("{}_mut", field.name)));
            let clash = methods.iter().find_map(|method| match owners.get(method) {
                Some(&other) => {
                    let other = &self.chart[other];
                    Some(format!(
                        "`{method}()` is already an accessor of `{}` in `{}`",
                        other.name, self.chart[other.state].name
                    ))
                }
                None => (METHODS.contains(&method.as_str())
                    || (method == "start_in" && self.chart.signature.has_start_in)
                    || (method == "deferred" && self.chart.has_defer()))
                .then(|| format!("every machine already has `{method}`")),
            });
            if let Some(clash) = clash {
                let mistake = Diagnostic::error(
                    &field.ident,
                    format!("`{}` can't have accessors: {clash}", field.name),
                );
                self.report(
                    mistake.help("rename the field, or remove its visibility").harmless_to_code(),
                );
                self.chart[id].visibility = Default::default();
            } else {
                owners.extend(methods.into_iter().map(|method| (method, id)));
            }
        }
    }
}
