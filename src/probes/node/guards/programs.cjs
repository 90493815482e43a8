// Decides whether a command stays under the guards: Python, Node, and shell text that starts nothing else with effects.
// Tracefix asks about the command itself, Node about its children, and Python through check-program.cjs.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { splitCmdText } = require('./cmd-text.cjs');
const { Policy, resolveLinks } = require('./policy.cjs');
const { nameOwnFolder, splitShellText, unknown } = require('./shell-text.cjs');

/** @typedef {import('./policy.cjs').Access} Access */
/** @typedef {string[] | { line: string, shell?: string }} Started */

/** @type {(text: string) => RegExp} */
const anyOf = (text) => new RegExp(`^(${text.trim().split(/\s+/).join('|')})$`, 'i');

const shells = anyOf('sh bash dash zsh ksh cmd pwsh powershell');
const keywords = anyOf(String.raw`if then else elif fi while until do done ! \{ \} time exec command call`);
/** Shell builtins, programs that only read, and compilers that write only where they are told to. */
const harmless = anyOf(String.raw`
  : \[\[? test true false for echo printf read set unset shift exit return wait local type hash ulimit umask
  rem ver cls goto setlocal endlocal title pause chcp
  cat head tail grep egrep fgrep rg wc cut tr diff cmp ls dir stat file du df pwd which where whoami id hostname uname
  arch nproc lscpu sw_vers getconf locale date sleep seq yes expr ps pgrep tasklist printenv basename dirname realpath
  readlink tput stty clear jq findstr md5sum sha\d+sum base64 ldd esbuild swc tsgo ruff biome oxlint`);
/** These only read, unless their arguments say otherwise. */
const mostlyHarmless = {
  git: /^(?!(-C \S+ |-c \S+ |--[\w-]+(=\S+)? )*(--version|version|rev-\w+|status|log|show[\w-]*|diff[\w-]*|describe|ls-files|ls-tree|cat-file|blame|check-ignore|merge-base|config --get\S*|branch --show-current)( |$))/,
  sort: /(^| )(-\w*o|--output)/,
  sed: /(^| )(-\w*i|--in-place)|\bw /,
  find: /-(delete|exec|ok|fprint)/,
  ldconfig: /^(?!-p$)/,
};
const fileTools = anyOf('rm rmdir mkdir md touch mv cp tee chmod truncate del erase rd copy move');
/** Each runs the command that follows its own words. */
const wrappers = /^(env|nice|nohup|timeout|stdbuf|(uv|poetry|pipenv|pdm) run)( |$)/;
/** On Windows, and under version managers, these are started through launchers that cannot be read. */
const nodeTools = anyOf('node nodejs npm npx pnpm yarn corepack');
const launcherFolder =
  /[\\/](node_modules[\\/]\.bin[\\/][^\\/]+\.(cmd|ps1)|Scripts[\\/][^\\/]+\.exe|\.?pyenv[\w-]*[\\/]shims[\\/][^\\/]+)$/i;
const python = /^(python[\d.]*w?|pypy[\d.]*|py)$/i;

/** @type {(file: string) => string} */
const nameOf = (file) => path.win32.basename(file).replace(/\.(exe|cmd|bat|com)$/i, '');

/** @type {(file: string) => string} */
function startOf(file) {
  const descriptor = fs.openSync(file, 'r');
  const buffer = Buffer.alloc(64 * 1024);
  // npm replaces this function with one that reads nothing unless it is given every argument.
  const size = fs.readSync(descriptor, buffer, 0, buffer.length, 0);
  fs.closeSync(descriptor);
  return buffer.toString('utf8', 0, size);
}

class Checker {
  /** @type {Access[]} */
  refusals = [];
  depth = 0;
  /** @type {string[]} The folders to which `popd` and the end of a subshell go back. */
  leftFolders = [];

  /**
   * @param {string} cwd
   * @param {NodeJS.ProcessEnv} env
   */
  constructor(cwd, env) {
    this.cwd = cwd;
    // Windows ignores the case of their names.
    const pairs = Object.entries(env).map(([name, value]) => [path.sep === '\\' ? name.toUpperCase() : name, value]);
    /** @type {NodeJS.ProcessEnv} */
    this.env = Object.fromEntries(pairs);
    this.policy = new Policy(env);
  }

  /** @param {string} name */
  refuse(name) {
    if (!this.policy.programs.includes(name)) this.refusals.push({ kind: 'program', target: name });
  }

  /**
   * Unlike `path.resolve`, this lets no `..` cancel a part that is unknown.
   * @param {string} word
   */
  resolve(word) {
    const isUnknown = word.includes(unknown) || (this.cwd.includes(unknown) && !path.isAbsolute(word));
    return isUnknown ? unknown : path.resolve(this.cwd, word);
  }

  /**
   * @param {string} program
   * @param {string} [folder]
   */
  changeFolder(program, folder = '-') {
    if (program === 'pushd' || program === '(') this.leftFolders.push(this.cwd);
    if (program === 'popd' || program === ')') this.cwd = this.leftFolders.pop() ?? unknown;
    else if (program !== '(') this.cwd = folder === '-' ? unknown : this.resolve(folder);
    this.env.PWD = this.cwd;
  }

  /**
   * @param {string} text
   * @param {string} shell Refused in place of what cannot be read.
   */
  shellText(text, shell) {
    if (this.policy.programs.includes(shell)) return;
    if (++this.depth > 20 || /(^|[\s;])case\s.*\sin\b|\w\s*\(\)\s*\{/.test(text)) return this.refuse(shell);
    const { cwd } = this;
    const commands =
      shell === 'cmd'
        ? splitCmdText(text, this.env)
        : splitShellText(text, /^(pwsh|powershell)$/.test(shell), this.env);
    for (const { words, written } of commands) {
      for (const file of written) this.write(file, shell);
      this.words(words, shell);
    }
    this.changeFolder('cd', cwd);
  }

  /**
   * @param {string} word
   * @param {string} writer Refused when the file cannot be known.
   */
  write(word, writer) {
    const file = this.resolve(word);
    // A pattern may match a link that leads out of the copy.
    if (file.includes(unknown) || /[*?[{].*[\\/]/.test(word)) return this.refuse(writer);
    const target = this.policy.refusedWrite(file, !/^(rm|mv)$/.test(writer) || /[\\/]$/.test(word));
    if (target) this.refusals.push({ kind: 'file', target });
  }

  /**
   * @param {string[]} all
   * @param {string} shell
   */
  words(all, shell) {
    const words = [...all];
    while (words[0] !== undefined && (keywords.test(words[0]) || /^\w+=|^export$/.test(words[0]))) {
      const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(words.shift() ?? '') ?? [];
      // Without these the guards would not load.
      if (/^(PYTHONPATH|NODE_OPTIONS)$/.test(name ?? '') && !value.includes('probes')) this.refuse(shell);
      if (name) this.env[name] = value;
    }
    const [program, ...args] = words;
    if (program === undefined || program === '-v') return;
    if (program.includes(unknown)) return this.refuse(shell);
    if (/^(cd|pushd|popd|[()])$/.test(program)) this.changeFolder(program, args.at(-1));
    else if (program === '.' || program === 'source') this.script(args[0] ?? '', shell, true);
    else this.program(program, args, shell);
  }

  /**
   * @param {string} program
   * @param {string[]} args
   * @param {string} shell
   */
  program(program, args, shell) {
    const name = nameOf(program);
    const wrapper = wrappers.exec([name, ...args].join(' '))?.[1];
    const writing = Object.entries(mostlyHarmless).find(([known]) => known === name)?.[1];
    if (this.policy.programs.includes(name) || harmless.test(name) || writing?.test(args.join(' ')) === false) return;
    if (python.test(name)) this.python(name, args);
    else if (shells.test(name)) this.shell(name.toLowerCase(), args);
    else if (wrapper) this.wrapped(name, args.slice(wrapper.split(' ').length - 1), shell);
    else if (fileTools.test(name)) this.fileTool(name.toLowerCase(), args, shell);
    else if (!nodeTools.test(name) && program !== process.execPath) this.file(program, args);
  }

  /**
   * @param {string} name
   * @param {string[]} args
   * @param {string} shell
   */
  fileTool(name, args, shell) {
    // It would follow the copy's junctions into the user's packages.
    if (/^(del|erase)$/.test(name) && args.some((word) => /^\/s$/i.test(word))) return this.refuse(name);
    const option = shell === 'cmd' ? /^(-|\/-?\w$)/ : /^-/;
    const files = args.filter((word) => !option.test(word)).slice(name === 'chmod' ? 1 : 0);
    const isPlainCopy = /^(cp|copy)$/.test(name) && !args.some((word) => /^-\w*[tls]|^--(target|link)/.test(word));
    for (const file of isPlainCopy ? files.slice(-1) : files) this.write(file, name);
  }

  /**
   * @param {string} name
   * @param {string[]} args
   */
  python(name, args) {
    const end = args.findIndex(
      (word, at) => (!word.startsWith('-') && !/^-[WX]$/.test(args[at - 1] ?? '')) || /^-\w*[cm]$/.test(word),
    );
    // These options keep it from loading the guards.
    if (args.slice(0, end < 0 ? undefined : end + 1).some((word) => /^-[bBdOqsuvP]*[IES]/.test(word)))
      this.refuse(name);
  }

  /**
   * @param {string} name
   * @param {string[]} args
   * @param {string} shell
   */
  wrapped(name, args, shell) {
    const start = args.findIndex((word) => !/^(-|[\d.]+[smh]?$)/.test(word));
    const options = args.slice(0, start < 0 ? undefined : start);
    if (name === 'env' && options.some((word) => /^-(i|u|$)|^--(ignore|unset)/.test(word))) this.refuse(name);
    else if (start >= 0) this.words(args.slice(start), shell);
  }

  /**
   * @param {string} name
   * @param {string[]} args
   */
  shell(name, args) {
    const at = args.findIndex((word) => /^(-[a-z]*c|\/c|-command)$/i.test(word));
    const script = args.find((word, index) => !/^[-+]/.test(word) && !/^[-+]\w*o$/.test(args[index - 1] ?? ''));
    const line =
      name === 'cmd'
        ? args
            .slice(at + 1)
            .join(' ')
            .replace(/^"(.*)"$/s, '$1')
        : args[at + 1];
    if (at >= 0) this.shellText(line ?? '', name);
    else if (script) this.script(script, name);
    else this.refuse(name);
  }

  /**
   * @param {string} given
   * @param {string} shell
   */
  script(given, shell, isSourced = false) {
    const file = this.resolve(given);
    if (file.includes(unknown)) this.refuse(shell);
    // An environment's own script only sets variables.
    else if (/[\\/]activate(\.\w+)?$/i.test(file)) this.env.PATH = path.dirname(file) + path.delimiter + this.env.PATH;
    else if (fs.existsSync(file)) {
      const text = startOf(file).replace(/%~dp0/gi, () => path.dirname(file) + path.sep);
      const variable = `TRACEFIX_FOLDER_${this.depth}`;
      this.env[variable] = path.dirname(file);
      this.shellText(nameOwnFolder(text, variable, isSourced), shell);
    }
  }

  /**
   * Any other program is held only if it is a script of one of those. One that is missing fails by itself.
   * @param {string} program
   * @param {string[]} args
   */
  file(program, args) {
    const searchPath = this.env.PATH ?? '/usr/bin:/bin';
    const folders = /[\\/]/.test(program)
      ? ['']
      : [...(path.sep === '\\' ? [''] : []), ...searchPath.split(path.delimiter)];
    const endings = path.sep === '\\' ? ['.exe', '.cmd', '.bat', '.com', ''] : [''];
    const file = folders
      .flatMap((folder) =>
        endings.map((ending) =>
          this.resolve(path.isAbsolute(program) ? program + ending : path.join(folder, program + ending)),
        ),
      )
      .find((each) => !each.includes(unknown) && fs.statSync(each, { throwIfNoEntry: false })?.isFile());
    // An earlier command of the same text may be about to make it, or a shell may have it built in.
    if (!file) return this.depth > 0 && !/^(pytest|python)/.test(program) ? this.refuse(nameOf(program)) : undefined;
    if (launcherFolder.test(file) || this.policy.paths.includes(resolveLinks(file))) return;
    if (/\.(bat|cmd)$/i.test(file)) return this.script(file, 'cmd');
    const text = startOf(file);
    const interpreter = /^#! *(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
    // pip writes this where the path of its Python is long or has a space, and pnpm and Yarn write the other.
    if (/^#!\/bin\/sh\n('''exec' |basedir=)/.test(text)) return;
    const before = this.refusals.length;
    if (interpreter.length > 0 && ++this.depth <= 20) this.words([...interpreter, file, ...args], 'sh');
    else this.refuse(nameOf(program));
    // An installed tool is known by its own name, not by what its script starts.
    if (this.refusals.length > before && !/[\\/]/.test(program))
      this.refusals.splice(before, Infinity, { kind: 'program', target: nameOf(program) });
  }
}

/**
 * @param {Started} command
 * @param {string} cwd
 * @param {NodeJS.ProcessEnv} env With the policy in it.
 * @returns {Access[]} What it needs permission for.
 */
function findRefusals(command, cwd, env) {
  const checker = new Checker(cwd, env);
  const shell = nameOf((!Array.isArray(command) && command.shell) || (path.sep === '\\' ? 'cmd' : 'sh')).toLowerCase();
  try {
    if (Array.isArray(command)) checker.program(command[0] ?? '', command.slice(1), shell);
    else checker.shellText(command.line, shell);
  } catch {
    checker.refuse(Array.isArray(command) ? nameOf(command[0] ?? '') : shell);
  }
  return checker.refusals;
}

module.exports = { findRefusals };
