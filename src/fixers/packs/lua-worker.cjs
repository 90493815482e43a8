// Runs a pack's Lua. It is a worker so that the host can end it, whatever the script does.
'use strict';
const { parentPort, workerData } = require('node:worker_threads');
const { LuaFactory } = require('wasmoon');

// The script sees only what `env` lists. Its tables stay in Lua, and leave it as flat lists of text.
const prelude = `
function string.strip(text) return text:find("^%s*$") and "" or text:match("^%s*(.*%S)") end
local env = { print = function() end, os = { time = os.time, date = os.date, clock = os.clock } }
for name in ([[assert error getmetatable ipairs next pairs pcall rawequal rawget rawlen rawset select setmetatable
    tonumber tostring type xpcall coroutine math string table utf8 _VERSION]]):gmatch("%S+") do
  env[name] = _G[name]
end
env._G = env
local context = {}

local function flatten(from, into)
  for key, value in pairs(from) do
    if type(value) == "table" then
      local items = {}
      for index, item in ipairs(value) do items[index] = tostring(item) end
      value = table.concat(items, "\\n")
    end
    if type(key) == "string" then into[key] = (tostring(value):gsub("%z", "")) end
  end
  return into
end

local function start(source, inputs)
  for key, value in pairs(inputs) do context[key] = value end
  local chunk, problem = load(source, "@main.lua", "t", env)
  if not chunk then error(problem, 0) end
  chunk()
  local functions = {}
  for key, value in pairs(env) do
    if type(value) == "function" and type(key) == "string" then functions[key] = "function" end
  end
  return { values = functions }
end

local function step(stage)
  local output = { [stage.name] = stage.content }
  if stage.processor then output = env[stage.processor]({ content = stage.content }, context) or {} end
  if type(output) ~= "table" then error(stage.processor .. " must return a table", 0) end
  local next_stage = stage.selector and env[stage.selector](output, context) or nil
  if next_stage and type(next_stage) ~= "string" then error(stage.selector .. " must return a name or nil", 0) end
  return { values = flatten(output, flatten(context, {})), next = next_stage }
end

return function(request)
  local ok, reply = pcall(request.source and start or step, request.source or request, request.inputs)
  return ok and reply or { error = tostring(reply) }
end
`;

/** @type {{ wasm: string, memoryBytes: number }} */
const { wasm, memoryBytes } = workerData;

void (async () => {
  const options = { enableProxy: false, injectObjects: false, traceAllocations: true };
  const lua = await new LuaFactory(wasm).createEngine(options);
  /** @type {(request: unknown) => unknown} */
  const handle = await lua.doString(prelude);
  lua.global.setMemoryMax(memoryBytes);
  parentPort?.on('message', (request) => parentPort?.postMessage(handle(request)));
  parentPort?.postMessage({ values: {} });
})();
