import { join } from 'node:path';
import ts from 'typescript';

export interface Member {
  readonly name: string;
  /** As declared, without its body: `readonly name?: string`, or `static of(stack: IConstruct): PreviewResult`. */
  readonly signature: string;
  /** For a property. */
  readonly type?: string;
  readonly optional: boolean;
  readonly summary: string;
  readonly defaultValue?: string;
}

export interface Export {
  readonly name: string;
  readonly kind: 'class' | 'interface' | 'type';
  /** `extends A, B` for a class or an interface, the definition for a type. */
  readonly heritage: string;
  readonly summary: string;
  readonly members: Member[];
}

const oneLine = (text: string): string =>
  text
    .replace(/\/\*\*.*?\*\//gs, '')
    .replace(/\s+/g, ' ')
    .replace(/\( /, '(')
    .replace(/,? \)/, ')')
    .trim();

/** What lib/index.ts exports, with its doc comments. */
export function publicApi(): Export[] {
  const entry = join(__dirname, '..', 'lib', 'index.ts');
  const program = ts.createProgram([entry], {
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    types: [],
  });
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(entry) as ts.SourceFile) as ts.Symbol;
  const summaryOf = (symbol: ts.Symbol | undefined): string =>
    oneLine(ts.displayPartsToString(symbol?.getDocumentationComment(checker)));

  const readMember = (member: ts.ClassElement | ts.TypeElement | ts.ParameterDeclaration): Member[] => {
    const isHidden = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    const parameterFields = ts.isConstructorDeclaration(member)
      ? member.parameters.filter(({ modifiers }) => modifiers?.length).flatMap(readMember)
      : [];
    if (isHidden) return parameterFields;
    const { body, initializer, type, questionToken } = member as Partial<
      Record<'body' | 'initializer' | 'type' | 'questionToken', ts.Node>
    >;
    const text = member
      .getSourceFile()
      .text.slice(member.getStart(), (body ?? initializer)?.getStart() ?? member.getEnd());
    const symbol = member.name && checker.getSymbolAtLocation(member.name);
    const tags = symbol?.getJsDocTags(checker) ?? [];
    const tagText = (tag: ts.JSDocTagInfo): string => oneLine(ts.displayPartsToString(tag.text));
    const notes = tags
      .filter(({ name }) => name === 'param')
      .map((tag) => ` ${tagText(tag).replace(/^(\w+) /, '`$1`: ')}.`);
    const defaultTag = tags.find(({ name }) => name === 'default');
    return [
      {
        name: member.name?.getText() ?? 'constructor',
        signature: oneLine(text).replace(/\s*[;=]$/, ''),
        type: body ? undefined : oneLine(type?.getText() ?? ''),
        optional: questionToken !== undefined,
        summary: summaryOf(symbol) + notes.join(''),
        defaultValue: defaultTag && tagText(defaultTag),
      },
      ...parameterFields,
    ];
  };

  return checker.getExportsOfModule(module).map((alias): Export => {
    const symbol = checker.getAliasedSymbol(alias);
    const declaration = symbol.declarations?.[0] as
      ts.ClassDeclaration | ts.InterfaceDeclaration | ts.TypeAliasDeclaration;
    const common = { name: alias.name, summary: summaryOf(symbol) };
    if (ts.isTypeAliasDeclaration(declaration)) {
      return {
        ...common,
        kind: 'type',
        heritage: oneLine(declaration.type.getText()).replace(/^\| /, ''),
        members: [],
      };
    }
    return {
      ...common,
      kind: ts.isClassDeclaration(declaration) ? 'class' : 'interface',
      heritage: oneLine(declaration.heritageClauses?.[0]?.getText() ?? ''),
      members: [...declaration.members].flatMap(readMember),
    };
  });
}
