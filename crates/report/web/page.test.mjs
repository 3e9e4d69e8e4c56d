// Tries a page in headless Chromium. DXSCHEMA names the command, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../../..", import.meta.url));

test("a build is sorted, filtered and entered from the keyboard, offline", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "report-"));
  const file = join(folder, "build.html");
  const build = join(folder, "pipelines");
  cpSync(join(root, "fixtures/dxc/pipelines"), build, { recursive: true });
  for (let copy = 0; copy < 300; copy++) {
    copyFileSync(join(root, "fixtures/fxc/stencil_ref.dxbc"), join(build, `variant&${copy}.dxbc`));
  }
  execFileSync(process.env.DXSCHEMA ?? join(root, "target/debug/dxschema"), ["report", build, "-o", file]);
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close().then(() => rmSync(folder, { recursive: true })));
  const page = await browser.newPage({ offline: true });
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.goto(pathToFileURL(file).href);

  const column = (number) => page.locator(`#shaders td:nth-child(${number})`).allTextContents();
  await page.getByRole("button", { name: "size" }).press("Enter");
  const sizes = (await column(10)).map((size) => Number(size.replaceAll(",", "")));
  assert.deepEqual(sizes, [...sizes].sort((one, other) => other - one));

  await page.getByLabel("Filter").fill("&99");
  assert.deepEqual(await column(1), ["variant&99.dxbc"]);
  await page.getByLabel("Filter").fill("LIT_ ps_6");
  assert.deepEqual(await column(1), ["lit_ps.dxil"]);

  await page.locator("#shaders a").press("Enter");
  await page.locator("article:visible .graph a").last().press("Enter");
  assert.deepEqual(await page.locator("h1:visible").allTextContents(), ["lit_ps.dxil"]);
  await page.getByRole("link", { name: "All shaders" }).press("Enter");
  assert.deepEqual(await page.locator("h1:visible").allTextContents(), ["pipelines"]);
  assert.deepEqual([requests, complaints], [[pathToFileURL(file).href], []]);
});
