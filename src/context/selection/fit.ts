import { estimateTokens } from '../../system/tokens';
import type { SourceFile } from '../code/codebase';
import type { Span } from '../code/nodes';
import type { Evidence, EvidenceSection } from '../evidence';
import { longestOmissionTokens, renderEvidence } from '../render';
import { ranks, sizesWithComment, type Excerpt } from './excerpt';

type Shown = ReadonlyMap<SourceFile, readonly Span[]>;
type LinesOf = (file: SourceFile) => readonly string[];

/** Adds excerpts to `base`, best first, for as long as the rendered evidence stays within `tokens`. */
export function fitExcerpts(base: Evidence, excerpts: readonly Excerpt[], linesOf: LinesOf, tokens: number): Evidence {
  const roomy = fill(base, excerpts, linesOf, tokens);
  // The list of what was left out needs room of its own.
  return estimateTokens(renderEvidence(roomy)) <= tokens
    ? roomy
    : fill(base, excerpts, linesOf, tokens - longestOmissionTokens);
}

function fill(base: Evidence, excerpts: readonly Excerpt[], linesOf: LinesOf, tokens: number): Evidence {
  let shown: Shown = new Map();
  const placed: { file: SourceFile; span: Span }[] = [];
  // Excerpts come best first, and a section is worth as much as the best one in it.
  const rankOf = (file: SourceFile, span: Span): number =>
    placed.findIndex((item) => item.file === file && holds(span, item.span));
  const build = (spans: Shown): Evidence => ({
    ...base,
    sections: [
      ...base.sections,
      ...[...spans].flatMap(([file, own]) =>
        own.map((span) => ({ ...toSection(file, span, linesOf), rank: rankOf(file, span) })),
      ),
    ],
    files: [...spans.keys()].map(({ path }) => path),
  });
  const cost = (spans: Shown): number => estimateTokens(renderEvidence({ ...build(spans), omitted: [] }));
  for (const excerpt of excerpts) {
    const { file, along = [] } = excerpt;
    for (const span of sizesWithComment(excerpt)) {
      if ([span, ...along].every((part) => isShown(shown, file, part))) break;
      const tried = new Map(shown).set(file, merge(file, [...(shown.get(file) ?? []), ...along, span]));
      if (cost(tried) > tokens) continue;
      shown = tried;
      placed.push(...[span, ...along].map((part) => ({ file, span: part })));
      break;
    }
  }
  const omitted = excerpts.flatMap(({ file, sizes, rank, name }) => {
    const [whole] = sizes;
    if (!whole || rank >= ranks.filler || isShown(shown, file, whole)) return [];
    const part = sizes.some((span) => isShown(shown, file, span)) ? 'part of ' : '';
    return [`${part}${titleOf(file, whole)}${name === undefined ? '' : ` (${name})`}`];
  });
  return { ...build(shown), omitted: [...new Set([...base.omitted, ...omitted])] };
}

function isShown(shown: Shown, file: SourceFile, span: Span): boolean {
  return shown.get(file)?.some((own) => holds(own, span)) ?? false;
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Joins spans that overlap or nearly touch, since a few lines cost less than another title. */
function merge(file: SourceFile, spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    const joins = last && span.start - last.end <= 4 && file.lines.slice(last.end, span.start - 1).join('').length < 60;
    if (joins) merged[merged.length - 1] = { start: last.start, end: Math.max(last.end, span.end) };
    else merged.push(span);
  }
  return merged;
}

function titleOf({ path }: SourceFile, { start, end }: Span): string {
  return start === end ? `${path}, line ${start}` : `${path}, lines ${start}-${end}`;
}

function toSection(file: SourceFile, span: Span, linesOf: LinesOf): EvidenceSection {
  const lines = linesOf(file).slice(span.start - 1, span.end);
  return { kind: 'code', title: titleOf(file, span), text: lines.join('\n') };
}
