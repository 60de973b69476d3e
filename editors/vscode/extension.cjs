const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const command = workspace.getConfiguration("gambol").get("path", "gambol");
  const client = new LanguageClient("gambol", "Gambol", { command, args: ["lsp"] }, { documentSelector: [{ language: "gambol" }] });
  try {
    await client.start();
    context.subscriptions.push(client);
  } catch {
    void window.showErrorMessage(`"${command} lsp" could not be run. Install Gambol, or give its path in the setting gambol.path.`);
  }
};
