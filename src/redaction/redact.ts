import { redactNamed } from "./named";
import { withoutPrivate } from "./private";
import { redactShapes } from "./shapes";

/** Replaces each secret with `[redacted]`, and keeps its name. Time is linear in the text, whatever it holds. */
export const redact = (text: string): string => redactNamed(redactShapes(withoutPrivate(text)));
