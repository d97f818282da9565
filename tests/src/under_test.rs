//! The `rankcast` command, for the tests to run.

fn main() -> std::process::ExitCode {
    rankcast_cli::run(&rankcast::Registry::default(), std::env::args_os())
}
