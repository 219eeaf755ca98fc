// Schemas that many formats share. Making one takes a cold process some 40 µs, and a hook needs about a hundred.
import * as z from "zod/mini";

export const text = z.string();
export const number = z.number();
export const optionalText = z.optional(text);
export const texts = z.array(text);
