// A request as users write it: a URL, a curl line or a .http file. Nothing here is run, and nothing is called.
import { readFile, realpath, stat } from 'node:fs/promises';
import { validateHeaderName, validateHeaderValue } from 'node:http';
import path from 'node:path';
import { decode } from '../../system/decode';
import { TracefixError } from '../../system/errors';
import type { HttpRequest, RequestReplay } from '../../system/http-request';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import { parseCurl } from './curl-line';
import { parseHttpFile } from './http-file';
import { badRequest, type ReadFile, type WrittenRequest } from './written-request';

export interface RequestPlace {
  readonly cwd: string;
  /** When set, a request may name no file outside this folder. */
  readonly within?: string;
}

const thisMachine = /^((.+\.)?localhost|127\.[\d.]+|\[::1?\]|0\.0\.0\.0)$/;

function readerAt({ cwd, within }: RequestPlace): ReadFile {
  return async (name) => {
    const file = await realpath(path.resolve(cwd, name)).catch(() => undefined);
    const stats = file === undefined ? undefined : await stat(file);
    if (!file || !stats?.isFile()) throw badRequest(`there is no file ${name}`, 'Check its path.');
    if (within !== undefined && pathWithin(within, file) === undefined)
      throw badRequest(`${name} is outside the project`, 'Move it into the project, or give its content.');
    if (stats.size > limits.requestBodyBytes) throw tooLarge();
    return readFile(file);
  };
}

const tooLarge = (): TracefixError =>
  badRequest(`its body is over the limit of ${limits.requestBodyBytes / 1024 / 1024} MiB`, 'Use a smaller one.');

function urlOf(text: string): URL {
  const hasScheme = /^[a-z]+:\/\//i.test(text);
  const isBare = /^(\/|(localhost|\[[\d:]+\]|[\w-]+(\.[\w-]+)+|[\w-]+(?=:\d))(:\d+)?([/?]|$))/.test(text);
  const whole = hasScheme ? text : `http://${text.startsWith('/') ? 'localhost' : ''}${text}`;
  const url = (hasScheme || isBare) && URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw badRequest('it has no http or https URL');
  return url;
}

function checkedHeaders(given: WrittenRequest['headers']): [string, string][] {
  return given.map(([name, text]) => {
    // Node sends each character as one byte.
    const value = Buffer.from(text.trim()).toString('latin1');
    try {
      validateHeaderName(name.trim());
      validateHeaderValue(name.trim(), value);
    } catch {
      throw badRequest('one of its headers is not valid', 'Write each as "Name: value", on one line.');
    }
    return [name.trim().toLowerCase(), value];
  });
}

function requestOf({ method, url: text, headers: given, body }: WrittenRequest): HttpRequest {
  if (!/^[A-Z]+$/i.test(method)) throw badRequest('its method is not a word such as GET or POST');
  if (body && body.length > limits.requestBodyBytes) throw tooLarge();
  const url = urlOf(text);
  const isLocal = thisMachine.test(url.hostname);
  // Our server would turn down another site's name.
  const headers = checkedHeaders(given).filter(([name]) => isLocal || !/^(host|origin|referer)$/.test(name));
  const add = (name: string, value: string): unknown =>
    headers.some(([old]) => old === name) || headers.push([name, value]);
  if (isLocal && url.port) add('host', url.host);
  if (url.username) {
    const login = new URLSearchParams(`v=${`${url.username}:${url.password}`.replaceAll('+', '%2B')}`).get('v') ?? '';
    add('authorization', `Basic ${Buffer.from(login).toString('base64')}`);
  }
  add('accept', '*/*');
  return {
    method: method.toUpperCase(),
    path: url.pathname + url.search,
    headers,
    ...(body?.length && { body: body.toString('base64') }),
    ...(url.port && { port: Number(url.port) }),
    ...(isLocal && url.protocol === 'https:' && { isTls: true }),
  };
}

/** Throws a TracefixError that says what is wrong with it. */
export async function parseRequest(given: string, place: RequestPlace): Promise<HttpRequest> {
  const text = given.trim().replace(/^\$ +/, '');
  if (/^curl(\.exe)?\s/.test(text)) return requestOf(await parseCurl(text, readerAt(place)));
  if (/^[A-Z]+ +\S|\n/.test(text)) return requestOf(await parseHttpFile(text, readerAt(place)));
  if (!/\.(http|rest)$/i.test(text) || text.includes('://'))
    return requestOf({ method: 'GET', url: text, headers: [] });
  const content = decode(await readerAt(place)(text));
  const beside = { ...place, cwd: path.dirname(path.resolve(place.cwd, text)) };
  if (/^\s*curl\s/.test(content)) return parseRequest(content, beside);
  return requestOf(await parseHttpFile(content, readerAt(beside)));
}

/** The replay that `--request` or `--page` asks for, if either does. */
export async function parseReplay(
  { request, page }: { readonly request?: string; readonly page?: string },
  place: RequestPlace,
  hasCommand: boolean,
): Promise<RequestReplay | undefined> {
  if ((request ?? page) !== undefined && !hasCommand) {
    const nextStep = 'Add the command that starts it, such as: -- npm run dev';
    throw new TracefixError('usage', 'A request is only ever sent to a server that Tracefix starts.', nextStep);
  }
  if (request !== undefined && page !== undefined)
    throw new TracefixError('usage', 'A request and a page were both given.', 'Give the one that fails.');
  if (page === undefined) return request === undefined ? undefined : { request: await parseRequest(request, place) };
  const loaded = requestOf({ method: 'GET', url: page.trim(), headers: [] });
  return { request: { ...loaded, path: loaded.path + urlOf(page.trim()).hash }, isPage: true };
}
