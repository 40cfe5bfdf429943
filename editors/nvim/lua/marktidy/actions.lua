--- Runs the server's commands on the current buffer.
local connection = require("marktidy.connection")
local places = require("marktidy.places")

local M = {}

---@class marktidy.Outcome
---@field edits? lsp.TextEdit[]
---@field elsewhere? lsp.WorkspaceEdit
---@field selection? lsp.Range
---@field cursors? lsp.Position[]
---@field choices? { title: string, command: string }[]
---@field text? string
---@field message? string

--- A command's parameters. They ask for the edits unapplied, so that we can check the text first.
---@param client vim.lsp.Client
---@param name string
---@param range? lsp.Range
---@return { command: string, arguments: table[] }
function M.params(client, name, range)
  local argument = { uri = vim.uri_from_bufnr(0), range = range, apply = false }
  argument.position = not range and places.cursor(client) or nil
  argument.cursors = { places.typing_position(client) }
  return { command = "marktidy." .. name, arguments = { argument } }
end

--- Where to put the cursor, or nil where Neovim keeps it on its character, as in Normal mode.
---@param outcome marktidy.Outcome
---@return lsp.Position?
local function cursor_after(outcome)
  if outcome.selection then
    return outcome.selection.start
  end
  local mode = vim.fn.mode(true)
  local is_typing = mode:sub(1, 1) == "i" or mode == "niI"
  return is_typing and vim.tbl_get(outcome, "edits", 1) and vim.tbl_get(outcome, "cursors", 1)
    or nil
end

---@param client vim.lsp.Client
---@param outcome marktidy.Outcome?
---@param buffer integer
function M.apply(client, outcome, buffer)
  outcome = outcome or {}
  if outcome.edits and outcome.edits[1] then
    if not vim.bo[buffer].modifiable then
      return connection.tell("this buffer is not modifiable")
    end
    vim.lsp.util.apply_text_edits(outcome.edits, buffer, client.offset_encoding)
  end
  if outcome.elsewhere then
    vim.lsp.util.apply_workspace_edit(outcome.elsewhere, client.offset_encoding)
  end
  local cursor = cursor_after(outcome)
  if cursor and buffer == vim.api.nvim_get_current_buf() then
    places.go_to(client, cursor)
  end
  if outcome.text then
    local register = vim.fn.has("clipboard") == 1 and "+" or '"'
    vim.fn.setreg('"', outcome.text)
    vim.fn.setreg(register, outcome.text)
    connection.tell("copied to register " .. register, vim.log.levels.INFO)
  end
  if outcome.message then
    connection.tell(outcome.message, vim.log.levels.INFO)
  end
end

---@param client vim.lsp.Client
---@param params { command: string, arguments: table[] }
---@return marktidy.Outcome?
local function execute(client, params)
  local buffer, tick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  local answered, outcome = connection.ask_and_wait(client, "workspace/executeCommand", params)
  if not (answered and outcome and outcome.choices) then
    M.apply(client, outcome, buffer)
    return outcome
  end
  local function title(choice)
    return choice.title
  end
  vim.ui.select(outcome.choices, { prompt = "Edit table", format_item = title }, function(choice)
    if choice and (buffer ~= vim.api.nvim_get_current_buf() or tick ~= vim.b.changedtick) then
      connection.tell("the text changed meanwhile, and was left as it is")
    elseif choice then
      local argument = vim.tbl_extend("force", params.arguments[1], { fromMenu = true })
      execute(client, { command = choice.command, arguments = { argument } })
    end
  end)
end

---@param client vim.lsp.Client
---@param name string
---@param range? lsp.Range
---@return marktidy.Outcome?
function M.run(client, name, range)
  return execute(client, M.params(client, name, range))
end

--- Runs the commands of code actions here, where the cursor can be put in its place.
---@param client vim.lsp.Client
function M.take_over(client)
  local function run_chosen(command, context)
    local argument = vim.tbl_extend("force", command.arguments[1], { apply = false })
    local function run()
      argument.cursors = { places.typing_position(client) }
      execute(client, { command = command.command, arguments = { argument } })
    end
    if context.bufnr == vim.api.nvim_get_current_buf() then
      run()
    else
      vim.api.nvim_buf_call(context.bufnr, run)
    end
  end
  for _, name in ipairs(client.server_capabilities.executeCommandProvider.commands) do
    if name ~= "marktidy.showMessage" then
      client.commands[name] = client.commands[name] or run_chosen
    end
  end
end

return M
