export { redactorFor } from '../redactor';
export { emptyJson, failureJson, resultJson, type Report } from '../report';
