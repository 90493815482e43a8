export { RequestRecorder } from '../../run/server/recorder';
export type { RecordedRequest } from '../../run/server/recorded-request';
