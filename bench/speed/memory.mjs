// The memory's commands, with more traps and habits in the store than a busy year leaves.
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, HOOK, interleave, median, node, report, reportBesideNode, scratch } from "./measure.mjs";
import { payload } from "./work.mjs";

const PROJECTS = 40;
const SESSIONS = 2000;
const TRAPS_PER_PROJECT = 12;
const VERBS = ["always run", "never skip", "always update", "don't touch", "always mention", "never rename"];
const THINGS = ["tests", "changelog", "docs", "linter", "dependencies", "comments", "mocks", "readme", "branches"];

/** Each session meets three of its project's traps, runs the tests, and asks for one of the user's habits. */
function transcript(n, cwd) {
  const visit = Math.floor(n / PROJECTS);
  let at = Date.UTC(2026, 0, 1) + n * 4 * 3_600_000;
  const record = (type, content, id) => {
    at += 5000;
    return { type, sessionId: `s${n}`, cwd, timestamp: new Date(at).toISOString(), message: { id, content } };
  };
  function run(command, content, is_error = false) {
    const id = `toolu_${at}`;
    return [
      record("assistant", [{ type: "tool_use", id, name: "Bash", input: { command } }], `msg_${at}`),
      record("user", [{ type: "tool_result", tool_use_id: id, content, is_error }]),
    ];
  }
  const records = [
    record("user", `Speed up the ${["invoice", "search", "login"][n % 3]} page of shop ${n % PROJECTS}`),
  ];
  for (let i = 0; i < 3; i++) {
    const program = `tool${n % PROJECTS}x${(3 * visit + i) % TRAPS_PER_PROJECT}`;
    records.push(...run(program, `Exit code 127\nbash: ${program}: command not found`, true));
    records.push(...run(`npx ${program}`, "done"));
  }
  records.push(...run("npm test", "Tests: 3 passed, 3 total"));
  records.push(record("user", `${VERBS[visit % VERBS.length]} the ${THINGS[n % THINGS.length]}`));
  return records.map((one) => `${JSON.stringify(one)}\n`).join("");
}

export default function memory() {
  const home = scratch();
  const projectOf = (n) => join(home, `shop-${n % PROJECTS}`);
  const saved = join(home, ".claude/projects/all");
  function save(n) {
    mkdirSync(join(projectOf(n), ".git"), { recursive: true });
    writeFileSync(join(saved, `s${n}.jsonl`), transcript(n, projectOf(n)));
    return join(saved, `s${n}.jsonl`);
  }
  mkdirSync(saved, { recursive: true });
  for (let n = 0; n < SESSIONS; n++) save(n);
  const cwd = projectOf(0);
  const cli = (...args) => node([CLI, ...args], { home, cwd });
  const first = cli("memory", "ingest", "--all");
  const listed = (...args) => JSON.parse(cli("memory", ...args, "--json").stdout).length;
  console.log(` ${SESSIONS} sessions, ${listed("traps", "--all")} traps, ${listed("habits")} habits`);
  if (!cli("context", "--project", "--traps").stdout.includes("not installed")) throw new Error("no trap was learnt");

  report("memory ingest --all", first.ms);
  for (const [command, limit] of [["context", 2], ["context --project --traps", 2], ["memory traps"], ["memory show"]])
    reportBesideNode(command, () => cli(...command.split(" ")).ms, { home, limit });
  writeFileSync(join(home, ".attractorflow/config.json"), '{"memory": {"context": true, "passive": false}}');
  const input = payload(cwd, { hook_event_name: "SessionStart", source: "startup" });
  reportBesideNode("A session's start, with the block", () => node([HOOK], { home, input }).ms, { home });
  const [later] = interleave(5, [(round) => cli("memory", "ingest", save(SESSIONS + round)).ms]);
  report("memory ingest, one more session", median(later));
  for (const name of ["lessons.json", "evidence.json"])
    report(name, statSync(join(home, ".attractorflow/memory", name)).size / 1000, { unit: "KB" });
}
