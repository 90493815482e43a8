import type { Command } from 'commander';

/** The arguments of each example, by command. */
const examples: Readonly<Record<string, readonly string[]>> = {
  run: [
    '-- python app.py',
    '--apply --provider ollama -- npm test',
    '--allow localhost:5432 -- pytest',
    '-- flask run',
  ],
  fix: [
    '--error-file crash.log -- python app.py',
    '--error "the total is wrong with a coupon" --provider ollama',
    '--request order.http -- npm run dev',
    '--page http://localhost:5173/ -- npm run dev',
  ],
  verify: [
    '-- pytest',
    '--against main -- npm test',
    '--patch fix.diff -- pytest',
    '--patch fix.diff --suite "npm test" -- node app.js',
  ],
  hang: ['-- node worker.js', '--fix --provider ollama -- pytest'],
  profile: ['-- python report.py', '--memory -- node worker.js'],
  parse: ['--json build.log'],
  history: [
    'apply ID',
    'export ID > report.md',
    'ask ID "Why only with a coupon?" --provider ollama',
    'continue ID -- pytest',
  ],
  permissions: ['withdraw localhost:5432'],
  mcp: ['--http 7411'],
  pack: ['init my-pack'],
  doctor: ['--provider ollama --model qwen2.5-coder:7b'],
};

/** Ends the help of each of the program's commands with its examples. */
export function addExamples(program: Command): void {
  for (const command of program.commands) {
    const lines = examples[command.name()]?.map((args) => `  ${program.name()} ${command.name()} ${args}`);
    if (lines) command.addHelpText('after', ['', 'Examples:', ...lines].join('\n'));
  }
}
