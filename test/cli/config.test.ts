import path from 'node:path';
import { Command } from 'commander';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { configPath, readConfig } from '../../src/cli/config';
import { connect } from '../../src/cli/connection';
import { type Options, withModelSettings } from '../../src/cli/options';
import type { ModelSettings } from '../../src/connection/model-settings';
import { ollamaHost } from '../../src/providers/ollama-host';
import { presets } from '../../src/providers/presets';
import { errorOf, never, request } from '../providers/serve';
import { makeFolder } from '../support/folders';
import { scriptedModel } from '../support/model';

afterEach(() => vi.unstubAllEnvs());

function useConfig(content: string | Buffer) {
  vi.stubEnv('TRACEFIX_CONFIG_DIR', makeFolder({ 'config.toml': content }));
}

async function optionsFrom(...args: string[]) {
  const command = withModelSettings(new Command().exitOverride().configureOutput({ writeErr: () => undefined }));
  return (await command.action(() => undefined).parseAsync(args, { from: 'user' })).opts<Options>();
}

const config = `version = 1
provider = "compatible"
baseUrl = "http://models.invalid/v1"
model = "größer"
price = { input = 0.5, output = 2 }
expertModel = "largest"
maxAttempts = 5
modelTimeoutSeconds = 30
`;

describe('the config file', () => {
  it.each([
    ['UTF-8', config],
    ['a byte order mark and CRLF', `\uFEFF${config.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${config}`, 'utf16le')],
  ])('is read with %s, and flags win', async (_name, content) => {
    useConfig(content);
    const options = await optionsFrom('--max-attempts', '2', '--model-timeout', '9', '--pack', 'a');
    expect(options).toMatchObject({
      provider: 'compatible',
      model: 'größer',
      modelTimeoutSeconds: 9,
      pack: 'a',
    });
    const { model, expert, prices, budget } = connect(options);
    expect([model?.label, expert?.label]).toEqual(['compatible: größer', 'compatible: largest']);
    expect(expert?.endpoint).toMatchObject({ url: 'http://models.invalid/v1', stallMs: 9000 });
    expect(prices.model).toEqual({ input: 0.5, output: 2 });
    expect(budget).toEqual({ attempts: 2, modelCalls: 25, tokens: 200_000 });
  });

  it('gives each model its context size, which no other model inherits', async () => {
    const { url } = await scriptedModel([]);
    useConfig(`${config}contextTokens = 65536\nexpertContextTokens = 200000\n`);
    const sizes = async (...flags: string[]) => {
      const { model, expert } = connect(await optionsFrom('--base-url', url, ...flags));
      return Promise.all([model!.contextTokens(never), expert!.contextTokens(never)]);
    };
    expect(await sizes()).toEqual([65_536, 200_000]);
    expect(await sizes('--context-tokens', '4096', '--expert-context-tokens', '8192')).toEqual([4096, 8192]);
    expect(await sizes('--model', 'scripted', '--expert-model', 'scripted')).toEqual([32_768, 32_768]);
  });

  it("never applies one provider's address, model or price to another", async () => {
    useConfig(config);
    const options = await optionsFrom('--provider', 'anthropic');
    for (const name of ['baseUrl', 'model', 'price', 'expertModel']) expect(options).not.toHaveProperty(name);
    expect(options.maxAttempts).toBe(5);
    expect(await optionsFrom('--model', 'smaller')).not.toHaveProperty('price');
  });

  it('gives no model and no expert with the provider none', async () => {
    useConfig(`${config}expertProvider = "openai"\n`);
    expect(connect(await optionsFrom('--provider', 'none'))).toMatchObject({ model: null, expert: null });
    useConfig('# Nothing yet.\n');
    expect(connect(await optionsFrom())).toMatchObject({ model: null, expert: null });
  });

  it('is never looked for in the current folder', () => {
    for (const name of ['TRACEFIX_CONFIG_DIR', 'XDG_CONFIG_HOME', 'APPDATA']) vi.stubEnv(name, '.');
    vi.stubEnv('HOME', '/home/ada');
    expect(configPath()).toBe(path.join('/home/ada', '.config', 'tracefix', 'config.toml'));
  });

  it.each([
    ['provider = "ollama"', /no known version.*version = 1/],
    ['version = 2\nnewThing = 1', /version 2.*Update/],
    ['version = 1\nmodel = sk-secret', /not valid TOML at line 2/],
    ['version = 1\nbase_url = "x"', /"base_url".*Did you mean baseUrl/],
    ['version = 1\napiKey = "sk-secret"', /Keys don't belong/],
    ['version = 1\nprovider = "sk-secret"', /provider.*one of none, ollama/],
    ['version = 1\ntemperature = "0,2"', /temperature.*from 0 to 2/],
    ['version = 1\nprice = { input = 1 }', /price\.output/],
    [Buffer.from([0, 1, 2, 0, 255, 0, 0]), /not a text file/],
  ])('explains %j without quoting a value', async (content, words) => {
    useConfig(content);
    const { code, message, nextStep } = await errorOf(readConfig());
    expect(code).toBe('config-file');
    expect(message).toContain(configPath());
    expect(`${message} ${nextStep}`).toMatch(words);
    expect(message + nextStep).not.toContain('sk-secret');
  });
});

it.each([
  ['--temperature', '3'],
  ['--temperature', ''],
  ['--effort', 'hard'],
  ['--context-tokens', '32'],
  ['--context-tokens', '32k'],
  ['--price', '0,5'],
  ['--expert-price', '1/2/3'],
  ['--max-model-calls', '1.5'],
  ['--max-tokens', '0'],
])('refuses %s %j', async (...args) => {
  await expect(optionsFrom(...args)).rejects.toMatchObject({ code: 'commander.invalidArgument' });
});

describe('keys', () => {
  const baseUrl = 'http://models.invalid';
  it.each<[ModelSettings, string | undefined, string?]>([
    [{ provider: 'anthropic' }, 'ANTHROPIC_API_KEY'],
    [{ provider: 'openai' }, 'OPENAI_API_KEY'],
    [{ provider: 'openai', baseUrl }, 'TRACEFIX_API_KEY'],
    [{ provider: 'azure', baseUrl }, 'AZURE_OPENAI_API_KEY'],
    [{ provider: 'compatible', baseUrl, expertModel: 'large' }, 'TRACEFIX_API_KEY', 'TRACEFIX_API_KEY'],
    [{ provider: 'compatible', baseUrl, expertBaseUrl: 'http://other.invalid' }, 'TRACEFIX_API_KEY', undefined],
    [{ provider: 'deepseek', expertProvider: 'gemini' }, 'DEEPSEEK_API_KEY', 'GEMINI_API_KEY'],
  ])('with %j, the model gets %s and the expert %s', (settings, modelKey, expertKey) => {
    for (const { keyVariable = 'TRACEFIX_API_KEY' } of Object.values(presets)) vi.stubEnv(keyVariable, keyVariable);
    const { model, expert, secrets } = connect(settings);
    expect([model?.endpoint.apiKey, expert?.endpoint.apiKey]).toEqual([modelKey, expertKey]);
    expect(secrets).toEqual([...new Set([modelKey, expertKey].filter(Boolean))]);
  });

  it('keeps the general key from a hosted service', async () => {
    vi.stubEnv('TRACEFIX_API_KEY', 'general');
    vi.stubEnv('OPENROUTER_API_KEY', '');
    expect((await errorOf(() => connect({ provider: 'openrouter' }))).nextStep).toContain('OPENROUTER_API_KEY');
  });

  it("gives the expert its own key, and names the expert's flags in its errors", async () => {
    const server = await scriptedModel([], { apiKey: 'for-the-expert', models: ['large'] });
    vi.stubEnv('TRACEFIX_EXPERT_API_KEY', 'for-the-expert');
    const { expert } = connect({ provider: 'compatible', baseUrl, expertBaseUrl: server.url, expertModel: 'larg' });
    const error = await errorOf(expert!.complete(request, never));
    expect(`${error.message} ${error.nextStep}`).toMatch(
      /^The expert model: .*It has large.*--expert-model.*expertModel/,
    );
  });
});

it.each([
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':9000', 'http://127.0.0.1:9000'],
  ['"gpu.invalid:9000"', 'http://gpu.invalid:9000'],
  ['[::]:9000', 'http://[::1]:9000'],
  ['https://gpu.invalid/ollama', 'https://gpu.invalid/ollama'],
])('reads OLLAMA_HOST=%s', (given, url) => {
  vi.stubEnv('OLLAMA_HOST', given);
  expect(ollamaHost()).toBe(url);
  expect(connect({ provider: 'ollama' }).model?.endpoint.url).toBe(url);
});

it.each([
  ['anthropic', 'wrkspc_01'],
  ['compatible', undefined],
] as const)('ANTHROPIC_WORKSPACE_ID reaches %s as %s', async (provider, sent) => {
  vi.stubEnv('ANTHROPIC_WORKSPACE_ID', 'wrkspc_01');
  vi.stubEnv('TRACEFIX_API_KEY', 'sk-test');
  const server = await scriptedModel(['A']);
  await connect({ provider, baseUrl: server.url }).model!.complete(request, never);
  expect(server.requests[0]!.headers['anthropic-workspace-id']).toBe(sent);
});
