import type { Ports } from '../../engine/ports';
import type { Question, ViewMessage } from '../../protocol/messages';
import type { Engine } from '../load-engine';
import type { AskConsent } from './run-plan';

export type Answer = Extract<ViewMessage, { kind: 'answerConsent' | 'answerRisk' }>;

/** A review's questions to the user, one at a time. Cancelling the work withdraws the question. */
export class Dialogue {
  private resolve: ((answer: Answer) => void) | undefined;

  constructor(private readonly show: (question: Question | null) => void) {}

  answer(answer: Answer): void {
    this.resolve?.(answer);
  }

  askConsent(signal: AbortSignal): AskConsent {
    return async (question) => {
      const answer = await this.ask(question, signal);
      return answer.kind === 'answerConsent' ? answer : { answer: 'skip', command: '' };
    };
  }

  approveRisks(engine: Engine, signal: AbortSignal): Ports['approveRisks'] {
    return async (risks) => {
      const answer = await this.ask({ kind: 'risk', risks: risks.map(engine.describeRisk) }, signal);
      return answer.kind === 'answerRisk' && answer.run;
    };
  }

  private ask(question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    this.show(question);
    return new Promise<Answer>((resolve, reject) => {
      this.resolve = resolve;
      signal.addEventListener('abort', () => reject(signal.reason as Error), { once: true });
    }).finally(() => this.show(null));
  }
}
