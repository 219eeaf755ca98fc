import { redactNamed } from "./secrets/named";
import { redactShapes } from "./secrets/shapes";

/** Replaces each secret with `[redacted]`, and keeps its name. Time is linear in the text, whatever it holds. */
export const redact = (text: string): string => redactNamed(redactShapes(text));
