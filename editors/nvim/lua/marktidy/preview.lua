--- Opens the preview, and from then on tells the server where the cursor is, and in which buffer.
local actions = require("marktidy.actions")
local connection = require("marktidy.connection")

local M = {}

--- The servers that have opened a preview, by client id.
---@type table<integer, true>
local previewing = {}

local function report_cursor()
  local client = connection.attached(vim.api.nvim_get_current_buf())
  -- A hover window is Markdown too.
  if client and previewing[client.id] and vim.bo.buftype == "" then
    ---@diagnostic disable-next-line: param-type-mismatch
    client:notify("marktidy/cursor", {
      textDocument = { uri = vim.uri_from_bufnr(0) },
      position = require("marktidy.places").cursor(client),
      hasFocus = true,
    })
  end
end

--- Reports the current buffer once the command is over, since `:wall` passes through others.
local report_buffer = vim.schedule_wrap(function()
  local buffer = vim.api.nvim_get_current_buf()
  -- `ready` tells the server of a new name.
  if connection.attached(buffer) and connection.ready(buffer) then
    report_cursor()
  end
end)

--- Neovim's own handler waits two seconds for the system's opener, and then kills it. Where that
--- starts the browser, it lasts as long as the browser does. If none comes, the server says so.
---@type lsp.Handler
local function show_document(failure, params, context)
  if not params.external then
    return vim.lsp.handlers["window/showDocument"](failure, params, context)
  end
  return { success = vim.ui.open(params.uri) ~= nil }
end

function M.open()
  local client = connection.client()
  if not client then
    return
  end
  client.handlers["window/showDocument"] = show_document
  local buffer = vim.api.nvim_get_current_buf()
  -- Not `actions.run`: the user may well type on while the browser opens.
  client:request(
    "workspace/executeCommand",
    actions.params(client, "preview"),
    function(failure, outcome)
      if failure then
        return connection.tell(failure.message)
      end
      actions.apply(client, { message = outcome and outcome.message }, buffer)
      report_cursor()
    end,
    buffer
  )
  previewing[client.id] = true
  local group = vim.api.nvim_create_augroup("marktidy.preview", {})
  vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI" }, {
    group = group,
    callback = report_cursor,
  })
  vim.api.nvim_create_autocmd({ "BufEnter", "BufFilePost" }, {
    group = group,
    callback = report_buffer,
  })
  -- Not `report_buffer`, which attaches a buffer without a name anew, and so would never end.
  vim.api.nvim_create_autocmd("LspAttach", {
    group = group,
    callback = vim.schedule_wrap(report_cursor),
  })
end

return M
