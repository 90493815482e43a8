export type { Evidence, EvidenceSection } from './evidence';
export { gatherEvidence, type EvidenceRequest } from './gather';
export { locateFailure, type Located, type LocateOptions } from './locate';
export { whyNotPatchable } from './patchable';
export { renderEvidence } from './render';
export { reduceLog } from './reduce-log';
export type { ExecutedLines, LibraryCall, Spectrum, Suspects, TestRun } from './suspects/suspects';
export { readStaticSigns } from './suspects/static-signs';
