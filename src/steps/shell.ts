// Splits a shell command into pipelines of words. It reads what agents commonly write, and runs nothing.

export interface SimpleCommand {
  words: string[];
  /** Where its standard output is sent. */
  target?: string;
}

/** Commands joined by `|`. */
export type Pipeline = SimpleCommand[];

// Each alternative consumes what it matches or reaches the end, so an unclosed quote costs one pass.
const TOKEN =
  /#[^\n]*|\n|&&|\|\||<<-?(?!<)|\d?>&\s?[\d-]+|[\d&]?>>?|[|;&()]|(?:[^\s|;&()<>'"\\]|\\[\s\S]|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?)+/g;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\\n/g;
const ENDS_PIPELINE = new Set(["\n", "&&", "||", ";", "&", "(", ")"]);

export function parseShell(text: string): Pipeline[] {
  const pipelines: Pipeline[] = [];
  let command: SimpleCommand = { words: [] };
  let pipeline: Pipeline = [];
  let redirect = "";
  let heredocEnd: string | undefined;

  function endCommand(endsPipeline: boolean) {
    if (command.words.length > 0) pipeline.push(command);
    command = { words: [] };
    if (!endsPipeline || pipeline.length === 0) return;
    pipelines.push(pipeline);
    pipeline = [];
  }

  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === "\n" && heredocEnd !== undefined) {
      TOKEN.lastIndex = afterLine(text, heredocEnd, TOKEN.lastIndex);
      heredocEnd = undefined;
    }
    if (token === "|" || ENDS_PIPELINE.has(token)) endCommand(token !== "|");
    else if (/^(?:[\d&]?>>?|<<-?)$/.test(token)) redirect = token;
    else if (!/^(?:#|\d?>&)/.test(token)) {
      const word = token.replace(QUOTED, "$1$2");
      if (redirect.startsWith("<<")) heredocEnd = word;
      else if (redirect && !redirect.startsWith("2")) command.target = word;
      else if (!redirect && word) command.words.push(word);
      redirect = "";
    }
  }
  endCommand(true);
  return pipelines;
}

/** The position after the first line, from `start` on, that holds only `marker`. */
function afterLine(text: string, marker: string, start: number): number {
  for (let from = start; ; ) {
    const end = text.indexOf("\n", from);
    if (end < 0) return text.length;
    if (text.slice(from, end).trim() === marker) return end + 1;
    from = end + 1;
  }
}
