import { isToken, splitAtTokens } from './tokens';

/** Makes Terraform pass text on as typed, while the tokens in it still resolve. */
export function escapeText(text: string): string {
  if (!text.includes('{') && !text.includes('$')) return text;
  const parts = splitAtTokens(text);
  if (parts.length === 1) return text.replace(/([$%])\{/g, '$1$1{');
  // Beside a token "$${" will not do: CDKTF takes it for an open interpolation and strips the token's braces,
  // and a "$" just before a token would escape the token.
  const literal = (part: string): string => part.replace(/[$%]+(?=\{)|\$+$/g, (signs) => `\${"${signs}"}`);
  return parts.map((part, index) => (index % 2 === 0 ? literal(part) : part)).join('');
}

/** A copy of a resource's settings with every string and map key escaped. */
export function escapeAll<T>(value: T): T {
  if (typeof value === 'string') return escapeText(value) as T;
  if (typeof value !== 'object' || value === null || isToken(value)) return value;
  if (Array.isArray(value)) return value.map(escapeAll) as T;
  const copy: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value)) copy[escapeText(key)] = escapeAll(item);
  return copy as T;
}
