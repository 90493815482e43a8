import path from 'node:path';
import { Command, CommanderError } from 'commander';
import { split } from 'shlex';
import { badRequest, splitHeader, type ReadFile, type WrittenRequest } from './written-request';

/** The options that shape the request. */
const withValue = `-X,--request -H,--header -d,--data --data-ascii --data-raw --data-binary --data-urlencode --json
  -F,--form --form-string -b,--cookie -u,--user -A,--user-agent -e,--referer --url --oauth2-bearer`;
const switches = '-G,--get -I,--head';
/** These say how curl connects or prints, which is nothing to a replay. */
const ignoredWithValue = `-o,--output -w,--write-out -m,--max-time --connect-timeout --retry -c,--cookie-jar -x,--proxy
  --noproxy -D,--dump-header --cacert --resolve --max-redirs`;
const ignoredSwitches = `-s,--silent -S,--show-error -v,--verbose -i,--include -L,--location -k,--insecure -f,--fail
  --fail-with-body --compressed -g,--globoff -N,--no-buffer --http1.1 --http2 -4,--ipv4 -6,--ipv6 --basic
  --no-progress-meter -O,--remote-name --path-as-is`;

type Given = readonly (readonly [option: string, value: string])[];

function readOptions(line: string): Given {
  const given: [string, string][] = [];
  const curl = new Command().exitOverride().helpOption(false).argument('[url...]');
  curl.configureOutput({ outputError: () => undefined });
  const declare = (list: string, value: string): void => {
    for (const flags of list.split(/\s+/)) {
      const name = flags.replace(/.*--/, '');
      curl
        .option(flags.replace(',', ', ') + value)
        .on(`option:${name}`, (text = '') => given.push([name, String(text)]));
    }
  };
  declare(`${withValue} ${ignoredWithValue}`, ' <value>');
  declare(`${switches} ${ignoredSwitches}`, '');
  try {
    const words = split(line.replaceAll(/\\\r?\n/g, ' '));
    const end = words.findIndex((word) => /^(\|\|?|&&|;|\d?>.*)$/.test(word));
    curl.parse(words.slice(1, end < 0 ? undefined : end), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError))
      throw badRequest('a quote in the curl line is not closed', 'Copy the whole line.');
    const option = /-{1,2}[\w.-]+/.exec(error.message)?.[0] ?? '';
    if (error.code === 'commander.unknownOption')
      throw badRequest(`curl's ${option} is not supported`, 'Leave it out.');
    throw badRequest(`curl's ${option} has no value`, 'Copy the whole line.');
  }
  return [...given, ...curl.args.map((url) => ['url', url] as const)];
}

async function dataOf(option: string, value: string, read: ReadFile): Promise<Buffer> {
  if (option === 'data-urlencode') {
    const [, name = '', sign, content = value] = /^([^=@]*)([=@])(.*)$/s.exec(value) ?? [];
    const text = sign === '@' ? (await read(content)).toString() : content;
    return Buffer.from(`${name && `${name}=`}${encodeURIComponent(text)}`);
  }
  if (option === 'data-raw' || !value.startsWith('@')) return Buffer.from(value);
  const content = await read(value.slice(1));
  const keepsLines = option === 'data-binary' || option === 'json';
  return keepsLines ? content : Buffer.from(content.toString().replaceAll(/[\r\n]/g, ''));
}

async function formOf(fields: Given, read: ReadFile): Promise<{ body: Buffer; type: string }> {
  const form = new FormData();
  for (const [option, field] of fields) {
    const [, name = '', value = ''] = /^([^=]*)=?(.*)$/s.exec(field) ?? [];
    const [, sign, file] = (option === 'form' && /^([@<])"?([^;"]+)/.exec(value)) || [];
    if (!file) form.append(name, option === 'form' ? value.replace(/^"(.*)"$/s, '$1') : value);
    else if (sign === '<') form.append(name, (await read(file)).toString());
    else {
      const content = new Blob([new Uint8Array(await read(file))], { type: /;type=([^;]+)/.exec(value)?.[1] });
      form.append(name, content, /;filename=([^;]+)/.exec(value)?.[1] ?? path.basename(file));
    }
  }
  const encoded = new Response(form);
  return { type: encoded.headers.get('content-type') ?? '', body: Buffer.from(await encoded.arrayBuffer()) };
}

async function contentOf(given: Given, read: ReadFile): Promise<{ body: Buffer; type: string } | undefined> {
  const fields = given.filter(([option]) => option.startsWith('form'));
  if (fields.length > 0) return formOf(fields, read);
  const data = given.filter(([option]) => /^(data|json)/.test(option));
  if (data.length === 0) return undefined;
  const isJson = data.some(([option]) => option === 'json');
  const parts = await Promise.all(data.map(([option, value]) => dataOf(option, value, read)));
  const body = Buffer.concat(parts.flatMap((part, index) => (index > 0 && !isJson ? [Buffer.from('&'), part] : part)));
  return { body, type: isJson ? 'application/json' : 'application/x-www-form-urlencoded' };
}

function impliedHeader(option: string, value: string): [string, string][] {
  if (option === 'cookie' && !value.includes('='))
    throw badRequest('a cookie file is not supported', 'Give the cookie itself, as -b "name=value".');
  if (option === 'user') return [['authorization', `Basic ${Buffer.from(value).toString('base64')}`]];
  if (option === 'oauth2-bearer') return [['authorization', `Bearer ${value}`]];
  if (option === 'json') return [['accept', 'application/json']];
  return ['cookie', 'user-agent', 'referer'].includes(option) ? [[option, value]] : [];
}

/** Reads a line as a POSIX shell and curl would, which is how browsers copy a request. No variable is expanded. */
export async function parseCurl(line: string, read: ReadFile): Promise<WrittenRequest> {
  const given = readOptions(line);
  const all = (wanted: string): string[] => given.flatMap(([option, value]) => (option === wanted ? value : []));
  const [url, ...more] = all('url');
  if (url === undefined || more.length > 0)
    throw badRequest(
      `the curl line has ${all('url').length} URLs`,
      'Give one, and put quotes around values with spaces.',
    );
  const content = await contentOf(given, read);
  const isQuery = content && all('get').length > 0;
  const sent = isQuery ? undefined : content;
  const own = all('header').map((header) => splitHeader(header.replace(/^([\w-]+);$/, '$1:')));
  const implied = [
    ...given.flatMap(([option, value]) => impliedHeader(option, value)),
    ...(sent ? [['content-type', sent.type] as const] : []),
  ].filter(([name]) => !own.some(([other]) => other.toLowerCase() === name));
  return {
    method: all('request').at(-1) ?? (all('head').length > 0 ? 'HEAD' : sent ? 'POST' : 'GET'),
    url: isQuery ? `${url}${url.includes('?') ? '&' : '?'}${content.body.toString()}` : url,
    headers: [...own, ...implied],
    body: sent?.body,
  };
}
