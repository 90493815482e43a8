import type { EngineEvent, Problem } from '../../engine/events';
import { cleanText } from '../../failures';
import type { Notice, NoticeAction, ReviewView, VerdictView } from '../../protocol/messages';
import { checkTitles } from '../../protocol/wording';
import { TracefixError, describeError } from '../../system/errors';
import type { RunReport, Verdict } from '../../verify/verdict';

const shownOutputLength = 8000;

export function verdictView({ outcome, reason, checks, before, after, suiteAfter }: Verdict): VerdictView {
  const run = (title: string, report: RunReport | undefined): VerdictView['runs'] => {
    if (!report) return [];
    const ending = report.timedOut ? 'timed out' : `exit status ${report.exitCode ?? 'none'}`;
    return [{ title: `${title} (${ending})`, output: cleanText(report.output.slice(-shownOutputLength)).trimEnd() }];
  };
  return {
    outcome,
    reason,
    checks: checks.map(({ name, status, detail }) => ({ title: checkTitles[name], status, detail })),
    runs: [...run('Before', before), ...run('After', after), ...run('Tests after', suiteAfter)],
  };
}

export function problemNotice({ code, message, nextStep }: Problem): Notice {
  const isAboutModel = /^(?:no-model|config-|model-|provider-)/.test(code);
  const actions: NoticeAction[] = code === 'config-setting' ? ['openSettings'] : isAboutModel ? ['connectModel'] : [];
  return { message: `${message} ${nextStep}`, actions };
}

export function errorNotice(error: unknown): Notice {
  if (error instanceof TracefixError) return problemNotice(error);
  return { message: `Tracefix failed: ${describeError(error)}. Try again; if it persists, report it.`, actions: [] };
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
    case 'evidence':
      return { evidence: event.evidence };
    case 'judged':
      return { verdict: verdictView(event.verdict) };
    default:
      return {};
  }
}
