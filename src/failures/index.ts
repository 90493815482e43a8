export { cleanText } from './cleaning/terminal-codes';
export { errorLineMatches, headline } from './error-line';
export type { Cause, Failure, Frame, Language, Location, RuntimeValue } from './failure';
export { causeKey, fingerprint, isInterrupt, sameFailure, sameMessage } from './identity';
export { isLibraryPath } from './library-paths';
export { makeFailure, type FailureParts, type FrameParts } from './make-failure';
export type { RecordedFrame, RecordedValue, Recording } from './recording';
export { parseFailures, scanStream } from './scan';
export { FailureScanner } from './scanner';
