--- Formats a buffer as it is written.
---
--- Neovim can ask for these edits itself. But it skips a server that is still starting, and after
--- `:saveas` it asks about the old file and applies the answer to the new one.
local actions = require("marktidy.actions")
local connection = require("marktidy.connection")
local places = require("marktidy.places")

local M = {}

local SAVE_MS = 5000

---@param client vim.lsp.Client
function M.take_over(client)
  local sync = client.server_capabilities.textDocumentSync
  if type(sync) == "table" then
    sync.willSaveWaitUntil = false
  end
end

--- Formats the current buffer. For `BufWritePre`, when that is the buffer being written.
function M.format()
  local buffer = vim.api.nvim_get_current_buf()
  local client = connection.ready(buffer)
  if not client then
    return
  end
  local _, outcome = connection.ask_and_wait(client, "marktidy/format", {
    textDocument = { uri = vim.uri_from_bufnr(buffer) },
    reason = vim.lsp.protocol.TextDocumentSaveReason.Manual,
    cursors = { places.typing_position(client) },
  }, SAVE_MS)
  actions.apply(client, outcome, buffer)
end

return M
