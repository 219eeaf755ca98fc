import { atif } from "./atif/atif";
import { claudeCode } from "./claude-code/client";
import type { Client } from "./client";
import { codex } from "./codex/client";

/** The last is asked to read whatever no other recognises, and says what is wrong with it. */
export const CLIENTS: Client[] = [atif, codex, claudeCode];
