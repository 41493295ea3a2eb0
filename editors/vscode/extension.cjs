// Starts `lakelint server`. Everything else is the server's work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// By suffix, since other extensions give these files languages of their own.
const FILES = "**/*.{sql,yaml,yml,json,lkml,lookml,jinja,csv,md,py,js}";

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
exports.activate = function (context) {
  const outputChannel = vscode.window.createOutputChannel("lakelint");
  let turn = Promise.resolve();
  const restart = () => (turn = turn.then(stop).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("lakelint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("lakelint")) restart();
    }),
  );
  return restart();
};

exports.deactivate = stop;

/** @param {vscode.OutputChannel} outputChannel */
async function start(outputChannel) {
  const settings = vscode.workspace.getConfiguration("lakelint");
  const command = settings.get("path", "lakelint");
  const args = ["server", ...settings.get("arguments", [])];
  const documentSelector = [{ scheme: "file", pattern: FILES }];
  client = new LanguageClient("lakelint", { command, args }, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot start \`${command} server\`. Install lakelint, or set lakelint.path.`,
    );
  }
}

async function stop() {
  // A server that does not answer is killed, which is reported as a failure.
  if (client?.isRunning()) await client.dispose().catch(() => {});
}
