//! SIMD chosen at run time.

/// Runs `work` compiled for the widest SIMD that this processor has. The closure, and all that it
/// calls, must be `#[inline(always)]`.
///
/// The bound matters: a closure handed straight to pulp is inferred as `Fn` or `FnMut`, and is then
/// called through a shim that is not inlined, so it stays at the baseline instruction set.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}
