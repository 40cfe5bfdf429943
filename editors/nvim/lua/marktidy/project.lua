--- Lists the findings of `:Marktidy check-project`.
local M = {}

--- Puts all of the server's warnings in a new quickfix list, and opens it if there are any.
---@param client_id integer
function M.list_findings(client_id)
  local found = vim.diagnostic.get(nil, {
    namespace = vim.lsp.diagnostic.get_namespace(client_id),
    severity = vim.diagnostic.severity.WARN,
  })
  local items = vim.diagnostic.toqflist(found)
  vim.fn.setqflist({}, " ", { title = "marktidy check-project", items = items })
  -- A long check may end while the user is typing, so the cursor stays in its window.
  local window = vim.api.nvim_get_current_win()
  vim.cmd("botright cwindow")
  if vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_set_current_win(window)
  end
end

return M
