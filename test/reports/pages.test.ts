import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { addGeometry, DRAWN_STEPS } from "../../src/reports/html/geometry";
import { memoryPage } from "../../src/reports/html/memory-page";
import { reportPage } from "../../src/reports/html/report-page";
import { NO_BROWSER, openPage } from "../support/browser";
import { reportOn } from "../support/report";
import { attractor, attractorJson } from "../support/run";
import { attempt, failed, read, sh, stuckRun, tests, times } from "../support/runs";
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

const PHONE = { viewport: { width: 360, height: 700 } };
const GOODBYE = { reply: "That is as far as I got." };
const titles = (page) => page.locator(".session b").allTextContents();
const reads = (n) => times(n, (i) => read(`file${i}`, `all of file ${i}`));

/** The page without portraits, as it is written where there is no model. */
async function pageOf(files, maxBytes = undefined) {
  const { sessions, details } = await reportOn(files);
  const data = { scope: "Tests", sessions, traps: [], habits: [], notes: [], live: false };
  return save(join(scratchDir(), "page.html"), reportPage(data, details, maxBytes));
}

/** One a day, in two projects. Each reads a file of its own. */
const history = (size) =>
  Object.fromEntries(
    times(size, (i) => i).map((i) => {
      const fields = {
        name: `s${i}`,
        goal: `Ticket number ${i}`,
        cwd: i % 2 ? "/shop" : "/blog",
        start: START + i * 864e5,
      };
      return [`s${i}`, records([...reads(20), read(`only-in-${i}.ts`, "text"), GOODBYE], fields)];
    }),
  );

describe.skipIf(NO_BROWSER)("the report page", () => {
  test.each([
    ["light", 1200, "rgb(246, 246, 243)"],
    ["dark", 360, "rgb(16, 18, 23)"],
  ])("in %s, %i wide, opens on the findings and draws every sample", async (colorScheme, width, background) => {
    const page = await openPage(await written("demo"), { colorScheme, viewport: { width, height: 900 } });
    await shows(page, "h1", "What to do differently");
    expect(await page.locator(".section > h2").count()).toBe(4);
    expect(await overflow(page)).toBe(0);
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background);

    await page.locator(".lesson", { hasText: "uv run pytest" }).click();
    await shows(page, "h1", "3 of 10 sessions");
    await page.getByRole("button", { name: "Show all" }).click();
    for (let i = 0; i < 10; i++) {
      await page.locator(".session").nth(i).click();
      for (const name of ["Regimes", "Phase portrait", "Return distance", "λ", "Velocity", "Failures", "Recurrence"])
        await chart(page, name).locator("div > svg").waitFor();
      expect(await overflow(page)).toBe(0);
      await page.goBack();
    }
  });

  test("sessions are searched, down to their steps, narrowed to a project and sorted", async () => {
    const page = await openPage(await pageOf(history(12)));
    await page.getByRole("searchbox").pressSequentially("TICKET NUMBER only-in-7");
    await shows(page, "h1", "1 of 12 sessions");
    await page.locator(".session").click();
    await shows(page, ".call", "only-in-7.ts");
    await page.goBack();
    await page.getByRole("searchbox").fill("no such words");
    await shows(page, "main", "Nothing matches");
    await page.getByRole("searchbox").fill("");
    await page.getByLabel("Project").selectOption("shop");
    await page.getByLabel("Order").selectOption("oldest");
    await page.reload();
    expect(await titles(page)).toEqual([1, 3, 5, 7, 9, 11].map((i) => `Ticket number ${i}`));
  });

  test("Back returns to the same place and focus, and each view has its own title", async () => {
    const page = await openPage(await pageOf(history(60)), PHONE);
    await page.getByRole("link", { name: /^Sessions/ }).click();
    await expect.poll(() => page.title()).toBe("Sessions · AttractorFlow");
    const row = page.locator(".session", { hasText: "Ticket number 17" });
    await row.focus();
    const top = await page.evaluate(() => scrollY);
    expect(top).toBeGreaterThan(1000);
    await page.keyboard.press("Enter");
    await atStep(page, 1);
    await expect.poll(() => page.title()).toBe("Ticket number 17 · AttractorFlow");
    await page.keyboard.press("ArrowRight");
    await atStep(page, 2);
    await page.goBack();
    await row.waitFor();
    expect(await page.evaluate(() => scrollY)).toBe(top);
    expect(await page.locator(":focus").textContent()).toContain("Ticket number 17");
  });

  test("an address opens the same step after the report has been rewritten", async () => {
    const page = await openPage(await pageOf(history(3)));
    await page.getByRole("searchbox").fill("only-in-1");
    await page.locator(".session", { hasText: "only-in-1" }).click();
    await page.locator(".steps [aria-current]").nth(4).click();
    await atStep(page, 5);
    const { hash } = new URL(page.url());
    const later = await openPage(await pageOf({ ...history(9), worst: records(stuckRun(6), { name: "worst" }) }));
    await later.goto(later.url() + hash);
    await shows(later, "h1", "Ticket number 1");
    await atStep(later, 5);
    await later.goto(later.url().replace("session=s1", "session=gone"));
    await shows(later, "[role=alert]", "no session gone");
  });

  test("a finding shows the lines around its error, and its evidence holds still", async () => {
    const noise = times(40, (i) => `compiled module ${i}`).join("\n");
    const broken = failed("npm test", `${noise}\nTypeError: cart is undefined\n    at total (cart.ts:3)\n${noise}`);
    const steps = [broken, ...times(3, (i) => [attempt(i), broken]), sh("git status", "modified: cart.ts")];
    const path = saved(records([...steps, ...times(4, (i) => [attempt(9 + i), broken])]));
    const { episodes } = await attractorJson(["replay", path]);
    const page = await openPage(await written("replay", path));
    await shows(page, ".steer", episodes[0].steers[0].text.replaceAll("`", ""));
    expect(await page.locator(".output").textContent()).toContain("module 39\nTypeError: cart is undefined\nat total");
    const buttons = page.locator(".evidence-steps button");
    for (const n of episodes[0].evidence) {
      await buttons.getByText(String(n), { exact: true }).click();
      await atStep(page, n);
      await shows(page, ".step .badge", "stuck");
      expect(await buttons.allTextContents()).toEqual(episodes[0].evidence.map(String));
    }
    await page.locator(".steps button", { hasText: "git status" }).click();
    await shows(page, ".call", "git status");
    expect(await page.locator(".step .badge").count()).toBe(0);
  });

  test("a step is chosen on any chart", async () => {
    const page = await openPage(
      await written("replay", saved(records([read("config"), ...stuckRun(8), attempt(99), tests([])]))),
      { viewport: { width: 1200, height: 2400 } },
    );
    const { width } = await chart(page, "Velocity").boundingBox();
    await chart(page, "Velocity").click({ position: { x: width - 10, y: 40 } });
    await atStep(page, 20);
    await shows(page, ".step", "worth a checkpoint");
    const start = await chart(page, "Phase portrait").getByText("start").boundingBox();
    await page.mouse.click(start.x + start.width / 2, start.y - 11);
    await shows(page, ".call", "config");
  });

  test("keys, and buttons on a phone, reach the steers of every agent", async () => {
    const task = { agentId: "x1", isSidechain: true, goal: "Repair the login", start: START + 900_000 };
    const files = { s: records([...stuckRun(4), GOODBYE]), "s/subagents/agent-x1": records(stuckRun(4), task) };
    const page = await openPage(await pageOf(files), PHONE);
    await shows(page, ".step:has(.steer)", "Main agent");
    // The first leads to the check that the main agent left failing.
    await page.getByRole("button", { name: "Next finding" }).click({ clickCount: 2 });
    await shows(page, ".step:has(.steer)", "Subagent x1");
    expect(await overflow(page)).toBe(0);
    for (const key of "pp") await page.keyboard.press(key);
    await shows(page, ".step:has(.steer)", "Main agent");
    await page.keyboard.press("a");
    await shows(page, ".step", "Repair the login");
  });

  test("markup stays text, and secrets are gone", async () => {
    const hostile = `${MARKUP} ${SECRET}`;
    const steps = times(5, (i) => [attempt(i), tests([hostile])]);
    const path = await written("replay", saved(records(steps, { goal: hostile, cwd: hostile, name: hostile })));
    expect(leaksIn(readFileSync(path, "utf8"))).toBeNull();
    const page = await openPage(path);
    for (const selector of [".title", "p.failed"]) await shows(page, selector, MARKUP);
    expect(await page.locator("img").count()).toBe(0);
  });

  test.each([
    ["no step", [], "No session made a tool call"],
    ["one step", [read("a")], "Step 1 of 1"],
    ["steps that are all the same", [tests([]), tests([]), tests([])], "Phase portrait"],
  ])("draws a session with %s", async (_, steps, text) => {
    await shows(await openPage(await written("replay", saved(records(steps)))), "main", text);
  });

  test.each([
    ["packs the steps of a history that is too large", 40_000, "Step 1 of 21"],
    ["leaves out the steps of the quietest sessions last of all", 12_000, "no room for its steps"],
  ])("%s", async (_, maxBytes, text) => {
    const page = await openPage(
      await pageOf({ ...history(20), worst: records(stuckRun(6), { name: "worst" }) }, maxBytes),
    );
    expect(await page.locator("script[type='application/gzip']").count()).toBeGreaterThan(0);
    await page.getByRole("link", { name: /^Sessions/ }).click();
    await page.locator(".session").last().click();
    await shows(page, "main", text);
    await page.goBack();
    await page.locator(".session").first().click();
    await shows(page, ".callout", "totals went wrong");
  });
});

test("portraits are rationed, and go to the stretch around a loop first", async () => {
  const long = records([...reads(300), ...stuckRun(8), ...reads(300)], { name: "long", start: START - 1e9 });
  const { sessions, details } = await reportOn({ ...history(40), long });
  const embed = async (text) => Float32Array.from({ length: 384 }, (_, i) => Math.sin(i * text.length) / 14);
  await addGeometry(sessions, details, { window: 8, embed });
  const drawn = sessions.map((session) => JSON.parse(details.get(session)[0]).geometry?.steps.map(({ n }) => n) ?? []);
  expect(drawn[0]).toHaveLength(DRAWN_STEPS.each);
  expect(drawn[0]).toContain(sessions[0].findings[0].step);
  expect(drawn.flat().length).toBeLessThan(DRAWN_STEPS.inAll + DRAWN_STEPS.each);
});

describe.skipIf(NO_BROWSER)("the memory page", () => {
  const NO_LESSONS = { habits: [], traps: [], checks: [], projects: [] };
  const basin = (label, weight, months = {}) => {
    return { id: label, label, description: `About ${label}`, weight, keywords: [label], months, conversationCount: 3 };
  };
  const open = (state, lessons) => openPage(save(join(scratchDir(), "memory.html"), memoryPage(state, lessons)), PHONE);

  test("shows every month, habits and traps, as text and redacted, and fits a phone", async () => {
    const basins = [basin("Payments", 0.3, { "2025-11": 2, "2026-11": 7 }), basin(MARKUP, 0.6), basin(SECRET, 0.1)];
    const connections = ["removed", MARKUP].map((to) => ({ from: "Payments", to }));
    const seen = { sessions: 4, last: "2026-11-05T12:00:00Z" };
    const lessons = {
      ...NO_LESSONS,
      habits: [{ text: `Run the formatter ${SECRET}`, ...seen }],
      traps: [{ project: "/app", problem: "`pytest` is missing.", remedy: "`uv run pytest` worked.", ...seen }],
    };
    expect(leaksIn(memoryPage({ basins, connections }, lessons))).toBeNull();
    const page = await open({ basins, connections }, lessons);
    expect(await page.locator(".cell").allTextContents()).toEqual(["2", ...Array(11).fill(""), "7"]);
    for (const text of ["Run the formatter", "uv run pytest"]) await shows(page, ".lesson", text);
    expect(await page.locator("main").innerText()).not.toMatch(/\d%|Checks/);
    await chart(page, "connections").getByText("1", { exact: true }).click();
    await shows(page, ".details", `About ${MARKUP}`);
    const { y } = await page.locator(".details").boundingBox();
    expect(y).toBeGreaterThan(0);
    expect(y).toBeLessThan(PHONE.viewport.height);
    expect(await overflow(page)).toBe(0);
    expect(await page.locator("img").count()).toBe(0);
  });

  test("an empty memory says how to fill it", async () => {
    await shows(await open({ basins: [], connections: [] }, NO_LESSONS), "main", "attractor memory ingest --all");
  });
});
