--- Reads the HTML or the picture on the system clipboard, which Neovim's own registers never see.
local M = {}

local READ_MS = 10000
local BOM = "\239\187\191"

-- Both scripts print the HTML or, where the clipboard has a picture and no text, a tag for that.
local MACOS_SCRIPT = [[
ObjC.import("AppKit");
const board = $.NSPasteboard.generalPasteboard;
function picture() {
  if (ObjC.unwrap(board.stringForType("public.utf8-plain-text"))) return "";
  let png = board.dataForType("public.png");
  if (png.isNil()) {
    const tiff = board.dataForType("public.tiff");
    if (tiff.isNil()) return "";
    const AS_PNG = 4;
    png = $.NSBitmapImageRep.imageRepWithData(tiff)
      .representationUsingTypeProperties(AS_PNG, $({}));
  }
  return `<img src=data:image/png;base64,${ObjC.unwrap(png.base64EncodedStringWithOptions(0))}>`;
}
picture() || ObjC.unwrap(board.stringForType("public.html")) || ""]]

-- Get-Clipboard, Windows Forms and the console would each pass the text through a legacy code page.
local WINDOWS_SCRIPT = table.concat({
  "Add-Type -AssemblyName PresentationCore, System.Drawing, System.Windows.Forms;",
  "$html = [Windows.Clipboard]::GetText('Html');",
  "if (![Windows.Clipboard]::ContainsText() -and [Windows.Clipboard]::ContainsImage())",
  "{ $png = New-Object IO.MemoryStream;",
  "[Windows.Forms.Clipboard]::GetImage().Save($png, [Drawing.Imaging.ImageFormat]::Png);",
  "$html = '<img src=data:image/png;base64,' + [Convert]::ToBase64String($png.ToArray()) + '>' };",
  "$bytes = [Text.Encoding]::UTF8.GetBytes($html);",
  "[Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)",
}, " ")

-- Patterns for the types that X11 and Wayland offer, the best first.
local UTF8_HTML = "^text/html; *charset=.?utf%-?8"
local HTML_TYPES = { UTF8_HTML, "^text/html$", "^text/html;" }
local TEXT_TYPES = { "^text/plain", "^utf8_string$", "^string$", "^text$" }
local PICTURE_TYPES = vim.tbl_map(function(format)
  return "^image/" .. format .. "$"
end, { "png", "jpeg", "webp", "gif", "avif", "bmp" })

---@class marktidy.ClipboardReader
---@field system string
---@field read string[] Prints the HTML or, where there is a `list`, the type that is named last.
---@field list? string[] Prints the types on offer.

---@class marktidy.Clipboard
---@field html? string
---@field htmlBase64? string The HTML's bytes, for the server to decode.
---@field text? string

--- The clipboard programs that suit this session, the best first.
---@return marktidy.ClipboardReader[]
local function system_readers()
  if vim.fn.has("mac") == 1 then
    return { { system = "macOS", read = { "osascript", "-l", "JavaScript", "-e", MACOS_SCRIPT } } }
  elseif vim.fn.has("win32") == 1 or vim.fn.has("wsl") == 1 then
    local read = { "powershell.exe", "-NoProfile", "-STA", "-Command", WINDOWS_SCRIPT }
    return { { system = "Windows", read = read } }
  end
  local readers = {}
  if (vim.env.WAYLAND_DISPLAY or "") ~= "" then
    table.insert(readers, {
      system = "Wayland",
      read = { "wl-paste", "--no-newline", "--type" },
      list = { "wl-paste", "--list-types" },
    })
  end
  if (vim.env.DISPLAY or "") ~= "" then
    table.insert(readers, {
      system = "X11",
      read = { "xclip", "-selection", "clipboard", "-out", "-target" },
      list = { "xclip", "-selection", "clipboard", "-out", "-target", "TARGETS" },
    })
  end
  return readers
end

---@return marktidy.ClipboardReader? reader
---@return string? problem
function M.reader()
  local readers = system_readers()
  for _, reader in ipairs(readers) do
    if vim.fn.executable(reader.read[1]) == 1 then
      return reader
    end
  end
  local best = readers[1]
  if not best then
    return nil, "there is no system clipboard: neither WAYLAND_DISPLAY nor DISPLAY is set"
  end
  return nil, ("install %s to read the clipboard on %s"):format(best.read[1], best.system)
end

---@param command string[]
---@param last_argument? string
---@return string
local function output_of(command, last_argument)
  local finished = vim.system(vim.list_extend({ unpack(command) }, { last_argument })):wait(READ_MS)
  return finished and finished.code == 0 and finished.stdout or ""
end

--- The offered type that matches the earliest pattern, spelled as it is offered.
---@param offered string[]
---@param patterns string[]
---@return string?
local function best_of(offered, patterns)
  for _, pattern in ipairs(patterns) do
    for _, name in ipairs(offered) do
      if name:lower():find(pattern) then
        return name
      end
    end
  end
end

---@return string?
local function plain_text()
  local text = vim.fn.getreg("+") --[[@as string]]
  return text ~= "" and text or nil
end

--- Reads the clipboard. A picture alone comes as HTML that embeds it.
---@param reader marktidy.ClipboardReader
---@return marktidy.Clipboard
function M.read(reader)
  if not reader.list then
    -- osascript ends whatever it prints with a newline.
    local html = output_of(reader.read):gsub("\n$", "")
    return { html = html ~= "" and html or nil, text = plain_text() }
  end
  local offered = vim.split(output_of(reader.list), "\n")
  local html_type, picture_type = best_of(offered, HTML_TYPES), best_of(offered, PICTURE_TYPES)
  local html = html_type and output_of(reader.read, html_type) or ""
  -- Asked for text that it never offered, a program may answer with a picture's bytes.
  local text = best_of(offered, TEXT_TYPES) and plain_text() or nil
  -- A browser's "Copy image" adds a tag, whose address may work nowhere else.
  if picture_type and not text and not html:gsub("<[^<>]*>", ""):find("[^%s%z]") then
    local data = vim.base64.encode(output_of(reader.read, picture_type))
    html = data ~= "" and ('<img src="data:%s;base64,%s">'):format(picture_type, data) or html
  elseif html_type and html_type:lower():find(UTF8_HTML) and not vim.startswith(html, BOM) then
    -- As in a browser, the type's encoding comes before any that the HTML names.
    html = html ~= "" and BOM .. html or html
  end
  return { htmlBase64 = vim.base64.encode(html), text = text }
end

return M
