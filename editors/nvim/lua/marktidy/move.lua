--- `:Marktidy move [OLD] NEW`, and a rename on a link to a file.
---
--- The server moves the file and mends the pages that are closed.
local connection = require("marktidy.connection")
local other_buffers = require("marktidy.other_buffers")
local quickfix = require("marktidy.quickfix")

local M = {}

-- The server carries a move out even if we stop waiting, and open pages would miss their edits.
local MOVE_MS = 10 * 60 * 1000

---@param path string
---@return string
local function absolute(path)
  return vim.fs.normalize(vim.fs.abspath(vim.fs.normalize(path)))
end

---@param buffer integer
---@param command string
local function run_in(buffer, command)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd(command)
  end)
end

--- Writes the buffer's own bytes: no formatter runs, and no final line end is added.
---@param buffer integer
---@param command "write"|"write!"
local function write(buffer, command)
  local fixes_end = vim.bo[buffer].fixendofline
  vim.bo[buffer].fixendofline = false
  pcall(run_in, buffer, "silent noautocmd " .. command)
  vim.bo[buffer].fixendofline = fixes_end
end

---@param buffer integer
---@return string
local function name_of(buffer)
  return vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
end

--- The buffers that hold just what their file does. Those that move are saved for that.
---@param old string
---@return table<integer, string|false>? # For one that moves, what follows `old` in its name.
local function level_with_disk(old)
  local saved = {}
  for _, buffer in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, vim.api.nvim_list_bufs())) do
    local name = name_of(buffer)
    local moves = name == old or vim.startswith(name, old .. "/")
    if vim.bo[buffer].buftype == "" and moves and vim.bo[buffer].modified then
      -- Neovim asks first if the file is newer than the buffer.
      write(buffer, "write")
      if vim.bo[buffer].modified then
        return connection.tell("nothing was moved, as " .. name .. " could not be saved")
      end
    end
    if other_buffers.reload(buffer) then
      saved[buffer] = moves and name:sub(#old + 1)
    end
  end
  return saved
end

---@param buffer integer
---@param path string
local function rename(buffer, path)
  run_in(buffer, "silent keepalt file " .. vim.fn.fnameescape(vim.fn.fnamemodify(path, ":.")))
  -- Until it is written under its new name, `:write` would refuse to replace the file.
  write(buffer, "write!")
  connection.ready(buffer)
end

---@param client vim.lsp.Client
---@param params { oldUri: string, newUri: string }
local function move(client, params)
  local old = vim.fs.normalize(vim.uri_to_fname(params.oldUri))
  local saved = level_with_disk(old)
  if not saved then
    return
  end
  local answered, result = connection.ask_and_wait(client, "marktidy/move", params, MOVE_MS)
  if not answered then
    return
  end
  vim.lsp.util.apply_workspace_edit(result.edit, client.offset_encoding)
  for buffer, rest in pairs(saved) do
    if rest then
      rename(buffer, vim.uri_to_fname(result.newUri) .. rest)
    elseif vim.bo[buffer].modified then
      write(buffer, "write")
    else
      -- The server does not see a buffer such as `mkdocs.yml`, and has mended that on disk.
      other_buffers.reload(buffer)
    end
  end
  quickfix.start_afresh()
  quickfix.list_unmended(result.unmended)
  local pages = result.pages == 1 and "1 page" or result.pages .. " pages"
  local done = result.pages == 0 and "moved" or "moved, and mended links in " .. pages
  local note = type(result.message) == "string" and "; " .. result.message or ""
  connection.tell(done .. note, vim.log.levels.INFO)
end

---@param client vim.lsp.Client
---@param paths string[]
function M.run(client, paths)
  if #paths ~= 1 and #paths ~= 2 then
    return connection.tell("write :Marktidy move NEW, or :Marktidy move OLD NEW")
  end
  local old, new = paths[#paths - 1] or vim.api.nvim_buf_get_name(0), paths[#paths]
  move(client, {
    oldUri = vim.uri_from_fname(absolute(old)),
    newUri = vim.uri_from_fname(absolute(new)) .. (new:match("[/\\]$") and "/" or ""),
  })
end

--- Has the server make a rename's move: Neovim would write the buffer over even a newer file.
---@type lsp.Handler
function M.on_rename(failure, edit, context)
  local last = vim.iter(edit and edit.documentChanges or {}):last()
  if last and last.kind == "rename" then
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    move(client, { oldUri = last.oldUri, newUri = last.newUri })
  else
    vim.lsp.handlers["textDocument/rename"](failure, edit, context)
  end
end

return M
