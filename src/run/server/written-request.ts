import { TracefixError } from '../../system/errors';

export interface WrittenRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: readonly (readonly [string, string])[];
  readonly body?: Buffer;
}

export type ReadFile = (name: string) => Promise<Buffer>;

const forms = 'Give a URL such as http://localhost:8000/orders, a curl line in quotes, or a .http file.';

/** `why` must quote no header's value, which may be a credential. */
export function badRequest(why: string, nextStep = forms): TracefixError {
  return new TracefixError('bad-request', `The request cannot be read: ${why}.`, nextStep);
}

export function splitHeader(line: string): [string, string] {
  const colon = line.indexOf(':');
  return colon < 0 ? ['', line] : [line.slice(0, colon), line.slice(colon + 1)];
}
