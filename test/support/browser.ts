// Opens pages in headless Chromium. A test fails if its page logs anything, throws or asks for another resource.
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished } from "vitest";
import { CHROMIUM, launchChromium } from "../../scripts/chromium.mjs";

export const NO_BROWSER = !CHROMIUM;
if (NO_BROWSER) process.stderr.write("Skipping the browser tests: there is no Chromium on the PATH.\n");

let launching: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await launching)?.close());

export async function openPage(path, options = {}) {
  launching ??= launchChromium();
  const page = await (await launching).newPage({ viewport: { width: 1200, height: 1400 }, ...options });
  const address = pathToFileURL(path).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => request.url().split("#")[0] !== address && faults.push(`request for ${request.url()}`),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address);
  return page;
}
