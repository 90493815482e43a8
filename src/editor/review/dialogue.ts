import { describeRisk, type Ports } from '../../engine/api';
import type { ViewMessage } from '../../protocol/messages';
import type { Question } from '../../protocol/views';
import { allowAlways, readAllowed } from '../../system/allowed-store';
import { describeFiles } from './diff-view';
import type { AskConsent } from './run-plan';

type UserAnswer = Extract<ViewMessage, { kind: `answer${string}` }>;
export type QuestionPorts = Required<
  Pick<Ports, 'alwaysAllowed' | 'approveAccess' | 'approveRisks' | 'approveCommand' | 'askUser'>
>;

const isAnswer = (message: ViewMessage): message is UserAnswer => message.kind.startsWith('answer');

/** A review's questions to the user, one at a time. Cancelling the work withdraws the question. */
export class UserQuestions {
  private resolve: ((answer: UserAnswer) => void) | undefined;

  constructor(private readonly show: (question: Question | null) => void) {}

  /** Takes the message if it is an answer, and says whether it was. */
  answer(message: ViewMessage): boolean {
    if (isAnswer(message)) this.resolve?.(message);
    return isAnswer(message);
  }

  askConsent(signal: AbortSignal): AskConsent {
    return async (question) => {
      const answer = await this.ask(question, signal);
      return answer.kind === 'answerConsent' ? answer : { answer: 'skip', command: '' };
    };
  }

  ports(root: string, signal: AbortSignal): QuestionPorts {
    const approve = async (question: Question): Promise<boolean> => {
      const answer = await this.ask(question, signal);
      return answer.kind === 'answerApproval' && answer.run;
    };
    return {
      alwaysAllowed: () => readAllowed(root),
      approveAccess: async ({ needs, question }) => {
        const given = await this.ask({ kind: 'access', text: question }, signal);
        const answer = given.kind === 'answerAccess' ? given.answer : 'no';
        if (answer === 'always') await allowAlways(root, needs);
        return answer !== 'no';
      },
      approveRisks: (risks) => approve({ kind: 'risk', risks: risks.map(describeRisk) }),
      approveCommand: ({ line, reason, patch }) =>
        approve({ kind: 'command', line, reason, files: patch ? describeFiles(patch) : [] }),
      askUser: async (text) => {
        const answer = await this.ask({ kind: 'fact', text }, signal);
        return answer.kind === 'answerQuestion' ? answer.text : null;
      },
    };
  }

  private ask(question: Question, signal: AbortSignal): Promise<UserAnswer> {
    signal.throwIfAborted();
    this.show(question);
    return new Promise<UserAnswer>((resolve, reject) => {
      this.resolve = resolve;
      signal.addEventListener('abort', () => reject(signal.reason as Error), { once: true });
    }).finally(() => this.show(null));
  }
}
