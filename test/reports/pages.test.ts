import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { memoryPage } from "../../src/reports/html/memory-page";
import { reportPage } from "../../src/reports/html/report-page";
import { Reporter } from "../../src/reports/replay/agents";
import { summarise } from "../../src/reports/replay/summary";
import { replayTraces } from "../../src/reports/replay/traces";
import { NO_BROWSER, openPage } from "../support/browser";
import { attractor, attractorJson } from "../support/run";
import { attempt, read, stuckRun, tests, times } from "../support/runs";
import { records, START, save } from "../support/saved-session";
import { scratchDir } from "../support/scratch";

// Unbundled source is not in dist/, from where the package is found.
vi.mock("../../src/files/paths", async (original) => ({ ...(await original()), packageDir: () => process.cwd() }));

const SECRET = `ghp_${"a1B2c3".repeat(6)}`;
const leaksIn = (html) => html.match(/.{0,40}a1B2c3/gi);
const MARKUP = '</script><!--<img src=x onerror="document.title=1">';

async function written(...args) {
  const path = join(scratchDir(), "page.html");
  const { code, stderr } = await attractor([...args, "--html", path]);
  expect(code, stderr).toBe(0);
  return path;
}

const saved = (list) => save(join(scratchDir(), "s.jsonl"), list);
const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const atStep = (page, n) => shows(page, ".step h2", `Step ${n} of`);
const chart = (page, name) => page.getByRole("img", { name });
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

describe.skipIf(NO_BROWSER)("the report page", () => {
  test("lists the samples worst first, and draws each of them, in light and dark, wide and narrow", async () => {
    const path = await written("demo");
    const backgrounds = new Set();
    for (const [colorScheme, width] of [
      ["light", 1200],
      ["dark", 360],
    ]) {
      const page = await openPage(path, { colorScheme, viewport: { width, height: 900 } });
      const rows = await page.locator(".session").allTextContents();
      const quiet = rows.map((row) => row.includes("no trouble"));
      expect(new Set(quiet).size).toBe(2);
      expect(quiet).toEqual(quiet.toSorted());
      for (const i of rows.keys()) {
        await page.locator(".session").nth(i).click();
        for (const name of ["Regimes", "Phase portrait", "λ", "Velocity", "Failures", "Recurrence"])
          await chart(page, name).locator("div > svg").waitFor();
        expect(await overflow(page)).toBe(0);
        await page.goBack();
      }
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    expect(backgrounds.size).toBe(2);
  });

  test("a step is chosen by keyboard or mouse, and shows the evidence as it stood then", async () => {
    const path = saved(records([read("config"), ...stuckRun(8), attempt(99), tests([])]));
    const { steers } = await attractorJson(["replay", path]);
    const page = await openPage(await written("replay", path));
    await atStep(page, steers[0].step);
    await shows(page, ".callout", steers[0].text.replaceAll("`", ""));
    expect((await page.locator(".chips button").allTextContents()).at(-1)).toBe(String(steers[0].step));

    await page.keyboard.press("ArrowLeft");
    await atStep(page, steers[0].step - 1);
    for (const key of ["n", "n"]) await page.keyboard.press(key);
    await atStep(page, steers[1].step);
    await page.getByRole("slider").press("End");
    await shows(page, ".step", "worth a checkpoint");

    const start = await chart(page, "Phase portrait").getByText("start").boundingBox();
    await page.mouse.click(start.x + start.width / 2, start.y - 11);
    await shows(page, ".call", "/app/config");
    const { width } = await chart(page, "Velocity").boundingBox();
    await chart(page, "Velocity").click({ position: { x: width - 10, y: 40 } });
    await atStep(page, 20);
  });

  test("each subagent has a lane", async () => {
    const path = saved(records([read("a"), read("b")]));
    const task = { agentId: "x1", isSidechain: true, goal: "Repair the login", start: START + 11_000 };
    save(path.replace(".jsonl", "/subagents/agent-x1.jsonl"), records(stuckRun(6), task));
    const page = await openPage(await written("replay", path));
    await shows(page, ".step", "Subagent x1");
    await chart(page, "Regimes").getByText("Main agent").click();
    await shows(page, ".step", "Main agent");
    await page.keyboard.press("a");
    await shows(page, ".step", "Repair the login");
  });

  test("markup stays text, and secrets are gone", async () => {
    const hostile = `${MARKUP} ${SECRET}`;
    const path = await written(
      "replay",
      saved(
        records(
          times(5, (i) => [attempt(i), tests([hostile])]),
          { goal: hostile, cwd: hostile, name: hostile },
        ),
      ),
    );
    expect(leaksIn(readFileSync(path, "utf8"))).toBeNull();
    const page = await openPage(path);
    for (const selector of ["h1", ".failed"]) await shows(page, selector, MARKUP);
    expect(await page.locator("img").count()).toBe(0);
  });

  test.each([
    ["no step", [], "No episodes"],
    ["one step", [read("a")], "Step 1 of 1"],
    ["steps that are all the same", [tests([]), tests([]), tests([])], "Phase portrait"],
  ])("draws a session with %s", async (_, steps, text) => {
    await shows(await openPage(await written("replay", saved(records(steps)))), "main", text);
  });

  test("without the model it shows the rest, and says what it has left out", async () => {
    const folder = scratchDir();
    const paths = ["a", "b"].map((name) => save(join(folder, `${name}.jsonl`), records(stuckRun(6), { name })));
    const options = { capacity: 100, window: 8, model: async () => undefined };
    const reporter = new Reporter(paths, options);
    const report = summarise([...(await reporter.read(paths[0])), ...(await reporter.read(paths[1]))]);
    const traces = await replayTraces(report.sessions.slice(0, 1), options);
    const html = reportPage(report, traces, { scope: "Two", notes: [], live: false, window: 8 });
    const page = await openPage(save(join(folder, "page.html"), html));
    await shows(page, "main", "1 of its 2 sessions can be opened");
    await page.locator(".session[href]").click();
    await shows(page, "main", "embedding model was not available");
    await shows(page, ".callout", "totals went wrong");
    await chart(page, "Failures").waitFor();
    expect(await chart(page, "Phase portrait").count()).toBe(0);
  });
});

describe.skipIf(NO_BROWSER)("the memory page", () => {
  const basin = (label, weight) => ({ id: label, label, description: `About ${label}`, weight, keywords: [label] });
  const open = (data) => openPage(save(join(scratchDir(), "memory.html"), memoryPage(data)));

  test("draws the basins, their links and their history, as text and redacted", async () => {
    const basins = [basin("Payments", 0.3), basin(MARKUP, 0.6), basin(SECRET, 0.1)];
    const connections = [
      { from: "Payments", to: MARKUP },
      { from: "Payments", to: "removed" },
    ];
    const history = [START, "2026-11-09T12:00:00Z"].map((timestamp) => ({ timestamp, basins }));
    expect(leaksIn(memoryPage({ basins, connections, history }))).toBeNull();
    const page = await open({ basins, connections, history });
    await shows(page, ".details", `About ${MARKUP}`);
    expect(await chart(page, "connections").locator("[aria-label=link] path").count()).toBe(1);
    await chart(page, "Weights over time").getByText("2026-11-09").waitFor();
    await chart(page, "connections").getByText("30%").click();
    await shows(page, ".details", "About Payments");
    await page.locator(".basin").last().press("Enter");
    await shows(page, ".details", "Not connected");
    expect(await page.locator("img").count()).toBe(0);
  });

  test.each([
    [[], "no basins yet"],
    [[basin("Payments", 0.35)], "no history to draw"],
  ])("draws a new memory", async (basins, text) => {
    await shows(await open({ basins, connections: [], history: [] }), "main", text);
  });
});
