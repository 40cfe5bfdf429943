---@type vim.lsp.Config
return {
  cmd = { "marktidy-lsp" },
  filetypes = { "markdown", "markdown.mdx", "mdx" },
  root_markers = { ".git", ".marktidy.toml", ".obsidian" },
  capabilities = {
    experimental = { marktidyCommands = true, marktidyUnmended = true },
    -- Only an edit in this form tells whether it was made from a buffer or from the disk.
    workspace = { workspaceEdit = { documentChanges = true } },
  },
  commands = {
    -- Chosen from the code action menu, the preview follows the cursor too.
    ["marktidy.preview"] = function()
      require("marktidy.preview").open()
    end,
  },
  handlers = {
    -- Neovim would name the server a second time, before a message that names it already.
    ["window/showMessage"] = function(_, params)
      local is_problem = params.type <= vim.lsp.protocol.MessageType.Warning
      vim.notify(params.message, vim.log.levels[is_problem and "WARN" or "INFO"])
    end,
    ["marktidy/unmended"] = function(_, params)
      require("marktidy.quickfix").list_unmended(params.places)
    end,
    ["marktidy/projectChecked"] = function(_, _, context)
      require("marktidy.quickfix").list_findings(context.client_id)
    end,
    ["workspace/applyEdit"] = function(failure, params, context)
      require("marktidy.other_buffers").leave_out_unsaved(params.edit)
      return vim.lsp.handlers["workspace/applyEdit"](failure, params, context)
    end,
    ["textDocument/rename"] = function(...)
      require("marktidy.move").on_rename(...)
    end,
    ["textDocument/publishDiagnostics"] = function(failure, params, context)
      -- Neovim would make a new buffer for each report on a buffer without a name.
      if params.uri ~= require("marktidy.connection").UNNAMED then
        vim.lsp.diagnostic.on_publish_diagnostics(failure, params, context)
      end
    end,
  },
}
