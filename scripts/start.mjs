// `npm start` runs the demo, and `npm start -- <command>` any other command, from a fresh clone too.
import { createRequire } from "node:module";
import { join } from "node:path";
import { installAndBuild, ROOT } from "./checkout.mjs";

installAndBuild();

// npm moves to the package's root, but paths and "this project" mean where the user is.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv[1] = join(ROOT, "dist/cli.js");
if (process.argv.length === 2) process.argv.push("demo");
// In this process, so that input, signals and the exit code need no passing on.
createRequire(import.meta.url)(process.argv[1]);
