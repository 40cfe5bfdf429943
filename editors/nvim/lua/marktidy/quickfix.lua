--- The quickfix lists: a project's findings, and what a move or a rename left to mend.
local M = {}

---@alias marktidy.Place { uri: string, line: integer, reason: string }

--- The list of the latest move or rename. The server and this client both add to it.
---@type integer?
local unmended_list

--- Opens the list if it has entries. The cursor stays in its window, where the user may be typing.
local function show()
  local window = vim.api.nvim_get_current_win()
  vim.cmd("botright cwindow")
  if vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_set_current_win(window)
  end
end

---@param client_id integer
function M.list_findings(client_id)
  local found = vim.diagnostic.get(nil, {
    namespace = vim.lsp.diagnostic.get_namespace(client_id),
    severity = { min = vim.diagnostic.severity.WARN },
  })
  local items = vim.diagnostic.toqflist(found)
  vim.fn.setqflist({}, " ", { title = "marktidy check-project", items = items })
  show()
end

--- Makes the places that are listed next start a list of their own.
function M.start_afresh()
  unmended_list = nil
end

---@param places marktidy.Place[]
function M.list_unmended(places)
  if #places == 0 then
    return
  end
  local items = vim.tbl_map(function(place)
    return { filename = vim.uri_to_fname(place.uri), lnum = place.line + 1, text = place.reason }
  end, places)
  local adds = unmended_list == vim.fn.getqflist({ id = 0 }).id
  vim.fn.setqflist({}, adds and "a" or " ", { title = "Left for you to mend", items = items })
  unmended_list = vim.fn.getqflist({ id = 0 }).id
  show()
end

return M
