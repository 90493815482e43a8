import { spawnSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import path from 'node:path';
import { run } from '../../scripts/commands';
import { toolsFolder } from '../../scripts/tools-folder';
import { TracefixError } from '../../src/system/errors';

// The best first. All three use the ChatML template.
const candidates = [
  'Qwen/Qwen2.5-Coder-1.5B-Instruct',
  'Qwen/Qwen2.5-Coder-0.5B-Instruct',
  'HuggingFaceTB/SmolLM2-135M-Instruct',
];
const withheldStatus = 3;

export interface Weights {
  readonly name: string;
  readonly folder: string;
}

/** A model that is already here, else the first that Hugging Face serves. */
export async function obtainWeights(): Promise<Weights> {
  const all = candidates.map((name) => ({ name, folder: path.join(toolsFolder, 'models', path.basename(name)) }));
  const present = all.find(({ folder }) => existsSync(folder));
  if (present) return present;
  const python = await installHubClient();
  for (const weights of all) {
    console.log(`Downloading ${weights.name}`);
    const partial = `${weights.folder}.partial`;
    const script = path.join(__dirname, 'download_model.py');
    const { status } = spawnSync(python, [script, weights.name, partial], { stdio: 'inherit' });
    if (status === 0) {
      renameSync(partial, weights.folder);
      return weights;
    }
    if (status !== withheldStatus) {
      throw new TracefixError('download-failed', `Could not download ${weights.name}.`, 'See the error above.');
    }
    console.log('It is not available.');
  }
  throw new TracefixError('download-failed', 'None of the models is available.', 'Check your access to Hugging Face.');
}

async function installHubClient(): Promise<string> {
  const environment = path.join(toolsFolder, 'huggingface');
  const python = path.join(environment, 'bin', 'python');
  if (!existsSync(python)) await run('python3', ['-m', 'venv', environment]);
  await run(python, ['-m', 'pip', 'install', '--quiet', 'huggingface_hub']);
  return python;
}
