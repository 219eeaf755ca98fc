// Writes dist/. Each file in scripts/build/ is one target, and exports the function that builds it.
import { readdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
await Promise.all(readdirSync("scripts/build").map(async (name) => (await import(`./build/${name}`)).default()));
