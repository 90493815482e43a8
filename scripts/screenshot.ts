import { run, runScript } from './commands';

runScript(() => run('tsx', ['scripts/test.ts', 'journeys'], { TRACEFIX_JOURNEYS: 'test/screenshot' }));
