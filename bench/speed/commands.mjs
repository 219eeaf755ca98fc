import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/source.mjs";
import { sessionAt } from "./hooks.mjs";
import { CLI, interleave, median, node, report, reportBesideNode, scratch } from "./measure.mjs";
import { payload } from "./work.mjs";

const SESSIONS = 5000;

/** Adds full sessions of other projects, all of them newer, so that finding this project's is as hard as it can be. */
function crowd(home) {
  const path = (id) => join(home, `.attractorflow/sessions/${id}.json`);
  const stored = JSON.parse(readFileSync(path("bench"), "utf8"));
  for (let i = 1; i < SESSIONS; i++)
    writeFileSync(path(`s${i}`), JSON.stringify({ ...stored, project: `/other/${i % 50}`, sessionId: `s${i}` }));
}

export default function commands() {
  const { home, step } = sessionAt(200, 6);
  const cli = (args, input) => () => node([CLI, ...args], { home, input }).ms;
  const topics = Object.values(JSON.parse(readFileSync(join(ROOT, "test/memory/topics.json"), "utf8"))).flat();
  const notes = scratch();
  for (const [i, text] of topics.entries()) writeFileSync(join(notes, `${i}.txt`), text);
  cli(["memory", "ingest", ...topics.map((_, i) => join(notes, `${i}.txt`))])();
  if (!node([CLI, "context"], { home }).stdout) throw new Error("the memory is empty");

  reportBesideNode("--help", cli(["--help"]), { home, limit: 2 });
  reportBesideNode("context", cli(["context"]), { home, limit: 2 });
  reportBesideNode("statusline", cli(["statusline"], payload(home)), { home, limit: 2 });
  reportBesideNode("status", cli(["status"]), { home, limit: 5 });
  reportBesideNode("regime", cli(["regime"]), { home });
  reportBesideNode("portrait", cli(["portrait"]), { home });

  crowd(home);
  const among = `among ${SESSIONS.toLocaleString("en")} sessions`;
  reportBesideNode(`status, the oldest ${among}`, cli(["status"]), { home, limit: 5 });
  reportBesideNode(`sessions, ${among}`, cli(["sessions"]), { home, limit: 5 });
  reportBesideNode(`statusline, ${among}`, cli(["statusline"], payload(home)), { home, limit: 2 });
  const [alone, crowded] = [sessionAt(200, 6).step, step];
  const [one, many] = interleave(48, [() => alone().ms, () => crowded().ms]).map(median);
  report(`A step's hooks, ${among}`, many, { baseline: one, of: "with one session", limit: 1.1 });
}
