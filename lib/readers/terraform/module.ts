import type * as Hcl2Json from '@cdktf/hcl2json';
import type { Inventory } from '../../model/inventory';
import { InputError } from '../input-error';
import { MAX_DEPTH } from '../limits';
import { readConfiguration } from './configuration';
import type { ConfigurationFile } from './declarations';
import { outlineOfHcl } from './outline';
import { get } from './values';

export interface ModuleFile {
  readonly file: string;
  readonly text: string;
  /** Given for a JSON file. Without it, `text` is HCL. */
  readonly config?: unknown;
}

/** Reads the `.tf`, `.tf.json` and `.tfvars` files of one folder. */
export async function readModule(files: readonly ModuleFile[]): Promise<Inventory[]> {
  const parsed: ConfigurationFile[] = [];
  for (const { file, text, config } of files) {
    parsed.push({ file, text, config: config === undefined ? await parseHcl(file, text) : config });
  }
  const isSynthesized = parsed.some(({ config }) => get(get(get(config, '//'), 'metadata'), 'stackName'));
  return readConfiguration(parsed, isSynthesized ? 'cdktf' : 'terraform');
}

async function parseHcl(file: string, text: string): Promise<unknown> {
  // The parser recurses, and does not survive running out of stack.
  const { depth, line } = outlineOfHcl(text).deepest;
  if (depth > MAX_DEPTH) throw new InputError(file, `is nested more than ${MAX_DEPTH} levels deep.`, { line });
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loading it compiles WebAssembly, which only HCL needs
  const { parse } = require('@cdktf/hcl2json') as typeof Hcl2Json;
  try {
    return await parse('input', text.replaceAll('\r\n', '\n'));
  } catch (error) {
    throw syntaxError(file, String(error));
  }
}

/** Keeps the parser's summary. Its details may quote the file. */
function syntaxError(file: string, message: string): InputError {
  const [, line, column, summary] = /input:(\d+),(\d+)[\d,-]*: (?:([A-Za-z/' -]+);)?/.exec(message) ?? [];
  const place = line === undefined ? undefined : { line: Number(line), column: Number(column) };
  return new InputError(file, `is not valid HCL${summary ? `: ${summary.toLowerCase()}` : ''}.`, place);
}
