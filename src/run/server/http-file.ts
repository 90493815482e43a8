import { badRequest, splitHeader, type ReadFile, type WrittenRequest } from './written-request';

const isComment = (line: string): boolean => /^\s*(#|\/\/)/.test(line);
const variableLine = /^@([\w.-]+)\s*=\s*(.*?)\s*$/;

function expand(text: string, variables: ReadonlyMap<string, string>): string {
  return text.replaceAll(/\{\{\s*([^{}]+?)\s*\}\}/g, (_, name: string) => {
    const value = variables.get(name);
    if (value === undefined)
      throw badRequest(`{{${name}}} has no value`, `Add a line "@${name} = …" above the request.`);
    return value;
  });
}

/** The format of the REST Client extension and of JetBrains' HTTP client: one request, with `@name = value` lines. */
export async function parseHttpFile(text: string, read: ReadFile): Promise<WrittenRequest> {
  const variables = new Map<string, string>();
  const requests = text.split(/^###.*/m).flatMap((block) => {
    const lines = block.split(/\r?\n/);
    const start = lines.findIndex((line) => line.trim() && !isComment(line) && !variableLine.test(line));
    for (const line of start < 0 ? lines : lines.slice(0, start)) {
      const [, name, value = ''] = variableLine.exec(line) ?? [];
      if (name) variables.set(name, expand(value, variables));
    }
    return start < 0 ? [] : [lines.slice(start)];
  });
  if (requests.length !== 1)
    throw badRequest(`the file holds ${requests.length} requests`, 'Give a file with only the request that fails.');
  const [head = '', ...rest] = expand(requests.flat().join('\n'), variables).split(/\n[ \t]*\n/);
  // A query may go on over several lines.
  const [first = '', ...headers] = head.replaceAll(/\n\s*(?=[?&])/g, '').split('\n');
  const [, method = 'GET', url = ''] = /^(?:([A-Za-z]+) +)?(.*?)(?: +HTTP\/[\d.]+)?$/.exec(first.trim()) ?? [];
  const pairs = headers.filter((line) => line.trim() && !isComment(line)).map(splitHeader);
  const valueOf = (wanted: string): string => pairs.find(([name]) => name.toLowerCase() === wanted)?.[1].trim() ?? '';
  const content = rest.join('\n\n').trim();
  const file = /^< +(.+)$/.exec(content)?.[1];
  const type = valueOf('content-type');
  const lineEnd = type.includes('x-www-form-urlencoded') ? '' : type.startsWith('multipart/') ? '\r\n' : '\n';
  const body = file ? await read(file) : Buffer.from(content.replaceAll('\n', lineEnd));
  return { method, url: url.startsWith('/') ? valueOf('host') + url : url, headers: pairs, body };
}
