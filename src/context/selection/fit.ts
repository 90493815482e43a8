import { estimateTokens } from '../../system/tokens';
import type { SourceFile } from '../code/codebase';
import { holdsRange, type Span } from '../../languages/nodes';
import type { Evidence, EvidenceSection } from '../evidence';
import { longestOmissionTokens, renderEvidence } from '../render';
import { joinSpans, ranks, sizesWithComment, type Excerpt } from './excerpt';

type ShownSpans = ReadonlyMap<SourceFile, readonly Span[]>;
type PlacedExcerpt = Pick<Excerpt, 'file' | 'why' | 'leads'> & { readonly span: Span };
/** Each file's lines, redacted. */
type Texts = ReadonlyMap<SourceFile, readonly string[]>;

/** Adds excerpts to `base`, best first, for as long as the rendered evidence stays within `tokens`. */
export function fitExcerpts(base: Evidence, excerpts: readonly Excerpt[], texts: Texts, tokens: number): Evidence {
  const roomy = fill(base, excerpts, texts, tokens);
  // The list of what was left out needs room of its own.
  return estimateTokens(renderEvidence(roomy)) <= tokens
    ? roomy
    : fill(base, excerpts, texts, tokens - longestOmissionTokens);
}

function fill(base: Evidence, excerpts: readonly Excerpt[], texts: Texts, tokens: number): Evidence {
  let shown: ShownSpans = new Map();
  const placed: PlacedExcerpt[] = [];
  const build = (spans: ShownSpans, more: readonly PlacedExcerpt[] = []): Evidence => ({
    ...base,
    sections: [...base.sections, ...toSections(spans, [...placed, ...more], texts)],
    files: [...spans.keys()].map(({ path }) => path),
  });
  for (const excerpt of excerpts) {
    const { file, along = [], why, leads } = excerpt;
    for (const span of sizesWithComment(excerpt)) {
      const parts = [span, ...along].map((part) => ({ file, span: part, why, leads }));
      if (parts.every((part) => isShown(shown, file, part.span))) {
        if (leads && excerpt.rank <= ranks.suspect) placed.push(...parts);
        break;
      }
      const tried = new Map(shown).set(file, merge(file, [...(shown.get(file) ?? []), ...along, span]));
      if (estimateTokens(renderEvidence({ ...build(tried, parts), omitted: [] })) > tokens) continue;
      shown = tried;
      placed.push(...parts);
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

function isShown(shown: ShownSpans, file: SourceFile, span: Span): boolean {
  return shown.get(file)?.some((own) => holdsRange(own, span)) ?? false;
}

/** Joins spans that overlap or nearly touch, since a few lines cost less than another title. */
function merge(file: SourceFile, spans: readonly Span[]): Span[] {
  return joinSpans(spans, (end, start) => start - end <= 4 && file.lines.slice(end, start - 1).join('').length < 60);
}

export function titleOf({ path }: SourceFile, { start, end }: Span): string {
  return start === end ? `${path}, line ${start}` : `${path}, lines ${start}-${end}`;
}

/** Suspects and their callers in their order, then the rest file by file. `placed` is best first. */
function toSections(shown: ShownSpans, placed: readonly PlacedExcerpt[], texts: Texts): EvidenceSection[] {
  const sections = [...shown].flatMap(([file, spans]) =>
    spans.map((span) => {
      const own = placed.filter((item) => item.file === file && holdsRange(span, item.span));
      const lead = own.find(({ leads }) => leads);
      const why = [...new Set(own.flatMap((item) => item.why ?? []))].slice(0, 2).join('; ');
      const text = (texts.get(file) ?? []).slice(span.start - 1, span.end).join('\n');
      // A section is worth as much as the best excerpt in it.
      const rank = placed.findIndex((item) => item === own[0]);
      const order = lead ? placed.findIndex((item) => item.file === file && item.why === lead.why) : placed.length;
      return { order, section: { kind: 'code', title: titleOf(file, span), ...(why && { why }), text, rank } as const };
    }),
  );
  return sections.sort((a, b) => a.order - b.order).map(({ section }) => section);
}
