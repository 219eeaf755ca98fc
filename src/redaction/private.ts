// Text that its writer marked as private.

const TAG = /<[ \t]{0,4}(\\?\/)?[ \t]{0,4}private(\s[^<>]{0,500}|\/)?>/gi;

/** `<private key>` may be a placeholder and `PKey<Private>` a type, so these count only where a closing tag follows. */
function isDoubtful({ 0: tag, 2: attributes = "", index, input }: RegExpExecArray): boolean {
  if (tag === "<Private>") return /\w/.test(input.charAt(index - 1));
  return /^\s+(?:key|ip|token|repo|url|subnet|network|field|method)\b[^=]*$/i.test(attributes);
}

/** The text without whatever is inside `<private>` tags, which may nest. A tag left open hides all that follows it. */
export function withoutPrivate(text: string): string {
  if (!text.includes("<") || !/private/i.test(text)) return text;
  const tags = [...text.matchAll(TAG)];
  const lastClosing = tags.findLast(([, slash]) => slash)?.index ?? -1;
  let kept = "";
  let from = 0;
  let depth = 0;
  for (const tag of tags) {
    const closes = Boolean(tag[1]);
    if (!closes && tag.index > lastClosing && isDoubtful(tag)) continue;
    if (depth === 0) kept += text.slice(from, tag.index);
    from = tag.index + tag[0].length;
    if (closes) depth = Math.max(0, depth - 1);
    else depth++;
  }
  return depth === 0 ? kept + text.slice(from) : kept;
}
