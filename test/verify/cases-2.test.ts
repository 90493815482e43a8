import { testCases } from './case-runner';

testCases(2);
