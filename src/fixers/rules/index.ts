export { proposeByRules, rulesFixer } from './fixer';
