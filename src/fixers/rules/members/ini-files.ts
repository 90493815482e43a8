import { descendantsOf } from '../../../languages/nodes';
import { callsNamed } from '../code/calls';
import { plainText } from '../code/syntax';
import type { Code } from '../code/trees';
import { readNamed } from '../flow/data-files';
import { ofKind, type Flow } from '../flow/values';

/** The options of each section. */
export type Sections = ReadonlyMap<string, ReadonlySet<string>>;

/** The INI files that the code names and the texts that it gives to `read_string`, merged as `configparser` would. */
export async function readIniFiles(flow: Flow, codes: readonly Code[]): Promise<Sections> {
  const texts: string[] = [];
  const strings = codes.flatMap(({ root }) => descendantsOf(root, 'string')).map((node) => plainText(node) ?? '');
  for (const name of new Set(strings.filter((text) => /[\w-]\.(?:ini|cfg|conf)$/i.test(text))))
    texts.push((await readNamed(flow, name))[1] ?? '');
  for (const { positional } of codes.flatMap((code) => callsNamed(code, 'read_string'))) {
    for (const { node } of ofKind(await flow.valuesOf(positional[0]), 'text'))
      texts.push(descendantsOf(node, 'string_content')[0]?.text.replaceAll('\\n', '\n') ?? '');
  }
  const sections = new Map<string, Set<string>>();
  let options: Set<string> | undefined;
  for (const line of texts.flatMap((text) => text.split('\n'))) {
    const header = /^\s*\[(.+)\]/.exec(line)?.[1];
    const option = /^\s*([^\s#;=:][^=:]*)[=:]/.exec(line)?.[1];
    if (header !== undefined) sections.set(header, (options = sections.get(header) ?? new Set()));
    else if (option !== undefined) options?.add(option.trim());
  }
  return sections;
}
