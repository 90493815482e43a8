import type * as z from 'zod';
import { isLibraryPath } from '../../failures/library-paths';
import { TracefixError } from '../../system/errors';
import type { RawFrame, RawValue, RawVariable } from '../backend';
import { evaluationFailed } from '../errors';
import { evaluationMs, mostMembers } from '../inspection';
import { RefusedError } from '../replies';
import { resultSchema, scopesSchema, stackSchema, variablesSchema } from './schemas';

export const mostFrames = 200;
const globalScope = /^(?:global|module|static|script)/i;
/** Rows that adapters add, and what the runtime puts in every module. */
const notAVariable =
  /^(?:(?:special|function|class|protected) variables|__\w+__|len\(\)|\(return\).*|@py.*|\[\[\w+\]\]|__filename|__dirname)$/;
const methodType = /^(?:builtin_function_or_method|method)$/;

/** Any debug adapter, as far as reading goes. */
export interface DapReader {
  /** Throws a `RefusedError` when the adapter answers no. */
  request(command: string, args: object): Promise<unknown>;
  /** Puts a time limit on a request that runs the program's code. */
  bounded(reply: Promise<unknown>, timeoutMs: number): Promise<unknown>;
  /** The file that an adapter's path stands for. */
  file(path: string): string;
}

function toValue(reader: DapReader, value: string, details: Omit<z.infer<typeof resultSchema>, 'result'>): RawValue {
  const { type, variablesReference, indexedVariables } = details;
  const isLong = (indexedVariables ?? 0) > mostMembers;
  const range = isLong ? { filter: 'indexed', start: 0, count: mostMembers + 1 } : {};
  const members = async (): Promise<RawVariable[]> =>
    (await readVariables(reader, { variablesReference, ...range })).filter((member) => !methodType.test(member.type));
  return { value, type: type ?? '', members: variablesReference ? members : undefined };
}

async function readVariables(reader: DapReader, args: object): Promise<RawVariable[]> {
  const { variables } = variablesSchema.parse(
    await reader.bounded(reader.request('variables', args), 2 * evaluationMs),
  );
  return variables
    .filter(({ name, type }) => !notAVariable.test(name) && type !== 'module')
    .map((variable) => ({ name: variable.name, ...toValue(reader, variable.value, variable) }));
}

async function readScopes(reader: DapReader, frameId: number, global: boolean): Promise<RawVariable[]> {
  const { scopes } = scopesSchema.parse(await reader.bounded(reader.request('scopes', { frameId }), evaluationMs));
  const variables: RawVariable[] = [];
  for (const { name, variablesReference, expensive } of scopes) {
    if (globalScope.test(name) === global && !expensive && !/^registers?$/i.test(name))
      variables.push(...(await readVariables(reader, { variablesReference })));
  }
  return variables;
}

async function evaluate(reader: DapReader, frameId: number, expression: string, timeoutMs: number): Promise<RawValue> {
  try {
    // Of the contexts, `watch` alone prints nothing in the user's debug console and takes no debugger commands.
    const reply = reader.request('evaluate', { expression, frameId, context: 'watch' });
    const result = resultSchema.parse(await reader.bounded(reply, timeoutMs));
    return toValue(reader, result.result, result);
  } catch (error) {
    if (error instanceof RefusedError) throw evaluationFailed(error.refusal);
    if (error instanceof TracefixError) throw error;
    throw evaluationFailed('the debugger gave no result');
  }
}

/** A paused thread's frames, innermost first, each with its id in the adapter. */
export async function readFrames(reader: DapReader, threadId: number): Promise<(RawFrame & { id: number })[]> {
  const { stackFrames } = stackSchema.parse(await reader.request('stackTrace', { threadId, levels: mostFrames }));
  return stackFrames
    .filter(({ name, presentationHint }) => presentationHint !== 'label' && !name.startsWith('[Chained Exc:'))
    .map(({ id, name, line, source, presentationHint }) => {
      const file = source?.path ? reader.file(source.path) : (source?.name ?? '<unknown>');
      return {
        id,
        function: name.replace(/ \(Current frame\)$/, ''),
        file,
        line,
        library: presentationHint === 'deemphasize' || isLibraryPath(file),
        locals: () => readScopes(reader, id, false),
        globals: () => readScopes(reader, id, true),
        evaluate: (expression, timeoutMs) => evaluate(reader, id, expression, timeoutMs),
      };
    });
}
