import type { RecordedException, RecordedValue, Recording } from '../../failures/recording';
import type { Redactor } from '../../system/redaction';
import { secrecyOf as secrecyInText, type Secrecy } from '../../system/secrets/names';
import { hidden, withPreview } from './previews';

const tellsNothing = /^(?:None|null|undefined|True|False|true|false|b?''|""|<.*>)$/;
const quoted = /^b?(['"])(.*)\1(?:… \(\d+ \w+\))?$/s;

/** In text the header is known by its shape, which a name and a value held apart have lost. */
function secrecyOf(name: string): Secrecy | undefined {
  return /authorization$/i.test(name) ? 'strong' : secrecyInText(name);
}

/** `owner` is the name of an enclosing value that marks all within it as secret, such as `credentials`. */
function redactPlain(value: RecordedValue, owner: string | undefined, redactor: Redactor): string {
  const { name, preview } = value;
  if (value.kind === 'definition' || tellsNothing.test(preview)) return preview;
  const label = secrecyOf(name) ? name : (owner ?? name);
  const start = `${label.replace(/[^\w-]+/g, '_').slice(-60)} = `;
  const redacted = redactor.redact(start + preview);
  const text = redacted.startsWith(start) ? redacted.slice(start.length) : redactor.redact(preview);
  // In source code `password = "password"` or `= 1234` may be harmless. At run time it is the password.
  return text === preview && secrecyOf(label) === 'strong' && !/^b?['"]\[REDACTED/.test(text) ? hidden : text;
}

function mapValues<Found extends RecordedException>(
  exception: Found,
  change: (value: RecordedValue) => RecordedValue,
): Found {
  const frames = exception.frames.map((frame) => ({ ...frame, variables: frame.variables.map(change) }));
  return { ...exception, frames };
}

/**
 * Removes secrets from values, keys, messages and sources. A name such as `password` marks its value, and all that is
 * nested in it, as one; the same text is then removed under any other name too. No line of a source moves.
 */
export function redactRecording(recording: Recording, redactor: Redactor): Recording {
  // The code comes first: a value that it gives away is then known under any name.
  for (const text of Object.values(recording.sources)) redactor.redact(text);
  const known = new Map<string, string>();
  const byName = (value: RecordedValue, owner?: string): RecordedValue => {
    const inner = [value.name, value.name.replace(/s$/, '')].find((name) => secrecyOf(name)) ?? owner;
    if (value.children) {
      // A pair such as ('Authorization', 'Basic …') names its own value.
      const label =
        value.kind === 'sequence' && value.size === 2 ? quoted.exec(value.children[0]?.preview ?? '')?.[2] : '';
      const ownerOf = (index: number): string | undefined => (index === 1 && label && secrecyOf(label) ? label : inner);
      return { ...value, children: value.children.map((child, index) => byName(child, ownerOf(index))) };
    }
    if (value.kind !== undefined) return value;
    const preview = redactPlain(value, owner, redactor);
    const secret = quoted.exec(value.preview)?.[2] ?? '';
    if (preview !== value.preview && secret.length >= 4) known.set(secret, quoted.exec(preview)?.[2] ?? hidden);
    return { ...value, preview };
  };
  const named = [recording, ...(recording.causes ?? [])].map((each) => mapValues(each, (value) => byName(value)));

  // A secret such as "test" or "password" is also an everyday word: it is removed only where it is a whole value.
  const distinctive = [...known].filter(
    ([secret]) => secret.length >= 6 && !(/^[a-z]+$/i.test(secret) && secrecyOf(secret)),
  );
  const scrub = (text: string): string =>
    distinctive.reduce((rest, [secret, marker]) => rest.replaceAll(secret, () => marker), text);
  const cache = new Map<string, string>();
  const clean = (text: string): string => {
    if (!cache.has(text)) cache.set(text, redactor.redact(scrub(text)));
    return cache.get(text) ?? hidden;
  };
  const byText = (value: RecordedValue): RecordedValue =>
    withPreview({
      ...value,
      name: clean(value.name),
      preview: known.has(quoted.exec(value.preview)?.[2] ?? '')
        ? hidden
        : redactor.redactValue(scrub(value.preview), recording.message),
      ...(value.key !== undefined && { key: clean(value.key) }),
      ...(value.keys && { keys: value.keys.map(clean) }),
      ...(value.columns && { columns: value.columns.map(clean) }),
      ...(value.attributes && { attributes: value.attributes.map(clean) }),
      ...(value.children && { children: value.children.map(byText) }),
    });
  const [first, ...causes] = named.map((each) => ({ ...mapValues(each, byText), message: clean(each.message) }));
  return {
    ...recording,
    ...first,
    ...(recording.test !== undefined && { test: clean(recording.test) }),
    ...(recording.causes && { causes }),
    sources: Object.fromEntries(Object.entries(recording.sources).map(([path, text]) => [path, clean(text)])),
  };
}
