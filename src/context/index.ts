export type { Evidence } from './evidence';
export { gatherEvidence, type EvidenceRequest } from './gather';
export { locateFailure } from './locate';
export { whyNotPatchable } from './patchable';
export { renderEvidence } from './render';
export { reduceLog } from './reduce-log';
export type { ExecutedLines, Spectrum, Suspects, TestRun } from './suspects/suspects';
export { readStaticSigns } from './suspects/static-signs';
