import { setTimeout as sleep } from "node:timers/promises";
import { runJob } from "../src/hooks/background";
import { ingestQueued } from "../src/memory/ingest/passive";

/** The client writes a transcript's last records a moment after it has run the hook. */
const TRANSCRIPT_LAG_MS = 400;

runJob("memory", () => sleep(TRANSCRIPT_LAG_MS).then(ingestQueued));
