// The system's Chromium, for the page tests and the screenshot.
import { chromium } from "playwright-core";
import which from "which";

const PROGRAMS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** Undefined if there is none. */
export const CHROMIUM = PROGRAMS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

export function launchChromium() {
  if (!CHROMIUM) throw new Error(`No Chromium found; looked for ${PROGRAMS.join(", ")}`);
  return chromium.launch({ executablePath: CHROMIUM });
}
