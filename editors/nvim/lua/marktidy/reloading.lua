--- Reads changed files into their buffers before the server plans edits to them.
---
--- Neovim does not reload a hidden buffer, and saving an edit to its old text would lose the new.
local M = {}

local MAY_EDIT_OTHER_PAGES = {
  ["textDocument/rename"] = true,
  ["workspace/executeCommand"] = true,
  ["workspace/willRenameFiles"] = true,
}

---@type table<integer, true>
local taken_over = {}

--- Reloads a buffer whose file changed, unless it has unsaved changes, which `:write` guards.
---@param buffer integer
---@return boolean is_level Whether the buffer now holds just what its file does.
function M.reload(buffer)
  local is_saved = vim.api.nvim_buf_is_loaded(buffer) and not vim.bo[buffer].modified
  if not is_saved or vim.fn.filereadable(vim.api.nvim_buf_get_name(buffer)) == 0 then
    return false
  end
  local reads = vim.go.autoread
  vim.go.autoread = true
  vim.cmd("silent checktime " .. buffer)
  vim.go.autoread = reads
  return true
end

---@param buffer integer
local function is_page(buffer)
  local extension = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":e"):lower()
  return vim.bo[buffer].filetype == "markdown"
    or vim.list_contains({ "md", "markdown", "mdx" }, extension)
end

--- Reloads before each request that may edit other files. No event comes before such a request.
---@param client vim.lsp.Client
function M.take_over(client)
  if taken_over[client.id] then
    return
  end
  taken_over[client.id] = true
  local request = client.request
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.request(self, method, params, handler, asker)
    if MAY_EDIT_OTHER_PAGES[method] then
      local current = vim.api.nvim_get_current_buf()
      for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
        -- A place in the request is one in the text that the user sees.
        local is_seen = buffer == current and (params.position or params.arguments)
        if is_page(buffer) and not is_seen then
          M.reload(buffer)
        end
      end
      -- Told of no buffer, Neovim first sends the latest changes to all of them.
      asker = asker ~= current and asker ~= 0 and asker or nil
    end
    return request(self, method, params, handler, asker)
  end
end

return M
