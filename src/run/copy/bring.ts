// A copy that is a layer holds few files. These bring the ones that Tracefix itself is about to read there.
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { asTable, asTexts } from '../../languages/manifest';
import { textOrEmpty } from '../../files/read';
import { parseJson } from '../../system/json';
import { escapeRegExp } from '../../system/text';
import type { ProjectCopy } from './project-copy';

/** For a debugger or a sampler, which reads source while the run goes on. */
export function bringCode(copy: ProjectCopy): void {
  if (copy.isLayer) copy.bring(copy.files.filter((file) => /\.(py|[cm]?[jt]sx?|map)$/.test(file)));
}

/** The files that a run's reports and output name, with their source maps and the sources of those. */
export async function bringNamedFiles(copy: ProjectCopy, reports: string, output: string): Promise<void> {
  const texts = await Promise.all((await readdir(reports)).map((name) => textOrEmpty(path.join(reports, name))));
  const sourceFile = new RegExp(`${escapeRegExp(copy.root)}/[^"\\n:]*?\\.(py|[cm]?[jt]sx?)\\b`, 'g');
  for (const file of new Set([output, ...texts].flatMap((text) => text.match(sourceFile) ?? []))) {
    copy.bring([file, `${file}.map`]);
    const sources = asTexts(asTable(parseJson(await textOrEmpty(`${file}.map`))).sources);
    copy.bring(sources.map((source) => path.resolve(path.dirname(file), source)));
  }
}
