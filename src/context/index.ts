export type { Evidence, EvidenceSection } from './evidence';
export { gatherEvidence, type EvidenceRequest } from './gather';
export { locateFailure, type Located, type LocateOptions } from './locate';
export { whyNotPatchable } from './patchable';
export { renderEvidence } from './render';
