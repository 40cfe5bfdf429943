--- The opt-in Enter: it continues a list. No key waits for the server, so by the time of its answer
--- more may have been typed, and the new item's marker goes in before that.
local connection = require("marktidy.connection")
local places = require("marktidy.places")

local M = {}

local namespace = vim.api.nvim_create_namespace("marktidy.enter")
local FINISH_MS = 5000

--- The presses that await an answer, in order. Each mark spans what has been typed since.
---@type { client: vim.lsp.Client, buffer: integer, mark: integer, repeats_indent: boolean }[]
local presses = {}
--- Where an Enter that Neovim is about to carry out was typed.
---@type { buffer: integer, lines: integer, indent: integer }?
local typed

--- The buffer's text without what was typed after the press, and the two ends of that.
---@param buffer integer
---@param mark integer
---@return string text
---@return [integer, integer] from The row and the byte, from 0.
---@return [integer, integer] to
local function text_at_press(buffer, mark)
  local found = vim.api.nvim_buf_get_extmark_by_id(buffer, namespace, mark, { details = true })
  local from, to = { found[1], found[2] }, { found[3].end_row, found[3].end_col }
  local before = vim.api.nvim_buf_get_text(buffer, 0, 0, from[1], from[2], {})
  local after = vim.api.nvim_buf_get_text(buffer, to[1], to[2], -1, -1, {})
  return table.concat(before, "\n") .. table.concat(after, "\n") .. "\n", from, to
end

--- Moves a position at or after `from` past the text that now lies between `from` and `to`.
---@param position lsp.Position
---@param from lsp.Position
---@param to lsp.Position
local function shift(position, from, to)
  if position.line == from.line then
    position.character = position.character + to.character - from.character
  end
  position.line = position.line + to.line - from.line
end

---@param client vim.lsp.Client
---@param answer { edits: lsp.TextEdit[], selection: lsp.Range }
---@param from [integer, integer]
---@param to [integer, integer]
local function apply(client, answer, from, to)
  local first, last = places.position(client, unpack(from)), places.position(client, unpack(to))
  -- The first edit ends at the press, and the others lie after it.
  for _, edit in ipairs(vim.list_slice(answer.edits, 2)) do
    shift(edit.range.start, first, last)
    shift(edit.range["end"], first, last)
  end
  local has_stayed = vim.deep_equal(places.cursor(client), first)
  vim.lsp.util.apply_text_edits(answer.edits, vim.fn.bufnr(), client.offset_encoding)
  if has_stayed then
    vim.api.nvim_win_set_cursor(0, places.in_window(client, answer.selection.start))
  end
end

---@param row integer From 0.
---@return string
local function indent_at(row)
  return vim.fn.getline(row + 1):match("^%s*")
end

--- 'autoindent' repeated the indent of the line above, which an earlier answer may have changed.
---@param mark integer
local function repeat_indent(mark)
  local row, byte = unpack(vim.api.nvim_buf_get_extmark_by_id(0, namespace, mark, {}))
  local indent = row and row > 0 and indent_at(row - 1)
  if indent and #indent < byte and byte <= #indent_at(row) then
    vim.api.nvim_buf_set_text(0, row, #indent, row, byte, {})
  end
end

local function ask_about_first()
  local client, buffer, mark = presses[1].client, presses[1].buffer, presses[1].mark
  local function is_current()
    return buffer == vim.api.nvim_get_current_buf()
  end
  local function go_on()
    pcall(vim.api.nvim_buf_del_extmark, buffer, namespace, mark)
    table.remove(presses, 1)
    return presses[1] and ask_about_first()
  end

  if is_current() and presses[1].repeats_indent then
    repeat_indent(mark)
  end
  local is_marked, text, from, to = pcall(text_at_press, buffer, mark)
  if not (is_current() and is_marked) then
    return go_on()
  end
  local params = {
    textDocument = { uri = vim.uri_from_bufnr(buffer) },
    position = places.position(client, unpack(from)),
    key = "Enter",
    text = not vim.deep_equal(from, to) and text or nil,
  }
  -- The user asked for nothing, so a refusal or an overtaken answer passes in silence.
  ---@diagnostic disable-next-line: param-type-mismatch
  local is_sent = client:request("marktidy/key", params, function(_, answer)
    local _, now, first, last = pcall(text_at_press, buffer, mark)
    if answer and is_current() and now == text then
      apply(client, answer, first, last)
    end
    go_on()
  end, buffer)
  return is_sent or go_on()
end

--- Runs once Neovim has broken the line, and before it takes the next key.
local function note_press()
  local press, buffer = typed, vim.api.nvim_get_current_buf()
  typed = nil
  local client = press and connection.attached(buffer)
  if not (press and client and press.buffer == buffer and vim.fn.line("$") == press.lines + 1) then
    return
  end
  if presses[1] and presses[1].client:is_stopped() then
    presses = {}
  end
  local row, byte = unpack(vim.api.nvim_win_get_cursor(0))
  local mark = vim.api.nvim_buf_set_extmark(buffer, namespace, row - 1, byte, {
    end_row = row - 1,
    end_col = byte,
    right_gravity = false,
    end_right_gravity = true,
  })
  local repeats_indent = presses[1] ~= nil and byte == press.indent
  table.insert(
    presses,
    { client = client, buffer = buffer, mark = mark, repeats_indent = repeats_indent }
  )
  if #presses == 1 then
    vim.schedule(ask_about_first)
  end
end

--- Turns the listener for Enter on or off. It is no mapping, so Enter's mappings go on working.
---@param enabled boolean?
function M.configure(enabled)
  local function on_key(key)
    note_press()
    local buffer = vim.api.nvim_get_current_buf()
    local is_watched = (vim.b.marktidy_uri or connection.UNNAMED) ~= connection.UNNAMED
    if key == "\r" and vim.fn.mode() == "i" and is_watched then
      typed =
        { buffer = buffer, lines = vim.fn.line("$"), indent = #indent_at(vim.fn.line(".") - 1) }
      vim.schedule(note_press)
    end
  end
  vim.on_key(enabled and on_key or nil, namespace)
end

--- Waits until every item has its marker, for what is about to read the text.
function M.finish()
  vim.wait(FINISH_MS, function()
    return not presses[1] or presses[1].client:is_stopped()
  end, 1)
end

return M
