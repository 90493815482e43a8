// The adapter is left out, so that the engine does not load the debug adapter library.
export { recordedValueOf } from './expressions';
export { recordingOf } from './match';
export { redactRecording } from './redact';
export { runtimeValuesOf } from './runtime-values';
