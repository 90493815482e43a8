import {
  awaitsConfirmation,
  type Check,
  type Verdict,
  type EngineEvent,
  type SavedInvestigation,
  type RunReport,
} from '../../engine/api';
import { cleanText, errorLineMatches, type Failure } from '../../failures';
import type { ReviewView, VerdictView, WhatChangedView } from '../../protocol/views';
import { describeBisectOffer, describeWhatChanged, type WhatChanged } from '../../protocol/what-changed';
import { checkTitles, describeRunStatus, describeExchange, markOf, runTitles } from '../../protocol/wording';
import { forEditor } from '../../system/advice';
import { describeDiff } from './diff-view';
import { comparisonView } from './measurement-views';

const shownOutputLength = 8000;

/** A request and its reply come last, where a long output is not cut. */
function outputOf(report: RunReport): string {
  const [request, reply] = describeExchange(report);
  return request ? `${report.output.trimEnd()}\n\nRequest: ${request}\nReply: ${reply}` : report.output;
}

export function verdictView(verdict: Verdict): VerdictView {
  const { outcome, reason, proof, checks, before, after, suiteAfter, measurement, behaviour } = verdict;
  // Unless tests have judged the result, the user has to, by the last run that was made.
  const telling = proof === 'tests' ? undefined : (suiteAfter ?? after ?? before);
  const run = (title: string, report: RunReport | undefined): VerdictView['runs'] => {
    const view = report && runView(`${title} (${describeRunStatus(report)})`, outputOf(report), report.failures);
    return view ? [{ ...view, isOpen: report === telling }] : [];
  };
  return {
    outcome,
    reason: forEditor(reason),
    behaviour,
    awaitsConfirmation: awaitsConfirmation(verdict),
    checks: checks.map(checkView),
    runs: [...run(runTitles.before, before), ...run(runTitles.after, after), ...run(runTitles.suiteAfter, suiteAfter)],
    measurement: measurement && comparisonView(measurement),
  };
}

/** A record keeps its runs' output, and nothing else of them. */
export function savedRunViews({ output, failure }: SavedInvestigation): VerdictView['runs'] {
  return (['before', 'after'] as const).flatMap((side) =>
    output[side] === undefined ? [] : [runView(runTitles[side], output[side], [failure])],
  );
}

function runView(title: string, printed: string, failures: readonly Failure[]): VerdictView['runs'][number] {
  const output = cleanText(printed.slice(-shownOutputLength)).trimEnd();
  const line = output.split('\n').findIndex((text) => failures.some((failure) => errorLineMatches(text, failure)));
  return { title, output, errorLine: line < 0 ? undefined : line };
}

function checkView(check: Check): VerdictView['checks'][number] {
  return { title: checkTitles[check.name], status: markOf(check), detail: forEditor(check.detail) };
}

export function whatChangedView(changed: WhatChanged): WhatChangedView {
  const { introducedBy, packageChanges = [], bisectSeconds } = changed;
  return {
    findings: describeWhatChanged(changed),
    files: introducedBy ? describeDiff(introducedBy.diff) : [],
    deprecations: packageChanges.flatMap(({ deprecation }) => deprecation ?? []),
    offer: bisectSeconds ? describeBisectOffer(bisectSeconds) : null,
  };
}

/** One request, as "Show what was sent" lists it. */
export function describeSent({ model, messages }: Extract<EngineEvent, { kind: 'sent' }>, index: number): string {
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
