import type { Failure, RuntimeValue } from '../failures/failure';
import { loggedException } from '../failures/logged';
import type { Project } from '../system/project';
import type { Redactor } from '../system/redaction';
import { isTestPath } from '../system/test-paths';
import { estimateTokens } from '../system/tokens';
import { Codebase, type SourceFile } from './code/codebase';
import { identifiersIn } from './code/words';
import type { Evidence, EvidenceSection } from './evidence';
import { listFiles, listingLimit } from '../files/listing';
import type { LibraryUse } from './libraries/library-calls';
import { chooseExcerpts, loggedCode } from './selection/choose-excerpts';
import type { Excerpt } from './selection/excerpt';
import { renderFailure, type FailureView } from './selection/failure-text';
import { fitExcerpts } from './selection/fit';
import { findLikelyLines } from './suspects/likely-code';
import { describeOtherTests } from './selection/other-tests';
import { outputDetails } from './selection/output-details';
import { placeFrames, type Spot, type PlacedFrames } from './selection/place-frames';
import { redactLines } from './selection/redacted-lines';
import { shortenMiddle } from './selection/shorten';
import { addSuspects } from './suspects/suspect-excerpts';
import type { Suspects } from './suspects/suspects';

export interface EvidenceRequest {
  readonly project: Project;
  readonly failure: Failure;
  /** The folder that the failing command ran in. */
  readonly cwd?: string;
  /** The user's choice of file, or the found location. */
  readonly place?: { readonly path: string; readonly line: number } | null;
  /** Innermost scope first. */
  readonly values?: readonly RuntimeValue[];
  readonly command?: string;
  /** What the runs, the history and the installed packages say of the fault. */
  readonly suspects?: Suspects;
  readonly tokenBudget: number;
  readonly redactor: Redactor;
}

// The most of the budget that each part may take. Code gets the rest.
const shares = {
  failure: 0.35,
  logged: 0.1,
  tests: 0.08,
  details: 0.12,
  libraries: 0.08,
  values: 0.15,
  calls: 0.05,
  notes: 0.08,
};
const leastUsefulTokens = 40;
const longestValueTokens = 150;

export async function gatherEvidence(request: EvidenceRequest, signal: AbortSignal): Promise<Evidence> {
  const { project, failure, command, tokenBudget, redactor } = request;
  const codebase = new Codebase(project, signal);
  const redacted = new Map<SourceFile, string[]>();
  const redact = async (file: SourceFile): Promise<string[]> => {
    const lines = redacted.get(file) ?? (await redactLines(file, redactor, failure.message));
    redacted.set(file, lines);
    return lines;
  };

  const placed = await placeFrames(codebase, failure, request.cwd, request.place ?? undefined);
  const [spot] = placed.spots;
  const failingFile = spot && (await codebase.open(spot.path));
  const code = spot && failingFile && (await redact(failingFile))[spot.line - 1];
  const failingLine = spot && code?.trim() ? { ...spot, code } : undefined;
  const { spots, notes } = spot ? placed : await searchByNames(codebase, failure, placed.notes);
  const unshown =
    spot && !failingFile ? [`${spot.path} is not shown: it is missing, binary, too large or holds secrets.`] : [];

  const { suspects } = request;
  const logged = await findLogged(codebase, request);
  const traced = [...(await chooseExcerpts(codebase, failure, spots)), ...logged.code].sort((a, b) => a.rank - b.rank);
  const known = { failure, spots: placed.spots, tokens: tokenBudget };
  const isOpen = suspects && (suspects.spectrum ?? suspects.changes ?? (!spot || isTestPath(spot.path)));
  const chosen = isOpen ? await addSuspects(codebase, known, traced, suspects) : { excerpts: traced, notes: [] };
  // Files come first, so that what they give away is known when the output and the values are read.
  for (const { file } of chosen.excerpts) await redact(file);

  const places = new Map([...placed.places, ...logged.places]);
  const view = { failure, command, places, failingLine, redactor };
  const base = describeWithoutCode(request, logged.exception, view, [...notes, ...unshown, ...chosen.notes]);
  return fitExcerpts(base, chosen.excerpts, redacted, tokenBudget);
}

/** An exception that was printed beside a failed check, with its place in the project and its code. */
async function findLogged(
  codebase: Codebase,
  { failure, suspects, cwd }: EvidenceRequest,
): Promise<{ exception?: Failure; places: PlacedFrames['places']; code: Excerpt[] }> {
  const exception = loggedException(failure, suspects?.failures);
  if (!exception) return { places: new Map(), code: [] };
  const { places, spots } = await placeFrames(codebase, exception, cwd, undefined);
  return { exception, places, code: await loggedCode(codebase, spots) };
}

/** For a failure with no frame in the project. */
async function searchByNames(
  codebase: Codebase,
  failure: Failure,
  earlier: readonly string[],
): Promise<{ spots: Spot[]; notes: string[] }> {
  const names = failure.frames.flatMap((frame) => (frame.library || !frame.function ? [] : `${frame.function}()`));
  const spots = await findLikelyLines(codebase, [failure.test, ...names.slice(-3), failure.message].join(' '));
  const notes = [...earlier];
  // A description has no stack trace to miss.
  if (spots.length > 0 && failure.frames.length > 0)
    notes.push('The stack trace names no file of this project, so the code was found by searching for names in it.');
  const { cut } = await listFiles(codebase.project);
  if (cut) notes.push(`Only the project's first ${listingLimit} entries were searched.`);
  return { spots, notes };
}

/** Every part but the code, each within its share of the budget. */
function describeWithoutCode(
  request: EvidenceRequest,
  logged: Failure | undefined,
  view: FailureView,
  notes: readonly string[],
): Evidence {
  const { failure, suspects = {}, tokenBudget, redactor } = request;
  const sections: EvidenceSection[] = [
    { kind: 'failure', title: 'Failure', text: renderFailure(view, tokenBudget * shares.failure) },
  ];
  const omitted: string[] = [];
  const add = (title: string, text: string, room: number): void => {
    if (text === '') return;
    if (room < leastUsefulTokens) omitted.push(title);
    else sections.push({ kind: 'failure', title, text: shortenMiddle(text, room) });
  };
  const loggedRoom = tokenBudget * shares.logged;
  const loggedView = logged && { ...view, failure: logged, command: undefined, failingLine: undefined };
  add('An exception in the same output', loggedView ? renderFailure(loggedView, loggedRoom) : '', loggedRoom);
  const testsRoom = tokenBudget * shares.tests;
  add('Other failing tests', describeOtherTests(failure, suspects.failures ?? [], redactor, testsRoom), testsRoom);
  add('More output', outputDetails(failure, redactor, logged), tokenBudget * shares.details);
  const libraries = (suspects.libraryCalls ?? []).map(describeLibraryCall).join('\n');
  add('Installed libraries', redactor.redact(libraries), tokenBudget * shares.libraries);
  const values = [...(suspects.values ?? []), ...(request.values ?? [])].map((value) =>
    describeValue(value, failure, redactor),
  );
  const keptValues = keepFitting(byRelevance(values, view.failingLine?.code ?? ''), tokenBudget * shares.values);
  const valueLines = values.filter((item) => keptValues.includes(item.text)).map(({ text }) => text);
  if (valueLines.length > 0) sections.push({ kind: 'values', title: 'Runtime values', text: valueLines.join('\n') });
  if (valueLines.length < values.length) omitted.push(`${values.length - valueLines.length} runtime values`);
  const calls = (suspects.calls ?? []).map((value) => describeValue(value, failure, redactor).text);
  const keptCalls = keepFitting(calls, tokenBudget * shares.calls).join('\n');
  if (keptCalls) sections.push({ kind: 'values', title: "The suspects' calls in this failure", text: keptCalls });
  const allNotes = [...new Set(notes)].map((note) => shortenMiddle(redactor.redact(note), 120));
  const keptNotes = keepFitting(allNotes, Math.max(tokenBudget * shares.notes, leastUsefulTokens * 2));
  if (keptNotes.length < allNotes.length) omitted.push(`${allNotes.length - keptNotes.length} notes`);
  return { sections, omitted, notes: keptNotes, files: [] };
}

function describeLibraryCall({ installed: { name, version }, signature }: LibraryUse): string {
  return `${name} ${version ?? '(version unknown)'}${signature ? `: ${signature}` : ''}`;
}

function describeValue(
  { scope, name, value }: RuntimeValue,
  { message }: Failure,
  redactor: Redactor,
): { name: string; text: string } {
  // The name goes through the redactor with its value, since it is what marks a password as one.
  const text = `${redactor.redact(scope)}: ${redactor.redactValue(`${name} = ${value}`, message)}`;
  return { name, text: shortenMiddle(text, longestValueTokens) };
}

/** Values that the failing line names come first. */
function byRelevance(values: readonly { name: string; text: string }[], code: string): string[] {
  const used = new Set(identifiersIn(code));
  return values.toSorted((a, b) => Number(used.has(b.name)) - Number(used.has(a.name))).map(({ text }) => text);
}

function keepFitting(lines: readonly string[], tokens: number): string[] {
  let room = tokens;
  return lines.filter((line) => {
    const cost = estimateTokens(line) + 1;
    if (cost > room) return false;
    room -= cost;
    return true;
  });
}
