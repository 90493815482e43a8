import { remember } from './remember';
import { findSecrets } from './secrets/find';
import { formatOf, readSettings } from './secrets/formats';
import { isNamedSecret, isWithheld } from './secrets/judge';
import { KnownValues } from './secrets/known';
import { learnSecrets } from './secrets/learn';
import { markerFor, markerPattern } from './secrets/marker';
import { mentionsSecret } from './secrets/names';
import type { Span } from './secrets/shapes';
import type { Variables } from './secrets/sources';
import { findWithheld, findWithheldInDiffs, isQuotedIn } from './secrets/withheld';

export interface Redactor {
  /** Puts a numbered marker in place of each secret. One secret always gets one marker, and no line is added or lost. */
  redact(text: string): string;
  /**
   * For a whole file. Of a config or data file only the keys stay, with the values that are plainly harmless or that
   * the failure's `message` quotes.
   */
  redactFile(file: string, text: string, message?: string): Promise<string>;
  /** For a runtime value, which may hold what was withheld of the project's config files. */
  redactValue(text: string, message?: string): string;
  /** Puts back what this redactor took out, so that a model's edit can quote a redacted line. */
  restore(text: string): string;
}

export interface RedactorOptions {
  /** The project whose config and secrets files to learn from. */
  readonly root?: string;
  /** Variables to learn from. The default is Tracefix's own environment. */
  readonly env?: Variables;
  /** Values known to be secret, such as the model's key. */
  readonly secrets?: readonly (string | undefined)[];
}

// Hiding one secret can show another, as when a value is recognised in one place and printed bare in a second.
const mostPasses = 8;
const mostRecognised = 2_000;
const markerOrBreak = new RegExp(String.raw`(${markerPattern.source}|[\r\n]+)`);
// The history and the report have redactors of their own, which must know what was recognised in the project's code.
const recognisedIn = new Map<string, Set<string>>();

function joinOverlaps(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = span.start < (joined.at(-1)?.end ?? 0) ? joined.pop() : undefined;
    joined.push(last ? { start: last.start, end: Math.max(last.end, span.end) } : span);
  }
  return joined;
}

/** Gives out markers, and remembers what each stands for. */
class Markers {
  private readonly markers = new Map<string, string>();
  private readonly originals = new Map<string, string>();
  // Markers that came with the input, from an earlier run, must not be given a meaning in this one.
  private readonly taken = new Set<string>();
  private count = 0;

  replace(text: string, found: readonly Span[]): string {
    // Markers are among the spans so that none is ever cut in two.
    const present = [...text.matchAll(markerPattern)].map(({ 0: marker, index }) => {
      this.taken.add(marker);
      return { start: index, end: index + marker.length };
    });
    const spans = joinOverlaps([...present, ...found]);
    const rewritten = spans.map(({ start, end }, index) => {
      const parts = text.slice(start, end).split(markerOrBreak);
      const hidden = parts.map((part, place) => (place % 2 === 1 || part.trim() === '' ? part : this.markerOf(part)));
      return text.slice(spans[index - 1]?.end ?? 0, start) + hidden.join('');
    });
    return rewritten.join('') + text.slice(spans.at(-1)?.end ?? 0);
  }

  restore(text: string): string {
    return text.replace(markerPattern, (marker) => this.originals.get(marker) ?? marker);
  }

  private markerOf(secret: string): string {
    return remember(this.markers, secret, () => {
      let marker;
      do marker = markerFor(++this.count);
      while (this.taken.has(marker));
      this.originals.set(marker, secret);
      return marker;
    });
  }
}

/** A value that was recognised in one place is hidden in others too, unless it could be an ordinary name there. */
function addRecognised(known: KnownValues, value: string): void {
  if (/\d/.test(value) && /[a-z]/i.test(value) && !/^[a-z_]+\d$/i.test(value)) known.add(value, 'anywhere');
  else if (value.length >= 16 && !value.includes('_')) known.add(value, 'anywhere');
  else if (/\d/.test(value) && /[a-z]/i.test(value)) known.add(value, 'whole');
  else if (!mentionsSecret(value)) known.add(value, 'quoted');
}

export async function createRedactor({
  root,
  env = process.env,
  secrets = [],
}: RedactorOptions = {}): Promise<Redactor> {
  const learnt = await learnSecrets(root, env);
  const [known, withheld] = [new KnownValues(), new KnownValues()];
  for (const secret of [...secrets, ...learnt.secrets]) known.add(secret ?? '', 'anywhere');
  for (const value of learnt.withheld) withheld.add(value, 'whole');
  const recognised = root === undefined ? new Set<string>() : remember(recognisedIn, root, () => new Set());
  for (const value of recognised) addRecognised(known, value);
  const markers = new Markers();

  const recognise = (value: string): void => {
    if (value.length < 6 || value.length > 4096 || value.includes('REDACTED_SECRET')) return;
    if (recognised.size >= mostRecognised && !recognised.has(value)) return;
    recognised.add(value);
    addRecognised(known, value);
  };
  const redact = (text: string, more: readonly Span[] = findWithheldInDiffs(text)): string => {
    for (let pass = 0; pass < mostPasses; pass++) {
      const found = findSecrets(text);
      for (const { start, end } of found) recognise(text.slice(start, end));
      const redacted = markers.replace(text, [...found, ...known.find(text), ...(pass === 0 ? more : [])]);
      if (redacted === text) break;
      text = redacted;
    }
    return text;
  };

  return {
    redact: (text) => redact(text),
    async redactFile(file, text, message) {
      const format = formatOf(file);
      if (!format) return redact(text);
      const reading = await readSettings(format, text);
      for (const setting of reading.settings) {
        if (isNamedSecret(setting, 'code')) recognise(setting.value);
        else if (format !== 'table' && isWithheld(setting)) withheld.add(setting.value, 'whole');
      }
      return redact(text, findWithheld(format, text, reading, message));
    },
    redactValue: (text, message = '') =>
      redact(
        text,
        withheld.find(text).filter(({ start, end }) => !isQuotedIn(message, text.slice(start, end))),
      ),
    restore: (text) => markers.restore(text),
  };
}
