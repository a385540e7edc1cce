import { MAX_DEPTH } from '../limits';

/** Where a top-level block is in its file. */
export interface Place {
  readonly line: number;
  /** The comments directly above it and inside it. */
  readonly comments: string[];
}

export interface Outline {
  /** By address: `type.name`, `data.type.name` or `module.name`. */
  readonly places: Map<string, Place>;
  /** How deep the brackets and operators nest, and the first line where they are that deep. */
  readonly deepest: { depth: number; line: number };
  /** The start of each line that directly follows a top-level block, where the file can be cut. */
  readonly seams: { readonly offset: number; readonly line: number }[];
}

function addressOf([keyword, ...labels]: readonly string[]): string {
  return (keyword === 'resource' ? labels : [keyword, ...labels]).join('.');
}

/** The index after the quote that closes a JSON string. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}

export function outlineOfJson(text: string): Map<string, Place> {
  const places = new Map<string, Place>();
  const keys: string[] = [];
  let [line, depth, start, end] = [1, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '\n') line++;
    else if (character === '{') depth++;
    else if (character === '}') depth--;
    else if (character === '"') {
      [start, end] = [at, endOfString(text, at)];
      at = end - 1;
    } else if (character === ':' && depth >= 1 && depth <= 3) {
      keys.splice(depth - 1, 3, text.slice(start + 1, end - 1));
      if (depth === (keys[0] === 'module' ? 2 : 3)) places.set(addressOf(keys), { line, comments: [] });
    }
  }
  return places;
}

const CODE =
  /(?:#|\/\/)[^\n]*|\/\*[^]*?(?:\*\/|$)|<<-?[\w-]+(?=\r?\n)|[=!<>]=|&&|\|\||(?<![a-z_])-|[\n"{}[\]()=,!?+*/%<>]/gi;
const STRING = /\\.|\$\$\{|%%\{|[$%]\{|["\n]/g;
const HEADER = /^\s*(resource|data|module)\s+"?([^\s"]+)"?\s*(?:"?([^\s"]+)"?\s*)?$/;

/** Finds the blocks of an HCL file, which hcl2json gives without their lines and comments. */
export function outlineOfHcl(text: string): Outline {
  const outline: Outline = { places: new Map(), deepest: { depth: 0, line: 1 }, seams: [] };
  const open: string[] = [];
  /** For each level of brackets, the operators in its current item. Each makes the parser recurse. */
  const operators: number[] = [];
  let comments: string[] = [];
  let [at, line, lineStart, lastCommentLine, closedOn] = [0, 1, 0, 0, 0];
  let header = 0;
  for (;;) {
    const inString = open.at(-1) === '"';
    const pattern = inString ? STRING : CODE;
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) return outline;
    const [token] = match;
    at = pattern.lastIndex;

    if (token === '\n') {
      if (inString) open.pop();
      else if (open.length === 0 && closedOn === line) outline.seams.push({ offset: at, line: line + 1 });
      [line, lineStart, header] = [line + 1, at, at];
    } else if (inString) {
      if (token === '"') open.pop();
      else if (token === '${' || token === '%{') open.push('{');
    } else if (/^(#|\/[/*])/.test(token)) {
      const lines = token.split('\n');
      // A comment after a closing brace belongs to the block that it closes.
      if (open.length === 0 && line !== closedOn && (lastCommentLine < line - 1 || lastCommentLine <= closedOn))
        comments = [];
      for (const each of lines) comments.push(each.trim());
      line += lines.length - 1;
      [lastCommentLine, header] = [line, at];
    } else if (token.startsWith('<<')) {
      const end = new RegExp(`\\n[ \\t]*${token.replace(/^<<-?/, '')}[ \\t\\r]*(?=\\n|$)`, 'g');
      end.lastIndex = at;
      const stop = end.test(text) ? end.lastIndex : text.length;
      line += text.slice(at, stop).split('\n').length - 1;
      at = stop;
    } else if (token === '=' || token === ',') {
      operators[open.length] = 0;
    } else if (!/["{}[\]()]/.test(token)) {
      operators[open.length] = (operators[open.length] ?? 0) + 1;
    } else if ('}])'.includes(token)) {
      open.pop();
      if (open.length === 0) [closedOn, header] = [line, at];
    } else {
      if (open.length === 0 && token === '{') {
        comments = lastCommentLine >= line - 1 && lastCommentLine > closedOn ? comments : [];
        const start = Math.max(lineStart, header);
        const words = match.index - start < 1000 ? HEADER.exec(text.slice(start, match.index)) : null;
        if (words) outline.places.set(addressOf(words.slice(1).filter(Boolean)), { line, comments });
      }
      open.push(token);
    }
    operators.length = open.length + 1;
    const depth = operators.reduce((sum, count) => sum + count, open.length);
    if (depth > outline.deepest.depth) Object.assign(outline.deepest, { depth, line });
    if (depth > MAX_DEPTH) return outline;
  }
}
