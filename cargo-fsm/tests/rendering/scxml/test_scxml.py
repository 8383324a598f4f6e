"""Compares compiled machines with Qt's SCXML engine, on the same random charts and inputs."""

import json
import os
import re
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

import compiled
import engine
from charts import FLAGS, PUBLIC, RustChart, XmlChart

SEEDS = range(*map(int, os.environ.get("FSM_SCXML_SEEDS", "0..60").split("..")))
EXCUSED = "Qt has ordered transitions by depth"


@dataclass
class Case:
    name: str
    scxml: str
    inputs: list
    is_export: bool
    trace: list = None

    def difference(self, change=lambda scxml: scxml):
        """The first one between our trace and what Qt does."""
        # Without a trace, the machine never came to rest.
        run = engine.Run(change(self.scxml)) if self.trace else None
        flags = dict.fromkeys(FLAGS, False)
        for step, ((kind, value), ours) in enumerate(zip(self.inputs, self.trace)):
            if kind == "flip":
                flags[value] ^= True
                run.set(f"cx_{value}" if self.is_export else value, flags[value])
            elif kind != "start":
                # Each of our calls settles first.
                run.send("nothing")
                if kind == "event":
                    run.send(value)
                else:
                    run.wait(value)
                    run.send("tick" if self.is_export else "nothing")
            theirs = run.active() - {self.name}
            if ours != theirs and run.has_left_the_standard():
                return EXCUSED
            if ours != theirs:
                return f"{self.name}, input {step}, {kind} {value}: ours {sorted(ours)}, Qt's {sorted(theirs)}"
        return None


def exports(folder, items, calls):
    """Charts whose export has no warning."""
    charts = {seed: RustChart(seed) for seed in SEEDS}
    sources = {}
    for seed, chart in charts.items():
        rust = f"fsm_runtime::fsm! {{\n{chart.source()}}}\n"
        sources[seed] = f"mod export{seed} {{\nuse super::Flags;\nuse fsm_runtime::Millis;\n{rust}}}\n"
    compiled.write_package(folder, ["".join(sources.values())], [])
    said = compiled.cargo_fsm(folder, "graph", "--format", "scxml", "--out", "exported/").stderr
    # A machine's warnings come just before the line that says that it was written.
    reports = re.findall(r"(.*?)Wrote exported.M(\d+)", said, re.DOTALL)
    for seed in (int(seed) for before, seed in reports if "warning" not in before):
        runs = charts[seed].runs(PUBLIC)
        items.append(sources[seed])
        events = {event: event for event in PUBLIC}
        calls.append(compiled.call(f"export{seed}", f"M{seed}", "fsm_runtime::Millis", events, runs))
        scxml = (folder / f"exported/M{seed}.scxml").read_text()
        yield from (Case(f"M{seed}", scxml, inputs, True) for inputs in runs)


def imports(folder, items, calls):
    """Charts whose import doesn't warn that they now behave differently."""
    for seed in SEEDS:
        chart = XmlChart(seed)
        scxml = chart.source()
        (folder / "chart.scxml").write_text(scxml)
        result = compiled.cargo_fsm(folder, "import", "chart.scxml")
        if re.search(r"^warning: .*\b(now|no longer|left out)\b", result.stderr, re.MULTILINE):
            continue
        rust = result.stdout
        # Each condition is Rust too, once its flags are fields.
        methods = re.findall(r"/// ([^\n]*)\n */// ```\n *(fn [^;]*);", rust)
        body = lambda text, head: re.sub(r"g\d", r"self.\g<0>", text) if "bool" in head else ""
        methods = "".join(f"{head} {{ {body(text, head)} }}\n" for text, head in methods)
        items.append(f"mod import{seed} {{\n{rust}impl M{seed}Context for super::Flags {{\n{methods}}}\n}}\n")
        declared = re.findall(r"\w+", re.search(r"events \{[^}]*", rust)[0])
        variants = {event: event.title().replace(".", "") for event in XmlChart.EVENTS}
        events = {event: variant for event, variant in variants.items() if variant in declared}
        events |= {"unheard": "Other"} if "Other" in declared else {}
        runs = chart.runs(list(events))
        calls.append(compiled.call(f"import{seed}", f"M{seed}", "core::time::Duration::from_millis", events, runs))
        yield from (Case(f"M{seed}", scxml, inputs, False) for inputs in runs)


class OnQt(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as name:
            folder, items, calls = Path(name), [], []
            cls.exports = list(exports(folder, items, calls))
            cls.imports = list(imports(folder, items, calls))
            compiled.write_package(folder, items, calls)
            for case, trace in zip(cls.exports + cls.imports, compiled.traces(folder), strict=True):
                case.trace = trace

    def assert_agree(self, cases):
        changes = sum(a != b for case in cases for a, b in zip(case.trace, case.trace[1:]))
        found = [case.difference() for case in cases]
        charts = len({case.name for case in cases})
        print(f"{charts} charts, {len(cases)} runs, {changes} changes of state, {found.count(EXCUSED)} runs excused")
        self.assertEqual([it for it in found if it not in (None, EXCUSED)], [])
        self.assertLess(found.count(EXCUSED), len(cases) / 10)
        self.assertGreater(charts, len(SEEDS) / 3)
        self.assertGreater(changes, len(cases))

    def test_exported_charts_take_the_same_steps(self):
        self.assert_agree(self.exports)

    def test_imported_charts_take_the_same_steps(self):
        self.assert_agree(self.imports)

    def test_a_spoilt_chart_is_noticed(self):
        for old, new in [(' type="internal"', ""), ("<raise event=", "<log label="), (' delay="', ' delay="1')]:
            for cases in (self.exports, self.imports):
                with self.subTest(old):
                    found = (case.difference(lambda it: it.replace(old, new)) for case in cases)
                    self.assertTrue(any(it not in (None, EXCUSED) for it in found))

    def test_qt_loads_the_examples(self):
        with tempfile.TemporaryDirectory() as name:
            source = compiled.CHECKOUT / "cargo-fsm/tests/cli/charts"
            files = [*source.glob("*.rs"), *compiled.CHECKOUT.glob("examples/*/machine.rs")]
            modules = [f"#[path = {json.dumps(str(file))}] mod m{at};" for at, file in enumerate(files)]
            compiled.write_package(Path(name), modules, [])
            compiled.cargo_fsm(name, "graph", "--format", "scxml", "--out", "exported/")
            exported = list(Path(name).glob("exported/*"))
            self.assertGreaterEqual(len(exported), len(files))
            for file in exported:
                self.assertTrue(engine.load(file.read_text()).init(), file)


if __name__ == "__main__":
    unittest.main()
