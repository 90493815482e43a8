import type { HangReport } from './hang-report';
import type { Activity } from './stack-activity';
import type { ProcessActivity } from './process-activity';
import { hasOwnFrame, innermostOwn, describeSampledFrame, type Handle } from './samples';

export interface HangDiagnosis {
  readonly kind: Exclude<HangReport['kind'], 'finished'>;
  /** The stacks that are stuck, the most telling first. */
  readonly stuck: readonly Activity[];
  /** Waiting longer would hardly change the answer. */
  readonly certain: boolean;
  readonly serving: boolean;
  /** The open handle that keeps the program alive, when nothing else does. */
  readonly handle?: Handle;
}

const progressing: HangDiagnosis = { kind: 'progressing', stuck: [], certain: false, serving: false };

/** What says most about a wait comes first. A thread that waits for another only repeats that one's news. */
const order = [
  'lock',
  'polling',
  'call',
  'input',
  'signal',
  'sleep',
  'ticking',
  'child',
  'connections',
  'join',
  'event-loop',
];
const rankOf = ({ blocker, kind }: Activity): number => order.indexOf(blocker ?? kind);

/** `prints`: new text kept coming while the samples were taken. */
export function diagnose(processes: readonly ProcessActivity[], prints: boolean): HangDiagnosis {
  const activities = processes.flatMap((process) => process.activities);
  const handles = processes.flatMap((process) => process.handles);
  const own = activities.filter(({ stack }) => hasOwnFrame(stack));
  const advances = processes.some(({ advancing }) => advancing) || activities.some(({ kind }) => kind === 'advancing');
  const spinning = own.filter(({ kind, polls }) => kind === 'spinning' && !(polls && prints));
  // Work in a wrapper or a library's thread will not end a loop of the user's.
  if (spinning.length > 0 && !own.some(({ kind }) => kind === 'advancing')) {
    const certain = spinning.every((activity) => activity.certain);
    return { kind: 'busy-loop', stuck: spinning, certain, serving: false };
  }
  if (advances) return progressing;
  const blocked = own.filter(({ blocker }) => blocker === 'lock' || blocker === 'signal');
  const locked = blocked.filter(({ blocker }) => blocker === 'lock');
  const pollsInVain = own.some(({ kind, polls }) => kind === 'polling' && !polls);
  if (prints && locked.length === 0 && !pollsInVain) return progressing;

  const waiting = own.filter(({ stack }) => stack.kind !== 'interval').sort((a, b) => rankOf(a) - rankOf(b));
  const isCutOff = ({ certain, blocker }: Activity): boolean => certain === true || blocker === 'event-loop';
  const isPython = processes.every(({ language, activities: each }) => language === 'python' || each.length === 0);
  const certain =
    isPython && waiting.length > 0 && activities.some((each) => each.certain) && activities.every(isCutOff);
  const waitsMutually =
    certain && new Set(blocked.map(({ stack }) => describeSampledFrame(innermostOwn(stack)))).size > 1;
  if (locked.length > 0 || waitsMutually) return { kind: 'deadlock', stuck: waiting, certain, serving: false };

  const listens =
    handles.some((handle) => handle.listens) ||
    activities.some(({ blocker, stack }) => blocker === 'connections' || stack.listens);
  const serving =
    listens && !own.some(({ blocker, stack }) => blocker === 'call' && stack.kind === 'thread' && own.length > 1);
  // An await on a timer's promise is a sleep, and the handle says no more.
  const handle =
    handles.findLast((each) => hasOwnFrame(each) && !each.name.startsWith('child')) ?? handles.find(hasOwnFrame);
  return { kind: 'wait', stuck: waiting, certain: certain && !serving, serving, handle };
}
