--- Keeps the server's edits to other files from landing in text that they were not made for.
---
--- Neovim does not reload a hidden buffer, and saving an edit to its old text would lose the new.
--- And the server reads a file such as `mkdocs.yml` from disk, though its buffer may have changed.
local connection = require("marktidy.connection")
local quickfix = require("marktidy.quickfix")

local M = {}

local FILE_MANAGERS_MOVE = "workspace/willRenameFiles"
local MAY_EDIT_OTHER_FILES = {
  ["codeAction/resolve"] = true,
  ["textDocument/rename"] = true,
  ["workspace/executeCommand"] = true,
  [FILE_MANAGERS_MOVE] = true,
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

--- Drops and lists the changes that were made from a file on disk whose buffer is modified.
---@param edit lsp.WorkspaceEdit?
function M.leave_out_unsaved(edit)
  local modified, places = {}, {}
  for _, info in ipairs(vim.fn.getbufinfo({ bufmodified = 1 })) do
    modified[vim.fs.normalize(info.name)] = true
  end
  local changes = edit and edit.documentChanges or {}
  for index = #changes, 1, -1 do
    local document = changes[index].textDocument
    local is_from_disk = document and type(document.version) ~= "number"
    if is_from_disk and modified[vim.fs.normalize(vim.uri_to_fname(document.uri))] then
      local line = table.remove(changes, index).edits[1].range.start.line
      local reason = "has unsaved changes, so it was not mended"
      table.insert(places, { uri = document.uri, line = line, reason = reason })
    end
  end
  quickfix.list_unmended(places)
end

--- Says how many files an edit changes out of the user's sight. A move saves them itself.
---@param edit lsp.WorkspaceEdit?
local function announce(edit)
  local count = 0
  for _, change in ipairs(edit and edit.documentChanges or {}) do
    if change.kind == "rename" then
      return
    elseif change.textDocument and change.textDocument.uri ~= vim.uri_from_bufnr(0) then
      count = count + 1
    end
  end
  if count > 0 then
    local files = count == 1 and "1 other file" or count .. " other files"
    connection.tell("changed " .. files .. "; save with :wall", vim.log.levels.INFO)
  end
end

---@param method string
---@param handler lsp.Handler
---@return lsp.Handler
local function guarded(method, handler)
  return function(failure, result, context)
    -- A code action, a command's outcome, or the edit itself.
    local edit = result and (result.edit or result.elsewhere or result)
    M.leave_out_unsaved(edit)
    if method ~= FILE_MANAGERS_MOVE then
      announce(edit)
    end
    return handler(failure, result, context)
  end
end

--- Wraps each request that may edit other files. No event comes before such a request.
---@param client vim.lsp.Client
function M.take_over(client)
  if taken_over[client.id] then
    return
  end
  taken_over[client.id] = true
  local request = client.request
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.request(self, method, params, handler, asker)
    if MAY_EDIT_OTHER_FILES[method] then
      local current = vim.api.nvim_get_current_buf()
      for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
        -- All other requests name a place in the text that the user sees.
        if buffer ~= current or method == FILE_MANAGERS_MOVE then
          M.reload(buffer)
        end
      end
      quickfix.start_afresh()
      handler = handler and guarded(method, handler)
      -- Told of no buffer, Neovim first sends the latest changes to all of them.
      asker = asker ~= current and asker ~= 0 and asker or nil
    end
    return request(self, method, params, handler, asker)
  end
end

return M
