//! The experiments with burn, which takes minutes to build. `cargo xtask` runs this where needed.

fn main() -> std::process::ExitCode {
    rankcast_experiments::run(&rankcast::Registry::default(), std::env::args_os())
}
