--- The opt-in Tab and Shift+Tab: for cells and list items, and elsewhere what they did before.
local connection = require("marktidy.connection")

local M = {}

local KEYS = { ["<Tab>"] = "Tab", ["<S-Tab>"] = "Shift+Tab" }
local MODES = { "i", "s" }
local DESCRIPTION = "Marktidy: move between cells, or nest an item"

--- For each buffer that has our mappings, those of its own that they hide.
---@type table<integer, table[]>
local hidden = {}

--- Types the key again with our mappings out of the way, which suits any kind of mapping.
---@param key string
local function fall_through(key)
  local buffer = vim.api.nvim_get_current_buf()
  M.configure(buffer, false)
  local restore = ("<Cmd>lua require('marktidy.tab').configure(%d, true)<CR>"):format(buffer)
  vim.api.nvim_feedkeys(vim.keycode(restore), "in", false)
  vim.api.nvim_feedkeys(vim.keycode(key), "im", false)
  -- An error in the other mapping drops the keys that wait behind it.
  vim.schedule(function()
    M.configure(buffer, require("marktidy").options.tab)
  end)
end

---@param mode string
---@param key string
---@return table[] hidden
local function map(mode, key)
  local before = vim.fn.maparg(key, mode, false, true)
  vim.keymap.set(mode, key, function()
    local is_free = vim.fn.pumvisible() == 0 and not vim.snippet.active()
    local client = is_free and connection.ready(vim.api.nvim_get_current_buf())
    if not (client and require("marktidy.cells").move_by_key(client, KEYS[key])) then
      fall_through(key)
    end
  end, { buffer = true, desc = DESCRIPTION })
  return before.buffer == 1 and { before } or {}
end

---@param buffer integer
local function map_all(buffer)
  hidden[buffer] = {}
  for _, mode in ipairs(MODES) do
    for key in pairs(KEYS) do
      vim.list_extend(hidden[buffer], map(mode, key))
    end
  end
end

---@param buffer integer
local function unmap_all(buffer)
  for _, mode in ipairs(MODES) do
    for key in pairs(KEYS) do
      if vim.fn.maparg(key, mode, false, true).desc == DESCRIPTION then
        vim.keymap.del(mode, key, { buffer = true })
      end
    end
  end
  for _, mapping in ipairs(hidden[buffer]) do
    if vim.fn.maparg(mapping.lhs, mapping.mode, false, true).buffer ~= 1 then
      vim.fn.mapset(mapping)
    end
  end
  hidden[buffer] = nil
end

---@param buffer integer
---@param enabled boolean?
function M.configure(buffer, enabled)
  if not (vim.api.nvim_buf_is_loaded(buffer) and (enabled or hidden[buffer])) then
    return
  end
  vim.api.nvim_buf_call(buffer, function()
    if hidden[buffer] then
      unmap_all(buffer)
    end
    if enabled then
      map_all(buffer)
    end
  end)
end

return M
