// The engine's types, and the few values that cost nothing to load. The other files here load what they name.
export type { Choice, Proposal } from '../../fixers/fixer';
export { confidences, type Confidence, type Step } from '../../protocol/steps';
export type { Pack } from '../../fixers/packs/pack';
export type { RunReport } from '../../run/copy-run';
export { describeRisk } from '../../verify/describe-risk';
export { awaitsConfirmation, type Check, type Verdict } from '../../verify/verdict';
export type { Attachment } from '../attachments';
export { budgetFrom, type Budget } from '../budget';
export { ok, problemFrom, renderFindings, warning, type DoctorFinding } from '../doctor/finding';
export { addUsage, emptyResult, noUsage, problemOf, unfinishedResult } from '../events';
export type { EngineEvent, Outcome, Problem, Result, Stage, Usage } from '../events';
export type { SavedInvestigation, StartedBy } from '../history/record';
export type { Connection, Ports } from '../ports';
export type { FailureOrigin, InvestigationRequest, Place, RunSetup } from '../request';
export type { Engine } from '../worker';
