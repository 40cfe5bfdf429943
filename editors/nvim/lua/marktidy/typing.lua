--- Aligns a table as `|` is typed. Neovim 0.11 has no on-type formatting of its own.
local connection = require("marktidy.connection")
local places = require("marktidy.places")

local M = {}

local group = vim.api.nvim_create_augroup("marktidy.typing", {})

---@param buffer integer
local function align(buffer)
  local client = connection.attached(buffer)
  local still_typing = buffer == vim.api.nvim_get_current_buf() and vim.fn.mode() == "i"
  local byte = vim.api.nvim_win_get_cursor(0)[2]
  if not (client and still_typing and vim.api.nvim_get_current_line():sub(byte, byte) == "|") then
    return
  end
  local params = vim.lsp.util.make_formatting_params() --[[@as table]]
  params.position, params.ch = places.cursor(client), "|"
  local tick = vim.b.changedtick
  -- The user asked for nothing, so a refusal or an overtaken answer passes in silence.
  client:request("textDocument/onTypeFormatting", params, function(_, edits)
    local is_fresh = vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].changedtick == tick
    if edits and is_fresh and not connection.is_waiting then
      vim.lsp.util.apply_text_edits(edits, buffer, client.offset_encoding)
    end
  end, buffer)
end

---@param buffer integer
function M.watch(buffer)
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  if vim.uri_from_bufnr(buffer) == connection.UNNAMED then
    return
  end
  vim.api.nvim_create_autocmd("InsertCharPre", {
    group = group,
    buffer = buffer,
    callback = function()
      if vim.v.char == "|" and require("marktidy").options.align_on_type then
        vim.schedule(function()
          align(buffer)
        end)
      end
    end,
  })
end

return M
