// Times what users call, each beside its baseline in the same run. `npm run bench -- hooks replay` runs only those parts.
import { cpus } from "node:os";
import { cleanUp, misses } from "./speed/measure.mjs";

const PARTS = ["hooks", "commands", "memory", "replay", "library", "faults", "heavy"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = chosen.find((name) => !PARTS.includes(name));
if (unknown) throw new Error(`there is no part "${unknown}"; the parts are ${PARTS.join(", ")}`);

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
try {
  for (const name of chosen) {
    console.log(`\n${name}`);
    await (await import(`./speed/${name}.mjs`)).default();
  }
} finally {
  cleanUp();
}
console.log(misses.length > 0 ? `\nOver target: ${misses.join("; ")}` : "\nEvery target holds.");
