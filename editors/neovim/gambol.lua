-- For Neovim 0.11 or later. Put this in ~/.config/nvim/plugin, or its lines in init.lua.
vim.filetype.add({ extension = { game = "gambol" } })
vim.lsp.config("gambol", { cmd = { "gambol", "lsp" }, filetypes = { "gambol" }, root_markers = { ".git" } })
vim.lsp.enable("gambol")
vim.api.nvim_create_autocmd("FileType", { pattern = "gambol", command = [[setlocal commentstring=#\ %s expandtab shiftwidth=2]] })
