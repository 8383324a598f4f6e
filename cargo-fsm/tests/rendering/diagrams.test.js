// Draws charts with the real Graphviz and the real Mermaid, and reads the pictures.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkout, openPage, project, read, run, scratch } from "./tools.js";

const page = await openPage();
await page.addScriptTag({ path: join(import.meta.dirname, "node_modules/mermaid/dist/mermaid.min.js") });

const renderers = {
  Graphviz(fsm) {
    const { stdout, stderr } = run("dot", ["-Tsvg"], { input: fsm("graph") });
    assert.equal(stderr, "");
    return stdout;
  },
  Mermaid: (fsm) =>
    page.evaluate(
      async (text) => (await mermaid.render("chart", text)).svg,
      fsm("graph", "--format", "mermaid"),
    ),
};

/** The text that a reader sees, without its spaces, since renderers break lines as they like. */
const shownText = (svg) =>
  page.evaluate((svg) => {
    const picture = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
    picture.querySelectorAll("title, desc, style").forEach((hidden) => hidden.remove());
    return picture.textContent.replace(/\s/g, "");
  }, svg);

async function assertShows(svg, pieces) {
  const shown = await shownText(svg);
  assert.deepEqual(pieces.filter((piece) => !shown.includes(piece.replace(/\s/g, ""))), [], shown);
  assert.deepEqual(page.faults, []);
}

const ENEMIES = "examples/enemies/machines";
const CHARTS = [
  ...["flashlight", "drone", "tank"].map((example) => `examples/${example}/machine.rs`),
  ...readdirSync(join(checkout, ENEMIES)).filter((it) => it !== "mod.rs").map((it) => `${ENEMIES}/${it}`),
  "cargo-fsm/tests/cli/charts/modem.rs",
  "cargo-fsm/tests/cli/charts/player.rs",
];
const OGRE = "cargo-fsm/tests/cli/charts/ogre.rs";
const AWKWARD_TEXTS = String.raw`
  \"q\" 'a'
  \\N \\G \n \\
  <b>x</b> <br>
  &amp; &#35; #35;
  {a} } [[fork]]
  ]]> --> -- :::
  %% %%{init}%%
  $$x$$ fa:fa-car
  *a* **b** _c_ ~~d~~
  [a](b) ![c](d)
  ${"`a` ```"}
  direction LR
  style a:#f00;
  <<choice>> [*]
  <img src=x>
  http://a.test
  né 状態 🦀
`.trim().split("\n").map((text) => `"${text.trim()}"`);
const AWKWARD_NAMES = `Node Edge Graph Digraph Subgraph Strict State Note Class ClassDef Click Style
  Default Direction Redirection LR End Root As Scale Hide Href AccTitle StateDiagram Éveillé 状態
  s_1 m_0 n_0 root_start _Under_ constructor __proto__ toString`.split(/\s+/);

for (const [name, render] of Object.entries(renderers)) {
  for (const file of CHARTS) {
    test(`${name} shows every state and trigger of ${file}`, async () => {
      const fsm = project(read(file));
      const { states, rules } = JSON.parse(fsm("graph", "--format", "json"));
      const trigger = ({ trigger, optional, operand, guard }) =>
        `${trigger}${optional ? "?" : ""} ` +
        (operand === "_" ? `any ${trigger === "catch" ? "error" : "event"}` : (operand ?? "")) +
        (guard ? `${trigger === "when" ? "" : "if"} ${guard}` : "");
      const pieces = [...states.slice(1).map((state) => state.name), ...rules.map(trigger)];
      await assertShows(await render(fsm), pieces);
    });
  }

  test(`${name} shows hosts, pauses and choices, and with --expand each sub-machine`, async () => {
    const fsm = project(read(OGRE));
    const draw = (...options) => render((...parameters) => fsm(...parameters, "Ogre", ...options));
    const outer = ["use attack: moves::Attack(100ms)", "with arena.ogre", "forward Parry", "pause while active!(Stunned)",
      "score arena.ogre.rage if arena.ogre.is_near", "weight 2 if arena.ogre.is_near", "exit / arena.ogre.rage = 0"];
    const inner = ["Attack (sub-machine)", "Swing (sub-machine)", "after *windup", "after 200ms", "Falling"];
    for (const [svg, copies] of [[await draw(), 0], [await draw("--expand"), 2]]) {
      await assertShows(svg, outer);
      const shown = await shownText(svg);
      assert.deepEqual(inner.map((it) => shown.split(it.replace(/\s/g, "")).length - 1), inner.map(() => copies));
    }
  });

  test(`${name} draws every kind of state as a sub-machine, and hosts as regions`, async () => {
    const fsm = project(`${read("cargo-fsm/tests/cli/charts/player.rs")} fsm! {
      machine Empty {}
      machine Pair { parallel state Both { state Node { use a: Player; } state End { use b: Empty; } } }
    }`);
    const svg = await render((...parameters) => fsm(...parameters, "Pair", "--expand"));
    const { states } = JSON.parse(fsm("graph", "Player", "--format", "json"));
    await assertShows(svg, [...states.map((it) => it.name), "use b: Empty", "weight 3"]);
  });

  test(`${name} keeps awkward text as text, on arrows and in boxes`, async () => {
    const states = AWKWARD_TEXTS.map((text, at) => `
      state P${at} {
        entry { p(${text}) }
        state L${at} {
          entry { l(${text}) }
          when w(${text}) => P${(at + 1) % AWKWARD_TEXTS.length};
          after 1s if a(${text}) => L${at} do d(${text});
        }
      }`);
    const svg = await render(project(`fsm! { machine M { ${states.join("")} } }`));
    await assertShows(svg, AWKWARD_TEXTS.flatMap((text) => [..."plwad"].map((call) => `${call}(${text})`)));
  });

  for (const [kind, inside] of [["leaves", () => ""], ["parents", (at) => `state In${at};`]]) {
    test(`${name} takes awkward names for ${kind}`, async () => {
      const states = AWKWARD_NAMES.map((name, at) =>
        `state ${name} { after ${at + 1}s => ${AWKWARD_NAMES.at(at - 1)}; ${inside(at)} }`);
      const svg = await render(project(`fsm! { machine Graph { ${states.join("\n")} } }`));
      await assertShows(svg, AWKWARD_NAMES.flatMap((name, at) => [name, `after ${at + 1}s`]));
    });
  }

  test(`${name} marks a fault`, async () => {
    const draw = (target) =>
      render(project(`fsm! { machine M { state A { after 1s => ${target}; } final state B; } }`));
    const [faulty, sound] = [await draw("A"), await draw("B")];
    await assertShows(faulty, ["error: unreachable_state"]);
    assert.deepEqual([faulty, sound].map((svg) => /#dc2626|220, 38, 38/.test(svg)), [true, false]);
  });
}

test("graph writes SVG and PNG", async () => {
  const fsm = project(read("examples/drone/machine.rs"));
  await assertShows(fsm("graph", "--format", "svg"), ["Patrol", "when player_near"]);
  const file = join(scratch, "drone.png");
  fsm("graph", "--out", file);
  assert.equal(readFileSync(file).toString("latin1", 1, 4), "PNG");
  fsm("graph", "--out", file, "--check");
});

// The layout depends on the version of Graphviz and on the fonts, so only the words are compared.
const words = (svg) => [...svg.matchAll(/>([^<]+)<\/text>/g)].map(([, text]) => text).sort();

test("docs/images has today's picture of the ogre", () => {
  const advice = "run: cargo fsm graph Ogre --expand --workspace --out docs/images/ogre.svg";
  const svg = project(read(OGRE))("graph", "Ogre", "--expand", "--format", "svg");
  assert.deepEqual(words(read("docs/images/ogre.svg")), words(svg), advice);
});

test("docs/images has today's picture of the README's chart", () => {
  const chart = read("README.md").match(/fsm_runtime::fsm! \{.*?^\}/ms)[0];
  const advice = "put that chart in a crate, and run: cargo fsm graph --out docs/images/heater.svg";
  assert.deepEqual(words(read("docs/images/heater.svg")), words(project(chart)("graph", "--format", "svg")), advice);
});

for (const file of [...CHARTS.filter((it) => it.startsWith("examples")), "cargo-fsm/tests/cli/charts/door.rs"]) {
  test(`docs/images has today's picture of ${file}`, async () => {
    const fsm = project(read(file));
    const name = JSON.parse(fsm("graph", "--format", "json")).name.toLowerCase();
    const advice = `run: cargo fsm graph ${file} --workspace --out docs/images/${name}.svg`;
    assert.deepEqual(words(read(`docs/images/${name}.svg`)), words(fsm("graph", "--format", "svg")), advice);
  });
}
