import { sameMessage } from '../../failures';
import type { Failure, Frame } from '../../failures/failure';
import type { RecordedException, RecordedFrame, Recording } from '../../failures/recording';

interface SeenException extends RecordedException, Pick<Recording, 'test' | 'causes'> {
  /** The test as its runner names it, which is not quite as it is printed. */
  readonly testHint?: string;
}
type Printed = Pick<Failure, 'type' | 'message' | 'frames' | 'location' | 'test'>;

const shortType = (type: string | null): string | undefined => type?.split('.').at(-1);
const wordsOf = (text = ''): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** A printed path is absolute, or relative to a folder that is not known here. */
export function isInFile({ file }: Pick<Frame, 'file'>, { path }: Pick<RecordedFrame, 'path'>): boolean {
  const printed = `/${file.replaceAll('\\', '/').replace(/^(?:\.{1,2}\/)+/, '')}`;
  return printed.endsWith(`/${path}`) || `/${path}`.endsWith(printed);
}

/** Whether the recorded words are the printed ones. Runners colour a message, indent it and add to it. */
export function hasMessageOf(failure: Pick<Failure, 'message'>, { message }: RecordedException): boolean {
  return message.trim().split('\n', 1)[0] === failure.message.trim().split('\n', 1)[0];
}

/** Zero for another exception. */
function likeness(failure: Printed, recording: SeenException): number {
  if (failure.test !== undefined && recording.test !== undefined && failure.test !== recording.test) return 0;
  const printed = failure.frames.filter((frame) => !frame.library);
  const frames =
    recording.frames.length > 0 ? recording.frames : (recording.causes ?? []).flatMap((cause) => cause.frames);
  const isRecorded = (place: Pick<Frame, 'file' | 'line'>): boolean =>
    frames.some((frame) => frame.line === place.line && isInFile(place, frame));
  const isAtPlace = failure.location !== null && isRecorded(failure.location);
  const isOfType = failure.type === null || shortType(failure.type) === shortType(recording.type);
  const isAlike = recording.message !== '' && sameMessage(failure, recording);
  // An error may be made on one line and thrown on another, and a class may print a name other than its own.
  if ([isAtPlace, isOfType, isAlike].filter(Boolean).length < 2) return 0;
  const [named, recorded] = [wordsOf(failure.test), wordsOf(recording.testHint?.split('::').at(-1))];
  const sharedWords = recorded.filter((word) => named.includes(word)).length;
  const sameTest = sharedWords / Math.max(1, named.length + recorded.length - sharedWords);
  const sameStack = printed.filter(isRecorded).length / Math.max(1, printed.length);
  const sameWords = Number(isAlike) + Number(hasMessageOf(failure, recording));
  return 8 * Number(isAtPlace) + 2 * Number(isOfType) + 2 * sameWords + 4 * sameStack + 4 * sameTest;
}

/** The recording of a failure, among those of a run. Of equally good ones it is the last, which ended the program. */
export function recordingOf<Found extends SeenException>(
  failure: Printed,
  recordings: readonly Found[] | undefined,
): Found | undefined {
  let best: { recording?: Found; score: number } = { score: Number.MIN_VALUE };
  for (const recording of recordings ?? []) {
    const score = likeness(failure, recording);
    if (score >= best.score) best = { recording, score };
  }
  return best.recording;
}
