import { testCases } from './case-runner';

testCases(1);
