/** One of the API server's rules for text, with the words that explain it. */
export interface Syntax {
  readonly description: string;
  readonly example: string;
  accepts(text: string): boolean;
}

function syntax(pattern: RegExp, maxLength: number, characters: string, example: string): Syntax {
  return {
    description: `at most ${maxLength} ${characters}`,
    example,
    accepts: (text) => text.length <= maxLength && pattern.test(text),
  };
}

/** A syntax with a lower limit on the length. */
export function atMost(maxLength: number, base: Syntax): Syntax {
  return {
    example: base.example,
    description: base.description.replace(/\d+/, String(maxLength)),
    accepts: (text) => text.length <= maxLength && base.accepts(text),
  };
}

export const DNS_LABEL = syntax(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  63,
  'lower-case letters, digits and "-", starting and ending with a letter or digit',
  'my-app',
);

export const DNS_SUBDOMAIN = syntax(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
  253,
  'lower-case letters, digits, "-" and ".", starting and ending with a letter or digit',
  'my-app',
);

export const SERVICE_NAME = syntax(
  /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  63,
  'lower-case letters, digits and "-", starting with a letter and ending with a letter or digit',
  'my-app',
);

export const PORT_NAME = syntax(
  /^(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*$/,
  15,
  'lower-case letters, digits and single inner "-", with at least one letter',
  'http',
);

export const LABEL_VALUE = syntax(
  /^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$/,
  63,
  'letters, digits, "-", "_" and ".", starting and ending with a letter or digit',
  'v1.2_beta',
);

export const LABEL_KEY: Syntax = {
  description: `an optional DNS name and "/", then ${LABEL_VALUE.description}`,
  example: 'example.com/team',
  accepts(text) {
    const slash = text.indexOf('/');
    const name = text.slice(slash + 1);
    return name !== '' && LABEL_VALUE.accepts(name) && (slash < 0 || DNS_SUBDOMAIN.accepts(text.slice(0, slash)));
  },
};

export const ANNOTATION_KEY: Syntax = { ...LABEL_KEY, accepts: (text) => LABEL_KEY.accepts(text.toLowerCase()) };
