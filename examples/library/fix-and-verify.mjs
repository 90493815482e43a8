// Usage, with tracefix installed: node fix-and-verify.mjs COMMAND...
import { debug, parseFailures, verifyPatch } from 'tracefix';

const command = process.argv.slice(2);
const signal = AbortSignal.timeout(5 * 60_000);
const onEvent = (event) => event.kind === 'stage' && console.log(`Stage: ${event.stage}`);

const report = await debug({ command, signal, onEvent });
for (const { type, message } of parseFailures(report.before?.output ?? '')) console.log(`${type}: ${message}`);
console.log(`${report.outcome}: ${report.reason}`);

if (report.patch) {
  console.log(report.patch);
  // The same checks judge a diff from anywhere.
  const again = await verifyPatch({ patch: report.patch, command, signal });
  console.log(`Judged again: ${again.outcome}`);
}
