// `npm run release -- FOLDER` writes a marketplace with the built plugin, to be pushed as the `release` branch.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { parseArgs } from "node:util";

try {
  const { positionals } = parseArgs({ allowPositionals: true });
  if (positionals.length !== 1) throw new Error("give one folder, as in `npm run release -- ../release`");
  // npm moves to the package's root, but the path means where the user is.
  const folder = resolve(process.env.INIT_CWD ?? ".", positionals[0]);
  createRequire(import.meta.url)("../dist/setup-release.js").writeRelease(folder);
  console.log(`Wrote the marketplace to ${folder}`);
} catch (error) {
  console.error(`Could not write the release: ${error.message}`);
  process.exitCode = 1;
}
