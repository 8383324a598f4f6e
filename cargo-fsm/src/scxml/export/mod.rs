//! Writes a machine as SCXML that takes the same steps, and warns where it can't.

mod actions;
mod conditions;
mod rules;
mod script;
mod states;
mod xml;

use std::collections::{BTreeMap, HashMap};

use fsm_core::Machine;
use fsm_core::chart::{Attributes, Chart, GuardId, Node, RuleId, StateId, TimerKind};
use fsm_core::diagnostic::{Diagnostic, Location};
use fsm_core::tokens::plain_name;
use unicode_normalization::UnicodeNormalization;

use self::script::Script;
use self::xml::{Element, Xml};
use super::NAMESPACE;
use super::names::{Names, snake};
use crate::find::Found;

/// What ECMAScript and SCXML don't allow as the name of a variable.
const RESERVED: &str = "arguments await break case catch class const continue debugger default \
    delete do else enum eval export extends false finally for function if implements import in \
    instanceof interface let new null package private protected public return static super switch \
    this throw true try typeof undefined var void while with yield In Infinity Math NaN";

pub fn export(found: &Found) -> String {
    let mut exporter = Exporter::new(&found.machine);
    let text = exporter.document().document();
    exporter.warnings.sort_by_key(|warning| warning.at.first.byte_range().start);
    exporter.warnings.iter().for_each(|warning| found.call.report(warning));
    text
}

struct Exporter<'m> {
    machine: &'m Machine,
    chart: &'m Chart,
    /// States, data and `<send>`s share one set of ids.
    ids: Names,
    nodes: BTreeMap<Node, String>,
    events: Vec<String>,
    /// The event that asks the `when` rules.
    tick: String,
    /// The event that stands for what the chart doesn't name of an existing enum.
    other: String,
    /// By the rule that has or declares the timer: both its event and the id of its `<send>`.
    timers: HashMap<RuleId, String>,
    vars: Vec<String>,
    /// The variables that stand for Rust code, by that code.
    stand_ins: HashMap<String, String>,
    guards: HashMap<GuardId, Script>,
    data: Vec<Xml>,
    warnings: Vec<Diagnostic>,
}

impl<'m> Exporter<'m> {
    fn new(machine: &'m Machine) -> Self {
        let chart = &machine.chart;
        // A few letters, such as `µ`, are allowed in XML's names only in their usual form.
        let usual = |name: &str| name.nfkc().collect::<String>();
        let mut ids = Names::default();
        let states = chart.state_ids().skip(1).map(Node::State);
        let nodes = states.chain(chart.history_ids().map(Node::History));
        let nodes = nodes.chain([Node::State(StateId::ROOT)]);
        let nodes: BTreeMap<_, _> =
            nodes.map(|node| (node, ids.claim(&usual(chart.name_of(node))))).collect();
        let mut event_names = Names::without("done error");
        let events = chart.events.iter().map(|it| event_names.claim(&usual(&plain_name(&it.name))));
        let events: Vec<_> = events.collect();
        let tick = event_names.claim("tick");
        let other = event_names.claim("other");
        ids.reserve(&format!("{RESERVED} done error {tick} {other} {}", events.join(" ")));
        let vars = chart.vars.iter().map(|it| ids.claim(&snake(&chart[it.field].name, "var")));
        let vars = vars.collect();
        let timers = chart.rule_ids().filter_map(|rule| {
            let wanted = match chart[rule].timer()?.kind {
                TimerKind::Named(timer) => chart[timer].name.clone(),
                _ => format!("{} {}", chart[chart[rule].source].name, chart.timer_name(rule)?),
            };
            Some((rule, ids.claim(&snake(&wanted, "timer"))))
        });
        let timers = timers.collect();
        Self {
            machine,
            chart,
            ids,
            nodes,
            events,
            tick,
            other,
            timers,
            vars,
            stand_ins: HashMap::new(),
            guards: HashMap::new(),
            data: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn document(&mut self) -> Xml {
        self.declare_vars();
        let (initial, states) = self.top_level();
        let data = Element::new("datamodel").unless_empty(std::mem::take(&mut self.data));
        let root = self.chart.root();
        let children: Vec<_> =
            doc(&root.attributes).into_iter().chain(data).chain(states).collect();
        let has_script = children.iter().any(|child| child.has_attribute(&["cond", "expr"]));
        Element::new("scxml")
            .with("xmlns", NAMESPACE)
            .with("version", "1.0")
            .with("name", root.name.nfkc().collect::<String>())
            .with("datamodel", if has_script { "ecmascript" } else { "" })
            .with("initial", initial)
            .holding(children)
    }

    fn id(&self, state: StateId) -> &str {
        &self.nodes[&Node::State(state)]
    }

    /// A variable that stands for Rust code. Whoever runs the chart sets it.
    fn stand_in(&mut self, code: &str, wanted: &str, first_value: &str) -> String {
        if let Some(name) = self.stand_ins.get(code) {
            return name.clone();
        }
        let name = self.ids.claim(wanted);
        self.data.push(Xml::Comment(code.to_owned()));
        self.data.push(Element::new("data").with("id", &name).with("expr", first_value).into());
        self.stand_ins.insert(code.to_owned(), name.clone());
        name
    }

    fn warn(&mut self, at: impl Into<Location>, message: &str, note: impl Into<String>) {
        let warning = Diagnostic::warning(at, message).note(note);
        let place = |it: &Diagnostic| it.at.first.byte_range();
        if !self.warnings.iter().any(|it| it.message == message && place(it) == place(&warning)) {
            self.warnings.push(warning);
        }
    }
}

fn doc(attributes: &Attributes) -> Option<Xml> {
    (!attributes.docs.is_empty()).then(|| Xml::Comment(attributes.docs.join("\n")))
}
