export { diagnoseEnvironment } from './environment/diagnose';
export { rulesFixer } from './fixer';
