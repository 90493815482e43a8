import path from 'node:path';
import type { Failure, Frame } from '../../failures/failure';
import type { Project } from '../../system/project';
import { listFiles } from '../../files/listing';
import { findProjectFile, readProjectLines } from '../../files/read';
import { wordPattern } from '../../system/text';
import { placeFrame, plainFunctionName, type FramePlace } from './place';
import { parsePrintedPath, suffixesOf, type PrintedPath } from './printed-path';
import { findQuotedLine } from './quoted-line';

interface SuffixMatch {
  readonly project: Project;
  readonly file: string;
  /** How many trailing parts of the printed path it shares. */
  readonly shared: number;
}

const mostCandidates = 200;
const quoteScores = { same: 3.5, moved: 2.5, unquoted: 0, gone: 0 };

/** The files that best fit a path from elsewhere. More than one means that they fit equally. */
export async function matchBySuffix(
  projects: readonly Project[],
  printed: PrintedPath,
  frame: Frame,
  failure: Failure,
): Promise<FramePlace[]> {
  const candidates = (await Promise.all(projects.map((project) => findCandidates(project, printed))))
    .flat()
    .sort((a, b) => b.shared - a.shared)
    .slice(0, mostCandidates);
  // Nested roots hold the same file twice.
  const distinct = new Map(candidates.map((item) => [path.join(item.project.root, item.file), item]));
  const scored: { place: FramePlace; score: number }[] = [];
  for (const candidate of distinct.values()) {
    const lines = await readProjectLines(candidate.project, candidate.file);
    const score = scoreCandidate(candidate, lines ?? [], printed, frame, failure);
    if (score === undefined) continue;
    const support = distinct.size > 1 ? await countFittingFrames(candidate, printed, failure) : 0;
    scored.push({ place: placeFrame(candidate.project, candidate.file, lines, frame), score: score + support / 4 });
  }
  const best = Math.max(...scored.map(({ score }) => score));
  return scored.filter(({ score }) => score === best).map(({ place }) => place);
}

export function countSharedParts(printed: readonly string[], parts: readonly string[], ignoreCase: boolean): number {
  const fold = (part = ''): string => (ignoreCase ? part.toLowerCase() : part).normalize();
  const most = Math.min(printed.length, parts.length);
  let shared = 0;
  while (shared < most && fold(printed.at(-1 - shared)) === fold(parts.at(-1 - shared))) shared++;
  return shared;
}

async function findCandidates(project: Project, printed: PrintedPath): Promise<SuffixMatch[]> {
  const { parts, ignoreCase } = printed;
  // The listing leaves out ignored files, such as build output, so each suffix is also tried directly.
  const direct = await Promise.all(suffixesOf(printed).map((suffix) => findProjectFile(project, suffix)));
  const listed = (await listFiles(project)).files.filter(
    (file) => countSharedParts(parts, [file.slice(file.lastIndexOf('/') + 1)], ignoreCase) > 0,
  );
  return [...new Set([...listed, ...direct.filter((file) => file !== undefined)])].map((file) => ({
    project,
    file,
    shared: countSharedParts(parts, [path.basename(project.root), ...file.split('/')], ignoreCase),
  }));
}

const goTestOf = ({ language, test }: Failure): string | undefined =>
  language === 'go' ? test?.split('/')[0] : undefined;

/** Undefined for a mere namesake. */
function scoreCandidate(
  { file, shared }: SuffixMatch,
  lines: readonly string[],
  printed: PrintedPath,
  frame: Frame,
  failure: Failure,
): number | undefined {
  const quote = findQuotedLine(lines, frame.line, frame.source);
  const goTest = goTestOf(failure);
  const name = plainFunctionName(frame.function) ?? goTest;
  const hasFunction = name !== undefined && wordPattern(name).test(lines.join('\n'));
  const isTooShort = quote.line === undefined && frame.line > lines.length + 1 && !printed.served;
  const onlyNameFits = shared < 2 && file.includes('/') && !hasFunction;
  if (onlyNameFits && (quote.kind === 'gone' || isTooShort)) return undefined;

  let score = 2 * shared + quoteScores[quote.kind] + (hasFunction ? 1 : 0) - (isTooShort ? 1.5 : 0);
  // The first folder of an absolute path is often just a mount point, such as /app.
  if (printed.absolute !== undefined && shared === printed.parts.length) score -= 1.5;
  // `go test` names the package's folder on its FAIL line.
  if (goTest && failure.text.includes(`/${path.posix.dirname(file)}\t`)) score += 1;
  const forPackage = failure.language === 'java' && printed.bare ? scoreJavaPackage(lines, printed) : 0;
  return forPackage === undefined ? undefined : score + forPackage;
}

/** Undefined for a file of another package than the frame names. */
function scoreJavaPackage(lines: readonly string[], { parts }: PrintedPath): number | undefined {
  const declared = lines.map((line) => /^\s*package\s+([\w.]+)/.exec(line)?.[1]).find(Boolean) ?? '';
  const expected = parts.slice(0, -1).join('.');
  return declared === expected ? 4 : expected === '' ? 0 : undefined;
}

/** How many of the failure's other frames land on real lines if paths map the way this candidate implies. */
async function countFittingFrames(candidate: SuffixMatch, printed: PrintedPath, failure: Failure): Promise<number> {
  const own = candidate.file.split('/');
  const shared = Math.min(candidate.shared, own.length);
  const printedPrefix = printed.parts.slice(0, -shared);
  const frames = failure.frames.filter((frame) => !frame.library).slice(-8);
  let fitting = 0;
  for (const frame of frames) {
    const parts = parsePrintedPath(frame, failure.language)?.parts ?? printed.parts;
    if (parts.join('/') === printed.parts.join('/')) continue;
    if (printedPrefix.some((part, index) => part !== parts[index])) continue;
    const file = [...own.slice(0, -shared), ...parts.slice(printedPrefix.length)].join('/');
    const lines = await readProjectLines(candidate.project, file);
    if (lines && findQuotedLine(lines, frame.line, frame.source).kind !== 'gone') fitting++;
  }
  return fitting;
}
