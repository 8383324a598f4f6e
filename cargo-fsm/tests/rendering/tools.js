// The programs that the tests drive. `.ci/diagrams` installs and builds them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const checkout = resolve(import.meta.dirname, "../../..");
export const scratch = mkdtempSync(join(tmpdir(), "fsm-rendering-"));
export const built = resolve(checkout, process.env.CARGO_TARGET_DIR ?? "target", "debug");

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: onPath.find(existsSync) });

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Runs a program that must succeed. */
export function run(program, parameters, options) {
  const result = spawnSync(program, parameters, { encoding: "utf8", ...options });
  assert.equal(result.status, 0, result.error ?? result.stderr);
  return result;
}

/** A package of this source, as a function that runs `cargo fsm` in it. Its `folder` has `lib.rs`. */
export function project(source) {
  const cwd = mkdtempSync(join(scratch, "app-"));
  writeFileSync(join(cwd, "Cargo.toml"), "package.name = 'app'\nlib.path = 'lib.rs'\n[workspace]");
  writeFileSync(join(cwd, "lib.rs"), source);
  const fsm = (...parameters) => run(join(built, "cargo-fsm"), parameters, { cwd }).stdout;
  return Object.assign(fsm, { folder: cwd });
}

export const read = (path) => readFileSync(resolve(checkout, path), "utf8");

/** A page that gathers its errors in `faults`, and also refuses and gathers each request outside its `server`. */
export async function openPage() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  await page.route((url) => url.protocol.startsWith("http") && url.origin !== page.server, (route) => {
    page.faults.push(route.request().url());
    return route.abort();
  });
  return page;
}
