/** Text in which code stands between backticks. */
const withCode = (text) => text.split("`").map((piece, at) => (at % 2 === 1 ? element("code", {}, piece) : piece));
const eventName = (name) => (name === "_" ? "any other event" : name);
const GROUPS = { condition: "Conditions: check those that are true", value: "Arms, times and values", failure: "Errors: check the code that fails" };

/** Unlike `disabled`, this lets a button keep the keyboard's focus. */
const setEnabled = (id, isEnabled) => byId(id).setAttribute("aria-disabled", !isEnabled);

/** One question, with a field for its answer. `scope` tells two fields for one question apart. */
function questionRow({ text, group, options, answer, answers = [], guard, problem, isOptional }, scope, onAnswer) {
  let field;
  if (group !== "value") {
    field = element("input", { type: "checkbox", checked: answer === "true", onchange: () => onAnswer(text, `${field.checked}`) });
  } else {
    field = options
      ? element("select", {}, ...options.map((it) => element("option", { value: it, selected: it === answer }, it)))
      : element("input", { type: "text", size: 8, defaultValue: answer, title: isOptional ? "A time, or `none`" : "" });
    field.onchange = () => onAnswer(text, field.value);
  }
  field.dataset.key = `${scope} ${text}`;
  const words = element("span", {}, ...(guard ? [element("b", {}, guard), " "] : []), ...withCode(text));
  if (answers.length > 1) words.append(` (was ${answers.join(", then ")})`);
  const row = element("label", { className: "question" }, ...(group === "value" ? [words, field] : [field, words]));
  return problem ? [row, element("p", { className: "problem" }, ...withCode(problem))] : [row];
}

function questionGroups(questions, heading, onAnswer) {
  return Object.entries(GROUPS).flatMap(([group, title]) => {
    const rows = questions.filter((it) => it.group === group).flatMap((it) => questionRow(it, "next", onAnswer));
    return rows.length > 0 ? [element(heading, {}, title), ...rows] : [];
  });
}

function machineFacts({ prefix, name, states, timers, vars, deferred, broken }) {
  const paused = (it) => (it.isPaused ? " (paused)" : "");
  const facts = [
    ["States", [states.map((it) => it.name + paused(it)).join(", ")]],
    ["Timers", timers.map((it) => `${it.state}: \`${it.name}\` in ${it.left}${paused(it)}`)],
    ["Vars", vars.map((it) => `\`${it.name}\` = ${it.value}`)],
    ["Deferred", deferred.length > 0 ? [deferred.map(eventName).join(", ")] : []],
  ].filter(([, lines]) => lines.length > 0);
  const cells = facts.flatMap(([title, lines]) => [
    element("dt", {}, title),
    element("dd", {}, ...lines.map((line) => element("div", {}, ...withCode(line)))),
  ]);
  return [
    ...(prefix ? [element("h3", {}, `${prefix} ${name ?? "(its inside is not simulated)"}`)] : []),
    element("dl", {}, ...cells),
    ...broken.map((it) => element("p", { className: "problem" }, ...withCode(`This breaks \`assert ${it}\`.`))),
  ];
}

function hintFor({ hasStarted, isDone, isPolling }, laterCalls) {
  if (laterCalls > 0) return `An input here takes the place of ${counted(laterCalls, "later call")}.`;
  if (!hasStarted) return "`start` has failed. Change the answers that it was given.";
  if (isDone) return "The machine is done.";
  return isPolling ? "`when` rules and `tick` blocks run only when you let time pass. 0 will do." : "";
}

/** Draws the panel anew, and keeps the focus and any text that is being typed. */
function drawPanel(panel, { laterCalls, onEvent, onSetting, onRedo }) {
  const focused = document.activeElement;
  const typed = focused?.type === "text" && focused.value !== focused.defaultValue ? focused.value : undefined;
  // Removing a field with new text in it would count as giving that answer.
  if (focused?.dataset.key) focused.onchange = null;

  const buttons = panel.events.map(({ name, doc, isTaken }) => {
    const title = `${doc ?? ""}\n${isTaken ? "A rule would take it" : "No rule would take it"}`.trim();
    const button = element("button", { title, className: isTaken ? "taken" : "", onclick: () => onEvent(name) }, eventName(name));
    button.dataset.key = `event ${name}`;
    return button;
  });
  // Buttons stay where they can, since one that is replaced while it is pressed gets no click.
  const shown = [...byId("events").querySelectorAll("button")];
  if (buttons.length > 0 && buttons.map((it) => it.dataset.key).join() === shown.map((it) => it.dataset.key).join()) {
    shown.forEach((it, at) => Object.assign(it, { title: buttons[at].title, className: buttons[at].className }));
  } else {
    byId("events").replaceChildren(...(buttons.length > 0 ? buttons : ["This machine has none."]));
  }
  byId("span").placeholder = panel.usualTime;
  byId("due").value = panel.nextTimer ? `in ${panel.nextTimer}` : "";
  setEnabled("next-timer", panel.nextTimer !== null);
  byId("hint").replaceChildren(...withCode(hintFor(panel, laterCalls)));
  byId("machines").replaceChildren(...panel.machines.flatMap(machineFacts));

  const far = panel.questions.filter((it) => !it.isNear);
  byId("settings").replaceChildren(...questionGroups(panel.questions.filter((it) => it.isNear), "h2", onSetting));
  byId("elsewhere").hidden = far.length === 0;
  byId("elsewhere").firstChild.textContent = `${counted(far.length, "answer")} for states that are not active`;
  byId("elsewhere").lastChild.replaceChildren(...questionGroups(far, "h3", onSetting));

  byId("call").replaceChildren(...withCode(`Why: \`${panel.call}\`${panel.outcome ? ` returned ${panel.outcome}` : ""}`));
  byId("reasons").replaceChildren(...panel.reasons.map(({ state, rule, why, hasFired }) =>
    element("li", { className: hasFired ? "fired" : "" }, element("b", {}, state), `: ${rule}`, element("div", {}, ...withCode(why)))));
  const asked = panel.asked.flatMap((it) => questionRow({ ...it, guard: it.group === "failure" ? "fails" : null }, "last", onRedo));
  byId("asked").replaceChildren(...(asked.length > 0 ? [element("h3", {}, "Its answers. Change one to make the call again."), ...asked] : []));

  const again = [...document.querySelectorAll("[data-key]")].find((it) => it.dataset.key === focused?.dataset.key);
  if (again && again !== focused) {
    again.focus({ preventScroll: true });
    if (typed !== undefined) again.value = typed;
  }
}
