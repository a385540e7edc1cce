/** An input that cannot be read. Its message never quotes the input, which may hold secrets. */
export class InputError extends Error {
  constructor(file: string, cause: string, place?: { readonly line: number; readonly column?: number }) {
    super(`${[file, place?.line, place?.column].filter((part) => part !== undefined).join(':')}: ${cause}`);
    this.name = 'InputError';
  }
}
