export { makeAttachment } from '../attachments';
export { followUp } from '../models/follow-up';
export { guidedStep, type GuidedProgress } from '../models/guided';
