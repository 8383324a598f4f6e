//! The trait whose methods stand for the file's conditions and scripts.

use std::collections::HashMap;

use super::lines::Lines;
use crate::scxml::names::Names;

/// The name of the context in the chart.
pub const CONTEXT: &str = "cx";

/// Rust's keywords, the context, and the methods that a reference has by itself.
pub const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield cx borrow borrow_mut clone clone_from clone_into deref deref_mut \
    into to_owned try_into type_id";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Condition,
    Action,
    Time,
}

pub struct Context {
    names: Names,
    /// The name, the role and the original text.
    methods: Vec<(String, Role, String)>,
    known: HashMap<(Role, String), usize>,
    /// The text of each `<data>`.
    pub data: Vec<String>,
}

impl Context {
    pub fn new() -> Self {
        let names = Names::without(KEYWORDS);
        Self { names, methods: Vec::new(), known: HashMap::new(), data: Vec::new() }
    }

    pub fn is_needed(&self) -> bool {
        !(self.methods.is_empty() && self.data.is_empty())
    }

    /// A call of the method for `text`. The same text always gets the same method.
    pub fn call(&mut self, role: Role, wanted: &str, text: &str) -> String {
        let at = *self.known.entry((role, text.to_owned())).or_insert_with(|| {
            self.methods.push((self.names.claim(wanted), role, text.to_owned()));
            self.methods.len() - 1
        });
        format!("{CONTEXT}.{}()", self.methods[at].0)
    }

    pub fn write(&self, machine: &str, lines: &mut Lines) {
        lines.doc(&format!("The conditions and actions of [`{machine}`]."));
        if !self.data.is_empty() {
            lines.doc("\nThey work on this data:\n");
            lines.quote(&self.data.join("\n"));
        }
        lines.open(format!("pub trait {machine}Context"));
        for (name, role, text) in &self.methods {
            lines.gap();
            lines.quote(text);
            lines.push(match role {
                Role::Condition => format!("fn {name}(&self) -> bool;"),
                Role::Action => format!("fn {name}(&mut self);"),
                Role::Time => format!("fn {name}(&self) -> core::time::Duration;"),
            });
        }
        lines.close();
    }
}
