import * as z from 'zod';
import type { Codebase } from '../../context/code/codebase';
import type { ToolSpec } from '../../providers/model';
import type { Redactor } from '../../system/redaction';
import type { Proposal } from '../fixer';
import { validate } from '../model/unusable';
import type { NewStep, Timeline } from './timeline';
import type { InvestigatorAccess } from './access';

export interface ToolContext {
  readonly codebase: Codebase;
  readonly access: InvestigatorAccess;
  readonly timeline: Timeline;
  readonly redactor: Redactor;
  readonly signal: AbortSignal;
}

export interface ToolOutcome {
  /** For the model. */
  readonly text: string;
  /** For the timeline. Without a `detail`, it shows `text`. */
  readonly step?: Omit<NewStep, 'detail'> & { readonly detail?: string };
  /** For the engine: a patch to judge, or the last word. */
  readonly proposal?: Proposal;
  /** The first step that the model has taken back. */
  readonly withdrawnFrom?: number;
  /** The call was refused, so it got the investigation no further. */
  readonly failed?: boolean;
}

export interface Tool {
  readonly spec: ToolSpec;
  /** Without this part of the access, it is not offered. */
  readonly needs?: keyof InvestigatorAccess;
  /** Throws an UnusableReply or a TracefixError, which the model is told. */
  call(given: object, context: ToolContext): Promise<ToolOutcome>;
}

interface ToolDefinition<Shape extends z.ZodRawShape> {
  readonly name: string;
  readonly description: string;
  readonly parameters: Shape;
  readonly needs?: keyof InvestigatorAccess;
  readonly call: (given: z.infer<z.ZodObject<Shape>>, context: ToolContext) => Promise<ToolOutcome>;
}

export function defineTool<Shape extends z.ZodRawShape>(definition: ToolDefinition<Shape>): Tool {
  const { name, description, needs, call } = definition;
  const shape = z.object(definition.parameters);
  const { $schema, ...parameters } = z.toJSONSchema(shape, { io: 'input' });
  return {
    spec: { name, description, parameters },
    needs,
    call: (given, context) => call(validate(shape, withoutNulls(given)), context),
  };
}

/** Many models write null for a parameter that they mean to leave out. */
function withoutNulls(given: object): object {
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}
