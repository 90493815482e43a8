// The library. Everything exported here stays compatible once released.
export type { Evidence } from './context/evidence';
export type { EngineEvent, Outcome, Problem, Result, Stage, Usage } from './engine/events';
export { investigate, type InvestigationRequest } from './engine/investigate';
export type { Ports, Risk } from './engine/ports';
export { verifyPatch, type VerifyRequest } from './engine/verify-patch';
export { parseFailures } from './failures';
export type { Cause, Failure, Frame, Language, RuntimeValue } from './failures/failure';
export type { Diagnosis } from './fixers/fixer';
export { applyPatch, formatDiff, patchFromDiff } from './patch';
export type { FileChange, Patch } from './patch/patch';
export { createModel, type ProviderSettings } from './providers';
export type { Message, Model, ModelReply, ModelRequest } from './providers/model';
export { TracefixError } from './system/errors';
export type { Project } from './system/project';
export type { Command, Recipe } from './system/recipe';
export type { Check, CheckName, RunReport, Verdict } from './verify/verdict';
