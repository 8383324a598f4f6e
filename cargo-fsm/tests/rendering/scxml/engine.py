"""Runs SCXML on Qt's engine, with a clock that the test moves."""

from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QCoreApplication, QLoggingCategory
from PySide6.QtScxml import QScxmlStateMachine

NAMESPACE = "http://www.w3.org/2005/07/scxml"
ElementTree.register_namespace("", NAMESPACE)
application = QCoreApplication([])
QLoggingCategory.setFilterRules("scxml.statemachine=false")

# Of the transitions that regions pick together, Qt puts the deeper ones first, where the standard
# goes by document order. This notes when the two orders differ. It also ends an endless loop.
WATCHER = """
var lastDepth = Infinity, isReordered = false, picks = 0;
function picked(depth) {
    isReordered = isReordered || depth > lastDepth;
    lastDepth = depth;
    return ++picks < 5000;
}
"""


def load(text):
    """Fails if Qt finds a mistake."""
    buffer = QBuffer()
    buffer.setData(text.encode())
    buffer.open(QBuffer.ReadOnly)
    machine = QScxmlStateMachine.fromData(buffer)
    mistakes = [mistake.toString() for mistake in machine.parseErrors()]
    assert not mistakes, f"{mistakes}\n{text}"
    return machine


def tag(name):
    return f"{{{NAMESPACE}}}{name}"


def for_test(text):
    root = ElementTree.fromstring(text)
    root.set("datamodel", "ecmascript")
    log_timers(root)
    watch_picks(root, 0)
    ElementTree.SubElement(root, tag("script")).text = WATCHER
    # An event that does nothing, even beside a `*`.
    for state in [*root.iter(tag("state")), *root.iter(tag("parallel"))]:
        state.insert(0, ElementTree.Element(tag("transition"), event="nothing"))
    return ElementTree.tostring(root, encoding="unicode")


def log_timers(root):
    """Turns delayed sends and cancels into logs, since Qt's own timers run on the wall's clock."""
    for element in root.iter():
        if element.get("delay"):
            label = "start {id} {event} {delay}".format(**element.attrib)
        elif element.tag == tag("cancel"):
            label = f"stop {element.get('sendid')}"
        else:
            continue
        element.tag = tag("log")
        element.attrib = {"label": label, "expr": "''"}


def watch_picks(state, depth):
    for child in state:
        if child.tag in (tag("state"), tag("parallel")):
            watch_picks(child, depth + 1)
        elif child.tag == tag("transition"):
            child.set("cond", f"({child.get('cond', 'true')}) && picked({depth})")
            script = ElementTree.Element(tag("script"))
            script.text = "lastDepth = Infinity"
            child.insert(0, script)


class Run:
    def __init__(self, text):
        load(text)
        self.now = 0
        self.timers = []
        self.machine = load(for_test(text))
        self.machine.log.connect(self.hear)
        self.machine.start()
        self.settle()

    def hear(self, label, _):
        match label.split():
            case ["start", name, event, delay]:
                time = int(delay[:-2]) if delay.endswith("ms") else int(delay[:-1]) * 1000
                self.timers.append((self.now + time, name, event))
            case ["stop", name]:
                self.timers = [timer for timer in self.timers if timer[1] != name]

    def settle(self):
        application.processEvents()
        # The logs of those steps are queued in their turn.
        application.processEvents()

    def send(self, event):
        if self.machine.isRunning():
            self.machine.submitEvent(event)
            self.settle()

    def set(self, name, value):
        if self.machine.dataModel().hasScxmlProperty(name):
            assert self.machine.dataModel().setScxmlProperty(name, value, "the test")

    def wait(self, time):
        end = self.now + time
        while self.timers and min(self.timers)[0] <= end:
            self.timers.sort()
            self.now, _, event = self.timers.pop(0)
            self.send(event)
        self.now = end

    def has_left_the_standard(self):
        return self.machine.dataModel().scxmlProperty("isReordered")

    def active(self):
        return set(self.machine.activeStateNames(False))
