import type { RecordedValue } from '../../failures/recording';

/** Stands for a value that only its name marks as a secret. */
export const hidden = '<hidden>';
const longestPreview = 160;
const longestPart = 60;
const brackets: Readonly<Record<string, string>> = {
  list: '[]',
  Array: '[]',
  tuple: '()',
  set: '{}',
  dict: '{}',
  Object: '{}',
};

/** As many whole parts as fit. None is cut, since half of a secret would not be recognised as one. */
export function joinFitting(parts: readonly string[], total: number, room: number): string {
  const kept = [];
  for (const part of parts) {
    room -= part.length + 2;
    if (room < 0) break;
    kept.push(part);
  }
  const left = total - kept.length;
  return [...kept, ...(left > 0 ? [kept.length > 0 ? `… ${left} more` : `… ${left}`] : [])].join(', ');
}

function enclose({ type, kind }: Pick<RecordedValue, 'type' | 'kind'>, inside: string): string {
  const plain = Object.hasOwn(brackets, type) ? brackets[type] : undefined;
  const [open, close] = plain ?? (kind === 'sequence' ? '[]' : '{}');
  return `${plain ? '' : `${type} `}${open}${inside}${close}`;
}

/** For a part that is too long to show whole. A list still shows its first items, and of rows only the first. */
function briefOf(part: RecordedValue): string {
  const { kind, size, children = [] } = part;
  if (size === undefined) return '…';
  if (kind !== 'sequence') return enclose(part, '…');
  const items = children[0]?.size === undefined ? children : children.slice(0, 1);
  const texts = items.map((item) => describePart(kind, item));
  return enclose(part, joinFitting(texts, size, longestPart + 2));
}

function describePart(parent: RecordedValue['kind'], part: RecordedValue): string {
  const text = part.preview.length <= longestPart ? part.preview : briefOf(part);
  return parent === 'sequence' ? text : `${part.key ?? part.name}: ${text}`;
}

/** The preview of a value with parts is made of theirs, so that redacting the parts redacts the whole. */
export function withPreview(value: Omit<RecordedValue, 'preview'> & { readonly preview?: string }): RecordedValue {
  const { kind, type, shape = [], columns, children, keys = [], size = 0 } = value;
  if (kind === undefined || kind === 'definition') return { ...value, preview: value.preview ?? '' };
  if (kind === 'table') {
    const names =
      columns &&
      ` columns [${joinFitting(
        columns.map((name) => JSON.stringify(name)),
        columns.length,
        longestPreview,
      )}]`;
    return { ...value, preview: `${type} shape (${shape.join(', ')})${names ?? ''}` };
  }
  const parts = children?.map((child) => describePart(kind, child)) ?? keys.map((key) => `${key}: …`);
  return { ...value, preview: enclose(value, joinFitting(parts, size, longestPreview)) };
}
