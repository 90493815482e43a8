import type { RawValue, RawVariable } from '../backend';
import { mostMembers } from '../inspection';
import { evaluationSchema, propertiesSchema, type RemoteObject, type Send } from './protocol';

const listedInternals = /^\[\[(?:PromiseState|PromiseResult|Target|PrimitiveValue|WeakRefTarget)\]\]$/;
const shownWhole = /^(?:null|regexp|date)$/;
const isList = ({ subtype }: RemoteObject): boolean => subtype === 'array' || subtype === 'typedarray';
const sizeOf = ({ description = '' }: RemoteObject): number => Number(/\((\d+)\)$/.exec(description)?.[1] ?? 0);
const withoutStack = (description: string): string => description.split(/\n\s+at /)[0] ?? '';

/** Copies the first members of a collection. Listing a million of them would stall the program and Tracefix. */
const firstMembers = `function (count) {
  const members = [];
  for (const member of this) if (members.push(member) >= count) break;
  return members;
}`;

function wrap(object: RemoteObject, parts: readonly string[], hasMore: boolean): string {
  const inner = [...parts, ...(hasMore ? ['…'] : [])].join(', ');
  const { description = '' } = object;
  if (isList(object)) return `${hasMore || object.className !== 'Array' ? `${description} ` : ''}[${inner}]`;
  return `${description === 'Object' ? '' : `${description} `}${inner ? `{ ${inner} }` : '{}'}`;
}

/** From V8's own preview, which runs none of the program's code. */
export function describe(object: RemoteObject): string {
  const { type, subtype = '', value, description, preview } = object;
  if (type === 'string') return JSON.stringify(value);
  if (type === 'function') return (description ?? '').split('\n')[0]?.slice(0, 100) ?? '';
  if (subtype === 'error') return withoutStack(description ?? '');
  if (!preview || shownWhole.test(subtype)) return description ?? String(value);
  const brief = (kind: string, text = ''): string =>
    kind === 'string' ? JSON.stringify(text) : text === 'Object' ? '{…}' : text || `[${kind}]`;
  const parts = preview.entries
    ? preview.entries.map(({ key, value: entry }) =>
        [...(key ? [key] : []), entry].map((each) => brief(each.type, each.description)).join(' => '),
      )
    : preview.properties.map(
        ({ name, type: kind, value: text }) =>
          (isList(object) && /^\d+$/.test(name) ? '' : `${name}: `) + brief(kind, text),
      );
  return wrap(object, parts, preview.overflow);
}

type Property = { name: string; value?: RemoteObject };

/** Getters are listed, and never called. */
export async function readProperties(send: Send, object: RemoteObject): Promise<Property[]> {
  let { objectId } = object;
  const isCollection = object.subtype === 'map' || object.subtype === 'set';
  if (isCollection || (isList(object) && sizeOf(object) > mostMembers)) {
    const call = { objectId, functionDeclaration: firstMembers, arguments: [{ value: mostMembers + 1 }], silent: true };
    const copy = await send('Runtime.callFunctionOn', { ...call, objectGroup: 'backtrace' });
    objectId = evaluationSchema.parse(copy).result.objectId;
  }
  const reply = await send('Runtime.getProperties', { objectId, ownProperties: true, generatePreview: true });
  const { result, internalProperties, privateProperties } = propertiesSchema.parse(reply);
  const own = result.filter(({ name }) => !(name === 'length' && (isCollection || isList(object))));
  return [...own, ...privateProperties, ...internalProperties.filter(({ name }) => listedInternals.test(name))];
}

export function toValue(send: Send, object: RemoteObject): RawValue {
  const type = object.subtype === 'null' ? 'null' : object.type;
  const members = async (): Promise<RawVariable[]> => toVariables(send, await readProperties(send, object));
  return { value: describe(object), type, members: type === 'object' && object.objectId ? members : undefined };
}

export function toVariables(send: Send, properties: readonly Property[]): RawVariable[] {
  return properties.map(({ name, value }) => ({
    name,
    ...(value ? toValue(send, value) : { value: '[not evaluated]', type: 'accessor' }),
  }));
}

/** Three levels deep, so that a watch on an object notices a change inside it. */
export async function describeDeeply(send: Send, object: RemoteObject, levels = 2): Promise<string> {
  const isPlain = object.type === 'object' && (object.subtype === undefined || object.subtype === 'array');
  const { overflow = true, properties: shown = [] } = object.preview ?? {};
  if (!isPlain || levels === 0 || !(overflow || shown.some(({ type }) => type === 'object'))) return describe(object);
  const properties = await readProperties(send, object);
  const parts = properties.slice(0, mostMembers).map(async ({ name, value }, index) => {
    const text = value ? await describeDeeply(send, value, index < 20 ? levels - 1 : 0) : '[accessor]';
    return isList(object) && /^\d+$/.test(name) ? text : `${name}: ${text}`;
  });
  return wrap(object, await Promise.all(parts), properties.length > mostMembers);
}
