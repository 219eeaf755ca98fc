// What MiniLM makes of one conversation: a vector, and the terms and title that stand for it.
import { dot, type Embed, unit, type Vector } from "../../../embedding/vector";
import { redact } from "../../../redaction/redact";
import type { Conversation, Message } from "../../rules/conversation";
import type { Title } from "../../stores/store";
import { proseOf, termsOf } from "./terms";
import { titleOf } from "./titles";

export interface Reading {
  vector: Vector;
  /** The most telling first. */
  terms: string[];
  title?: Title;
  project?: string;
}

const MIN_TERMS = 2;
const ENOUGH_TERMS = 3;
const KEPT_TERMS = 20;
const PROMPT_CHARS = 200;
const TEXT_CHARS = 400;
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

/** As much of the start of each message as the model has room for. */
function opening(messages: Message[]): string {
  const share = Math.max(PROMPT_CHARS, TEXT_CHARS / messages.length);
  const starts = messages.map(({ content }) => proseOf(content).slice(0, share));
  return starts.join("\n").slice(0, TEXT_CHARS);
}

/** Undefined if the conversation has no subject, as with "commit and push". */
export async function read(conversation: Conversation, embed: Embed): Promise<Reading | undefined> {
  const { messages, project } = conversation;
  const files = [...new Set(messages.flatMap((message) => message.files ?? []))];
  // The names of the edited files say what a terse request was about.
  const names = files.map((path) => /([^/\\.]*)[^/\\]*$/.exec(path.slice(-200))?.[1]?.replaceAll("_", " "));
  const titles: Message[] = conversation.title ? [{ role: "user", content: conversation.title }] : [];
  const edited: Message = { role: "assistant", content: redact(names.join(", ")) };
  const prompts = [...titles, ...messages.filter(({ role }) => role === "user")];
  // Replies have a manner that they share whatever the subject, so they are heard only if the user says too little.
  const saysEnough = termsOf(prompts).length >= ENOUGH_TERMS;
  const replies = saysEnough ? [] : messages.filter(({ role, content }) => role === "assistant" && content);
  const terms = termsOf([...prompts, ...replies, edited])
    .slice(0, KEPT_TERMS)
    .map(({ text }) => text);
  if (terms.length < MIN_TERMS) return undefined;
  const vector = await subjectOf(opening([...prompts, ...replies.slice(-1)]), terms, embed);
  return { vector, terms, title: titleOf(conversation), project };
}
