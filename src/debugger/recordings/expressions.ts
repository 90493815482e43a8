import type { RecordedFrame, RecordedValue } from '../../failures/recording';

const name = String.raw`[\p{L}_$#][\p{L}\p{N}_$]*`;
const literal = String.raw`-?\d+|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const start = new RegExp(`^${name}`, 'u');
const step = new RegExp(
  String.raw`^(?:\??\.get\(\s*(?<got>${literal}|${name})\s*\)|[?!]?\.(?<field>${name})|(?:\?\.|!)?\[\s*(?<index>${literal}|${name})\s*\])`,
  'u',
);

const keyOfText = (text: string): string =>
  /^['"]/.test(text) ? text.slice(1, -1).replace(/\\(['"\\])/g, '$1') : text;
const plain = (type: string, preview: string): RecordedValue => ({ name: '', type, preview });

function sizeOf({ size, shape }: RecordedValue): RecordedValue | undefined {
  const length = size ?? shape?.[0];
  return length === undefined ? undefined : plain('number', String(length));
}

function fieldOf(owner: RecordedValue, field: string): RecordedValue | undefined {
  const child = owner.children?.find((each) => each.name === field && each.key === undefined);
  if (child || owner.kind === 'object') return child;
  if (field === 'shape' && owner.shape) return plain('shape', `(${owner.shape.join(', ')})`);
  if (field === 'columns' && owner.columns) return plain('columns', JSON.stringify(owner.columns));
  return field === 'length' || (field === 'size' && !owner.shape) ? sizeOf(owner) : undefined;
}

function itemOf({ kind, size = 0, children = [] }: RecordedValue, key: string): RecordedValue | undefined {
  const isText = /^['"]/.test(key);
  const wanted = kind === 'sequence' && key.startsWith('-') ? String(size + Number(key)) : keyOfText(key);
  return children.find(
    (child) => child.name === wanted && (child.key === undefined || /^['"]/.test(child.key) === isText),
  );
}

/** The recorded value of `a.b[0]`, `d["k"]`, `d[key]`, `m.get("k")` or `len(a)`. Nothing is ever run. */
export function recordedValueOf(frame: RecordedFrame, expression: string): RecordedValue | undefined {
  const variable = (wanted: string): RecordedValue | undefined => frame.variables.find((each) => each.name === wanted);
  const measured = /^len\((.*)\)$/.exec(expression.trim())?.[1];
  let rest = (measured ?? expression).trim();
  const first = start.exec(rest)?.[0] ?? '';
  let value = variable(first);
  for (rest = rest.slice(first.length); value && rest !== '';) {
    const found = step.exec(rest);
    if (!found) return undefined;
    const { field, got, index = got ?? '' } = found.groups ?? {};
    const key = start.test(index) ? variable(index)?.preview : index;
    value = field === undefined ? (key === undefined ? undefined : itemOf(value, key)) : fieldOf(value, field);
    rest = rest.slice(found[0].length);
  }
  return value && measured !== undefined ? sizeOf(value) : value;
}
