// Makes docs/images/page.png from the sample sessions. Needs `npm run build` and Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./checkout.mjs";
import { launchChromium } from "./chromium.mjs";

const browser = await launchChromium();
const scratch = mkdtempSync(join(tmpdir(), "attractor-screenshot-"));
try {
  const file = join(scratch, "demo.html");
  const env = { ATTRACTORFLOW_CACHE: join(ROOT, ".cache"), ...process.env };
  execFileSync(process.execPath, [join(ROOT, "dist/cli.js"), "demo", "--html", file], { env });
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, locale: "en-GB", timezoneId: "UTC" });
  await page.goto(pathToFileURL(file).href);
  const { y, height } = await page.getByRole("region", { name: "Mistakes that keep coming back" }).boundingBox();
  const clip = { x: 0, y: 0, width: 1200, height: y + height + 16 };
  await page.screenshot({ path: join(ROOT, "docs/images/page.png"), fullPage: true, clip });
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true });
}
