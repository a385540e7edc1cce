import type { Export, Member } from './public-api';

export function apiReference(api: Export[]): string {
  const names = new Set(api.map(({ name }) => name));
  const link = (name: string): string => `[${name}](#${name.toLowerCase()})`;
  const cell = (text: string): string => text.replaceAll('|', '\\|');
  const typeOf = (type: string): string => {
    const [, name = '', brackets = ''] = /^(\w+)(\[\])?$/.exec(type) ?? [];
    return names.has(name) ? link(name) + brackets : `\`${type}\``;
  };
  const defaultOf = ({ optional, defaultValue }: Member): string => {
    if (defaultValue === undefined) return optional ? '' : 'required';
    const [value = '', ...note] = defaultValue.split(' - ');
    return defaultValue.startsWith('- ') ? defaultValue.slice(2) : [`\`${value}\``, ...note].join(': ');
  };

  const section = ({ name, kind, heritage, summary, members }: Export): string[] => {
    const fields = members.filter(({ type }) => type !== undefined);
    const hasDefaults = fields.some(({ defaultValue }) => defaultValue !== undefined);
    const columns = ['Name', 'Type', 'Meaning', ...(hasDefaults ? ['Default'] : [])];
    const rows = fields.map((field) => [
      `\`${field.name}${field.optional && !hasDefaults ? '?' : ''}\``,
      typeOf(field.type ?? ''),
      field.summary,
      ...(hasDefaults ? [defaultOf(field)] : []),
    ]);
    const bases = kind === 'type' ? [] : heritage.split(/\W+/).filter((word) => names.has(word));
    const methods = members.filter(({ type }) => type === undefined);
    return [
      `### ${name}`,
      summary,
      kind === 'type' ? `\`${heritage}\`` : '',
      bases.length > 0 ? `It has all of ${bases.map(link).join(' and ')}.` : '',
      methods
        .map(
          ({ signature, summary: about }) =>
            `- \`${signature.replace(/^constructor/, `new ${name}`)}\`${about && `: ${about}`}`,
        )
        .join('\n'),
      rows.length === 0
        ? ''
        : [columns, columns.map(() => '---'), ...rows].map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n'),
    ];
  };

  const sorted = api.toSorted((left, right) => (left.name < right.name ? -1 : 1));
  const classes = sorted.filter(({ kind }) => kind === 'class');
  const parts = [
    '# API reference',
    '<!-- Generated from the doc comments in lib/ by `npm run docs`. -->',
    classes.map(({ name }) => link(name)).join(', '),
    '## Classes',
    ...classes.flatMap(section),
    '## Props and results',
    ...sorted.filter(({ kind }) => kind !== 'class').flatMap(section),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
