import { type IResolvable, type IResolveContext, Token } from 'cdktf';
import { isToken, splitAtTokens } from './tokens';

/**
 * A Terraform expression as a token: hcl`merge(${labels}, ${{ team: 'a' }})`. The values may be text, numbers, lists,
 * maps and tokens in any mix. Unlike CDKTF's `Fn`, it keeps quotes, backslashes, `${` and `%{` in text as typed.
 */
export function hcl(source: TemplateStringsArray, ...values: unknown[]): IResolvable {
  return {
    creationStack: [],
    resolve(context) {
      const nested = context.suppressBraces;
      const expression = String.raw({ raw: source }, ...values.map((value) => render(value, context)));
      context.suppressBraces = nested;
      return nested ? `(${expression})` : `\${${expression}}`;
    },
    toString() {
      return Token.asString(this);
    },
  };
}

function render(value: unknown, context: IResolveContext): string {
  if (typeof value === 'string') return renderText(value, context);
  if (isToken(value)) return renderToken(value, context);
  if (Array.isArray(value)) return `[${value.map((item) => render(item, context)).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    const key = (text: string): string => (isToken(text) ? `(${render(text, context)})` : render(text, context));
    return `{${entries.map(([name, item]) => `${key(name)} = ${render(item, context)}`).join(', ')}}`;
  }
  return JSON.stringify(value ?? null);
}

function renderText(text: string, context: IResolveContext): string {
  const parts = splitAtTokens(text);
  if (parts.length === 3 && parts[0] === '' && parts[2] === '') {
    return isNumberInText(text) ? `tostring(${renderToken(text, context)})` : renderToken(text, context);
  }
  const body = parts.map((part, index) => (index % 2 === 0 ? quoted(part) : `\${${renderToken(part, context)}}`));
  return `"${body.join('')}"`;
}

// A unicode escape hides "$" and "%" from Terraform's template syntax, and from CDKTF's own scan for "${".
function quoted(literal: string): string {
  return literal.replace(/["\\\p{Cc}]|[$%](?=[$%]*(\{|$))/gu, (character) => {
    if (character === '"' || character === '\\') return `\\${character}`;
    return character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

function renderToken(token: unknown, context: IResolveContext): string {
  // With its braces on, an expression can be told from a lazy value that turns out to be plain text.
  context.suppressBraces = false;
  return renderResolved(context.resolve(isNumberInText(token) ? Number(token) : token));
}

function isNumberInText(token: unknown): boolean {
  return typeof token === 'string' && token.startsWith('-');
}

function renderResolved(resolved: unknown): string {
  if (Array.isArray(resolved)) return `[${resolved.map(renderResolved).join(', ')}]`;
  if (typeof resolved === 'object' && resolved !== null) {
    const entries = Object.entries(resolved).map(([key, item]) => `(${renderResolved(key)}) = ${renderResolved(item)}`);
    return `{${entries.join(', ')}}`;
  }
  if (typeof resolved !== 'string') return JSON.stringify(resolved ?? null);
  if (!resolved.includes('${')) return `"${quoted(resolved)}"`;
  const reference = /^\$\{([\w.*[\]-]+)\}$/.exec(resolved);
  // Terraform unwraps a template that is one interpolation, so lists and maps keep their type.
  return reference?.[1] ?? `"${resolved}"`;
}
