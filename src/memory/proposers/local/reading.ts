// What MiniLM makes of one conversation: a vector, and the terms that best stand for it.
import { dot, type Embed, unit, type Vector } from "../../../embedding/vector";
import { redact } from "../../../redaction/redact";
import type { Conversation, Message } from "../../rules/conversation";
import { languagesOf } from "./languages";
import { proseOf, type Term, termsOf } from "./terms";

export interface Reading {
  vector: Vector;
  /** The most telling first. */
  terms: string[];
  languages: string[];
  project?: string;
}

const MIN_TERMS = 2;
const ENOUGH_TERMS = 3;
const CANDIDATES = 24;
const KEPT_TERMS = 12;
const PROMPT_CHARS = 400;
const TEXT_CHARS = 1200;
/** What any two coding sessions share. It is taken out of every vector, so that what is left is the subject. */
const SMALL_TALK = [
  "Can you review the changes in this branch, fix the failing tests and the errors in the code, then commit and push?",
  "default, config, validate, build, tool, data, logs, setup, refactor, script, check, update, multiple, usage, format",
];

export const mix = (a: Vector, shareOfA: number, b: Vector, shareOfB: number): Vector =>
  a.map((value, i) => value * shareOfA + (b[i] ?? 0) * shareOfB);

const without = (vector: Vector, direction: Vector) => unit(mix(vector, 1, direction, -dot(vector, direction)));

/** The subject of a text and of its terms, as one vector. */
export async function subjectOf(text: string, terms: string[], embed: Embed): Promise<Vector> {
  let subject = mix(await embed(text), 1, await embed(terms.join(", ") || text), 1);
  let earlier: Vector | undefined;
  for (const talk of SMALL_TALK) {
    earlier = earlier ? without(await embed(talk), earlier) : await embed(talk);
    subject = without(subject, earlier);
  }
  return subject;
}

const textsOf = (terms: Term[]) => terms.map(({ text }) => text);

/** As much of the start of each message as the model has room for. */
function opening(messages: Message[]): string {
  const share = Math.max(PROMPT_CHARS, TEXT_CHARS / messages.length);
  const starts = messages.map(({ content }) => proseOf(content).slice(0, share));
  return starts.join("\n").slice(0, TEXT_CHARS);
}

/** Undefined if the conversation has no subject, as with "commit and push". */
export async function read({ messages, project }: Conversation, embed: Embed): Promise<Reading | undefined> {
  const files = [...new Set(messages.flatMap((message) => message.files ?? []))];
  // The names of the edited files say what a terse request was about.
  const names = files.map((path) => /([^/\\.]*)[^/\\]*$/.exec(path.slice(-200))?.[1]?.replaceAll("_", " "));
  const candidates = termsOf([...messages, { role: "assistant", content: redact(names.join(", ")) }]).slice(
    0,
    CANDIDATES,
  );
  if (candidates.length < MIN_TERMS) return undefined;

  const prompts = messages.filter(({ role }) => role === "user");
  const lastReply = messages.filter(({ role, content }) => role === "assistant" && content).slice(-1);
  let vector = await subjectOf(opening([...prompts, ...lastReply]), textsOf(candidates), embed);
  // Replies have a manner that they share whatever the subject, so a user who says enough is heard above them.
  const asked = prompts.length < messages.length ? termsOf(prompts).slice(0, CANDIDATES) : [];
  if (asked.length >= ENOUGH_TERMS) {
    vector = unit(mix(vector, 1, await subjectOf(opening(prompts), textsOf(asked), embed), 1.5));
  }
  for (const term of candidates) term.score = Math.sqrt(term.score) * dot(await embed(term.text), vector);
  const terms = candidates
    .sort((a, b) => b.score - a.score)
    .filter(({ score }, i) => i < MIN_TERMS || (i < KEPT_TERMS && score > 0.3 * (candidates[0]?.score ?? 0)));
  return { vector, terms: textsOf(terms), languages: languagesOf(files), project };
}
