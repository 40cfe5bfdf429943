--- `:Marktidy SUBCOMMAND`.
local actions = require("marktidy.actions")
local connection = require("marktidy.connection")
local places = require("marktidy.places")
local server_commands = require("marktidy.server_commands")

local M = {}

--- Each subcommand's server command, or the function that carries it out.
---@type table<string, string|fun(client: vim.lsp.Client, range: lsp.Range?, words: string[])>
local SUBCOMMANDS = vim.tbl_extend("force", server_commands, {
  ["move"] = function(client, _, paths)
    require("marktidy.move").run(client, paths)
  end,
  ["paste"] = function(client, range)
    require("marktidy.paste").paste(client, range)
  end,
  ["preview"] = function()
    require("marktidy.preview").open()
  end,
})

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name = command.fargs[1] == "move" and "move" or vim.trim(command.args)
  local subcommand = SUBCOMMANDS[name]
  if not subcommand then
    local problem = name == "" and "name a subcommand" or "unknown subcommand " .. name
    return connection.tell(problem .. "; see :help :Marktidy")
  end
  local client = connection.client()
  if not client then
    return
  end
  local range = places.range(client, command)
  if type(subcommand) == "string" then
    actions.run(client, subcommand, range)
  else
    subcommand(client, range, vim.list_slice(command.fargs, 2))
  end
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  if line:match("%smove%s") then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, "file"))
  end
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, vim.tbl_keys(SUBCOMMANDS))
  table.sort(names)
  return names
end

return M
