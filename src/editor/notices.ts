import type { Problem } from '../engine/api';
import type { Notice, NoticeAction } from '../protocol/views';
import { forEditor } from '../system/advice';
import { describeError, TracefixError } from '../system/errors';
import { logError } from './log';

const actionsByCode: Readonly<Record<string, readonly NoticeAction[]>> = {
  'config-setting': ['openSettings'],
  'over-budget': ['openSettings'],
  'no-failure-in-text': ['describe'],
  'model-stalled': ['connectModel', 'openSettings'],
};

export function problemNotice({ code, message, nextStep }: Problem): Notice {
  const isAboutModel = /^(?:no-model|config-|model-|provider-)/.test(code);
  const actions = actionsByCode[code] ?? (isAboutModel ? ['connectModel'] : []);
  return { message: forEditor(`${message} ${nextStep}`), actions, tone: code === 'no-model' ? 'info' : 'error' };
}

export function errorNotice(error: unknown): Notice {
  logError(error);
  if (error instanceof TracefixError) return problemNotice(error);
  return {
    message: `Tracefix failed: ${describeError(error)}. Try again; if it persists, report it.`,
    actions: [],
    tone: 'error',
  };
}
