// Matched against paths with forward slashes.
const libraryPatterns = [
  // Code with no file: <string>, <frozen runpy>, <node_internals>/…, [eval].
  /^<|^\[(?:eval|stdin|internal)|^(?:evalmachine\.<anonymous>|REPL\d*|native|undefined|-e)$/,
  // Python
  /(?:^|\/)(?:site-packages|dist-packages|__pypackages__)\//,
  /(?:^|\/)lib(?:64)?\/(?:python|pypy)\d[\d.]{0,8}t?(?:\/|\.zip)/,
  /\/(?:[Pp]ython(?:\d|Software)[^/]{0,80}|Python|(?:[Aa]na|[Mm]ini)conda\d?|miniforge\d?|envs\/[^/]{1,80}|cpython-[^/]{1,80}|x64)\/[Ll]ib\//,
  /\/(?:debugpy|_pydevd_bundle|_pydev_bundle|pydev)\/|\/\.vscode(?:-server)?\/extensions\//,
  /(?:^|\/)(?:\.?venv|\.?env|\.tox\/[^/]{1,80}|\.local)\/(?:bin|Scripts)\/|\.exe\/__main__\.py$/,
  /^\/usr\/(?:local\/)?(?:lib|lib64|include|bin|share)\/|^\/var\/runtime\//,
  /\/bin\/(?:pytest|flask|uvicorn|gunicorn|celery|django-admin|ipython3?|pip3?|rspec|rake|bundle)$/,
  /^(?:pandas|numpy|scipy|sklearn|pyarrow|uvloop|asyncpg|src\/lxml)\/.*\.(?:pyx|pxi|pxd)$/,
  // JavaScript
  /(?:^|\/)node_modules\/|^(?:node|bun|ext|wasm|chrome-extension|moz-extension):|^internal\/.*\.js$/,
  /\/\.yarn\/(?:cache|berry|__virtual__|unplugged)\/|\/\.pnp\.c?js$|^webpack\/(?:bootstrap|runtime)/,
  // A browser shows a script by its address, or by its last name alone. Vite marks a dependency with `?v=`.
  /^(?:https?:\/\/.*\/)?(?:jquery(?:[.-](?:ui|slim|min|\d+))*|react-dom[\w.-]*|react-(?:router|redux|refresh|jsx)[\w.-]*|(?:runtime-(?:core|dom)|reactivity|vue|vue-router)\.(?:esm|runtime|global)[\w.-]*|zone(?:-evergreen)?)\.m?js(?:\?|$)/,
  /^(?:https?:\/\/.*\/)?(?:react|scheduler|vue|angular|bootstrap|lodash|axios|d3|three|moment|popper)(?:\.(?:development|production|bundle|module|min))+\.js(?:\?|$)/,
  /^[^/]{1,200}\.js\?v=[\da-f]{8}$|^VM\d+$|^https?:\/\/(?:cdn\.jsdelivr\.net|cdnjs\.cloudflare\.com|unpkg\.com|esm\.sh|code\.jquery\.com|ajax\.googleapis\.com)\//,
  // Go
  /\/pkg\/mod\/|^_testmain\.go$|^(?:\/usr\/local\/go|[A-Z]:\/(?:Program Files\/)?Go|\$GOROOT)\/src\//,
  // Rust
  /^\/rustc\/|^\/rust\/deps\/|\/\.?cargo\/(?:registry|git)\/|\/\.?rustup\/toolchains\/|^library\/(?:core|std|alloc)\//,
  // C, C++ and Swift
  /(?:^|\/)(?:sysdeps|csu|nptl|libsanitizer|compiler-rt|sanitizer_common)\/|\/include\/c\+\+\//,
  /\.sdk\/usr\/include\/|\/Microsoft Visual Studio\/|^(?:Swift|_Concurrency|Foundation)\/\w+\.swift$|\.build\/checkouts\//,
  // Ruby, PHP and .NET
  /\/gems\/|\/lib\/ruby\/|(?:^|\/)vendor\/.*\.(?:php|go|rb|rs)$|^phar:|^(?:Command line|Standard input) code$|^\/_\/src\/|\/\.nuget\//,
];
const libraryPath = new RegExp(libraryPatterns.map((pattern) => pattern.source).join('|'));

/** Whether a printed path belongs to a runtime or a dependency, or names no file at all. */
export function isLibraryPath(file: string): boolean {
  return libraryPath.test(file.includes('\\') ? file.replaceAll('\\', '/') : file);
}
