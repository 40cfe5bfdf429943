--- The client's own options. The server's settings go through `vim.lsp.config`.
local M = {}

---@class marktidy.Options
---@field tab? boolean Tab and Shift+Tab move between the cells of a table, and nest list items.
---@field align_on_type? boolean Typing `|` aligns the table.
---@field enter? boolean Enter continues a list or a quote, and goes to the next row.

---@type marktidy.Options
M.options = { tab = false, align_on_type = true, enter = false }

--- Sets the options. The plugin also works without a call to this.
---@param options? marktidy.Options
function M.setup(options)
  for name, value in pairs(options or {}) do
    if M.options[name] == nil then
      error(("marktidy: unknown option %s; choose from tab, align_on_type, enter"):format(name), 0)
    end
    vim.validate(name, value, "boolean")
    M.options[name] = value
  end
  require("marktidy.typing").configure(M.options.enter)
  for _, client in ipairs(vim.lsp.get_clients({ name = "marktidy" })) do
    for buffer in pairs(client.attached_buffers) do
      require("marktidy.tab").configure(buffer, M.options.tab)
    end
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  require("marktidy.saving").take_over(client)
  require("marktidy.actions").take_over(client)
  require("marktidy.other_buffers").take_over(client)
  vim.b[buffer].marktidy_uri = vim.uri_from_bufnr(buffer)
  require("marktidy.typing").watch(buffer)
  require("marktidy.tab").configure(buffer, M.options.tab)
end

return M
