--- `:Marktidy move [OLD] NEW`. The server moves the file and mends the pages that are closed.
local connection = require("marktidy.connection")

local M = {}

---@param path string
---@return string
local function absolute(path)
  return vim.fs.normalize(vim.fs.abspath(vim.fs.normalize(path)))
end

--- Writes the buffer's own bytes: no formatter runs, and no final line end is added.
---@param buffer integer
local function write(buffer)
  local fixes_end = vim.bo[buffer].fixendofline
  vim.bo[buffer].fixendofline = false
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd("silent noautocmd write!")
  end)
  vim.bo[buffer].fixendofline = fixes_end
end

---@param buffer integer
---@param path string
local function rename(buffer, path)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd("silent keepalt file " .. vim.fn.fnameescape(path))
  end)
  -- Until it is written under its new name, `:write` would refuse to replace the file.
  write(buffer)
  connection.ready(buffer)
end

---@param client vim.lsp.Client
---@param paths string[]
function M.move(client, paths)
  if #paths ~= 1 and #paths ~= 2 then
    return connection.tell("write :Marktidy move NEW, or :Marktidy move OLD NEW")
  end
  local old, new = absolute(paths[#paths - 1] or vim.api.nvim_buf_get_name(0)), paths[#paths]
  local params = {
    oldUri = vim.uri_from_fname(old),
    newUri = vim.uri_from_fname(absolute(new)) .. (new:match("/$") or ""),
  }
  local buffers = vim.tbl_filter(vim.api.nvim_buf_is_loaded, vim.api.nvim_list_bufs())
  local was_saved = {}
  for _, buffer in ipairs(buffers) do
    was_saved[buffer] = not vim.bo[buffer].modified
  end
  local answered, result = connection.ask_and_wait(client, "marktidy/move", params)
  if not answered then
    return
  end
  vim.lsp.util.apply_workspace_edit(result.edit, client.offset_encoding)
  for _, buffer in ipairs(buffers) do
    local name = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
    if name == old or vim.startswith(name, old .. "/") then
      rename(buffer, vim.uri_to_fname(result.newUri) .. name:sub(#old + 1))
    elseif was_saved[buffer] and vim.bo[buffer].modified then
      write(buffer)
    end
  end
  local pages = result.pages == 1 and "1 page" or result.pages .. " pages"
  local done = result.pages == 0 and "moved" or "moved, and mended links in " .. pages
  local note = type(result.message) == "string" and "; " .. result.message or ""
  connection.tell(done .. note, vim.log.levels.INFO)
end

return M
