--- `:checkhealth marktidy`.
local M = {}

local VERSION_MS = 10000

local function check_server()
  local problem = require("marktidy.connection").missing_server()
  local command = vim.lsp.config.marktidy.cmd
  if problem then
    return vim.health.error(problem)
  elseif type(command) ~= "table" then
    return vim.health.info("The server is started by a function of your configuration")
  end
  local finished =
    vim.system(vim.list_extend(vim.deepcopy(command), { "--version" })):wait(VERSION_MS)
  local path = vim.fn.exepath(command[1])
  if finished.code == 0 then
    vim.health.ok(("%s (%s)"):format(vim.trim(finished.stdout), path))
  else
    vim.health.error(path .. " does not run: " .. vim.trim(finished.stderr or ""))
  end
end

---@param client vim.lsp.Client
---@param buffer integer
local function report_flavor(client, buffer)
  local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  ---@diagnostic disable-next-line: param-type-mismatch
  local answer = client:request_sync("marktidy/flavor", params, VERSION_MS, buffer)
  if answer and answer.result then
    local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":~:.")
    vim.health.info(("%s is read as on %s"):format(name, answer.result.title))
  end
end

function M.check()
  vim.health.start("marktidy")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or newer is needed")
  end
  check_server()

  for _, client in ipairs(vim.lsp.get_clients({ name = "marktidy" })) do
    local buffers = vim.tbl_count(client.attached_buffers)
    vim.health.ok(
      ("Running for %d buffer(s) in %s"):format(buffers, client.root_dir or "no project")
    )
    for buffer in pairs(client.attached_buffers) do
      report_flavor(client, buffer)
    end
  end
  vim.health.info("The server's log is " .. vim.lsp.log.get_filename())

  local reader, problem = require("marktidy.clipboard").reader()
  if reader then
    vim.health.ok(
      (":Marktidy paste reads the %s clipboard with %s"):format(reader.system, reader.read[1])
    )
  else
    vim.health.warn(":Marktidy paste will not work: " .. problem)
  end
end

return M
