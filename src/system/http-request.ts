import { limits } from './limits';

/** A request to send again. It names no address to call: it only ever goes to a server that Tracefix started. */
export interface HttpRequest {
  readonly method: string;
  /** With its query, as it is sent. */
  readonly path: string;
  /** Names are in lower case. */
  readonly headers: readonly (readonly [name: string, value: string])[];
  /** In base64. */
  readonly body?: string;
  /** The port that it was meant for, which tells apart the servers of one command. */
  readonly port?: number;
  readonly isTls?: boolean;
}

/** Makes a recipe "start this server, send this request". It holds secrets, so it is kept in memory only. */
export interface RequestReplay {
  readonly request: HttpRequest;
  /** The request is for a page, which a browser loads. */
  readonly isPage?: boolean;
  /** Requests that were seen to succeed. */
  readonly others?: readonly HttpRequest[];
}

const secretHeader = /cookie|auth|token|secret|session|password|signature|csrf|xsrf|-key$|apikey/;
/** A shorter value, as in `theme=dark`, is no credential, and hiding it would hide ordinary words. */
const shortestSecret = 6;

const unescaped = (text: string): string => new URLSearchParams(`v=${text}`).get('v') ?? '';

function secretsInHeader(name: string, value: string): string[] {
  if (name === 'cookie')
    return value.split(/;\s*/).flatMap((pair) => {
      const cookie = pair.slice(pair.indexOf('=') + 1);
      return [cookie, unescaped(cookie)];
    });
  const [, scheme, credentials = value] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  const login = scheme?.toLowerCase() === 'basic' ? Buffer.from(credentials, 'base64').toString() : '';
  return [credentials, login.slice(login.indexOf(':') + 1)];
}

/** A field of a query, a form or JSON. */
const secretField =
  /(?:pass(?:word|wd|phrase)|secret|token|api_?key)\w{0,20}(?:=([^&\s]+)|"\s*:\s*"((?:[^"\\]|\\.)+)")/gi;

function secretsIn({ headers, path, body = '' }: HttpRequest): string[] {
  const fields = [...`${path}\n${Buffer.from(body, 'base64').toString()}`.matchAll(secretField)].slice(0, 50);
  return [
    ...headers.flatMap(([name, value]) => (secretHeader.test(name) ? secretsInHeader(name, value) : [])),
    ...fields.flatMap(([, inForm, inJson = '']) => (inForm ? [inForm, unescaped(inForm)] : inJson)),
  ];
}

/** The values of its cookies, authorization headers and password fields, longest first. */
export function secretsOf(replay: RequestReplay | undefined): string[] {
  const values = replay ? [replay.request, ...(replay.others ?? [])].flatMap(secretsIn) : [];
  return [...new Set(values)].filter((value) => value.length >= shortestSecret).sort((a, b) => b.length - a.length);
}

export function headerOf({ headers }: HttpRequest, wanted: string): string | undefined {
  return headers.find(([name]) => name === wanted)?.[1];
}

/** Such as "POST /orders". */
export function describeRequest({ method, path }: HttpRequest): string {
  return `${method} ${path.length > 200 ? `${path.slice(0, 200)}…` : path}`;
}

export function describeUnrecordedBody({ method }: HttpRequest): string {
  const limit = `${limits.requestBodyBytes / 1024 / 1024} MiB`;
  return `The body of the failing ${method} was streamed or over the limit of ${limit}, so it cannot be sent again. Send a smaller one.`;
}
