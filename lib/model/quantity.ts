const FACTORS: Readonly<Record<string, number>> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  E: 1e18,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
  Ei: 2 ** 60,
};

const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:([eE][+-]?\d+)|([numkMGTPE]|[KMGTPE]i))?$/;

export const MEBIBYTE = 2 ** 20;
export const GIBIBYTE = 2 ** 30;

/** A Kubernetes quantity in its base unit (cores, bytes), or undefined when the API server would refuse the text. */
export function parseQuantity(text: string): number | undefined {
  const match = QUANTITY.exec(text);
  if (!match) return undefined;
  const [, digits = '', exponent = '', suffix = ''] = match;
  const amount = Number(digits + exponent) * (FACTORS[suffix] ?? 1);
  // Rounding away the float error keeps "700m" equal to "0.7".
  return Number.isInteger(amount) ? amount : Number(amount.toPrecision(15));
}
