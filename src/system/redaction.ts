import { remember } from './remember';
import { findSecrets } from './secrets/find';
import { formatOf, readSettings } from './secrets/formats';
import { isNamedSecret, isWithheld } from './secrets/values';
import { isLiteral, KnownValues, reachOf, type Reach } from './secrets/known';
import { learnSecrets } from './secrets/learn';
import { Markers } from './secrets/marker';
import type { TextRange } from './secrets/ranges';
import type { EnvironmentVariables } from './secrets/sources';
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
  readonly env?: EnvironmentVariables;
  /** Values known to be secret, such as the model's key. */
  readonly secrets?: readonly (string | undefined)[];
}

// Hiding one secret can show another, as when a value is recognised in one place and printed bare in a second.
const mostPasses = 8;
const mostRecognised = 2_000;
// The history and the report have redactors of their own, which must know what was recognised in the project's code.
export const recognisedIn = new Map<string, Map<string, Reach>>();

/** Takes in the `recognisedIn` of another thread. */
export function addRecognised(others: typeof recognisedIn): void {
  for (const [root, values] of others) {
    const own = remember(recognisedIn, root, () => values);
    // Only the narrowest reach can widen, once the value is seen as data.
    for (const [value, reach] of values) if ((own.get(value) ?? 'quoted') === 'quoted') own.set(value, reach);
  }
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
  const recognised =
    root === undefined ? new Map<string, Reach>() : remember(recognisedIn, root, () => new Map<string, Reach>());
  for (const [value, reach] of recognised) known.add(value, reach);
  const markers = new Markers();

  /** A value that is known for a secret in one place is hidden in others too. */
  const recognise = (value: string, isData: boolean): void => {
    if (value.length < 6 || value.length > 4096 || value.includes('REDACTED_SECRET')) return;
    const reach = reachOf(value, isData && !learnt.words.has(value));
    if (!reach) return;
    if (recognised.size < mostRecognised && (isData || !recognised.has(value))) recognised.set(value, reach);
    if (recognised.has(value)) known.add(value, reach);
  };
  const redact = (text: string, more: readonly TextRange[] = findWithheldInDiffs(text)): string => {
    for (let pass = 0; pass < mostPasses; pass++) {
      const found = findSecrets(text);
      for (const range of found) recognise(text.slice(range.start, range.end), isLiteral(text, range));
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
        if (isNamedSecret(setting, 'code')) recognise(setting.value, true);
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
