import path from 'node:path';
import * as z from 'zod';
import type { SourceFile } from '../../../context/code/codebase';
import type { Span } from '../../../languages/nodes';
import { findRequestedCode } from '../../../context/code/requested-code';
import { listFiles } from '../../../files/listing';
import { findProjectFile, readProjectFile } from '../../../files/read';
import { linesOf } from '../../../system/text';
import { isSourceFile } from '../../../context/code/search';
import { redactLines } from '../../../context/selection/redacted-lines';
import { TracefixError } from '../../../system/errors';
import { fitting } from '../../model/more-code';
import { defineTool, type ToolContext } from '../tool';

const mostLines = 200;
/** Below the length at which an answer loses its middle. */
const mostTokens = 2_200;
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

/** It ends at a whole line, and the heading says which, so that the model can read on from there. */
async function numbered(
  file: SourceFile,
  { start, end }: Span,
  { redactor }: ToolContext,
  tokens = mostTokens,
): Promise<string> {
  const lines = (await redactLines(file, redactor)).slice(start - 1, Math.min(end, start + mostLines - 1));
  const body = fitting(
    lines.map((line, index) => `${start + index}| ${line}`),
    tokens,
  );
  return `${file.path}, lines ${start}-${start + body.length - 1} of ${file.lines.length}\n${body.join('\n')}`;
}

export const readFileTool = defineTool({
  name: 'read_file',
  description: `Read up to ${mostLines} lines of a project file.`,
  parameters: { path: z.string(), start: z.int().min(0).optional(), end: z.int().min(1).optional() },
  async call({ path: given, start = 1, end = Infinity }, context) {
    const file = await openFile(context, given);
    const line = Math.min(Math.max(start, 1), file.lines.length);
    return {
      text: await numbered(file, { start: line, end: Math.max(end, line) }, context),
      step: { kind: 'action', title: `Read ${file.path}`, detail: '', places: [{ path: file.path, line }] },
    };
  },
});

export const listFilesTool = defineTool({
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

export const searchTool = defineTool({
  name: 'search',
  description: "Find the project's lines that hold a text, ignoring case. It is no regular expression.",
  parameters: { text: z.string().trim().min(1) },
  async call({ text }, { codebase, redactor, signal }) {
    const wanted = text.toLowerCase();
    const matches: { path: string; line: number; code: string }[] = [];
    const { files } = await listFiles(codebase.project);
    const isTooMany = files.length > mostFilesSearched;
    const searched = isTooMany
      ? [...files.filter(isSourceFile), ...files.filter((file) => !isSourceFile(file))]
      : files;
    for (const file of searched.slice(0, mostFilesSearched)) {
      signal.throwIfAborted();
      const content = await readProjectFile(codebase.project, file);
      if (!content?.toLowerCase().includes(wanted)) continue;
      // Matched after redaction, or a secret could be guessed letter by letter.
      for (const [index, code] of linesOf(await redactor.redactFile(file, content)).entries()) {
        if (code.toLowerCase().includes(wanted)) matches.push({ path: file, line: index + 1, code });
      }
      if (matches.length > mostMatches) break;
    }
    const shown = matches.slice(0, mostMatches);
    const lines = shown.map(({ path, line, code }) => `${path}:${line}: ${code.trim().slice(0, 200)}`);
    if (matches.length > mostMatches) lines.push('… and more. Search for something longer.');
    else if (isTooMany) lines.push(`Only ${mostFilesSearched} of the ${files.length} files were searched, code first.`);
    const places = shown.slice(0, 5).map(({ path, line }) => ({ path, line }));
    return {
      text: lines.join('\n') || 'Nothing matches.',
      step: { kind: 'action', title: `Searched for "${text}"`, places },
    };
  },
});

export const findSymbolTool = defineTool({
  name: 'find_symbol',
  description: 'Show the definition of a function, method, class or constant: `total`, `Cart.total` or `path:total`.',
  parameters: { name: z.string().trim().min(1) },
  async call({ name }, context) {
    const found = (await findRequestedCode(context.codebase, name)).flatMap(({ file, span }) =>
      span ? { file, span } : [],
    );
    const shown = found.slice(0, mostDefinitions);
    const texts = [];
    for (const { file, span } of shown) texts.push(await numbered(file, span, context, mostTokens / shown.length));
    for (const { file, span } of found.slice(mostDefinitions)) texts.push(`Also at ${file.path}:${span.start}`);
    const places = shown.map(({ file, span }) => ({ path: file.path, line: span.start }));
    return {
      text: texts.join('\n\n') || `The project defines no ${name}. Try search.`,
      step: { kind: 'action', title: `Looked up ${name}`, detail: '', places },
    };
  },
});
