// Splits a shell command into pipelines of words. It reads what agents commonly write, and runs nothing.

export interface SimpleCommand {
  words: string[];
  /** As it was typed, without redirections. */
  source: string;
  /** Where its standard output is sent. */
  target?: string;
  appends?: boolean;
  /** The body of its here-document. */
  input?: string;
}

/** Commands joined by `|`. */
export type Pipeline = SimpleCommand[];

// Each alternative consumes what it matches or reaches the end, so an unclosed quote costs one pass.
const TOKEN =
  /#[^\n]*|\n|&&|\|\||<<-?(?!<)|\d?>&\s?[\d-]+|[\d&]?>>?|[|;&()]|(?:[^\s|;&()<>'"\\]|\\[\s\S]|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?)+/g;
// A backslash before anything else stays, as it does in a Windows path.
const QUOTING = /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\\n|\\([ '"])/g;
const ENDS_PIPELINE = new Set(["\n", "&&", "||", ";", "&", "(", ")"]);
const SHELL = /(?:^|[\\/])(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-[a-z]{0,3}c|-command|\/c)$/i;
const MAX_NESTING = 3;

/** The script that these words hand to another shell, as in `bash -lc '…'`. */
export function innerScript(words: string[]): string | undefined {
  const flag = SHELL.test(words[0] ?? "") ? words.findIndex((word) => SCRIPT_FLAG.test(word)) : -1;
  return flag > 0 ? words.slice(flag + 1).join(" ") : undefined;
}

export function parseShell(text: string, depth = 0): Pipeline[] {
  return splitPipelines(inlineHeredocs(text)).flatMap((pipeline) => {
    const [first, ...filters] = pipeline;
    const script = first && depth < MAX_NESTING ? innerScript(first.words) : undefined;
    if (!first || script === undefined) return [pipeline];
    const inner = parseShell(script, depth + 1);
    const last = inner.at(-1)?.at(-1);
    if (last && first.target) last.target = first.target;
    inner.at(-1)?.push(...filters);
    return inner;
  });
}

/** `"$(cat <<EOF … EOF)"` is how agents write a long argument, and the quotation marks in it close nothing. */
function inlineHeredocs(text: string): string {
  let result = "";
  let from = 0;
  for (const { 0: opening, 1: marker = "", index } of text.matchAll(/"\$\(cat <<-? ?['"]?(\w+)['"]?\n/g)) {
    if (index < from) continue;
    const [bodyEnd, next] = findLine(text, marker, index + opening.length);
    const closing = /^\s*\)"/.exec(text.slice(next, next + 40));
    if (!closing) break;
    result += `${text.slice(from, index)}"${text.slice(index + opening.length, bodyEnd - 1).replace(/["\\]/g, "\\$&")}"`;
    from = next + closing[0].length;
  }
  return result + text.slice(from);
}

function splitPipelines(text: string): Pipeline[] {
  const pipelines: Pipeline[] = [];
  let command: SimpleCommand = { words: [], source: "" };
  let pipeline: Pipeline = [];
  let redirect = "";
  let heredoc: { marker: string; reader: SimpleCommand } | undefined;

  function endCommand(endsPipeline: boolean) {
    if (command.words.length > 0 || command.target) pipeline.push(command);
    command = { words: [], source: "" };
    if (!endsPipeline || pipeline.length === 0) return;
    pipelines.push(pipeline);
    pipeline = [];
  }

  function addWord(token: string) {
    const word = unquote(token);
    if (redirect.startsWith("<<")) heredoc = { marker: word, reader: command };
    else if (redirect && !redirect.startsWith("2")) {
      command.target = word;
      command.appends = redirect.endsWith(">>");
    } else if (!redirect && word) {
      command.words.push(word);
      command.source += command.source ? ` ${token}` : token;
    }
    redirect = "";
  }

  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === "\n" && heredoc) {
      const [bodyEnd, next] = findLine(text, heredoc.marker, TOKEN.lastIndex);
      heredoc.reader.input = text.slice(TOKEN.lastIndex, bodyEnd);
      TOKEN.lastIndex = next;
      heredoc = undefined;
    }
    if (token === "|" || ENDS_PIPELINE.has(token)) endCommand(token !== "|");
    else if (/^(?:[\d&]?>>?|<<-?)$/.test(token)) redirect = token;
    else if (!/^(?:#|\d?>&)/.test(token)) addWord(token);
  }
  endCommand(true);
  return pipelines;
}

function unquote(token: string): string {
  return token.replace(
    QUOTING,
    (_, single?: string, double?: string, escaped = "") => single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped,
  );
}

/** Where the first line that holds only `marker` starts, and where the line after it does. */
function findLine(text: string, marker: string, start: number): [number, number] {
  for (let from = start; from < text.length; ) {
    const newline = text.indexOf("\n", from);
    const end = newline < 0 ? text.length : newline;
    if (text.slice(from, end).trim() === marker) return [from, Math.min(end + 1, text.length)];
    from = end + 1;
  }
  return [text.length, text.length];
}
