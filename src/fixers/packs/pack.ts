import { TracefixError } from '../../system/errors';

export const eventFields = ['traceback', 'code_context', 'additional_info', 'file_path', 'language'] as const;
export type EventField = (typeof eventFields)[number];

export interface PackStage {
  readonly name: string;
  /** Who reads the text: the model, or the user. */
  readonly asks: 'model' | 'user';
  readonly template: string;
  /** Names of Lua functions. */
  readonly processor?: string;
  readonly selector?: string;
  /** Its line in the agent file. */
  readonly line: number;
}

/** A pack, read and checked. It is plain data, and none of it has run. */
export interface Pack {
  readonly name: string;
  readonly agentFile: string;
  readonly luaFile: string;
  readonly lua: string;
  readonly entrypoint: string;
  readonly stages: readonly PackStage[];
  /** What each `.Input` name starts as. */
  readonly inputs: Readonly<Record<string, EventField>>;
  /** A wish, which the user's own choice overrules. */
  readonly provider?: { readonly name: string; readonly model?: string; readonly baseUrl?: string };
}

export function packFault(file: string, line: number | undefined, cause: string): TracefixError {
  const place = line === undefined ? file : `${file}:${line}`;
  const message = `${place}: ${cause.replace(/\.?$/, '.')}`;
  return new TracefixError('config-pack', message, 'Fix the pack, or run without it.');
}
