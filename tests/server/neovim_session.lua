-- One session in Neovim, through its own client and commands. What it saw goes to $REPORT as JSON.
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "waited in vain for " .. what)
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
end

-- The underlined text of each diagnostic. Neovim counts in bytes.
local function underlined(buffer)
  return vim.tbl_map(function(each)
    return lines(buffer)[each.lnum + 1]:sub(each.col + 1, each.end_col)
  end, vim.diagnostic.get(buffer))
end

local function ask(method)
  local at = vim.lsp.util.make_position_params(0, "utf-16")
  return select(2, next(vim.lsp.buf_request_sync(0, method, at, 60000))).result
end

local function session()
  local client = vim.lsp.start_client({ cmd = { vim.env.LAKELINT, "server" }, root_dir = vim.fn.getcwd() })
  vim.api.nvim_create_autocmd("BufReadPost", {
    callback = function(event) vim.lsp.buf_attach_client(event.buf, client) end,
  })
  vim.cmd("edit models/revenue.sql")
  local revenue = vim.api.nvim_get_current_buf()

  vim.cmd("1substitute/sum(amount)/'😀' as face, sum(amout)/")
  wait_for("the typo", function() return #underlined(revenue) > 0 end)
  seen.typo = underlined(revenue)

  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.fn.search("amout")
  vim.lsp.buf.code_action()
  wait_for("the fix", function() return #underlined(revenue) == 0 end)
  seen.fixed = lines(revenue)[1]

  vim.fn.search("amount", "c")
  seen.hover = ask("textDocument/hover").contents.value
  local offered = ask("textDocument/completion")
  seen.offered = vim.tbl_map(function(each) return each.label end, offered.items or offered)

  vim.lsp.buf.definition()
  wait_for("the definition", function() return vim.api.nvim_get_current_buf() ~= revenue end)
  seen.definition = { vim.fn.expand("%:t"), vim.fn.expand("<cword>") }

  vim.cmd("delete")
  wait_for("the broken reader", function() return #underlined(revenue) > 0 end)
  seen.broken = underlined(revenue)
  vim.cmd("undo")
  wait_for("the undo", function() return #underlined(revenue) == 0 end)

  vim.fn.search("amount", "c")
  vim.lsp.buf.rename("takings")
  wait_for("the rename", function() return lines(revenue)[1]:find("takings") ~= nil end)
  vim.cmd("wall")
end

local _, failure = pcall(session)
seen.failure = failure
vim.fn.writefile({ vim.json.encode(seen) }, vim.env.REPORT)
vim.cmd("qall!")
