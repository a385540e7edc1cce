import { createReadStream, statSync } from 'node:fs';
import { InputError } from './input-error';
import { MAX_BYTES } from './limits';

export const STANDARD_INPUT = '-';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist.',
  ENOTDIR: 'does not exist.',
  EACCES: 'may not be read by this user.',
  EISDIR: 'is a folder, where a file is needed.',
};

export function displayName(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : path;
}

export function fileError(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { code = 'unknown cause' } = error as NodeJS.ErrnoException;
  return new InputError(displayName(path), CAUSES[code] ?? `cannot be read (${code}).`);
}

/** A file or standard input as text with Unix line ends, whatever its encoding. */
export async function readText(path: string): Promise<string> {
  const tooLarge = (): InputError =>
    new InputError(displayName(path), `is larger than ${MAX_BYTES / 2 ** 20} MiB. Split it.`);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (path !== STANDARD_INPUT && statSync(path).size > MAX_BYTES) throw tooLarge();
    // A stream, since a pipe has no size to ask for.
    for await (const chunk of path === STANDARD_INPUT
      ? process.stdin
      : createReadStream(path, { highWaterMark: 2 ** 20 })) {
      chunks.push(chunk as Buffer);
      size += (chunk as Buffer).length;
      if (size > MAX_BYTES) throw tooLarge();
    }
  } catch (error) {
    throw fileError(path, error);
  }
  return decode(Buffer.concat(chunks), displayName(path));
}

export function decode(bytes: Buffer, file: string): string {
  if (bytes.toString('latin1', 0, 4) === 'PK\u0003\u0004') {
    throw new InputError(file, 'is a binary plan or an archive. Check the output of "terraform show -json" instead.');
  }
  // PowerShell's ">" writes UTF-16. Without a byte-order mark, the zero half of the first character shows it.
  const isLittleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] !== 0 && bytes[1] === 0);
  const isBigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0;
  const text = new TextDecoder(isLittleEndian ? 'utf-16le' : isBigEndian ? 'utf-16be' : 'utf-8').decode(bytes);
  if (text.includes('\0')) throw new InputError(file, 'is not a text file.');
  // Files that were joined with cat have a mark at each seam.
  return text.replace(/\r\n?/g, '\n').replace(/^\ufeff/gm, '');
}
