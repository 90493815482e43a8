import type { Grammar } from '../../../languages/syntax';

export type RiskKind = 'process' | 'network' | 'deletion';

/** For each kind, the full names of the calls that have it, with imports resolved and call brackets dropped. */
export type Catalogue = Readonly<Record<RiskKind, RegExp>>;

const python: Catalogue = {
  process:
    /^(subprocess\.(run|call|check_call|check_output|Popen|get(status)?output)|os\.(system|popen|exec[lv]\w*|spawn\w+|posix_spawnp?|fork\w*|startfile|kill(pg)?)|pty\.spawn|asyncio\.(subprocess\.)?create_subprocess_\w+|multiprocessing\.(Process|Pool)|concurrent\.futures\.ProcessPoolExecutor|(pexpect|sh|plumbum)\.\w+|webbrowser\.open\w*|pip\.(_internal\.)?main)$/,
  network:
    /^((requests|httpx)\.((Session|session|(Async)?Client)\.)?(get|post|put|patch|delete|head|options|request|stream|send)|urllib\.request\.(urlopen|urlretrieve|build_opener)|urllib3\.(request|PoolManager)|http\.client\.HTTPS?Connection|aiohttp\.(ClientSession|request)|socket\.(socket|create_connection|create_server|gethostbyname|getaddrinfo)|asyncio\.(open_connection|start_server)|(smtplib|ftplib|imaplib|poplib|telnetlib)\.[A-Z]\w+|xmlrpc\.client\.ServerProxy|http\.server\.\w*HTTPServer|websockets?\.(connect|create_connection)|paramiko\.SSHClient|boto3\.(client|resource))$/,
  deletion:
    /^(os\.(remove|unlink|rmdir|removedirs|truncate)|shutil\.rmtree|send2trash\.send2trash)$|(^|\.)(unlink|rmdir|rmtree)$/,
};

const javascript: Catalogue = {
  process:
    /^(child_process\.(exec|execFile|spawn|fork)(Sync)?|cluster\.fork|process\.kill|(execa|cross-spawn|zx)(\.\w+|\.\$)?|shelljs\.exec|Bun\.(spawn(Sync)?|\$)|Deno\.(run|Command))$/,
  network:
    /^(fetch|XMLHttpRequest|WebSocket|EventSource|navigator\.sendBeacon|https?\.(get|request|createServer)|http2\.connect|(net|tls)\.(connect|createConnection|createServer|Socket)|dgram\.createSocket|dns\.(promises\.)?(lookup|resolve\w*)|(axios|got|ky|superagent|needle|undici|node-fetch|ws)(\.create)?(\.(get|post|put|patch|delete|head|request|fetch|stream|WebSocket))?|Deno\.connect)$/,
  deletion:
    /^((fs|fs-extra|graceful-fs)\.(promises\.)?(unlink|rm|rmdir|remove|emptyDir|truncate)(Sync)?|(rimraf|del)(\.\w+)?|shelljs\.rm|Deno\.remove(Sync)?)$/,
};

const go: Catalogue = {
  process: /^(os\.exec\.Command(Context)?|os\.StartProcess|syscall\.(Exec|ForkExec|Kill))$/,
  network:
    /^(net\.http\.((DefaultClient\.)?(Get|Post|PostForm|Head|Do)|NewRequest\w*|ListenAndServe\w*)|net\.(Dial|Listen|Lookup)\w*|net\.smtp\.\w+|crypto\.tls\.Dial)$/,
  deletion: /^(os\.(Remove|RemoveAll|Truncate)|syscall\.(Unlink|Rmdir))$/,
};

const java: Catalogue = {
  process: /(^|\.)(ProcessBuilder|Runtime\.getRuntime\.exec)$/,
  network:
    /(^|\.)((Server|Datagram)?Socket|HttpClient\.(newHttpClient|newBuilder)|openConnection|openStream|SocketChannel\.open)$/,
  deletion:
    /(^|\.)(Files\.(delete|deleteIfExists)|File\.(delete|deleteOnExit)|toFile\.delete|FileUtils\.(delete\w*|forceDelete|cleanDirectory))$/,
};

const rust: Catalogue = {
  process: /^(std|tokio)\.process\.Command\.new$/,
  network:
    /^((std|tokio)\.net\.(TcpStream\.connect\w*|(TcpListener|UdpSocket)\.bind)|(reqwest|ureq)\.(blocking\.)?(get|post|Client\.new))$/,
  deletion: /^(std|tokio)\.fs\.remove_(file|dir|dir_all)$/,
};

export const catalogues: Partial<Record<Grammar, Catalogue>> = {
  python,
  javascript,
  typescript: javascript,
  tsx: javascript,
  go,
  java,
  rust,
};

const commandStart = /(?<=^|[;&|(`]|\b(?:then|do|else|sudo|xargs|exec|-exec)\s)[ \t]{0,40}[@-]?(?:\/\w+\/(?:bin\/)?)?/
  .source;
const command = (names: string): RegExp => new RegExp(`${commandStart}(?:${names})(?![\\w.=-])[^;&|\\n]*`, 'gim');

/** In a shell every line starts a process, so only those that hand over to other code are worth a question. */
export const shellCommands: Catalogue = {
  process: command(
    '(?:ba|z|da)?sh(?: -c|(?= *$))|eval|sudo|nohup|setsid|p?kill(?:all)?|docker|systemctl|crontab|Start-Process|(?:python3?|node|perl|ruby) -[ce]',
  ),
  network: command(
    'curl|wget|nc|ncat|ssh|scp|sftp|rsync|ftp|telnet|Invoke-(?:WebRequest|RestMethod)|git (?:clone|fetch|pull|push)|(?:python3? -m )?(?:npm|pnpm|yarn|pip3?|uv(?: pip)?|apt(?:-get)?|brew|cargo|gem) (?:install|add|i|ci|publish)',
  ),
  deletion: command(
    'rm|rmdir|unlink|shred|rimraf|del|rd|Remove-Item|git (?:clean|reset --hard)|find [^;&|\\n]{0,200} -delete',
  ),
};

/** For the languages that have no catalogue of their own. */
export const plainCalls: Catalogue = {
  process:
    /(?<![\w.>$])(system|popen|exec[lv]\w*|exec|fork|posix_spawnp?|CreateProcess\w?|shell_exec|passthru|proc_open|spawn|Process|ProcessBuilder)\s?\(.*|\b(Process\.(Start|spawn)|Open3\.\w+|IO\.popen|os\.execute|system ["']|%x[({]).*|(?<=^\s{0,40}|= )`[^`$]+`$/g,
  network:
    /(?<![\w.>$])(socket|getaddrinfo|curl_easy_perform|curl_exec|fsockopen|fetch)\s?\(.*|\b(Net::HTTP|TCPSocket|URI\.open|new (Http|Web|Tcp)Client|URLSession|file_get_contents\(["']https?:).*/g,
  deletion:
    /(?<![\w.>$:])(unlink|rmdir|remove|DeleteFile\w?)\s?\(.*|\b((File|Directory|Dir)\.([Dd]elete|unlink|rmdir)|FileUtils\.(rm|remove)\w*|(filesystem|fs)::remove\w*|removeItem\(at|os\.remove).*/g,
};
