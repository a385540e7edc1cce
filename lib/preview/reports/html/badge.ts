import type { PreviewVerdict } from '../../result';
import { type Markup, markup } from './markup';

const SIGNS: Readonly<Record<PreviewVerdict, string>> = {
  ok: '✓',
  uneven: '▲',
  unknown: '?',
  pending: '!',
  stuck: '✕',
};

/** A verdict as a word, a sign and a colour, so that none of them has to carry it alone. */
export function badge(verdict: PreviewVerdict): Markup {
  return markup`<span class="badge ${verdict}"><span aria-hidden="true">${SIGNS[verdict]}</span> ${verdict}</span>`;
}
