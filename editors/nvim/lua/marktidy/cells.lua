--- Moves to the next or the previous cell of a table, and carries out Tab in a list.
local actions = require("marktidy.actions")
local connection = require("marktidy.connection")
local places = require("marktidy.places")

local M = {}

---@param keys string
local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "in", false)
end

--- Selects the text so that typing replaces it, or starts typing where there is none.
---@param client vim.lsp.Client
---@param range lsp.Range
local function select_cell(client, range)
  local first, last = places.in_window(client, range.start), places.in_window(client, range["end"])
  local move = "<Cmd>call cursor(%d, %d)<CR>"
  local normal, to_first = "<C-\\><C-n>", move:format(first[1], first[2] + 1)
  if vim.deep_equal(first, last) then
    press(normal .. "i" .. to_first)
  else
    local past = vim.o.selection == "exclusive" and 1 or 0
    press(normal .. to_first .. "gh" .. move:format(last[1], last[2] + past))
  end
end

--- Goes to a cell. From Insert or Select mode it also selects the cell's text.
---@param command "nextCell"|"previousCell"
function M.move(command)
  local client = connection.client()
  local typing = vim.fn.mode() ~= "n"
  local outcome = client and actions.run(client, command)
  if client and typing and outcome and outcome.selection then
    select_cell(client, outcome.selection)
  end
end

--- Asks what the key does, and does it. Later keys wait for the answer, however late it comes.
---@param client vim.lsp.Client
---@param key "Tab"|"Shift+Tab"
---@return boolean is_done False where the key is left with its ordinary meaning.
function M.move_by_key(client, key)
  local selection = places.selection(client)
  local _, outcome = connection.ask_and_wait(client, "marktidy/key", {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = selection.start,
    ["end"] = selection["end"],
    key = key,
  })
  if outcome then
    actions.apply(client, outcome, vim.api.nvim_get_current_buf())
    select_cell(client, outcome.selection)
  end
  return outcome ~= nil
end

return M
