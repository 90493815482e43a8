export { redactorFor } from '../redactor';
export { failureJson, resultJson, type Report } from '../report';
