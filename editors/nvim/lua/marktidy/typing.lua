--- Asks the server about Enter, a space or a pipe once Neovim has typed it. No key is mapped.
---
--- The question is put in front of the keys that wait, so they find its answer in place.
local connection = require("marktidy.connection")
local places = require("marktidy.places")

local M = {}

local group = vim.api.nvim_create_augroup("marktidy.typing", {})
local namespace = vim.api.nvim_create_namespace("marktidy.typing")
local ANSWER_MS = 5000

--- The number of lines and the selected text, at an Enter that Neovim is about to carry out.
---@type { lines: integer, replaced: string? }?
local before_enter

---@return string
local function before_cursor()
  return vim.api.nvim_get_current_line():sub(1, vim.fn.col(".") - 1)
end

---@param call string A call of one of this module's functions.
local function after_this_key(call)
  local keys = vim.keycode("<Cmd>lua require('marktidy.typing')." .. call .. "<CR>")
  vim.api.nvim_feedkeys(keys, "in", false)
end

---@param key "Enter"|" "|"|"
---@param replaced? string
---@return boolean? has_edited
local function ask(key, replaced)
  local buffer, tick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  local client = vim.fn.mode() == "i" and connection.attached(buffer) and connection.ready(buffer)
  if not client then
    return
  end
  -- The user asked for nothing, so a refusal or an overtaken answer passes in silence.
  ---@diagnostic disable-next-line: param-type-mismatch
  local answer = client:request_sync("marktidy/key", {
    textDocument = { uri = vim.uri_from_bufnr(buffer) },
    position = places.cursor(client),
    key = key,
    replaced = replaced,
  }, ANSWER_MS, buffer)
  if answer and buffer == vim.api.nvim_get_current_buf() and tick == vim.b.changedtick then
    require("marktidy.actions").apply(client, answer.result, buffer)
    return answer.result ~= nil
  end
end

function M.after_enter()
  local before = before_enter
  before_enter = nil
  if before and vim.fn.line("$") == before.lines + 1 and ask("Enter", before.replaced) then
    -- Until something is typed, 'autoindent' would take the space after the marker for its own.
    vim.api.nvim_feedkeys(vim.keycode("x<BS>"), "in", false)
  end
end

---@param key " "|"|"
function M.after(key)
  if vim.endswith(before_cursor(), key) then
    ask(key)
  end
end

--- Turns the listener for Enter on or off. Enter's mappings, which come first, go on working.
---@param enabled boolean?
function M.configure(enabled)
  local selected
  local function on_key(key)
    local mode = key == "\r" and vim.b.marktidy_uri and vim.fn.mode()
    if mode == "s" then
      -- Neovim deletes the selection, and then takes the key again in Insert mode.
      selected = table.concat(vim.fn.getregion(vim.fn.getpos("v"), vim.fn.getpos(".")), "\n")
    elseif mode == "i" then
      before_enter, selected = { lines = vim.fn.line("$"), replaced = selected }, nil
      after_this_key("after_enter()")
    end
  end
  vim.on_key(enabled and on_key or nil, namespace)
end

--- The server need not hear of a space that follows a word.
---@param text string
---@return boolean
local function is_after_a_word(text)
  return not text:find("%p$") or text:find("%a.*%a") ~= nil or text:find("[\128-\255]") ~= nil
end

---@param buffer integer
function M.watch(buffer)
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd("InsertCharPre", {
    group = group,
    buffer = buffer,
    callback = function()
      local options, key = require("marktidy").options, vim.v.char
      local is_after_marker = key == " " and options.enter and not is_after_a_word(before_cursor())
      if is_after_marker or (key == "|" and options.align_on_type) then
        after_this_key(("after(%q)"):format(key))
      end
    end,
  })
end

return M
