/** A parsed HCL expression. */
export type Expression =
  | { readonly is: 'literal'; readonly value: string | number | boolean | null }
  | { readonly is: 'name'; readonly name: string }
  | { readonly is: 'template' | 'tuple'; readonly items: readonly Expression[] }
  | { readonly is: 'object'; readonly entries: readonly (readonly [Expression, Expression])[] }
  | { readonly is: 'access'; readonly of: Expression; readonly key: Expression }
  | { readonly is: 'splat'; readonly of: Expression; readonly keys: readonly Expression[] }
  | { readonly is: 'call'; readonly name: string; readonly items: readonly Expression[]; readonly spread?: boolean }
  | { readonly is: 'operator'; readonly name: string; readonly items: readonly Expression[] }
  | { readonly is: 'conditional'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | Loop;

export interface Loop {
  readonly is: 'for';
  readonly keyName?: string;
  readonly valueName: string;
  readonly of: Expression;
  /** Set when it makes an object. */
  readonly key?: Expression;
  readonly value: Expression;
  readonly grouped?: boolean;
  readonly test?: Expression;
}

const MAX_NESTING = 100;
const LEVELS = [/\|\|/y, /&&/y, /[=!]=/y, /[<>]=?/y, /[+-]/y, /[*/%]/y];
const NAME = /[\p{L}_][\p{L}\p{N}_-]*(?:::[\p{L}\p{N}_-]+)*/uy;
const SPACE = /\s+|(?:#|\/\/)[^\n]*|\/\*[^]*?\*\//y;
const SPACE_IN_LINE = /[ \t\r]+|\/\*[^]*?\*\//y;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** Parses a string of Terraform JSON. Undefined when it is not a valid template. */
export function parseTemplate(text: string): Expression | undefined {
  try {
    return new Parser(text, 0).wholeTemplate();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function literal(value: string | number | boolean | null): Expression {
  return { is: 'literal', value };
}

class Parser {
  private at = 0;
  /** Directly inside an object, a line break ends an expression. */
  private inObject = false;
  private trimNext = false;

  constructor(
    private readonly text: string,
    private depth: number,
  ) {}

  wholeTemplate(): Expression {
    const template = this.template(false);
    if (this.at < this.text.length) this.fail();
    return template;
  }

  /** Reads up to the end, the closing quote, or an `else`, `endif` or `endfor`. */
  private template(quoted: boolean): Expression {
    if (++this.depth > MAX_NESTING) this.fail();
    const items: Expression[] = [];
    for (;;) {
      const text = this.literalText(quoted);
      if (text !== '') items.push(literal(text));
      if (this.match(/\$\{~?/y)) {
        items.push(this.enclosed(() => this.expression()));
        this.closeBrace();
      } else if (this.match(/%\{~?\s*if\b/y)) items.push(this.ifDirective(quoted));
      else if (this.match(/%\{~?\s*for\b/y)) items.push(this.forDirective(quoted));
      else break;
    }
    this.depth--;
    return items.length <= 1 ? (items[0] ?? literal('')) : { is: 'template', items };
  }

  private literalText(quoted: boolean): string {
    let text = '';
    for (;;) {
      const run = this.match(quoted ? /[^$%"\\]+|[$%](?!\{|\$\{|%\{)/y : /[^$%]+|[$%](?!\{|\$\{|%\{)/y);
      const piece = run ?? this.match(/\$\$\{|%%\{/y)?.slice(1) ?? this.match(/[$%](?!\{)/y);
      const escape =
        piece === undefined && quoted
          ? this.match(/\\(?:u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|[nrt"\\])/iy)
          : undefined;
      if (piece !== undefined) text += piece;
      else if (escape === undefined) break;
      else if (escape.length > 2) text += String.fromCodePoint(parseInt(escape.slice(2, 10), 16) % 0x110000);
      else text += ESCAPES[escape.slice(1)] ?? escape.slice(1);
    }
    if (this.trimNext) text = text.trimStart();
    this.trimNext = false;
    return this.text.startsWith('{~', this.at + 1) ? text.trimEnd() : text;
  }

  private ifDirective(quoted: boolean): Expression {
    const test = this.enclosed(() => this.expression());
    this.closeBrace();
    const yes = this.template(quoted);
    const no = this.directive(/%\{~?\s*else/y) ? this.template(quoted) : literal('');
    if (!this.directive(/%\{~?\s*endif/y)) this.fail();
    return { is: 'template', items: [{ is: 'conditional', test, yes, no }] };
  }

  private forDirective(quoted: boolean): Expression {
    const head = this.enclosed(() => this.loopHead());
    this.closeBrace();
    const value = this.template(quoted);
    if (!this.directive(/%\{~?\s*endfor/y)) this.fail();
    return { is: 'call', name: 'join', items: [literal(''), { ...head, value }] };
  }

  private directive(pattern: RegExp): boolean {
    if (!this.match(pattern)) return false;
    this.closeBrace();
    return true;
  }

  private closeBrace(): void {
    this.trimNext = this.enclosed(() => this.need(/~?\}/y)) === '~}';
  }

  private expression(): Expression {
    if (++this.depth > MAX_NESTING) this.fail();
    let result = this.binary(0);
    if (this.token(/\?/y)) {
      const yes = this.expression();
      this.need(/:/y);
      result = { is: 'conditional', test: result, yes, no: this.expression() };
    }
    this.depth--;
    return result;
  }

  private binary(level: number): Expression {
    const pattern = LEVELS[level];
    if (!pattern) return this.unary();
    let left = this.binary(level + 1);
    for (let name = this.token(pattern); name; name = this.token(pattern)) {
      left = { is: 'operator', name, items: [left, this.binary(level + 1)] };
    }
    return left;
  }

  private unary(): Expression {
    const signs: string[] = [];
    for (let sign = this.token(/[!-]/y); sign; sign = this.token(/[!-]/y)) signs.push(sign);
    return signs.reduceRight<Expression>(
      (item, name) => ({ is: 'operator', name, items: name === '-' ? [literal(0), item] : [item] }),
      this.traversal(this.term()),
    );
  }

  private traversal(start: Expression): Expression {
    let of = start;
    for (;;) {
      const splat = this.token(/\[\s*\*\s*\]|\.\*/y);
      if (splat) {
        const keys: Expression[] = [];
        // An index after the old ".*" applies to the resulting list, not to each item.
        for (let key = this.key(splat !== '.*'); key; key = this.key(splat !== '.*')) keys.push(key);
        of = { is: 'splat', of, keys };
        continue;
      }
      const key = this.key(true);
      if (!key) return of;
      of = { is: 'access', of, key };
    }
  }

  private key(withBrackets: boolean): Expression | undefined {
    if (this.token(/\.(?![.*])/y)) {
      const index = this.match(/\d+/y);
      return literal(index === undefined ? this.need(NAME) : Number(index));
    }
    return withBrackets && this.token(/\[(?!\s*\*)/y) ? this.closedBy(/\]/y) : undefined;
  }

  private term(): Expression {
    if (this.token(/"/y)) {
      const template = this.template(true);
      return this.match(/"/y) ? template : this.fail();
    }
    const number = this.match(/\d+(?:\.\d+)?(?:e[+-]?\d+)?/iy);
    if (number) return literal(Number(number));
    if (this.match(/\(/y)) return this.closedBy(/\)/y);
    if (this.match(/\[/y)) return this.enclosed(() => this.tuple());
    if (this.match(/\{/y)) return this.enclosed(() => this.object());
    const opening = this.match(/<<-?[\w-]+\r?\n/y);
    if (opening) return this.heredoc(opening);
    const name = this.need(NAME);
    if (this.token(/\(/y)) return this.enclosed(() => this.call(name));
    const constant = CONSTANTS.get(name);
    return constant === undefined ? { is: 'name', name } : literal(constant);
  }

  private closedBy(end: RegExp): Expression {
    return this.enclosed(() => {
      const inner = this.expression();
      this.need(end);
      return inner;
    });
  }

  private call(name: string): Expression {
    const items: Expression[] = [];
    let spread = false;
    while (!this.token(/\)/y)) {
      items.push(this.expression());
      spread = this.token(/\.\.\./y) !== undefined;
      this.need(/,|(?=\))/y);
    }
    return { is: 'call', name, items, spread };
  }

  private tuple(): Expression {
    if (this.token(/for\s/y)) return this.loop(false);
    const items: Expression[] = [];
    while (!this.token(/\]/y)) {
      items.push(this.expression());
      this.need(/,|(?=\])/y);
    }
    return { is: 'tuple', items };
  }

  private object(): Expression {
    if (this.token(/for\s(?!\s*[=:])/y)) return this.loop(true);
    const entries: [Expression, Expression][] = [];
    while (!this.token(/\}/y)) {
      const name = this.match(/[\p{L}_][\p{L}\p{N}_-]*(?=\s*[=:])/uy);
      const key = name === undefined ? this.expression() : literal(name);
      this.need(/[=:]/y);
      this.inObject = true;
      entries.push([key, this.expression()]);
      this.inObject = false;
      this.token(/,/y);
    }
    return { is: 'object', entries };
  }

  private loopHead(): Omit<Loop, 'value'> {
    const first = this.need(NAME);
    const second = this.token(/,/y) && this.need(NAME);
    this.need(/in\b/y);
    return { is: 'for', keyName: second && first, valueName: second ?? first, of: this.expression() };
  }

  private loop(makesObject: boolean): Expression {
    const head = this.loopHead();
    this.need(/:/y);
    const key = makesObject ? this.expression() : undefined;
    if (makesObject) this.need(/=>/y);
    const value = this.expression();
    const grouped = this.token(/\.\.\./y) !== undefined;
    const test = this.token(/if\b/y) ? this.expression() : undefined;
    this.need(makesObject ? /\}/y : /\]/y);
    return { ...head, key, value, grouped, test };
  }

  private heredoc(opening: string): Expression {
    const marker = opening.replace(/^<<-?/, '').trim();
    const lines: string[] = [];
    for (;;) {
      const line = this.match(/[^\n]*/y) ?? '';
      if (line.trim() === marker) break;
      lines.push(`${line}${this.match(/\n/y) ?? this.fail()}`);
    }
    const indents = opening.startsWith('<<-') ? lines.map((line) => line.search(/\S/)).filter((at) => at >= 0) : [0];
    const indent = indents.reduce((least, each) => Math.min(least, each), Infinity);
    const body = lines.map((line) => (line.trim() === '' ? line : line.slice(indent))).join('');
    return new Parser(body, this.depth).wholeTemplate();
  }

  private enclosed<T>(read: () => T): T {
    const outer = this.inObject;
    this.inObject = false;
    const result = read();
    this.inObject = outer;
    return result;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private token(pattern: RegExp): string | undefined {
    while (this.match(this.inObject ? SPACE_IN_LINE : SPACE));
    return this.inObject && this.text.startsWith('//', this.at) ? undefined : this.match(pattern);
  }

  private need(pattern: RegExp): string {
    return this.token(pattern) ?? this.fail();
  }

  private fail(): never {
    throw new SyntaxError('Not an HCL expression');
  }
}
