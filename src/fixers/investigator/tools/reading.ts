import path from 'node:path';
import * as z from 'zod';
import type { SourceFile } from '../../../context/code/codebase';
import { listFiles } from '../../../context/files/listing';
import { findProjectFile, readProjectFile, splitLines } from '../../../context/files/read';
import { readSources } from '../../../context/files/search';
import { redactLines } from '../../../context/selection/redacted-lines';
import { TracefixError } from '../../../system/errors';
import type { Step } from '../steps';
import { defineTool, type ToolContext } from '../tool';

const mostLines = 200;
const mostMatches = 40;
const mostDefinitions = 4;
const mostFilesSearched = 5_000;
const mostListed = 150;

export async function openFile({ codebase }: ToolContext, given: string): Promise<SourceFile> {
  const found = await findProjectFile(codebase.project, given);
  const file = found && (await codebase.open(found));
  if (file) return file;
  throw new TracefixError(
    'file-refused',
    `${given} cannot be read: it is missing, outside the project, binary or holds secrets.`,
    'Use a path from list_files.',
  );
}

async function numbered(file: SourceFile, start: number, end: number, { redactor }: ToolContext): Promise<string> {
  const last = Math.min(end, file.lines.length, start + mostLines - 1);
  const lines = (await redactLines(file, redactor)).slice(start - 1, last);
  const body = lines.map((line, index) => `${start + index}| ${line}`).join('\n');
  return `${file.path}, lines ${start}-${last} of ${file.lines.length}\n${body}`;
}

export const readFile = defineTool({
  name: 'read_file',
  description: `Read up to ${mostLines} lines of a project file.`,
  parameters: { path: z.string(), start: z.int().min(0).optional(), end: z.int().min(1).optional() },
  async call({ path: given, start = 1, end = Infinity }, context) {
    const file = await openFile(context, given);
    const line = Math.min(Math.max(start, 1), file.lines.length);
    return {
      text: await numbered(file, line, Math.max(end, line), context),
      step: { kind: 'action', title: `Read ${file.path}`, detail: '', places: [{ path: file.path, line }] },
    };
  },
});

export const listFolder = defineTool({
  name: 'list_files',
  description: "List the project's files, or those in one folder.",
  parameters: { folder: z.string().optional() },
  async call({ folder = '.' }, { codebase }) {
    const prefix = path.posix.join(folder, '/').replace(/^\.?\//, '');
    const files = (await listFiles(codebase.project)).files.filter((file) => file.startsWith(prefix));
    const more = files.length > mostListed ? [`… and ${files.length - mostListed} more. Name a folder.`] : [];
    return {
      text: [...files.slice(0, mostListed), ...more].join('\n') || 'The project has no files there.',
      step: { kind: 'action', title: `Listed ${prefix || 'the project'}`, detail: '' },
    };
  },
});

export const search = defineTool({
  name: 'search',
  description: "Find the project's lines that hold a text, ignoring case. It is no regular expression.",
  parameters: { text: z.string().trim().min(1) },
  async call({ text }, { codebase, redactor, signal }) {
    const wanted = text.toLowerCase();
    const matches: { path: string; line: number; code: string }[] = [];
    for (const file of (await listFiles(codebase.project)).files.slice(0, mostFilesSearched)) {
      signal.throwIfAborted();
      const content = await readProjectFile(codebase.project, file);
      if (!content?.toLowerCase().includes(wanted)) continue;
      // Matched after redaction, or a secret could be guessed letter by letter.
      for (const [index, code] of splitLines(await redactor.redactFile(file, content)).entries()) {
        if (code.toLowerCase().includes(wanted)) matches.push({ path: file, line: index + 1, code });
      }
      if (matches.length > mostMatches) break;
    }
    const shown = matches.slice(0, mostMatches);
    const lines = shown.map(({ path, line, code }) => `${path}:${line}: ${code.trim().slice(0, 200)}`);
    if (matches.length > mostMatches) lines.push('… and more. Search for something longer.');
    const places = shown.slice(0, 5).map(({ path, line }) => ({ path, line }));
    return {
      text: lines.join('\n') || 'Nothing matches.',
      step: { kind: 'action', title: `Searched for "${text}"`, places },
    };
  },
});

export const findSymbol = defineTool({
  name: 'find_symbol',
  description: 'Show the definition of a function, method, class or constant.',
  parameters: { name: z.string().trim().min(1) },
  async call({ name: fullName }, context) {
    const { codebase, signal } = context;
    const name = fullName.replace(/\(\)$/, '').split('.').at(-1) ?? fullName;
    const places: Step['places'][number][] = [];
    const texts: string[] = [];
    for await (const { path, text } of readSources(codebase.project, '', signal)) {
      const file = text.includes(name) ? await codebase.open(path) : undefined;
      if (!file) continue;
      for (const { start, end } of file.definitions.filter(({ names }) => names.includes(name))) {
        places.push({ path, line: start });
        texts.push(
          texts.length < mostDefinitions ? await numbered(file, start, end, context) : `Also at ${path}:${start}`,
        );
      }
      if (places.length >= mostMatches) break;
    }
    return {
      text: texts.join('\n\n') || `The project defines no ${name}. Try search.`,
      step: { kind: 'action', title: `Looked up ${fullName}`, detail: '', places: places.slice(0, mostDefinitions) },
    };
  },
});
