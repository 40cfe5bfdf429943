--- Finds the server for a buffer, and asks it things.
local M = {}

--- The one address that Neovim gives to all buffers without a name.
M.UNNAMED = "file://"

local START_MS = 10000
local ANSWER_MS = 30000

---@param message string
---@param level? integer
function M.tell(message, level)
  vim.notify("marktidy: " .. message, level or vim.log.levels.WARN)
end

--- What to do about a server that cannot be started, or nil where it can.
---@return string?
function M.missing_server()
  local command = vim.lsp.config.marktidy.cmd
  if type(command) == "table" and vim.fn.executable(command[1]) == 0 then
    return command[1] .. " was not found. To install it, see :help marktidy-server"
  end
end

---@param buffer integer
---@return vim.lsp.Client?
function M.attached(buffer)
  return vim.lsp.get_clients({ name = "marktidy", bufnr = buffer })[1]
end

---@param buffer integer
---@return vim.lsp.Client?
local function attached_or_starting(buffer)
  return vim.lsp.get_clients({ name = "marktidy", bufnr = buffer, _uninitialized = true })[1]
end

---@param buffer integer
function M.start(buffer)
  if not (attached_or_starting(buffer) or M.missing_server()) then
    local config = vim.deepcopy(vim.lsp.config.marktidy)
    if type(config.root_dir) ~= "string" then
      config.root_dir = vim.fs.root(buffer, config.root_markers)
    end
    vim.lsp.start(config, { bufnr = buffer })
  end
end

--- Makes sure that the server knows the buffer by its present address.
---
--- The server knows a text by its address. Neovim does not tell it when a buffer is renamed, and
--- lets unnamed buffers overwrite each other there.
---@param client vim.lsp.Client
---@param buffer integer
local function reopen_if_misaddressed(client, buffer)
  local uri, opened_as = vim.uri_from_bufnr(buffer), vim.b[buffer].marktidy_uri
  if uri == opened_as and uri ~= M.UNNAMED then
    return
  end
  for other in pairs(client.attached_buffers) do
    if vim.uri_from_bufnr(other) == uri then
      vim.lsp.buf_detach_client(other, client.id)
    end
  end
  if opened_as and opened_as ~= uri then
    client:notify("textDocument/didClose", { textDocument = { uri = opened_as } })
  end
  vim.lsp.buf_attach_client(buffer, client.id)
end

--- The buffer's client, once a server that is still starting has started.
---@param buffer integer
---@return vim.lsp.Client?
function M.ready(buffer)
  if attached_or_starting(buffer) and not M.attached(buffer) then
    vim.wait(START_MS, function()
      return M.attached(buffer) ~= nil or not attached_or_starting(buffer)
    end, 5)
  end
  local client = M.attached(buffer)
  if client then
    reopen_if_misaddressed(client, buffer)
  end
  return client
end

--- The current buffer's server, started if need be. Where there is none, tells the user why.
---@return vim.lsp.Client?
function M.client()
  local buffer = vim.api.nvim_get_current_buf()
  local filetypes = vim.lsp.config.marktidy.filetypes
  if not filetypes or vim.list_contains(filetypes, vim.bo.filetype) then
    M.start(buffer)
  elseif not attached_or_starting(buffer) then
    return M.tell("this is not a Markdown buffer")
  end
  return M.ready(buffer)
    or M.tell(M.missing_server() or "the server did not start; see :checkhealth marktidy")
end

--- Sends a request about the current buffer. `on_result` runs only while the text is the same.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any, buffer: integer)
---@param on_done? fun() Runs first, whatever the answer.
---@return integer? id
function M.ask(client, method, params, on_result, on_done)
  local buffer, tick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  ---@diagnostic disable-next-line: param-type-mismatch
  local _, id = client:request(method, params, function(failure, result)
    if on_done then
      on_done()
    end
    if failure then
      M.tell(failure.message)
    elseif not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      M.tell("the text changed meanwhile, and was left as it is")
    else
      on_result(result, buffer)
    end
  end, buffer)
  return id
end

--- Like `ask`, but waits, so that the next key, macro step or `:write` finds the work done.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param timeout? integer In milliseconds.
---@return boolean answered False where the user has been told of a refusal.
---@return any result
function M.ask_and_wait(client, method, params, timeout)
  local done, answered, answer = false, false, nil
  local id = M.ask(client, method, params, function(result)
    answered, answer = true, result
  end, function()
    done = true
  end)
  vim.wait(timeout or ANSWER_MS, function()
    return done or client:is_stopped()
  end, 1)
  if not done then
    if id then
      client:cancel_request(id)
    end
    M.tell("the server did not answer")
  end
  return answered, answer
end

return M
