import { builtinModules } from 'node:module';
import { runtimeModule } from '../../known/javascript';
import { keysListing, type NameTable } from '../../spelling/vocabulary';

/** The exports of Node's modules that are usually imported one by one. */
const usualNames: NameTable = {
  assert: 'deepStrictEqual notStrictEqual strictEqual',
  async_hooks: 'AsyncLocalStorage',
  child_process: 'exec execFile execFileSync execSync fork spawn spawnSync',
  crypto: 'createHash createHmac pbkdf2Sync randomBytes randomInt randomUUID scryptSync timingSafeEqual',
  events: 'EventEmitter',
  fs: `appendFileSync copyFileSync createReadStream createWriteStream existsSync mkdirSync mkdtempSync readFileSync readdirSync
    renameSync rmSync statSync unlinkSync writeFileSync`,
  'fs/promises': 'appendFile copyFile mkdir mkdtemp readFile readdir rm stat unlink writeFile',
  http: 'createServer',
  module: 'createRequire',
  os: 'EOL cpus homedir hostname tmpdir',
  path: 'basename dirname extname isAbsolute join relative resolve sep',
  readline: 'createInterface',
  stream: 'Duplex PassThrough Readable Transform Writable',
  url: 'fileURLToPath pathToFileURL',
  util: 'inspect isDeepStrictEqual parseArgs promisify',
  worker_threads: 'isMainThread parentPort workerData',
  zlib: 'createGunzip createGzip deflateSync gunzipSync gzipSync inflateSync',
};

/** Packages, by the name that their default export is usually given. */
export const packageAliases: ReadonlyMap<string, string> = new Map(
  Object.entries({ _: 'lodash', R: 'ramda', React: 'react', YAML: 'yaml', jwt: 'jsonwebtoken', Joi: 'joi' }),
);

const moduleAliases = new Map(
  Object.entries({ childProcess: 'child_process', cp: 'child_process', fsp: 'fs/promises', fsPromises: 'fs/promises' }),
);

export function usualModuleOf(name: string): string | undefined {
  return keysListing(usualNames, name)[0];
}

/** The built-in module that a variable of this name usually holds. */
export function builtInNamed(name: string): string | undefined {
  const isModuleName = builtinModules.includes(name) && !/^(?:module|constants|domain|sys|process|console)$/.test(name);
  return isModuleName ? name : moduleAliases.get(name);
}

/** Whether a built-in module has every one of the names. Undefined for one that Tracefix does not load to look. */
export function builtInHas(module: string, wanted: readonly string[]): boolean | undefined {
  const value = runtimeModule(module);
  return value === undefined ? undefined : wanted.every((name) => name === 'default' || name in Object(value));
}

const hooks = 'afterEach beforeEach describe it test';
/** The names that well-known libraries supply. */
export const libraryNames: NameTable = {
  '@jest/globals': `${hooks} afterAll beforeAll expect jest`,
  'node:test': `${hooks} after before mock`,
  chai: 'assert expect',
  express: 'Router',
  react: 'Fragment createContext useCallback useContext useEffect useMemo useReducer useRef useState',
  vitest: `${hooks} afterAll beforeAll expect vi`,
};
