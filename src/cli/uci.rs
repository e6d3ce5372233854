//! The protocol on standard input and output.

use std::{
    env,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use anyhow::Result;

const WELCOME: &str = "\
Ferz is a chess engine. It is now waiting for UCI commands, which a chess GUI would send it.
Type 'help' to list them, 'go depth 20' to see it search, or 'quit' to leave.
To play against it here, quit and run 'ferz play'. 'ferz --help' shows what else it does.";

pub fn run() -> Result<ExitCode> {
    // Hosts pass over an `info string` at any time, and show it in their logs.
    writeln!(io::stdout(), "info string {}", ferz::uci::about())?;
    if io::stdin().is_terminal() {
        writeln!(io::stdout(), "{WELCOME}")?;
    }
    ferz::uci::run(io::stdin(), io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

/// Runs lines of the protocol as a script, which fails if any of them is refused.
pub fn run_commands(commands: String) -> Result<ExitCode> {
    let refused = ferz::uci::run(io::Cursor::new(commands), io::stdout())?;
    Ok(if refused == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// OpenBench asks for openings with whole commands as arguments: `ferz "genfens ..." quit`.
pub fn commands_in_arguments() -> Option<String> {
    let lines: Vec<_> =
        env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    lines.first()?.starts_with("genfens ").then(|| lines.join("\n"))
}
