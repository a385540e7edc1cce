import { Token } from 'cdktf';
import { hcl } from './expression';
import { isToken } from './tokens';

// JavaScript's operators turn a number token into nonsense, so with a token among the terms Terraform does the sum.

export function sum(...terms: number[]): number {
  return terms.some(isToken) ? Token.asNumber(hcl`sum(${terms})`) : terms.reduce((total, term) => total + term, 0);
}

export function product(left: number, right: number): number {
  return isToken(left) || isToken(right) ? Token.asNumber(hcl`${left} * ${right}`) : left * right;
}

export function largest(...terms: number[]): number {
  return terms.some(isToken) ? Token.asNumber(hcl`max(${terms}...)`) : Math.max(...terms);
}
