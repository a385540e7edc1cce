import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** For `.catch()`: turns the given HTTP statuses into `undefined`. */
export const ignoring =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (error instanceof ApiError && statuses.includes(error.status)) return undefined;
    throw error;
  };

/** A small JSON client for the API server on 127.0.0.1. */
export class Api {
  private readonly agent: Agent;

  constructor(
    private readonly port: number,
    private readonly token: string,
    ca: string,
  ) {
    this.agent = new Agent({ ca, keepAlive: true, maxSockets: 16 });
  }

  get = (path: string) => this.json('GET', path);
  list = async (path: string): Promise<any[]> => (await this.get(path)).items;
  post = (path: string, body?: unknown) => this.json('POST', path, body);
  put = (path: string, body?: unknown) => this.json('PUT', path, body);
  delete = (path: string, body?: unknown) => this.json('DELETE', path, body);
  /** An object is sent as a JSON merge patch, an array as a JSON patch. */
  patch = (path: string, body: unknown) =>
    this.json('PATCH', path, body, `application/${Array.isArray(body) ? 'json' : 'merge'}-patch+json`);

  /** Yields the events of one watch request, until the server ends it. */
  async *watch(path: string, resourceVersion: string): AsyncGenerator<{ type: string; object: any }> {
    const response = await this.send('GET', `${path}?watch=1&allowWatchBookmarks=1&resourceVersion=${resourceVersion}`);
    const lines = createInterface({ input: response });
    response.on('close', () => lines.close());
    for await (const line of lines) yield JSON.parse(line);
  }

  close(): void {
    this.agent.destroy();
  }

  private async json(method: string, path: string, body?: unknown, type?: string): Promise<any> {
    const response = await this.send(method, path, body, type);
    const answer = await text(response);
    return response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
  }

  private async send(method: string, path: string, body?: unknown, type = 'application/json') {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': type,
      'content-length': Buffer.byteLength(payload),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request({ host: '127.0.0.1', port: this.port, agent: this.agent, method, path, headers }, resolve)
        .on('error', reject)
        .end(payload);
    });
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new ApiError(status, `${method} ${path} answered ${status}: ${await text(response)}`);
    return response;
  }
}
