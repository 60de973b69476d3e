-- Types at a headless Neovim that editors/neovim/gambol.lua alone has set up. `gambol` must be on the PATH.
-- Usage, from the top of the repository: nvim --clean -l tests/editors/neovim.lua

local folder = vim.fn.tempname()
vim.fn.mkdir(folder, "p")
-- The signs in the last line are counted differently in bytes and in UTF-16.
vim.fn.writefile({
  "board 5x5",
  "players White,Black",
  "piece Courier{moves fmW fcF}",
  "setup White { Courier on rank 2 }",
  "setup Black mirrors White",
  'about "🐘 für 象"; each player wins when any own Curier in far rank',
}, folder .. "/relay.game")
vim.fn.writefile({ 'extends "relay.game"', "draw when no Courier" }, folder .. "/variant.game")

local setup = vim.fs.abspath("editors/neovim/gambol.lua")
local editor = vim.fn.jobstart({ vim.v.progpath, "--clean", "--embed", "--headless", "-u", setup, "relay.game" }, { rpc = true, cwd = folder })

local function press(keys)
  vim.rpcrequest(editor, "nvim_input", keys)
end

--- Waits until some Lua, run in the editor, gives what is wanted.
local function expect(what, lua, wanted)
  local found
  for _ = 1, 1500 do
    -- At a prompt it would answer nothing else.
    if vim.rpcrequest(editor, "nvim_get_mode").blocking then press("<CR>") end
    found = vim.rpcrequest(editor, "nvim_exec_lua", "return " .. lua, {})
    if vim.deep_equal(found, wanted) then return io.write("ok: " .. what .. "\n") end
    vim.wait(20)
  end
  error(("%s: expected %s, found %s"):format(what, vim.inspect(wanted), vim.inspect(found)))
end

local DIAGNOSTICS = [[vim.tbl_map(function(it)
  return { vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1], it.message }
end, vim.diagnostic.get(0))]]

expect("a diagnostic is shown at its word", DIAGNOSTICS, {
  { "Curier", "there is no piece, zone or option called `Curier`\nhelp: did you mean `Courier`?" },
})

press("/Curier<CR>:lua vim.lsp.buf.code_action({ apply = true })<CR>")
expect("its fix is applied", "vim.fn.getline(6)", 'about "🐘 für 象"; each player wins when any own Courier in far rank')
expect("the diagnostic goes", DIAGNOSTICS, {})

press("GoBlack wins when no Cour<C-x><C-o>")
expect("a name is completed", "vim.fn.getline(7)", "Black wins when no Courier")

press("<Esc>:lua vim.lsp.buf.rename('Cadet')<CR>")
expect("a piece is renamed", "vim.fn.getline(4)", "setup White { Cadet on rank 2 }")
expect("it is renamed in a variant too", "vim.fn.getbufoneline('variant.game', 2)", "draw when no Cadet")

press(":lua vim.lsp.buf.format({ timeout_ms = 30000 })<CR>:silent wall<CR>")
expect("the file is formatted", "vim.fn.readfile('relay.game')", {
  "board 5x5",
  "players White, Black",
  "piece Cadet { moves fmW fcF }",
  "setup White { Cadet on rank 2 }",
  "setup Black mirrors White",
  'about "🐘 für 象"; each player wins when any own Cadet in far rank',
  "Black wins when no Cadet",
})

expect("a piece is coloured", "vim.tbl_map(function(it) return it.type end, vim.lsp.semantic_tokens.get_at_pos(0, 2, 7) or {})", { "type" })
vim.fn.jobstop(editor)
