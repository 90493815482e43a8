import { RequestRecorder, type RecordedRequest } from '../../engine/api/recorder';
import { describeUnrecordedBody } from '../../system/http-request';
import type { SeenRequest } from '../recipes/server';
import { learnSecretsOf } from './recorded-secrets';

const keptRequests = 20;
/** A request's traceback is printed, and seen, within this time of it. */
const nearMs = 5000;

/** A program that Tracefix has started with its probes, and the requests that have failed in it. */
export class RecordedServer {
  readonly recorder = new RequestRecorder();
  private failed: (RecordedRequest & { readonly at: number })[] = [];

  constructor() {
    this.recorder.onFailed = (failed) => {
      learnSecretsOf(failed.request);
      this.failed = [...this.failed, { ...failed, at: Date.now() }].slice(-keptRequests);
    };
  }

  /** The request behind a failure that was seen at this time. With no time, it is the latest. */
  requestAt(time?: number): SeenRequest | undefined {
    const distance = ({ at }: { at: number }): number => Math.abs(at - (time ?? Date.now()));
    const [nearest] = this.failed.toSorted((a, b) => distance(a) - distance(b));
    if (!nearest || (time !== undefined && distance(nearest) > nearMs)) return undefined;
    const { request, isWhole } = nearest;
    return isWhole ? { replay: this.recorder.replayOf(request) } : { missing: describeUnrecordedBody(request) };
  }
}
