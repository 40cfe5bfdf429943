--- Pastes the clipboard's HTML or picture as Markdown.
local actions = require("marktidy.actions")
local clipboard = require("marktidy.clipboard")
local connection = require("marktidy.connection")
local places = require("marktidy.places")

local M = {}

--- Replaces the range, and leaves the cursor at the end of the new text as `p` does.
---@param client vim.lsp.Client
---@param range lsp.Range
---@param text string
local function put(client, range, text)
  local row, byte = unpack(places.in_window(client, range.start))
  local before = vim.b.changedtick
  actions.apply(client, { edits = { { range = range, newText = text } } }, vim.fn.bufnr())
  if vim.b.changedtick ~= before then
    local lines = vim.split(text:gsub("\r\n?", "\n"), "\n", { plain = true })
    local past = #lines[#lines] + (#lines == 1 and byte or 0)
    vim.fn.cursor(row + #lines - 1, math.max(1, past + (vim.fn.mode() == "i" and 1 or 0)))
  end
end

---@param client vim.lsp.Client
---@param range? lsp.Range
function M.paste(client, range)
  local reader, problem = clipboard.reader()
  if not reader then
    return connection.tell(problem --[[@as string]])
  end
  local content = clipboard.read(reader)
  local position = range and range.start or places.put_position(client)
  range = range or { start = position, ["end"] = position }

  local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, range = range }
  local answered, result =
    connection.ask_and_wait(client, "marktidy/paste", vim.tbl_extend("error", place, content))
  if not answered then
    return
  elseif result then
    put(client, range, result.markdown)
    if result.notes and result.notes[1] then
      connection.tell(table.concat(result.notes, "; "), vim.log.levels.INFO)
    end
  elseif content.text then
    put(client, range, content.text)
    connection.tell("pasted as plain text", vim.log.levels.INFO)
  else
    connection.tell("the clipboard holds nothing to paste here")
  end
end

return M
