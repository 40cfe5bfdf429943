--- Turns the cursor, selections and command ranges into the protocol's positions, and back.
local M = {}

---@param row integer From 0.
---@return string
local function line_at(row)
  return vim.api.nvim_buf_get_lines(0, row, row + 1, false)[1] or ""
end

--- The protocol's position for a row and a byte. A byte past the line's end stands for its end.
---@param client vim.lsp.Client
---@param row integer From 0.
---@param byte integer From 0.
---@return lsp.Position
function M.position(client, row, byte)
  local line = line_at(row)
  local character = vim.str_utfindex(line, client.offset_encoding, math.min(byte, #line))
  return { line = row, character = character }
end

--- The row from 1 and the byte from 0, as windows count them.
---@param client vim.lsp.Client
---@param position lsp.Position
---@return [integer, integer]
function M.in_window(client, position)
  local line = line_at(position.line)
  local byte = vim.str_byteindex(line, client.offset_encoding, position.character, false)
  return { position.line + 1, byte }
end

---@param client vim.lsp.Client
---@return lsp.Position
function M.cursor(client)
  local row, byte = unpack(vim.api.nvim_win_get_cursor(0))
  return M.position(client, row - 1, byte)
end

--- Where typing goes on. At the end of a line, CTRL-O steps back onto the last character.
---@param client vim.lsp.Client
---@return lsp.Position
function M.typing_position(client)
  local row, byte = unpack(vim.api.nvim_win_get_cursor(0))
  local left_at_end = vim.deep_equal(vim.api.nvim_buf_get_mark(0, "^"), { row, #line_at(row - 1) })
  local is_on_last = vim.fn.charcol(".") == vim.fn.charcol("$") - 1
  if vim.fn.mode(true) == "niI" and left_at_end and is_on_last then
    byte = vim.v.maxcol
  end
  return M.position(client, row - 1, byte)
end

---@param client vim.lsp.Client
---@param position lsp.Position
function M.go_to(client, position)
  local place = M.in_window(client, position)
  vim.api.nvim_win_set_cursor(0, place)
  -- After CTRL-O, Neovim would take a cursor on the last character for one past it.
  if vim.fn.mode(true) == "niI" then
    local keys = ("<Cmd>call cursor(%d, %d)<CR>"):format(place[1], place[2] + 1)
    vim.api.nvim_feedkeys(vim.keycode(keys), "in", false)
  end
end

--- Where `p` would put text: after the cursor's character, or at the cursor in Insert mode.
---@param client vim.lsp.Client
---@return lsp.Position
function M.put_position(client)
  local row, byte = unpack(vim.api.nvim_win_get_cursor(0))
  if vim.fn.mode() ~= "i" then
    byte = byte + #vim.fn.strpart(line_at(row - 1), byte, 1, 1)
  end
  return M.position(client, row - 1, byte)
end

---@param client vim.lsp.Client
---@param first integer From 1.
---@param last integer
---@return lsp.Range
local function whole_lines(client, first, last)
  return {
    start = M.position(client, first - 1, 0),
    ["end"] = M.position(client, last - 1, vim.v.maxcol),
  }
end

---@param client vim.lsp.Client
---@param from string A name for `getpos`.
---@param to string
---@return lsp.Range
local function characters(client, from, to)
  local parts = vim.fn.getregionpos(vim.fn.getpos(from), vim.fn.getpos(to), { eol = true })
  local first, last = parts[1][1], parts[#parts][2]
  return {
    start = M.position(client, first[2] - 1, math.max(first[3] - 1, 0)),
    ["end"] = M.position(client, last[2] - 1, last[3]),
  }
end

--- What is selected in Select mode, or else the cursor.
---@param client vim.lsp.Client
---@return lsp.Range
function M.selection(client)
  if vim.fn.mode() == "s" then
    return characters(client, "v", ".")
  elseif vim.fn.mode() == "S" then
    local one, other = vim.fn.line("v"), vim.fn.line(".")
    return whole_lines(client, math.min(one, other), math.max(one, other))
  end
  return { start = M.cursor(client), ["end"] = M.cursor(client) }
end

--- What a command was given to work on, or nil for the cursor. It ends Visual mode.
---@param client vim.lsp.Client
---@param command { range: integer, line1: integer, line2: integer }
---@return lsp.Range?
function M.range(client, command)
  local visual = vim.fn.mode():match("[vV\22]") ~= nil
  local first, last = math.max(command.line1, 1), math.max(command.line2, 1)
  if visual then
    vim.cmd.normal({ vim.keycode("<Esc>"), bang = true })
    first, last = vim.fn.line("'<"), vim.fn.line("'>")
  elseif command.range == 0 then
    return nil
  end
  -- A command learns only line numbers, so `'<,'>` is known by being the last selection's lines.
  local is_selection = (visual or command.range == 2)
    and first == vim.fn.line("'<")
    and last == vim.fn.line("'>")
  if is_selection and vim.fn.visualmode() ~= "V" then
    return characters(client, "'<", "'>")
  end
  return whole_lines(client, first, last)
end

return M
