import type { Check, Verdict, EngineEvent, Problem, SavedInvestigation, RunReport } from '../../engine/api';
import { cleanText, errorLineMatches, type Failure } from '../../failures';
import type { Notice, NoticeAction, ReviewView, VerdictView } from '../../protocol/views';
import { checkTitles, describeEnding } from '../../protocol/wording';
import { TracefixError, describeError } from '../../system/errors';
import { logError } from '../log';
import { comparisonView } from './measurement-views';

const shownOutputLength = 8000;
const actionsByCode: Readonly<Record<string, readonly NoticeAction[]>> = {
  'config-setting': ['openSettings'],
  'over-budget': ['openSettings'],
  'no-failure-in-text': ['describe'],
  'model-stalled': ['connectModel', 'openSettings'],
};

export function verdictView(verdict: Verdict): VerdictView {
  const { outcome, reason, checks, before, after, suiteAfter, measurement } = verdict;
  const run = (title: string, report: RunReport | undefined): VerdictView['runs'] =>
    report ? [runView(`${title} (${describeEnding(report)})`, report.output, report.failures)] : [];
  return {
    outcome,
    reason,
    checks: checks.map(checkView),
    runs: [...run('Before', before), ...run('After', after), ...run('Tests after', suiteAfter)],
    measurement: measurement && comparisonView(measurement),
  };
}

export function savedVerdictView({ outcome, reason, checks, output, failure }: SavedInvestigation): VerdictView | null {
  if (outcome === 'no-fix' || outcome === 'no-failure') return null;
  const runs = Object.entries({ Before: output.before, After: output.after }).flatMap(([title, text]) =>
    text === undefined ? [] : [runView(title, text, [failure])],
  );
  return { outcome, reason, checks: checks.map(checkView), runs };
}

function runView(title: string, printed: string, failures: readonly Failure[]): VerdictView['runs'][number] {
  const output = cleanText(printed.slice(-shownOutputLength)).trimEnd();
  const line = output.split('\n').findIndex((text) => failures.some((failure) => errorLineMatches(text, failure)));
  return { title, output, errorLine: line < 0 ? undefined : line };
}

function checkView({ name, status, detail }: Check): VerdictView['checks'][number] {
  return { title: checkTitles[name], status, detail };
}

export function problemNotice({ code, message, nextStep }: Problem): Notice {
  const isAboutModel = /^(?:no-model|config-|model-|provider-)/.test(code);
  const actions = actionsByCode[code] ?? (isAboutModel ? ['connectModel'] : []);
  return { message: `${message} ${nextStep}`, actions, tone: code === 'no-model' ? 'info' : 'error' };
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

/** One request, as "Show what was sent" lists it. */
export function describeRequest({ model, messages }: Extract<EngineEvent, { kind: 'sent' }>, index: number): string {
  const parts = messages.map(({ role, content }) => `----- ${role} -----\n${content}`);
  return [`===== Request ${index + 1}, to ${model} =====`, ...parts].join('\n');
}

/** What an event changes in the view, for the events that need nothing else. */
export function viewChange(event: EngineEvent): Partial<ReviewView> {
  switch (event.kind) {
    case 'stage':
      return { stage: event.stage, progress: '', draft: '' };
    case 'progress':
      return { progress: event.message };
    case 'draft':
      return { draft: event.text };
    case 'diagnosed':
      return { diagnosis: event.diagnosis, draft: '' };
    case 'timeline':
      return { steps: event.steps };
    case 'evidence':
      return { evidence: event.evidence };
    case 'judged':
      return { verdict: verdictView(event.verdict) };
    default:
      return {};
  }
}
