//! The `rulesmith` command.

fn main() -> std::process::ExitCode {
    rulesmith::cli::main()
}
