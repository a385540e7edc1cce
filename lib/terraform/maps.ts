import { Token } from 'cdktf';
import { hcl } from './expression';
import { isToken } from './tokens';

type TextMap = Record<string, string>;

/** Later maps win. Any of them may be a token; the result is undefined when all are empty. */
export function mergeMaps(...maps: (TextMap | undefined)[]): TextMap | undefined {
  const given = maps.filter((map): map is TextMap => map !== undefined && Object.keys(map).length > 0);
  if (given.length <= 1) return given[0];
  return given.some(isToken) ? Token.asStringMap(hcl`merge(${given}...)`) : Object.assign({}, ...given);
}
