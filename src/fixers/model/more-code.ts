import type { Codebase, SourceFile } from '../../context/code/codebase';
import type { Span } from '../../languages/nodes';
import { findRequestedCode } from '../../context/code/requested-code';
import type { Evidence, EvidenceSection } from '../../context/evidence';
import { titleOf } from '../../context/selection/fit';
import { redactLines } from '../../context/selection/redacted-lines';
import { headLine } from '../../context/suspects/units';
import { identifiersIn } from '../../context/code/words';
import type { Redactor } from '../../system/redaction';
import { estimateTokens } from '../../system/tokens';

export interface CodeWanted {
  /** Files, lines or symbols, as `findRequestedCode` reads them. */
  readonly requests: readonly string[];
  readonly why: string;
  /** Of a file that is too long to give whole, the definitions that this text names are given. */
  readonly hint?: string;
  /** The most for one request. */
  readonly tokens?: number;
}

const tokensPerRequest = 2_500;
const mostNamesakes = 3;
const headLines = 25;
/** After the best of the evidence, and before all the rest of it. */
const rank = 0.5;

/** As many whole lines as fit, from the start. */
export function fitting(lines: readonly string[], tokens: number): string[] {
  let room = tokens;
  const end = lines.findIndex((line) => (room -= estimateTokens(line) + 1) < 0);
  return lines.slice(0, end < 0 ? lines.length : Math.max(end, 1));
}

/** Of a long file: the definitions that the hint names, its first lines, and where the rest lies. */
function overview(file: SourceFile, lines: readonly string[], hint: string): { spans: Span[]; outline: string[] } {
  const words = new Set(identifiersIn(hint));
  const listed = file.definitions.filter(({ names, parent }) => names.length > 0 && parent?.kind !== 'function');
  const hinted = listed.filter(({ kind, names }) => kind !== 'class' && names.some((name) => words.has(name)));
  const outline = listed.map(
    (item) => `${item.start}-${item.end}: ${lines[headLine(file, item) - 1]?.split(/[(={]/, 1)[0]?.trimEnd()}`,
  );
  const head = { start: 1, end: listed.length > 0 ? Math.min(headLines, lines.length) : lines.length };
  return { spans: [...hinted.slice(0, mostNamesakes), head], outline };
}

async function sectionsFor(
  codebase: Codebase,
  redactor: Redactor,
  request: string,
  near: string,
  wanted: CodeWanted,
): Promise<{ path: string; section: EvidenceSection }[]> {
  const found = (await findRequestedCode(codebase, request, near)).slice(0, mostNamesakes);
  const tokens = (wanted.tokens ?? tokensPerRequest) / found.length;
  const sections = [];
  for (const { file, span } of found) {
    const lines = await redactLines(file, redactor);
    const isLong = !span && fitting(lines, tokens).length < lines.length;
    const { spans, outline } = isLong
      ? overview(file, lines, wanted.hint ?? '')
      : { spans: [span ?? { start: 1, end: lines.length }], outline: [] };
    const outlined = outline.length > 0 ? fitting(outline, tokens / 2).join('\n') : '';
    let room = tokens - estimateTokens(outlined);
    const own: Pick<EvidenceSection, 'title' | 'why' | 'text'>[] = [];
    for (const { start, end } of spans) {
      if (room <= 0) break;
      const kept = fitting(lines.slice(start - 1, end), room);
      const last = start + kept.length - 1;
      room -= estimateTokens(kept.join('\n'));
      const why = last < end ? `${wanted.why}; it goes on to line ${end}` : wanted.why;
      own.push({ title: titleOf(file, { start, end: last }), why, text: kept.join('\n') });
    }
    if (outlined)
      own.push({
        title: `Outline of ${file.path}`,
        why: `too long to show whole: ${lines.length} lines`,
        text: outlined,
      });
    sections.push(...own.map((section) => ({ path: file.path, section: { ...section, kind: 'code', rank } as const })));
  }
  return sections;
}

/**
 * The evidence with more code, under the same guards, and the titles of what is new. Where room is short, the
 * evidence's own lesser code goes first. A name that leads nowhere is passed over: small models invent them.
 */
export async function withMoreCode(
  evidence: Evidence,
  wanted: CodeWanted,
  codebase: Codebase,
  redactor: Redactor,
): Promise<{ evidence: Evidence; added: string[] }> {
  const sections = [...evidence.sections];
  const files = new Set(evidence.files);
  const added: string[] = [];
  for (const request of wanted.requests) {
    for (const { path, section } of await sectionsFor(codebase, redactor, request, evidence.files[0] ?? '', wanted)) {
      const isSame = ({ title, text }: EvidenceSection): boolean =>
        title.includes(path) && text.includes(section.text.trim());
      const shown = sections.find(isSame);
      // What is shown already must now outlast the rest.
      if (shown) sections[sections.indexOf(shown)] = { ...shown, rank: Math.min(shown.rank ?? 0, rank) };
      else {
        sections.push(section);
        added.push(section.title);
      }
      files.add(path);
    }
  }
  return { evidence: { ...evidence, sections, files: [...files] }, added };
}
