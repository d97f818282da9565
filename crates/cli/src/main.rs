//! The `rankcast` command.

fn main() -> std::process::ExitCode {
    rankcast_cli::run(&rankcast::Registry::default(), std::env::args_os())
}
