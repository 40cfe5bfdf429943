if vim.g.loaded_marktidy then
  return
end
vim.g.loaded_marktidy = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("marktidy: Neovim 0.11 or newer is needed", vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command("Marktidy", function(command)
  require("marktidy.subcommands").run(command)
end, {
  nargs = "*",
  range = true,
  bar = true,
  desc = "Tidy Markdown: tables, tables of contents, HTML and the preview",
  complete = function(lead, line)
    return require("marktidy.subcommands").complete(lead, line)
  end,
})

for name, command in pairs({ ["next-cell"] = "nextCell", ["previous-cell"] = "previousCell" }) do
  vim.keymap.set({ "n", "i", "s" }, ("<Plug>(marktidy-%s)"):format(name), function()
    require("marktidy.cells").move(command)
  end, { desc = "Marktidy " .. name })
end

local group = vim.api.nvim_create_augroup("marktidy", {})

local function warn_of_missing_server()
  local problem = require("marktidy.connection").missing_server()
  -- Another server's hover window is Markdown too.
  if problem and vim.bo.buftype == "" then
    vim.notify_once("marktidy: " .. problem, vim.log.levels.WARN)
  end
end

vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = { "markdown", "markdown.mdx", "mdx" },
  callback = warn_of_missing_server,
})

vim.api.nvim_create_autocmd("BufWritePre", {
  group = group,
  callback = function()
    require("marktidy.saving").format()
  end,
})

vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "marktidy" then
      require("marktidy").attach(client, event.buf)
    end
  end,
})

-- Neovim knows no filetype for MDX, though the user may have set one.
if not vim.filetype.match({ filename = "page.mdx" }) then
  vim.filetype.add({ extension = { mdx = "markdown.mdx" } })
end

vim.lsp.enable("marktidy")

-- A plugin manager may load this file after the first Markdown buffer has opened.
if vim.list_contains(vim.lsp.config.marktidy.filetypes or {}, vim.bo.filetype) then
  warn_of_missing_server()
  require("marktidy.connection").start(vim.api.nvim_get_current_buf())
end
