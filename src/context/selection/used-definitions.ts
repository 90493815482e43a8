import { foldersAbove } from '../../files/read';
import { languageOf } from '../../languages';
import { isComment } from '../../system/comments';
import { isTestPath } from '../../system/test-paths';
import type { Codebase, Found, SourceFile } from '../code/codebase';
import type { Span } from '../../languages/nodes';
import { classContext, enclosingFunction, excerptOf, importExcerpts, ranks, type Excerpt } from './excerpt';

const mostNames = 80;
const mostDefinitions = 60;
const mostNamesakes = 3;
const identifierChain =
  /(?<![\p{L}\p{N}_$])(\.\s*)?([\p{L}_$][\p{L}\p{N}_$]*(?:(?:\??\.|::)[\p{L}_$][\p{L}\p{N}_$]*)*)/gu;

/**
 * The definitions that a line uses, then those that its function uses, then what they use in turn.
 * This is how a failing test leads to code that its traceback never names.
 */
export async function usedDefinitions(
  codebase: Codebase,
  file: SourceFile,
  line: number,
  around: Span,
  hops: number,
  alsoInReach: readonly SourceFile[] = [],
): Promise<Excerpt[]> {
  const excerpts: Excerpt[] = [];
  const inFunction = enclosingFunction(file, line);
  const seen = new Set(inFunction ? [inFunction] : []);
  // A statement that fails often continues on the next lines.
  const continues = /[([{,\\]\s*$/.test(file.lines[line - 1] ?? '');
  const statement = { start: line, end: Math.min(around.end, continues ? line + 5 : line) };
  const queue: { file: SourceFile; span: Span; rank: number; hop: number }[] = [
    { file, span: statement, rank: ranks.usedByFailingLine, hop: 1 },
    { file, span: around, rank: ranks.usedByFailingFunction, hop: 1 },
  ];
  for (const { file: user, span, rank, hop } of queue) {
    for (const { file: home, definition } of await definitionsUsedIn(codebase, user, span, alsoInReach)) {
      if (seen.has(definition) || seen.size > mostDefinitions) continue;
      seen.add(definition);
      const why = `used by ${enclosingFunction(user, span.end)?.names[0] ?? `line ${span.start} of ${user.path}`}`;
      excerpts.push({ ...excerptOf(home, definition, rank), why }, ...classContext(home, definition, rank + 35));
      if (definition.kind === 'function' && hop === 1) excerpts.push(...importExcerpts(home, ranks.otherImports));
      const next = { file: home, span: definition, rank: ranks.usedIndirectly + hop + rank / 100, hop: hop + 1 };
      if (hop < hops)
        queue.push(definition.kind === 'class' ? { ...next, span: { ...definition, end: definition.start } } : next);
    }
  }
  return excerpts;
}

async function definitionsUsedIn(
  codebase: Codebase,
  file: SourceFile,
  span: Span,
  alsoInReach: readonly SourceFile[],
): Promise<Found[]> {
  const text = file.lines
    .slice(span.start - 1, span.end)
    .filter((line) => !isComment(file.path, line))
    .join('\n')
    .slice(0, 20_000);
  const names = new Set<string>();
  const members = new Set<string>();
  for (const [, afterDot, chain = ''] of text.matchAll(identifierChain)) {
    const parts = chain.split(/\??\.|::/);
    if (afterDot === undefined) names.add(parts.filter((part) => part !== 'crate' && part !== 'super').join('.'));
    const startsWithMember = afterDot !== undefined || languageOf(file.path)?.hasBareMembers;
    for (const member of parts.slice(startsWithMember ? 0 : 1)) members.add(member);
  }
  const found: Found[] = [];
  for (const name of [...names].slice(0, mostNames)) {
    const definition = await codebase.find(file, name);
    if (definition) found.push(definition);
  }
  if (members.size === 0) return found;

  // Types are not inferred: a member is looked for by name, in the classes in reach and their bases.
  const inReach = new Set([
    file,
    ...found.map((item) => item.file),
    ...alsoInReach,
    ...(await codebase.neighbours(file)),
  ]);
  for (const other of inReach) {
    const bases = other.definitions.flatMap((item) => item.bases).slice(0, 10);
    const homes = inReach.size < mostNames ? await Promise.all(bases.map((base) => codebase.find(other, base))) : [];
    for (const home of homes) if (home) inReach.add(home.file);
  }
  // `cart.total` never means a fixture that is called `total`.
  const isFixtureFile = (other: SourceFile): boolean =>
    isTestPath(other.path) && (other === file || alsoInReach.includes(other));
  for (const member of [...members].slice(0, mostNames)) {
    const namesakes = [...inReach].flatMap((other) =>
      other.definitions
        .filter(
          ({ names: own, kind, parent }) =>
            own.includes(member) && (parent ? parent.kind === 'class' : kind === 'function' && !isFixtureFile(other)),
        )
        .map((definition) => ({ file: other, definition })),
    );
    found.push(...namesakes.slice(0, mostNamesakes));
  }
  return found;
}

/** The pytest fixtures that a test takes, from the conftest.py files above it. */
export async function fixtures(codebase: Codebase, file: SourceFile, line: number): Promise<Excerpt[]> {
  const test = enclosingFunction(file, line);
  if (!file.path.endsWith('.py') || !test?.names[0]?.startsWith('test')) return [];
  const parameters = /def \w+\(([^)]*)/.exec(file.lines.slice(test.start - 1, test.end).join('\n'))?.[1]?.match(/\w+/g);
  const excerpts: Excerpt[] = [];
  for (const folder of parameters ? foldersAbove(file.path) : []) {
    const conftest = await codebase.open(folder === '.' ? 'conftest.py' : `${folder}/conftest.py`);
    for (const definition of conftest?.definitions ?? []) {
      if (!conftest || !definition.names.some((name) => parameters?.includes(name))) continue;
      excerpts.push({ ...excerptOf(conftest, definition, ranks.usedByFailingFunction), why: 'a fixture of the test' });
      // The test's own imports may never reach the class that the fixture builds.
      const used = await usedDefinitions(codebase, conftest, definition.end, definition, 1);
      excerpts.push(...used.map((item) => ({ ...item, rank: Math.max(item.rank, ranks.usedByFailingFunction + 1) })));
    }
  }
  return excerpts;
}
